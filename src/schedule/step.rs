//! The steps that every schedule is made of.

use super::routing::{Hop, Routes};
use crate::link::{LinkId, Links};

/// `B` names a block of data, and `W` some work on data, as the schedule's [`super::Buffers`]
/// understand them. A builder gives each peer as a rank, and [`Schedule::bind`] makes it a link.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Step<B, W> {
    /// Starts a receive. Receives are numbered from 0 after each `Wait`.
    Receive {
        from: LinkId,
        block: B,
    },
    Send {
        to: LinkId,
        block: B,
    },
    /// Waits for one receive, and works on its message where that lies.
    Read {
        receive: u32,
        work: W,
    },
    /// A copy or a reduction.
    Compute(W),
    /// Waits for every receive and send since the last `Wait`.
    Wait,
    /// A `Receive` whose message comes in a bundle.
    ReceiveRelayed {
        source: u32,
        block: B,
    },
    /// A `Send` whose message goes in a bundle.
    SendRelayed {
        to: LinkId,
        hop: Hop,
        block: B,
    },
    /// Sends the bundles, forwards those of other ranks, and opens those for this rank.
    Relay,
}

pub struct Schedule<B, W> {
    pub steps: Vec<Step<B, W>>,
    /// Since the last `Wait`.
    receives: u32,
}

impl<B, W> Default for Schedule<B, W> {
    fn default() -> Self {
        Self { steps: Vec::new(), receives: 0 }
    }
}

impl<B, W> Schedule<B, W> {
    /// Gives the receive's number.
    pub fn receive(&mut self, source: usize, block: B) -> u32 {
        self.receive_by(None, source, block)
    }

    pub fn send(&mut self, destination: usize, block: B) {
        self.send_by(None, destination, block);
    }

    /// [`Self::receive`], from a bundle if the routes say so.
    pub fn receive_by(&mut self, routes: Option<&Routes>, source: usize, block: B) -> u32 {
        self.steps.push(match routes.is_some_and(|routes| routes.is_relayed_from(source)) {
            true => Step::ReceiveRelayed { source: source as u32, block },
            false => Step::Receive { from: source as LinkId, block },
        });
        self.receives += 1;
        self.receives - 1
    }

    /// [`Self::send`], in a bundle if the routes say so.
    pub fn send_by(&mut self, routes: Option<&Routes>, destination: usize, block: B) {
        let to = destination as LinkId;
        self.steps.push(match routes.and_then(|routes| routes.planned_hop(destination)) {
            Some(hop) => Step::SendRelayed { to, hop, block },
            None => Step::Send { to, block },
        });
    }

    /// Follows the last receive and send that went by these routes.
    pub fn relay(&mut self, routes: Option<&Routes>) {
        self.steps.extend(routes.filter(|routes| !routes.is_empty()).map(|_| Step::Relay));
    }

    pub fn read(&mut self, receive: u32, work: W) {
        self.steps.push(Step::Read { receive, work });
    }

    pub fn compute(&mut self, work: W) {
        self.steps.push(Step::Compute(work));
    }

    /// Adds no step if nothing is open.
    pub fn wait(&mut self) {
        let last = self.steps.iter().rfind(|step| !matches!(step, Step::Compute(_)));
        if !matches!(last, None | Some(Step::Wait)) {
            self.steps.push(Step::Wait);
        }
        self.receives = 0;
    }

    /// Replaces each peer's rank by its link, and ends the schedule with a `Wait`.
    pub fn bind(mut self, links: &mut Links) -> Self {
        for step in &mut self.steps {
            if let Step::Receive { from: peer, .. }
            | Step::Send { to: peer, .. }
            | Step::SendRelayed { to: peer, .. } = step
            {
                *peer = links.to(*peer as usize);
            }
        }
        self.wait();
        self
    }
}
