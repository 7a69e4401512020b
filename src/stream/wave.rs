//! How a drain knows that it is over: by *waves*, which are sums over all ranks that block nobody.
//!
//! A rank joins a wave when it has nothing to do, with the runs that it has sent less those that
//! it has received, and goes on handling meanwhile. A sum of zero could hide a run on its way
//! behind one that was sent after its sender joined and received before its receiver did. Stamps
//! show such a run, and it spoils the wave. So one unspoilt wave that sums to zero is proof, and a
//! drain with nothing to move takes just one.

use super::outbox::Outbox;
use crate::error::Result;
use crate::schedule::Layout;

/// How many ranks of a node report to one.
const FAN_IN: usize = 16;

pub type Sums = [i64; 4];
/// The sender, and its sums.
type Message = [i64; 5];
pub const MESSAGE_BYTES: usize = size_of::<Message>();

#[derive(Clone, Copy)]
enum Step {
    Send(usize),
    Add(usize),
    Replace(usize),
}

pub struct Wave {
    steps: Vec<Step>,
    /// The next step of the wave that this rank has joined.
    next: Option<usize>,
    sums: Sums,
    /// In order of arrival. Some may be of the next wave.
    arrived: Vec<Message>,
}

impl Wave {
    pub fn new(layout: &Layout) -> Self {
        Self { steps: steps(layout), next: None, sums: [0; 4], arrived: Vec::new() }
    }

    pub fn is_running(&self) -> bool {
        self.next.is_some()
    }

    pub fn join(&mut self, mine: Sums) {
        (self.next, self.sums) = (Some(0), mine);
    }

    pub fn note(&mut self, message: &[u8]) {
        self.arrived.push(bytemuck::pod_read_unaligned(message));
    }

    /// Takes the steps that it can, and gives the sums if the wave is over.
    pub fn advance(&mut self, outbox: &mut Outbox) -> Result<Option<Sums>> {
        let Some(next) = &mut self.next else { return Ok(None) };
        while let Some(&step) = self.steps.get(*next) {
            match step {
                Step::Send(peer) => {
                    let [a, b, c, d] = self.sums;
                    outbox
                        .add_wave(peer, bytemuck::bytes_of(&[outbox.rank() as i64, a, b, c, d]))?;
                }
                Step::Add(peer) | Step::Replace(peer) => {
                    let at = self.arrived.iter().position(|it| it[0] == peer as i64);
                    let Some(theirs) = at.map(|at| self.arrived.remove(at)) else {
                        return Ok(None);
                    };
                    let mine = if matches!(step, Step::Add(_)) { self.sums } else { [0; 4] };
                    self.sums = std::array::from_fn(|i| mine[i].wrapping_add(theirs[i + 1]));
                }
            }
            *next += 1;
        }
        self.next = None;
        Ok(Some(self.sums))
    }
}

/// Up a tree on each node, recursive doubling between the nodes' leaders, and down again. With
/// one level, every rank is a leader.
fn steps(layout: &Layout) -> Vec<Step> {
    let (nodes, rank) = (&layout.nodes, layout.rank);
    if !layout.has_two_levels {
        return doubling(rank, layout.size, |index| index);
    }
    let node = nodes.node_of(rank);
    let (mates, own) = (nodes.members(node), nodes.position_of(rank) - nodes.positions(node).start);
    let children = mates.iter().skip(own * FAN_IN + 1).take(FAN_IN).map(|&it| it as usize);
    let above = match own.checked_sub(1).map(|it| mates[it / FAN_IN] as usize) {
        Some(parent) => vec![Step::Send(parent), Step::Replace(parent)],
        None => doubling(node, nodes.count(), |node| nodes.members(node)[0] as usize),
    };
    children.clone().map(Step::Add).chain(above).chain(children.map(Step::Send)).collect()
}

/// Members beyond a power of two leave it to a partner.
fn doubling(own: usize, count: usize, rank_of: impl Fn(usize) -> usize) -> Vec<Step> {
    let core = 1 << count.ilog2();
    if own >= core {
        return vec![Step::Send(rank_of(own - core)), Step::Replace(rank_of(own - core))];
    }
    let extra = (own + core < count).then(|| rank_of(own + core));
    let partners = (0..count.ilog2()).map(|bit| rank_of(own ^ (1 << bit)));
    let rounds = partners.flat_map(|peer| [Step::Send(peer), Step::Add(peer)]);
    extra.map(Step::Add).into_iter().chain(rounds).chain(extra.map(Step::Send)).collect()
}
