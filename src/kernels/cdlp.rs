//! Community detection by label propagation.
//!
//! In each round every vertex takes the least of its neighbours' commonest labels. It counts them
//! in a small hash table, and only if it is awake: a neighbour's label changed in the last round.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::requirements::{SimpleRows, require_same};
use super::{Exchange, fill, hash};
use crate::error::Result;
use crate::graph::rows::tasks::{Scratch, row_ranges, with_parts};
use crate::graph::{Adjacency, Graph, Threads};
use crate::memory::{self, as_atomics};
use crate::mpi::ScalarOp;

/// In a directed graph, a neighbour in both directions counts twice.
pub fn cdlp(
    graph: &Graph,
    exchange: &mut Exchange,
    threads: &Threads,
    iterations: usize,
    community: &mut [u64],
) -> Result<()> {
    require_same(exchange, "iterations", iterations as u64)?;
    let n_local = graph.ids.len();
    let prepare = || {
        let labels = [memory::zeroed(n_local)?, memory::zeroed(n_local)?];
        Ok((SimpleRows::of(graph, false)?, labels, memory::zeroed::<u8>(n_local)?))
    };
    let (rows, [mut labels, mut next], mut is_awake) = exchange.agree(prepare())?;
    let (sides, ranges) = (rows.sides(), row_ranges(&rows.outgoing().offsets));
    let counters = Scratch::default();
    is_awake.fill(1);
    if iterations == 0 {
        community.copy_from_slice(graph.owned_ids());
    }

    for iteration in 0..iterations {
        let (is_first, is_last) = (iteration == 0, iteration + 1 == iterations);
        let old = if is_first { &graph.ids } else { &labels };
        let round = Round { sides: &sides, labels: old, is_awake: &is_awake };
        let new = if is_last { &mut *community } else { &mut next };
        let changed_edges =
            threads.map(with_parts(&ranges, new), |(range, new)| match &sides[..] {
                [rows] if is_first => Ok(round.take_least(rows, range, new)),
                _ => counters.with(|counter| round.take_commonest(counter, range, new)),
            });
        let changed_edges: usize = exchange.agree(changed_edges)?.iter().sum();
        if is_last {
            break;
        }

        // Waking everything is quicker than following most of the edges.
        let wakes_all = changed_edges > sides[0].edges.len() / 4;
        fill(threads, &mut is_awake, |_| wakes_all.into())?;
        let flags = as_atomics(&mut is_awake);
        threads.map(ranges.iter().filter(|_| !wakes_all), |range| {
            for v in range.clone().filter(|&v| next[v] != old[v]) {
                for rows in &sides {
                    rows.row(v).iter().for_each(|&u| flags[u as usize].store(1, Relaxed));
                }
            }
            Ok(())
        })?;
        exchange.reduce(ScalarOp::Max, &mut is_awake)?;
        exchange.update(&mut next)?;
        std::mem::swap(&mut labels, &mut next);
    }
    Ok(())
}

/// Each method sets the new labels of a range, and counts the out-edges of those that changed.
struct Round<'a> {
    sides: &'a [&'a Adjacency<u32>],
    labels: &'a [u64],
    is_awake: &'a [u8],
}

impl Round<'_> {
    /// At first all labels differ, so in an undirected graph the least one wins.
    #[inline(never)]
    fn take_least(&self, rows: &Adjacency<u32>, range: Range<usize>, new: &mut [u64]) -> usize {
        let (labels, mut changed_edges) = (self.labels, 0);
        for ((row, new), &own) in rows.rows(range.clone()).zip(new).zip(&labels[range]) {
            *new = row.iter().map(|&u| labels[u as usize]).min().unwrap_or(own);
            changed_edges += row.len();
        }
        changed_edges
    }

    #[inline(never)]
    fn take_commonest(
        &self,
        counter: &mut Counter,
        range: Range<usize>,
        new: &mut [u64],
    ) -> Result<usize> {
        let (labels, mut changed_edges) = (self.labels, 0);
        let vertices = self.sides[0].rows(range.clone()).zip(&labels[range.clone()]);
        for ((v, new), (outgoing, &own)) in range.zip(new).zip(vertices) {
            *new = own;
            if self.is_awake[v] != 0 {
                let incoming = self.sides.get(1).map_or(&[][..], |rows| rows.row(v));
                *new = counter.commonest(own, [outgoing, incoming], labels)?;
                changed_edges += usize::from(*new != own) * outgoing.len();
            }
        }
        Ok(changed_edges)
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    label: u64,
    count: usize,
}

impl Tally {
    /// The greater key wins: the higher count, and then the lower label.
    #[inline(always)]
    fn key(self) -> u128 {
        (self.count as u128) << 64 | u128::from(!self.label)
    }
}

#[derive(Default)]
struct Counter {
    /// The neighbours' labels.
    seen: Vec<u64>,
    table: Vec<Tally>,
}

impl Counter {
    /// Up to so many labels are quicker compared in pairs.
    const FEW: usize = 6;

    #[inline(always)]
    fn commonest(&mut self, own: u64, rows: [&[u32]; 2], labels: &[u64]) -> Result<u64> {
        let degree = rows[0].len() + rows[1].len();
        let seen = memory::scratch(&mut self.seen, degree)?;
        let (of_out, of_in) = seen.split_at_mut(rows[0].len());
        let same = look_up(rows[0], labels, own, of_out) + look_up(rows[1], labels, own, of_in);
        // Most vertices soon share their label with most neighbours, which then need no counting.
        if same == degree || 2 * same > degree {
            return Ok(own);
        }
        let mut len = 0;
        for i in 0..degree {
            seen[len] = seen[i];
            len += usize::from(seen[i] != own);
        }
        let (others, mut best) = (&seen[..len], Tally { label: own, count: same }.key());
        if len > Self::FEW {
            best = best.max(count_in_table(others, &mut self.table)?);
        } else {
            for (i, &label) in others.iter().enumerate() {
                let count = others[i..].iter().filter(|&&it| it == label).count();
                best = best.max(Tally { label, count }.key());
            }
        }
        Ok(!(best as u64))
    }
}

/// Fills `seen` with the labels of a row, and counts those that equal `own`. No address depends on
/// a label, so the processor can wait for many of them at once.
#[inline(always)]
fn look_up(row: &[u32], labels: &[u64], own: u64, seen: &mut [u64]) -> usize {
    let mut same = 0;
    for (label, &u) in seen.iter_mut().zip(row) {
        *label = labels[u as usize];
        same += usize::from(*label == own);
    }
    same
}

/// The greatest key among the labels' tallies.
fn count_in_table(labels: &[u64], table: &mut Vec<Tally>) -> Result<u128> {
    let bits = labels.len().ilog2() + 2;
    table.clear();
    memory::reserve(table, 1 << bits)?;
    table.resize(1 << bits, Tally::default());
    let (mask, mut best) = (table.len() - 1, 0);
    for &label in labels {
        let mut at = hash(label, bits) & mask;
        while table[at].count > 0 && table[at].label != label {
            at = (at + 1) & mask;
        }
        table[at] = Tally { label, count: table[at].count + 1 };
        best = best.max(table[at].key());
    }
    Ok(best)
}
