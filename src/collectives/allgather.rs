//! Allgather and allgatherv, straight between the users' buffers where they are dense.

use super::allreduce::allreduce_short;
use super::alltoall::{alltoall_dense, with_dense_rooms};
use super::window::{Packer, Unpacker, cut};
use super::{Allgather, Call, allgather_builders as builders};
use crate::comm::Context;
use crate::error::Result;
use crate::memory::{Bytes, Loan};
use crate::mpi::{BlocksMut, Elements, ElementsMut, SendBlocks};
use crate::reduction::Operands;
use crate::reduction::Operator;
use crate::schedule::{Builder, Key, Region, choice};

/// `all` has a block of `count` elements for each rank. `own` packs to as many bytes as a block,
/// and is `None` if it is already in its place.
#[inline(always)]
pub fn allgather(
    context: &Context,
    algorithm: Allgather,
    own: Option<Elements>,
    mut all: ElementsMut,
    count: usize,
) -> Result<()> {
    if all.packed_len() == 0 {
        return Ok(());
    }
    if algorithm != Allgather::Ring
        && let Some(own) = own.map_or(Some(None), |own| own.as_bytes().map(Some))
        && let Some(all) = all.as_bytes_mut()
    {
        return gather_bytes(context, algorithm, own, all);
    }
    gather_blocks(context, algorithm, own, &mut BlocksMut::of(&mut all, count))
}

/// [`allgather`] with a count and a place for each rank's block.
pub fn allgatherv(context: &Context, own: Option<Elements>, all: &mut BlocksMut) -> Result<()> {
    let (longest, total) = all.as_blocks().longest_and_total()?;
    if total > 0 && choice::sends_allgatherv_directly(&context.layout, longest) {
        return send_to_each(context, own, all);
    }
    let algorithm = match choice::pads_allgatherv(&context.layout, longest, total) {
        true => choice::allgather(&context.layout, longest),
        false => Allgather::Ring,
    };
    if total == 0 { Ok(()) } else { gather_blocks(context, algorithm, own, all) }
}

/// An all-to-all in which a rank has the same block for every rank.
fn send_to_each(context: &Context, own: Option<Elements>, all: &mut BlocksMut) -> Result<()> {
    let mut packed;
    let bytes = match own.and_then(|own| own.as_bytes()) {
        Some(bytes) => bytes,
        None => {
            let own = own.unwrap_or(all.as_blocks().block(context.rank()));
            packed = Loan::new(own.packed_len())?;
            own.pack(&context.comm, &mut packed)?;
            Bytes::of(&packed)
        }
    };
    let send = SendBlocks::repeated::<{ choice::MOST_RANKS_DIRECT }>(bytes);
    with_dense_rooms(&context.comm, all, |rooms| alltoall_dense(context, &send, rooms))
}

/// With any algorithm but the ring. Every block has one length, which is not 0.
#[inline(always)]
pub(super) fn gather_bytes(
    context: &Context,
    algorithm: Allgather,
    own: Option<&Bytes>,
    all: &mut Bytes,
) -> Result<()> {
    let (layout, total, is_in_place) = (&context.layout, all.len(), own.is_none());
    if algorithm == Allgather::Merged {
        return merge(context, own, all);
    }
    let is_doubling = algorithm == Allgather::Doubling;
    let build = |builder: &mut Builder| {
        let build = if is_doubling { builders::doubling } else { builders::two_hops };
        build(builder, layout, is_in_place, total / layout.size);
    };
    let key = Key::new(Call::Allgather as u8, [is_in_place, is_doubling, false], 0, total, [0; 2]);
    context.run(key, &build, own.unwrap_or_default(), all, Operator::NONE)
}

fn merge(context: &Context, own: Option<&Bytes>, all: &mut Bytes) -> Result<()> {
    let (mut merged, len) = (Loan::new(all.len())?, all.len() / context.size());
    let place = context.rank() * len..(context.rank() + 1) * len;
    merged.fill(0);
    own.unwrap_or(&all[place.clone()]).copy_to(&mut merged[place]);
    merge_bits(context, &mut merged).map(|()| all.copy_from(Bytes::of(&merged)))
}

