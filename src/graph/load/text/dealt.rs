//! Gzip and UTF-16, which cannot be entered in the middle.
//!
//! Rank 0 parses the file once and deals its edges out in batches, rank after rank. Only at the end
//! is their number known; then the batches move to where contiguous shares need them.

use std::io::{Read, Seek};

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Collected, Progress, cut};
use crate::error::Result;
use crate::formats::{Fault, Reader, Tally};
use crate::graph::Edge;
use crate::graph::load::Source;
use crate::memory;
use crate::transport::Context;

const TEXT_PER_BATCH: u64 = 512 << 10;

/// Collective. This rank's edges, and on rank 0 the tally of the whole file.
pub(super) fn read(
    context: &Context,
    source: &Source,
    reader: &mut Reader<impl Read>,
    progress: &mut Progress,
) -> Result<(Vec<Edge>, Tally)> {
    let rank = context.rank();
    let (mut held, mut batch) = (Collected::new(), Collected::new());
    let mut lengths = Vec::new();
    for holder in (0..context.size()).cycle() {
        let edges_before = reader.tally().edges;
        let step = match (rank, holder) {
            (0, 0) => reader.advance(TEXT_PER_BATCH, &mut held),
            (0, _) => reader.advance(TEXT_PER_BATCH, &mut batch),
            _ => Ok(false),
        };
        let mine = [reader.tally().edges - edges_before, u64::from(step == Ok(true))];
        let [length, more] = context.allreduce(mine, Ord::max)?;
        let arriving = if rank == holder && rank != 0 { length as usize } else { 0 };
        let ready = step.and_then(|_| held.make_room(arriving).map_err(Fault::of_file));
        context.agree(ready.map_err(|fault| source.blame(fault)))?;

        if rank == 0 && !batch.edges.is_empty() {
            context.exchange([(holder, cast_slice(&batch.edges))], [])?;
            batch.edges.clear();
        } else if arriving > 0 {
            let start = held.edges.len();
            held.edges.resize(start + arriving, [0; 2]);
            context.exchange([], [(0, cast_slice_mut(&mut held.edges[start..]))])?;
        }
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
    Ok((into_shares(context, source, held.into_edges(), &lengths)?, reader.tally()))
}

fn into_shares(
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
        sends.filter_map(|piece| Some((piece.to, cast_slice(unsent.split_off(..piece.edges)?)))),
        arrivals().filter_map(|piece| {
            Some((piece.from, cast_slice_mut(unfilled.split_off_mut(..piece.edges)?)))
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
