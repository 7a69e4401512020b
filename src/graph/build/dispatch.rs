//! Sends rounds of edges to the owners of their rows, who put them into buckets as they come.

use bytemuck::cast_slice_mut;

use super::input::Departure;
use super::numbering::Numbering;
use crate::comm::Context;
use crate::error::{Class, Result};
use crate::graph::distribute::redistribute::trade_round;
use crate::graph::rows::buckets::Packing;
use crate::graph::rows::collector::Collector;
use crate::graph::rows::counting_sort::counts_to_starts;
use crate::graph::{Adjacency, Edge, End, Threads, Tidying};
use crate::link::Piece;
use crate::memory;

/// The rows that an edge goes to. A loop goes to its row once.
#[derive(Clone, Copy, PartialEq)]
pub enum RowOf {
    Source,
    Target,
    Both,
}

/// One set of rows in the making.
pub struct Dispatch<'a> {
    context: &'a Context,
    numbering: &'a Numbering,
    row_of: RowOf,
    has_weights: bool,
    /// A failure waits for the last round, so that the ranks stay in step.
    collector: Result<Collector>,
    stage: Vec<u64>,
    inbox: Vec<u64>,
}

/// An entry of a row on the wire: its two ends in one word or two, and then any weight.
#[inline(always)]
fn encode<const WORDS: usize, const WEIGHTED: bool>(
    [row, other]: Edge,
    weight: f64,
) -> [u64; WORDS] {
    let is_narrow = WORDS == 1 + usize::from(WEIGHTED);
    let words = match is_narrow {
        true => [row << 32 | other, weight.to_bits(), 0],
        false => [row, other, weight.to_bits()],
    };
    std::array::from_fn(|at| words[at])
}

#[inline(always)]
fn decode<const WORDS: usize, const WEIGHTED: bool>(words: [u64; WORDS]) -> (Edge, f64) {
    let is_narrow = WORDS == 1 + usize::from(WEIGHTED);
    let ends = match is_narrow {
        true => [words[0] >> 32, u64::from(words[0] as u32)],
        false => [words[0], words[1 % WORDS]],
    };
    (ends, if WEIGHTED { f64::from_bits(words[WORDS - 1]) } else { 1.0 })
}

impl<'a> Dispatch<'a> {
    /// This rank's rows will have about `expected` entries.
    pub fn new(
        context: &'a Context,
        numbering: &'a Numbering,
        row_of: RowOf,
        has_weights: bool,
        expected: usize,
    ) -> Self {
        let packing = Packing::new(numbering.owners.vertices(), numbering.rows(), expected);
        let packing = packing.ok_or_else(|| Class::Count.because("there are over 2^63 vertices"));
        let collector = packing.and_then(|packing| Collector::new(packing, expected, has_weights));
        Self {
            context,
            numbering,
            row_of,
            has_weights,
            collector,
            stage: Vec::new(),
            inbox: Vec::new(),
        }
    }

    /// Collective. The edges hold numbers. In a graph with weights, an edge without one weighs 1.
    pub fn send(&mut self, round: &Departure) {
        let sent = match (self.numbering.owners.vertices() <= 1 << 32, self.has_weights) {
            (true, false) => self.send_as::<1, false>(round),
            (true, true) => self.send_as::<2, true>(round),
            (false, false) => self.send_as::<2, false>(round),
            (false, true) => self.send_as::<3, true>(round),
        };
        if let (Err(error), Ok(_)) = (sent, &self.collector) {
            self.collector = Err(error);
        }
    }