/// Collective. Sets each bit that any rank has set.
pub(super) fn merge_bits(context: &Context, bytes: &mut [u8]) -> Result<()> {
    let apply = |operands: Operands| {
        operands.combine::<u8, 32>(|left, right| left | right);
        Ok(())
    };
    allreduce_short(context, false, Bytes::of_mut(bytes), Operator::new(&apply, 1))
}

#[inline(never)]
fn gather_blocks(
    context: &Context,
    algorithm: Allgather,
    own: Option<Elements>,
    all: &mut BlocksMut,
) -> Result<()> {
    let (comm, rank) = (&context.comm, context.rank());
    all.as_blocks().require_packable(comm)?;
    own.iter().try_for_each(|own| own.datatype().require_packable(comm))?;
    if algorithm == Allgather::Ring {
        return ring(context, own, all);
    }
    // Short blocks are packed side by side, each padded to the longest.
    let (len, _) = all.as_blocks().longest_and_total()?;
    let mut packed = Loan::new(len * context.size())?;
    let (sent, place) =
        (own.unwrap_or(all.as_blocks().block(rank)), &mut packed[rank * len..][..len]);
    let (block, padding) = place.split_at_mut(sent.packed_len());
    sent.pack(comm, block)?;
    padding.fill(0);
    gather_bytes(context, algorithm, None, Bytes::of_mut(&mut packed))?;
    all.iter_mut().try_for_each(|(source, mut block)| {
        block.unpack(comm, &packed[source * len..][..block.packed_len()])
    })
}

/// In each round a rank passes the block that it got last to the next rank.
fn ring(context: &Context, mut own: Option<Elements>, all: &mut BlocksMut) -> Result<()> {
    let (comm, layout, size) = (&context.comm, &context.layout, context.size());
    // A ring that goes node by node enters each once.
    let nodes = layout.has_two_levels.then_some(&layout.nodes);
    let position = nodes.map_or(layout.rank, |nodes| nodes.position_of(layout.rank));
    let before = |distance| {
        let position = (position + size - distance) % size;
        nodes.map_or(position, |nodes| nodes.rank_at(position))
    };
    let shift = |sent: &Bytes, room: &mut Bytes| {
        let lens = [sent.len(), room.len()];
        let build = |builder: &mut Builder| {
            let [sent, room] = [Region::Input.at(0..lens[0]), Region::Output.at(0..lens[1])];
            (room.len > 0).then(|| builder.receive(before(1), room));
            (sent.len > 0).then(|| builder.send(before(size - 1), sent));
        };
        let key = Key::new(Call::Shift as u8, [false; 3], 0, 0, lens.map(|len| len as u64));
        context.run(key, &build, sent, room, Operator::NONE)
    };
    let mut outcome = Ok(());
    // A single rank makes one round too, which only puts its own block in place.
    for round in 0..(size - 1).max(1) {
        let (held, mut incoming) = all.pair(before(round), (size > 1).then(|| before(round + 1)));
        let (outgoing, mut place) = match own.take() {
            Some(own) => (own, Some(held)),
            None => (held.into_elements(), None),
        };
        let (out_len, in_len) = (outgoing.packed_len(), incoming.packed_len());
        let (mut packer, mut unpacker, mut placer) =
            (Packer::default(), Unpacker::default(), Unpacker::default());
        let outcomes = cut(out_len.max(in_len), choice::ring_window(layout)).map(|window| {
            let within = |len: usize| window.start.min(len)..window.end.min(len);
            let bytes = packer.read(comm, outgoing, within(out_len))?;
            let shifted = unpacker.write(comm, &mut incoming, within(in_len), |room| {
                if size > 1 { shift(bytes, room) } else { Ok(()) }
            });
            // The rank's own block is copied while it is in the cache.
            let Some(place) = &mut place else { return shifted };
            shifted.and(placer.write(comm, place, within(out_len), |room| {
                room.copy_from_own(bytes);
                Ok(())
            }))
        });
        outcome = outcomes.fold(outcome, Result::and);
    }
    outcome
}
