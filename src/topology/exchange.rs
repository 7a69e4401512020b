//! The neighbour all-to-all: one block to each destination, and one from each source.

use std::ffi::c_int;

use super::{Topology, pairing};
use crate::collectives::with_dense_blocks;
use crate::comm::Context;
use crate::error::Result;
use crate::mpi::{Blocks, BlocksMut, ReceiveBlocks, SendBlocks};
use crate::schedule::Exchange;

impl Topology {
    /// Collective, on the context of this topology's communicator.
    pub fn exchange(
        &self,
        context: &Context,
        send: &Blocks,
        receive: &mut BlocksMut,
    ) -> Result<()> {
        with_dense_blocks(&context.comm, Some(send), receive, &|send, receive| {
            self.exchange_dense(context, send, receive)
        })
    }

    #[inline(never)]
    pub fn exchange_dense(
        &self,
        context: &Context,
        send: &SendBlocks,
        receive: &mut ReceiveBlocks,
    ) -> Result<()> {
        loop {
            let mut guard = context.lock()?;
            let state = &mut *guard;
            match &mut state.neighbors {
                Some(Ok(exchange)) => return exchange.run(&mut state.links, send, receive),
                Some(Err(error)) => return Err(error.clone()),
                None => drop(guard),
            }
            let exchange = self.build(context);
            context.lock()?.neighbors = Some(exchange);
        }
    }

    /// Collective. Does now what the first exchange would, which waits for every rank.
    pub fn prepare(&self, context: &Context) -> Result<()> {
        if context.lock()?.neighbors.is_none() {
            let exchange = self.build(context);
            context.lock()?.neighbors = Some(exchange);
        }
        context
            .lock()?
            .neighbors
            .as_ref()
            .and_then(|built| built.as_ref().err().cloned())
            .map_or(Ok(()), Err)
    }

    /// Collective. Lengths change from call to call, so any message may turn out to be short.
    #[cold]
    fn build(&self, context: &Context) -> Result<Exchange> {
        pairing::verify(context, &self.neighbors)?;
        // `MPI_PROC_NULL` is the one negative rank.
        let edges = |ranks: &[c_int], flip: usize| -> Vec<_> {
            let slots = (0..ranks.len()).map(|slot| slot ^ flip);
            slots.filter_map(|slot| Some((usize::try_from(ranks[slot]).ok()?, slot))).collect()
        };
        let flip = usize::from(pairing::swaps_receive_slots(self.neighbors.shape));
        let sends = edges(&self.neighbors.destinations.ranks, 0);
        let receives = edges(&self.neighbors.sources.ranks, flip);
        let others = sends.iter().filter(|edge| edge.0 != context.rank());
        let agreement = context.agree_on_routes(&others.map(|edge| (edge.0, 0)).collect())?;
        let (layout, links) = (&context.layout, &mut context.lock()?.links);
        let routes = agreement.bind(layout, links);
        Ok(Exchange::new(layout, links, Some(routes), sends, receives))
    }
}
