//! Allgather, straight between the users' buffers where they are dense.

use std::ops::Range;

use super::Pattern;
use super::allgather_schedule::{Swap, Transfer};
use super::tuning::{SEGMENTS_IN_FLIGHT, WINDOW_BYTES};
use super::window::{Packer, Unpacker, cut};
use crate::error::Result;
use crate::memory::{Bytes, Loan};
use crate::mpi::{Elements, ElementsMut};
use crate::transport::Context;

/// `all` has a block of `block_count` elements for each rank. `own` packs to as many bytes as a
/// block, and is `None` if it is already in its place. For `pattern`, see `best_pattern`.
#[inline(always)]
pub fn allgather(
    context: &Context,
    pattern: Option<Pattern>,
    mut own: Option<Elements>,
    mut all: ElementsMut,
    block_count: usize,
) -> Result<()> {
    if all.packed_len() == 0 {
        return Ok(());
    }
    all.datatype().require_packable(&context.comm)?;
    own.iter().try_for_each(|own| own.datatype().require_packable(&context.comm))?;

    let Some(pattern) = pattern else { return by_node(context, own, all, block_count) };
    // A ring that goes node by node enters each once.
    let nodes = (pattern == Pattern::Ring && context.has_two_levels()).then(|| context.nodes());
    let renamed = |transfer: Transfer| match nodes {
        Some(nodes) => {
            let block = nodes.rank_at(transfer.blocks.start);
            Transfer { peer: nodes.rank_at(transfer.peer), blocks: block..block + 1 }
        }
        None => transfer,
    };
    let mut outcome = Ok(());
    let mut take = |Swap { send, receive }| {
        let (send, receive) = (renamed(send), renamed(receive));
        let elements = |blocks: Range<usize>| blocks.start * block_count..blocks.end * block_count;
        let [sent, received] = all.two_slices([elements(send.blocks), elements(receive.blocks)]);
        let (outgoing, kept) = match own.take() {
            Some(own) => (own, Some(sent)),
            None => (sent.into_elements(), None),
        };
        let done = trade(context, [send.peer, receive.peer], outgoing, received, kept);
        if outcome.is_ok() {
            outcome = done;
        }
    };
    match context.size() {
        1 => take(Swap { send: Transfer { peer: 0, blocks: 0..1 }, ..Swap::default() }),
        size => {
            let place = nodes.map_or(context.rank(), |nodes| nodes.position_of(context.rank()));
            pattern.for_each_step(size, place, take);
        }
    }
    outcome
}

fn by_node(
    context: &Context,
    own: Option<Elements>,
    mut all: ElementsMut,
    count: usize,
) -> Result<()> {
    let (comm, place_of) = (&context.comm, |rank: usize| rank * count..(rank + 1) * count);
    let own = own.unwrap_or(all.as_elements().slice(place_of(context.rank())));
    let mut packed = Loan::new(own.packed_len())?;
    own.pack(comm, &mut packed)?;
    context.gather_blocks(&packed, &mut |rank, block| {
        all.slice_mut(place_of(rank)).unpack(comm, block)
    })
}

/// Sends and receives window by window. What goes out is also copied to `kept`, while it is in
/// the cache. Nothing is sent to the rank itself.
#[inline(always)]
fn trade(
    context: &Context,
    [destination, source]: [usize; 2],
    outgoing: Elements,
    mut incoming: ElementsMut,
    mut kept: Option<ElementsMut>,
) -> Result<()> {
    let comm = &context.comm;
    let (out_len, in_len) = (outgoing.packed_len(), incoming.packed_len());
    if let (Some(bytes), Some(room)) = (outgoing.as_bytes(), incoming.as_bytes_mut())
        && let Some(kept) = kept.as_mut().map_or(Some(None), |kept| kept.as_bytes_mut().map(Some))
        && out_len == in_len
        && destination != comm.rank
    {
        return trade_dense(context, (destination, bytes), (source, room), kept);
    }
    let (mut packer, mut unpacker, mut keeper) =
        (Packer::default(), Unpacker::default(), Unpacker::default());
    let outcomes = cut(out_len.max(in_len), WINDOW_BYTES).map(|window| {
        let within = |len: usize| window.start.min(len)..window.end.min(len);
        let bytes = packer.read(comm, outgoing, within(out_len))?;
        let send = (!bytes.is_empty() && destination != comm.rank).then_some((destination, bytes));
        let traded = unpacker.write(comm, &mut incoming, within(in_len), |room| {
            match (send, room.is_empty()) {
                (Some(send), false) => context.trade(send, (source, room)),
                (Some((destination, bytes)), true) => context.send(destination, bytes),
                (None, false) => context.receive(source, room),
                (None, true) => Ok(()),
            }
        });
        let Some(kept) = &mut kept else { return traded };
        traded.and(keeper.write(comm, kept, within(out_len), |room| {
            room.copy_from(bytes);
            Ok(())
        }))
    });
    outcomes.fold(Ok(()), Result::and)
}

/// [`trade`] of equally many bytes each way, where nothing needs packing.
#[inline(always)]
fn trade_dense(
    context: &Context,
    (destination, bytes): (usize, &Bytes),
    (source, room): (usize, &mut Bytes),
    mut kept: Option<&mut Bytes>,
) -> Result<()> {
    if bytes.len() <= WINDOW_BYTES {
        let traded = context.trade((destination, bytes), (source, room));
        kept.into_iter().for_each(|kept| kept.copy_from(bytes));
        return traded;
    }
    let batch =
        WINDOW_BYTES * if context.shares_memory_with(source) { 1 } else { SEGMENTS_IN_FLIGHT };
    let trade_batch = |bytes: &Bytes, room: &mut Bytes| {
        let mut step = context.step();
        let (inward, outward) = (step.link(source), step.link(destination).keeping_to_ring());
        room.chunks_mut(WINDOW_BYTES).try_for_each(|it| step.receive(inward, it).map(drop))?;
        bytes.chunks(WINDOW_BYTES).try_for_each(|it| step.send(outward, it))?;
        step.finish()
    };
    let outcomes = bytes.chunks(batch).zip(room.chunks_mut(batch)).map(|(bytes, room)| {
        let traded = trade_batch(bytes, room);
        kept.iter_mut().for_each(|kept| Bytes::cut(kept, bytes.len()).copy_from(bytes));
        traded
    });
    outcomes.fold(Ok(()), Result::and)
}
