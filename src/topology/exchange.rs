//! The neighbour all-to-all: one block to each destination, and one from each source.

use super::{Topology, pairing};
use crate::error::Result;
use crate::memory::Bytes;
use crate::mpi::{Blocks, BlocksMut, SerialCell};
use crate::transport::{Carriage, Context, Relays, Round, exchange_blocks};

impl Topology {
    /// Collective. Empty blocks travel too: that is how a rank learns that it expected more.
    #[inline]
    pub fn exchange(
        &self,
        context: &Context,
        send: &Blocks,
        receive: &mut BlocksMut,
    ) -> Result<()> {
        let relays = self.relays.get_or_init(|| self.prepare(context));
        let routes = Routes { context, relays: relays.as_ref().map_err(Clone::clone)? };
        let swap = pairing::swaps_receive_slots(self.neighbors.shape);
        exchange_blocks(&context.comm, &routes, Some(send), receive, swap)
    }

    /// Lengths change from call to call, so any message may turn out to be short.
    #[cold]
    fn prepare(&self, context: &Context) -> Result<SerialCell<Relays>> {
        pairing::verify(context, &self.neighbors)?;
        let ranks =
            self.neighbors.destinations.ranks.iter().flat_map(|&rank| usize::try_from(rank));
        let destinations = ranks.filter(|&rank| rank != context.rank()).map(|rank| (rank, true));
        context.agree_on_relays(&destinations.collect()).map(SerialCell::new)
    }
}

struct Routes<'a> {
    context: &'a Context,
    relays: &'a SerialCell<Relays>,
}

impl Carriage for Routes<'_> {
    #[inline]
    fn carry<'a>(
        &'a self,
        sends: impl Iterator<Item = (usize, &'a Bytes)> + Clone,
        rooms: impl Iterator<Item = (usize, &'a mut Bytes)>,
    ) -> Result<()> {
        let mut relays = self.relays.borrow_mut();
        let mut rooms = rooms.peekable();
        let first_room = rooms.next();
        // One message each way needs none of a step's lists.
        let mut others = sends.clone();
        if let (Some(send), None, None) = (others.next(), others.next(), rooms.peek())
            && let Some((source, _)) = first_room
            && relays.is_empty()
            && ![send.0, source].contains(&self.context.rank())
        {
            return first_room.map_or(Ok(()), |receive| self.context.trade(send, receive));
        }
        let mut round = Round::new(self.context.step(), Some(&mut relays));
        for (source, room) in first_room.into_iter().chain(rooms) {
            round.expect(round.link(source), Some(room), 0)?;
        }
        for (destination, message) in sends {
            round.send(round.link(destination), message)?;
        }
        round.relay()?.finish()
    }
}
