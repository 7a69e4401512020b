//! The schedules of all-to-alls and neighbour exchanges, which keep their peers and take the
//! length of each block at each call. A *slot* is a block's index in its buffer.

use super::routing::Routes;
use super::{Buffers, Layout, Outlet, Schedule, execute};
use crate::error::Result;
use crate::link::{Links, Piece, Requests, Room, require_length};
use crate::mpi::{ReceiveBlocks, SendBlocks};

/// A rank, and the slot of the block for it or from it.
type Edge = (usize, usize);

pub struct Exchange {
    schedule: Schedule<usize, [usize; 2]>,
    routes: Option<Routes>,
    rank: usize,
}

impl Exchange {
    /// The k-th block sent to a rank meets the k-th that it receives from here. Empty blocks travel
    /// too: that is how a rank learns that it expected more.
    pub fn new(
        layout: &Layout,
        links: &mut Links,
        routes: Option<Routes>,
        sends: Vec<Edge>,
        mut receives: Vec<Edge>,
    ) -> Self {
        let (rank, mut schedule) = (layout.rank, Schedule::default());
        let mut slots: Vec<_> = receives.iter().map(|edge| edge.1).collect();
        slots.sort_unstable();
        assert!(slots.is_sorted_by(|a, b| a < b), "each block has one writer");

        receives.sort_by_key(|edge| layout.arrival(edge.0));
        for &(source, slot) in receives.iter().filter(|edge| edge.0 != rank) {
            schedule.receive_by(routes.as_ref(), source, slot);
        }
        for &(destination, slot) in sends.iter().filter(|edge| edge.0 != rank) {
            schedule.send_by(routes.as_ref(), destination, slot);
        }
        schedule.relay(routes.as_ref());
        // A rank copies its own blocks while the others travel.
        let [sent, received] = [&sends, &receives].map(|it| it.iter().filter(|it| it.0 == rank));
        sent.zip(received).for_each(|(sent, received)| schedule.compute([sent.1, received.1]));
        Self { schedule: schedule.bind(links), routes, rank }
    }

    #[inline(always)]
    pub fn run(
        &mut self,
        links: &mut Links,
        send: &SendBlocks,
        receive: &mut ReceiveBlocks,
    ) -> Result<()> {
        let (mut slots, mut requests) =
            (Slots { rank: self.rank, send, receive }, Requests::new(links).allowing_one_copy());
        execute(&self.schedule.steps, &mut requests, self.routes.as_mut(), &mut slots)?;
        requests.finish()
    }
}

struct Slots<'a> {
    rank: usize,
    send: &'a SendBlocks<'a>,
    receive: &'a ReceiveBlocks<'a>,
}

impl<'a> Buffers<'a> for Slots<'a> {
    type Block = usize;
    /// A sent slot to copy to a received one.
    type Work = [usize; 2];

    #[inline(always)]
    fn room(&mut self, slot: usize) -> Room<'a> {
        // SAFETY: `Exchange::new` has checked that no slot comes twice.
        Room::Given(unsafe { self.receive.room(slot) })
    }

    #[inline(always)]
    fn send(&mut self, slot: usize, outlet: Outlet<'_, 'a>) -> Result<()> {
        outlet.lend(self.send.bytes(slot))
    }

    #[inline(always)]
    fn work(&mut self, &[from, to]: &[usize; 2], _: Option<Piece>) -> Result<()> {
        // SAFETY: as in `room`.
        let (block, room) = (self.send.bytes(from), unsafe { self.receive.room(to) });
        if block.len() <= room.len() {
            room[..block.len()].copy_from_own(block);
        }
        require_length(self.rank, block.len(), room.len())
    }
}
