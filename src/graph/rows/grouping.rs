//! Groups edges into rows by one of their ends, keeping their order within each row.
//!
//! Writing each edge straight to its row would miss the cache every time. So edges first go, one
//! word each, to buckets of neighbouring rows, and then each bucket is sorted within the cache.

use std::ops::Range;

use super::buckets::{Buckets, Packing, Tidying, WRITE_AHEAD, streamed};
use super::counting_sort::counting_sort;
use crate::error::{Class, Error, Result};
use crate::graph::distribute::shuffle::starts;
use crate::graph::threads::close_gaps;
use crate::graph::{Adjacency, Edge, End, Threads};
use crate::memory::{self, prefetch, prefetch_beyond};

pub struct Grouping<'a> {
    pub threads: &'a Threads,
    pub vertices: u64,
    /// The ids that `end` may have: one row each.
    pub rows: Range<u64>,
    pub end: End,
}

/// For each task's share of the edges, how many go to each bucket.
type Tallies = Vec<Vec<u64>>;

impl Grouping<'_> {
    pub fn of_borrowed(&self, edges: &[Edge]) -> Result<Adjacency> {
        let Some(packing) = self.packing(edges.len()) else { return self.directly(edges) };
        let shares = edges.chunks(self.threads.task_len(edges.len()));
        let tallies =
            self.threads.map(shares.clone(), |share| self.tally(packing, share, |_| ()))?;
        let mut words = memory::zeroed(edges.len())?;
        let shares = shares.map(|share| streamed(share).map(|edge| packing.pack(self.split(edge))));
        self.scatter(packing, shares, &tallies, &mut words)?;
        self.sort_buckets(packing, words, &tallies)
    }

    /// Works within the memory of `edges`, and gives half of it back.
    pub fn of_owned(&self, edges: Vec<Edge>) -> Result<Adjacency> {
        let len = edges.len();
        let Some(packing) = self.packing(len) else { return self.directly(&edges) };
        let task_len = self.threads.task_len(len);
        if self.is_in_order(&edges)? {
            return self.of_ordered(packing, edges);
        }
        let mut words = edges.into_flattened();
        let tallies = self.pack_into_upper_half(packing, &mut words, task_len)?;
        let (lower, upper) = words.split_at_mut(len);
        let shares = upper.chunks(task_len).map(|share| streamed(share).copied());
        self.scatter(packing, shares, &tallies, lower)?;
        words.truncate(len);
        words.shrink_to_fit();
        self.sort_buckets(packing, words, &tallies)
    }

    /// Files often list their edges by source.
    fn is_in_order(&self, edges: &[Edge]) -> Result<bool> {
        let end = self.end as usize;
        let task_len = self.threads.task_len(edges.len());
        let verdicts = self.threads.map((0..edges.len()).step_by(task_len), |first| {
            let share = &edges[first..edges.len().min(first + task_len)];
            let mut previous = edges[first.saturating_sub(1)][end];
            let follows = |edge: &Edge| std::mem::replace(&mut previous, edge[end]) <= edge[end];
            Ok(streamed(share).all(follows))
        })?;
        Ok(!verdicts.contains(&false))
    }

    /// The offsets are made only after half of the memory is given back, or the peak would rise.
    fn of_ordered(&self, packing: Packing, edges: Vec<Edge>) -> Result<Adjacency> {
        let task_len = 2 * self.threads.in_place_task_len(edges.len());
        let mut words = edges.into_flattened();
        let filled =
            self.threads.map(words.chunks_mut(task_len).enumerate(), |(task, words)| {
                for at in 0..words.len() / 2 {
                    prefetch_beyond(&words[2 * at]);
                    words[at] = packing.pack(self.checked(&[words[2 * at], words[2 * at + 1]])?);
                }
                Ok(task * task_len..task * task_len + words.len() / 2)
            })?;
        close_gaps(&mut words, &filled);

        let mut offsets = memory::zeroed(self.row_count() + 1)?;
        for (end, word) in (1..).zip(&mut words) {
            let (row, other) = packing.unpack_whole(*word);
            (offsets[row + 1], *word) = (end, other);
        }
        let mut end = 0;
        for offset in &mut offsets {
            end = end.max(*offset);
            *offset = end;
        }
        Ok(Adjacency { offsets, edges: words, weights: None })
    }

    fn row_count(&self) -> usize {
        (self.rows.end - self.rows.start) as usize
    }

    /// `None` where buckets would not pay, or an edge does not fit a word.
    fn packing(&self, edges: usize) -> Option<Packing> {
        let packing = Packing::new(self.vertices, self.row_count(), edges)?;
        (packing.buckets > 1 && packing.holds_whole_rows()).then_some(packing)
    }

    /// The edge's row, and its other end.
    #[inline(always)]
    fn split(&self, edge: &Edge) -> (usize, u64) {
        let (key, other) = self.end.first(edge);
        (key.wrapping_sub(self.rows.start) as usize, other)
    }

    #[inline(always)]
    fn checked(&self, edge: &Edge) -> Result<(usize, u64)> {
        let (row, other) = self.split(edge);
        if row < self.row_count() && other < self.vertices {
            Ok((row, other))
        } else {
            Err(self.stray(*edge))
        }
    }

    #[cold]
    fn stray(&self, [source, target]: Edge) -> Error {
        let Self { vertices, rows: Range { start, end }, .. } = self;
        Class::Arg.because(format!(
            "the edge {source} -> {target} does not belong on the rank that owns the vertices \
             from {start} to below {end}, of {vertices}"
        ))
    }

    fn directly(&self, edges: &[Edge]) -> Result<Adjacency> {
        edges.iter().try_for_each(|edge| self.checked(edge).map(drop))?;
        let mut offsets = memory::zeroed(self.row_count() + 1)?;
        let mut sorted = memory::zeroed(edges.len())?;
        counting_sort(edges.iter().map(|edge| self.split(edge)), &mut offsets[1..], &mut sorted);
        Ok(Adjacency { offsets, edges: sorted, weights: None })
    }

    /// Checks and counts a share, and shows each edge's word to `keep`.
    #[inline(always)]
    fn tally(
        &self,
        packing: Packing,
        share: &[Edge],
        mut keep: impl FnMut(u64),
    ) -> Result<Vec<u64>> {
        let mut counts = vec![0; packing.buckets];
        for edge in streamed(share) {
            let word = packing.pack(self.checked(edge)?);
            counts[packing.bucket(word)] += 1;
            keep(word);
        }
        Ok(counts)
    }

    fn pack(&self, packing: Packing, share: &[Edge], words: &mut [u64]) -> Result<Vec<u64>> {
        let mut places = words.iter_mut();
        self.tally(packing, share, |word| *places.next().expect("one word an edge") = word)
    }

    /// Packs from the back, in waves: each overwrites only what the waves before it have read.
    fn pack_into_upper_half(
        &self,
        packing: Packing,
        words: &mut [u64],
        task_len: usize,
    ) -> Result<Tallies> {
        let len = words.len() / 2;
        let mut tallies = vec![Vec::new(); len.div_ceil(task_len)];
        let mut end = len;
        while end > 0 {
            // Edges from `start` to `end` go to the words from `len + start`, if these are free.
            let start = (2 * end).saturating_sub(len).next_multiple_of(task_len);
            let start = start.min((end - 1) / task_len * task_len);
            let spare;
            let (edges, packed) = if len + start >= 2 * end {
                let (unread, free) = words.split_at_mut(len + start);
                (&unread[2 * start..2 * end], &mut free[..end - start])
            } else {
                spare = memory::collect(words[2 * start..2 * end].iter().copied())?;
                (&spare[..], &mut words[len + start..len + end])
            };
            let shares = edges.as_chunks().0.chunks(task_len).zip(packed.chunks_mut(task_len));
            let tasks = shares.zip(&mut tallies[start / task_len..]);
            self.threads.map(tasks, |((share, packed), tally)| {
                self.pack(packing, share, packed).map(|counts| *tally = counts)
            })?;
            end = start;
        }
        Ok(tallies)
    }

    fn scatter(
        &self,
        packing: Packing,
        shares: impl Iterator<Item = impl Iterator<Item = u64> + Send>,
        tallies: &Tallies,
        mut words: &mut [u64],
    ) -> Result<()> {
        let mut places: Vec<Vec<_>> = tallies.iter().map(|_| Vec::new()).collect();
        for bucket in 0..packing.buckets {
            for (places, tally) in places.iter_mut().zip(tallies) {
                let place = words.split_off_mut(..tally[bucket] as usize);
                places.push(place.expect("the tallies add up").iter_mut());
            }
        }
        let done = self.threads.map(shares.zip(places), |(share, mut places)| {
            for word in share {
                let place = places[packing.bucket(word)].next().expect("the tallies add up");
                prefetch(std::slice::from_ref(place), WRITE_AHEAD);
                *place = word;
            }
            Ok(())
        });
        done.map(drop)
    }

    fn sort_buckets(
        &self,
        packing: Packing,
        words: Vec<u64>,
        tallies: &Tallies,
    ) -> Result<Adjacency> {
        let size_of = |bucket: usize| tallies.iter().map(|tally| tally[bucket]).sum();
        let sizes: Vec<u64> = (0..packing.buckets).map(size_of).collect();
        let extent = |(start, size): (u64, &u64)| start as usize..(start + size) as usize;
        let extents = starts(&sizes).zip(&sizes).map(extent).collect();
        Buckets { packing, words, weights: None, extents }
            .into_rows(self.threads, Tidying::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_equals_a_stable_sort() {
        let mut random = fastrand::Rng::with_seed(7);
        let shapes = [(0, 9, 5), (900, 50, 7), (70_001, 1, 1), (200_003, 1 << 20, 3001)];
        for (len, vertices, row_count) in shapes.into_iter().chain([(70_000, u64::MAX, 99)]) {
            let rows = vertices - row_count..vertices;
            let mut edge = |_| [random.u64(..vertices), random.u64(rows.clone())];
            let edges: Vec<Edge> = (0..len).map(&mut edge).collect();
            let mut expected = edges.clone();
            expected.sort_by_key(|edge| edge[1]);
            let start_of = |id| expected.partition_point(|edge| edge[1] < id) as u64;
            let offsets: Vec<_> = (rows.start..=rows.end).map(start_of).collect();

            for threads in &[1, 3].map(|count| Threads::new(count, || ())) {
                let grouping = Grouping { threads, vertices, rows: rows.clone(), end: End::Target };
                let owned = [&edges, &expected].map(|edges| grouping.of_owned(edges.clone()));
                for found in owned.into_iter().chain([grouping.of_borrowed(&edges)]) {
                    let found = found.unwrap();
                    assert!(found.edges.iter().eq(expected.iter().map(|edge| &edge[0])));
                    assert_eq!(found.offsets, offsets);
                }
            }
        }
    }
}
