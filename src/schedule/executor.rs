//! Runs any schedule. It allocates nothing once its links are warm.

use super::Step;
use super::routing::{Hop, Routes};
use crate::error::Result;
use crate::link::{LinkId, Piece, Requests, Room};
use crate::memory::Bytes;

/// The memory of one call, lent for `'a`, and what a schedule's names for its parts mean.
pub trait Buffers<'a> {
    type Block: Copy;
    type Work;

    fn room(&mut self, block: Self::Block) -> Room<'a>;

    fn send(&mut self, block: Self::Block, outlet: Outlet<'_, 'a>) -> Result<()>;

    /// A `Compute` step passes no message. A failure does not stop the later steps, for which other
    /// ranks are waiting.
    fn work(&mut self, work: &Self::Work, message: Option<Piece>) -> Result<()>;

    /// Whether [`Self::work`] can take a long message a piece at a time.
    fn takes_pieces(&self) -> bool {
        false
    }
}

/// Where one outgoing message goes: to a link, or into a bundle.
pub struct Outlet<'r, 'a> {
    requests: &'r mut Requests<'a>,
    link: LinkId,
    relay: Option<(&'r mut Routes, Hop)>,
}

impl<'a> Outlet<'_, 'a> {
    /// Sends bytes from where they lie.
    #[inline(always)]
    pub fn lend(self, message: &'a Bytes) -> Result<()> {
        let Some((routes, hop)) = self.relay else { return self.requests.send(self.link, message) };
        match routes.enclose(hop, message) {
            true => Ok(()),
            false => self.requests.send_straight(hop.destination as usize, message),
        }
    }

    /// Sends the `len` bytes that `fill` writes. It is called once.
    #[inline(always)]
    pub fn pack(self, len: usize, mut fill: impl FnMut(&mut [u8]) -> Result<()>) -> Result<()> {
        let Some((routes, hop)) = self.relay else {
            return self.requests.send_with(self.link, len, fill);
        };
        match routes.room_for(hop, len) {
            Some(room) => fill(room),
            None => self.requests.send_straight_with(self.link, len, fill),
        }
    }
}

/// `routes` are those that the schedule was built with.
#[inline(always)]
pub fn execute<'a, B: Buffers<'a>>(
    steps: &[Step<B::Block, B::Work>],
    requests: &mut Requests<'a>,
    mut routes: Option<&mut Routes>,
    buffers: &mut B,
) -> Result<()> {
    let in_pieces = buffers.takes_pieces();
    for step in steps {
        match *step {
            Step::Receive { from, block } => _ = requests.receive(from, buffers.room(block))?,
            Step::Send { to, block } => {
                buffers.send(block, Outlet { requests, link: to, relay: None })?;
            }
            Step::Read { receive, ref work } => {
                requests.read(
                    receive as usize,
                    in_pieces,
                    #[inline(always)]
                    |piece| buffers.work(work, Some(piece)),
                )?;
            }
            Step::Compute(ref work) => requests.note(buffers.work(work, None)),
            Step::Wait => requests.wait()?,
            Step::ReceiveRelayed { .. } | Step::SendRelayed { .. } | Step::Relay => {
                let Some(routes) = &mut routes else { unreachable!("it was built with routes") };
                relay(step, requests, routes, buffers)?;
            }
        }
    }
    Ok(())
}

#[inline(never)]
fn relay<'a, B: Buffers<'a>>(
    step: &Step<B::Block, B::Work>,
    requests: &mut Requests<'a>,
    routes: &mut Routes,
    buffers: &mut B,
) -> Result<()> {
    match *step {
        Step::ReceiveRelayed { source, block } => {
            let source = source as usize;
            routes.expect(source, requests.expect_relayed(source, buffers.room(block)));
            Ok(())
        }
        Step::SendRelayed { to, hop, block } => {
            buffers.send(block, Outlet { requests, link: to, relay: Some((routes, hop)) })
        }
        _ => routes.relay_expected(requests),
    }
}
