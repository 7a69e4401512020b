//! Compressed text and UTF-16, which cannot be entered in the middle.
//!
//! The first rank of a group parses the file once and deals its edges out in batches, rank after
//! rank. Only at the end is their number known; then the batches can move to where contiguous
//! shares need them.

use std::ops::Range;

use bytemuck::Pod;

use crate::comm::Context;
use crate::error::Result;
use crate::formats::{Edges, Fault};
use crate::graph::Edge;
use crate::graph::load::cut::cut;
use crate::memory::{self, Bytes};

pub const TEXT_PER_BATCH: u64 = 512 << 10;

pub struct Dealing<'a> {
    context: &'a Context,
    pub group: Range<usize>,
    /// On the reader, what it has read for another rank.
    batch: Edges,
    /// The edges, vertices, names and bytes of names on their way to the holder.
    counts: [u64; 4],
    /// The edges in each batch so far. Only the reader knows all.
    lengths: Vec<u64>,
    kept: usize,
}

impl<'a> Dealing<'a> {
    /// `batch` is empty.
    pub fn new(context: &'a Context, group: Range<usize>, batch: Edges) -> Self {
        Self { context, group, batch, counts: [0; 4], lengths: Vec::new(), kept: 0 }
    }

    pub fn is_reader(&self) -> bool {
        self.context.rank() == self.group.start
    }

    /// The rank that this round's batch is for.
    fn holder(&self) -> usize {
        self.group.start + self.lengths.len() % self.group.len()
    }

    /// Where the reader puts this round's batch.
    pub fn room<'e>(&'e mut self, held: &'e mut Edges) -> &'e mut Edges {
        if self.holder() == self.group.start { held } else { &mut self.batch }
    }

    /// Collective in the group. Tells the holder what is coming, for which it may lack the room.
    pub fn announce(&mut self, held: &mut Edges) -> Result<Option<Fault>> {
        let (context, holder) = (self.context, self.holder());
        let Edges { ends, vertices, names, .. } = &self.batch;
        self.counts =
            [ends.len(), vertices.len(), names.ends.len(), names.bytes.len()].map(|it| it as u64);
        match (self.is_reader(), context.rank() == holder) {
            (true, false) => context.send(holder, Bytes::of(&self.counts))?,
            (false, true) => context.receive(self.group.start, Bytes::of_mut(&mut self.counts))?,
            _ => {}
        }
        let [edges, vertices, ..] =
            self.counts.map(|it| if self.is_reader() { 0 } else { it as usize });
        let room = held.make_room(edges).and_then(|()| held.make_room_for_vertices(vertices));
        Ok(room.err().map(Fault::of_file))
    }

    /// Collective in the group. Ends the round, and drops the batch unless `all_is_well`.
    pub fn hand_over(&mut self, held: &mut Edges, all_is_well: bool) -> Result<()> {
        let [edges, vertices, names, name_bytes] = self.counts;
        if all_is_well {
            let batch = &self.batch;
            self.pass(&batch.ends, &mut held.ends, edges)?;
            self.pass(&batch.vertices, &mut held.vertices, vertices)?;
            self.pass(&batch.names.ends, &mut held.names.ends, names)?;
            self.pass(&batch.names.bytes, &mut held.names.bytes, name_bytes)?;
            if let (Some(batch), Some(held)) = (&batch.weights, &mut held.weights) {
                self.pass(batch, held, edges)?;
            }
        }
        let kept = held.ends.len() - std::mem::replace(&mut self.kept, held.ends.len());
        self.lengths.push(edges.max(kept as u64));
        self.batch.clear();
        Ok(())
    }

    fn pass<T: Pod>(&self, batch: &[T], held: &mut Vec<T>, count: u64) -> Result<()> {
        if count == 0 {
            Ok(())
        } else if self.is_reader() {
            self.context.send(self.holder(), Bytes::of(batch))
        } else {
            let start = held.len();
            held.resize(start + count as usize, T::zeroed());
            self.context.receive(self.group.start, Bytes::of_mut(&mut held[start..]))
        }
    }

    /// Collective in the group. How the batches must move so that each rank has one stretch of the file.
    fn moves(mut self) -> Result<Vec<Move>> {
        let Range { start, end } = self.group;
        if self.is_reader() {
            self.context
                .exchange((start + 1..end).map(|rank| (rank, Bytes::of(&self.lengths))), [])?;
        } else {
            self.context.receive(start, Bytes::of_mut(&mut self.lengths))?;
        }
        let in_job = |it: Move| Move { from: start + it.from, to: start + it.to, ..it };
        Ok(moves(&self.lengths, end - start).into_iter().map(in_job).collect())
    }
}

/// Collective on all ranks. Turns the batches that are `held` into a contiguous share.
pub fn into_share(
    context: &Context,
    dealing: Option<Dealing>,
    held: Vec<Edge>,
) -> Result<Vec<Edge>> {
    let Some(moves) = dealing.map(Dealing::moves).transpose()? else {
        return context.agree(Ok(held));
    };
    let rank = context.rank();
    let arrivals = || moves.iter().filter(|piece| piece.to == rank);
    let mut share: Vec<Edge> =
        context.agree(memory::zeroed(arrivals().map(|it| it.edges).sum()))?;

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