    fn send_as<const WORDS: usize, const WEIGHTED: bool>(
        &mut self,
        round: &Departure,
    ) -> Result<()> {
        let mut counts = vec![0; self.context.size()];
        if let Err(error) = self.sort_by_owner::<WORDS, WEIGHTED>(round, &mut counts) {
            counts.fill(0);
            self.collector = Err(error);
        }
        // Pieces of different sources come in any order, and the rows' order must not depend on it.
        let Self { context, stage, inbox, collector, .. } = self;
        let (mut messages, mut used) = (Vec::new(), 0);
        let mut starts = vec![0; context.size()];
        trade_round(context, stage.as_chunks::<WORDS>().0, &counts, |source, piece| {
            let Piece { total, offset, bytes, .. } = piece;
            if offset == 0 && total > 0 && collector.is_ok() {
                starts[source] = used;
                used += total / size_of::<u64>();
                messages.push((source, starts[source]..used));
                match memory::reserve(inbox, used.saturating_sub(inbox.len())) {
                    Ok(()) => inbox.resize(inbox.len().max(used), 0),
                    Err(error) => *collector = Err(error),
                }
            }
            if collector.is_ok() {
                let message: &mut [u8] = cast_slice_mut(&mut inbox[starts[source]..]);
                message[offset..][..bytes.len()].copy_from_slice(bytes);
            }
        })?;
        messages.sort_unstable_by_key(|&(source, _)| source);

        let first = self.numbering.block.start;
        let Ok(open) = collector else { return Ok(()) };
        messages.into_iter().try_for_each(|(_, words)| {
            let entries =
                inbox[words].as_chunks().0.iter().map(|&it| decode::<WORDS, WEIGHTED>(it));
            open.extend::<WEIGHTED>(
                entries.map(|([row, other], weight)| ((row - first) as usize, other, weight)),
            )
        })
    }

    #[inline(never)]
    fn sort_by_owner<const WORDS: usize, const WEIGHTED: bool>(
        &mut self,
        round: &Departure,
        counts: &mut [u64],
    ) -> Result<()> {
        let (owners, row_of) = (&self.numbering.owners, self.row_of);
        // Sources and targets have counters of their own, so that they do not wait for each other.
        let mut cursors = vec![[0; 2]; counts.len()];
        let (cursors, weights) = (&mut cursors[..], &round.weights[..]);
        for_each_entry(
            &round.edges,
            row_of,
            #[inline(always)]
            |_, end, [row, _]| cursors[owners.of(row)][end as usize] += 1,
        );
        counts.iter_mut().zip(&*cursors).for_each(|(count, ends)| *count = ends[0] + ends[1]);
        let len = counts.iter().sum::<u64>() as usize;
        let stage =
            memory::scratch(&mut self.stage, len.next_power_of_two() * WORDS)?.as_chunks_mut().0;
        counts_to_starts(cursors.as_flattened_mut(), 0);
        for_each_entry(
            &round.edges,
            row_of,
            #[inline(always)]
            |at, end, entry| {
                let cursor = &mut cursors[owners.of(entry[0])][end as usize];
                let place = std::mem::replace(cursor, *cursor + 1) as usize;
                stage[place] =
                    encode::<WORDS, WEIGHTED>(entry, weights.get(at).copied().unwrap_or(1.0));
            },
        );
        Ok(())
    }

    /// Local, after the last round. The rows hold numbers.
    pub fn into_rows(self, threads: &Threads, tidying: Tidying) -> Result<Adjacency> {
        drop((self.stage, self.inbox));
        self.collector?.into_buckets().into_rows(threads, tidying)
    }
}

/// Shows `visit` each entry: its edge's position, the end that is its row, and its two ends.
#[inline(always)]
fn for_each_entry(edges: &[Edge], row_of: RowOf, mut visit: impl FnMut(usize, End, Edge)) {
    for (at, &[source, target]) in edges.iter().enumerate() {
        if row_of != RowOf::Target {
            visit(at, End::Source, [source, target]);
        }
        if row_of == RowOf::Target || (row_of == RowOf::Both && source != target) {
            visit(at, End::Target, [target, source]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_on_the_wire_keeps_its_largest_numbers() {
        let (narrow, wide) = ([u32::MAX.into(), 5], [1 << 32, u64::MAX]);
        assert_eq!(decode::<1, false>(encode::<1, false>(narrow, 0.5)), (narrow, 1.0));
        assert_eq!(decode::<2, true>(encode::<2, true>(narrow, 0.5)), (narrow, 0.5));
        assert_eq!(decode::<2, false>(encode::<2, false>(wide, 0.5)), (wide, 1.0));
        assert_eq!(decode::<3, true>(encode::<3, true>(wide, 0.5)), (wide, 0.5));
    }
}
