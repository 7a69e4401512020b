//! Gzip and UTF-16, which cannot be entered in the middle.
//!
//! Rank 0 parses the file once and deals its edges out in batches, rank after rank. Only at the end
//! is their number known; then the batches can move to where contiguous shares need them.

use std::io::Seek;

use bytemuck::Pod;

use super::progress::Progress;
use crate::comm::Context;
use crate::error::Result;
use crate::formats::{Edges, Fault, Reader, Tally};
use crate::graph::Edge;
use crate::graph::budget::even_share;
use crate::graph::load::cut::cut;
use crate::graph::load::source::Source;
use crate::memory::{self, Bytes};

const TEXT_PER_BATCH: u64 = 512 << 10;

/// Collective. Gives the tally of the whole file, and the number of edges in each batch.
pub(super) fn read(
    context: &Context,
    source: &Source,
    reader: &mut Reader,
    held: &mut Edges,
    progress: &mut Progress,
) -> Result<(Tally, Vec<u64>)> {
    let rank = context.rank();
    let mut batch = Edges::new(held.weights.is_some(), even_share(context));
    let mut lengths = Vec::new();
    for holder in (0..context.size()).cycle() {
        let edges_before = reader.tally().edges;
        let step = match (rank, holder) {
            (0, 0) => reader.advance(TEXT_PER_BATCH, held),
            (0, _) => reader.advance(TEXT_PER_BATCH, &mut batch),
            _ => Ok(false),
        };
        let mine = [
            reader.tally().edges - edges_before,
            batch.vertices.len() as u64,
            u64::from(step == Ok(true)),
        ];
        let [length, vertices, more] = context.allreduce(mine, Ord::max)?;
        let is_arriving = rank == holder && rank != 0;
        let [edges, vertices] =
            [length, vertices].map(|it| if is_arriving { it as usize } else { 0 });
        let room = held.make_room(edges).and_then(|()| held.make_room_for_vertices(vertices));
        let ready = step.and_then(|_| room.map_err(Fault::of_file));
        context.agree(ready.map_err(|fault| source.blame(fault)))?;

        hand_over(context, holder, &batch.ends, &mut held.ends, edges)?;
        hand_over(context, holder, &batch.vertices, &mut held.vertices, vertices)?;
        if let (Some(batch), Some(held)) = (&batch.weights, &mut held.weights) {
            hand_over(context, holder, batch, held, edges)?;
        }
        batch.clear();
        lengths.push(length);
        if more == 0 {
            break;
        }
        progress.show(
            reader.tally().edges,
            (&source.file).stream_position().unwrap_or(0),
            source.size,
        );
    }
    // Only rank 0 has read past the header.
    Ok((context.allreduce::<[u64; 5]>(reader.tally().into(), Ord::max)?.into(), lengths))
}

/// Only rank 0 has a `batch`, and only on the `holder` is anything `arriving`.
fn hand_over<T: Pod>(
    context: &Context,
    holder: usize,
    batch: &[T],
    held: &mut Vec<T>,
    arriving: usize,
) -> Result<()> {
    if !batch.is_empty() {
        context.send(holder, Bytes::of(batch))?;
    } else if arriving > 0 {
        let start = held.len();
        held.resize(start + arriving, T::zeroed());
        context.receive(0, Bytes::of_mut(&mut held[start..]))?;
    }
    Ok(())
}

/// Collective. Moves the batches of these `lengths` so that each rank has one stretch of the file.
pub(super) fn into_shares(
    context: &Context,
    source: &Source,
    held: Vec<Edge>,
    lengths: &[u64],
) -> Result<Vec<Edge>> {
    let (rank, ranks) = (context.rank(), context.size());
    if ranks == 1 {
        return Ok(held);
    }
    let moves = moves(lengths, ranks);
    let arrivals = || moves.iter().filter(|piece| piece.to == rank);
    let share = memory::zeroed(arrivals().map(|piece| piece.edges).sum());
    let mut share: Vec<Edge> = context.agree(share.map_err(|error| source.name_in(error)))?;

    let (mut unsent, mut unfilled) = (&held[..], &mut share[..]);
    let sends = moves.iter().filter(|piece| piece.from == rank);
    context.exchange(
        sends.filter_map(|piece| Some((piece.to, Bytes::of(unsent.split_off(..piece.edges)?)))),
        arrivals().filter_map(|piece| {
            Some((piece.from, Bytes::of_mut(unfilled.split_off_mut(..piece.edges)?)))
        }),
    )?;
    Ok(share)
}

#[derive(Debug, PartialEq)]
struct Move {
    from: usize,
    to: usize,
    edges: usize,
}

/// The batches in file order, cut where the shares meet.
fn moves(lengths: &[u64], ranks: usize) -> Vec<Move> {
    let total = lengths.iter().sum();
    let mut moves = Vec::new();
    let (mut position, mut to) = (0, 0);
    for (index, length) in lengths.iter().enumerate() {
        let batch_end = position + length;
        while position < batch_end {
            while cut(total, ranks, to + 1) <= position {
                to += 1;
            }
            let end = batch_end.min(cut(total, ranks, to + 1));
            moves.push(Move { from: index % ranks, to, edges: (end - position) as usize });
            position = end;
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_are_cut_where_shares_meet() {
        let expected = [(0, 0, 3), (0, 1, 1), (2, 1, 2), (2, 2, 1), (0, 2, 2)];
        assert_eq!(
            moves(&[4, 0, 3, 2], 3),
            expected.map(|(from, to, edges)| Move { from, to, edges })
        );
        assert_eq!(moves(&[1], 3), [Move { from: 0, to: 2, edges: 1 }]);
    }
}
