//! Turns buckets of edges into rows, one bucket at a time, within the cache and in place.
//!
//! A bucket holds the edges of some neighbouring rows, one word each.

use std::ops::Range;

use super::counting_sort::counts_to_starts;
use super::exact_sum::exact_sum;
use crate::error::Result;
use crate::graph::threads::close_gaps;
use crate::graph::{Adjacency, Threads};
use crate::memory::{self, prefetch_beyond};

/// A bucket and its copy should fit the second-level cache, and so should a line of each bucket.
const EDGES_PER_BUCKET: usize = 1 << 15;
const MOST_BUCKETS: usize = 1 << 10;
/// How far beyond a bucket's end to ask for its next words: two cache lines.
pub const WRITE_AHEAD: usize = 16;
/// The counters of a radix pass should fit the first-level cache.
const MOST_DIGIT_BITS: u32 = 12;

fn bits_for(count: u64) -> u32 {
    u64::BITS - count.saturating_sub(1).leading_zeros()
}

#[inline(always)]
fn low(value: u64, bits: u32) -> u64 {
    value & ((1 << bits) - 1)
}

/// How an edge is one word: its row above its other end.
#[derive(Clone, Copy)]
pub struct Packing {
    rows: usize,
    id_bits: u32,
    /// A bucket has 2 to this power rows.
    pub row_bits: u32,
    pub buckets: usize,
}

impl Packing {
    /// For about this many edges. `None` if an id leaves no room for a row.
    pub fn new(vertices: u64, rows: usize, edges: usize) -> Option<Self> {
        let id_bits = bits_for(vertices);
        let wanted = (edges / EDGES_PER_BUCKET).clamp(1, MOST_BUCKETS);
        let row_bits = bits_for((rows / wanted) as u64).min((u64::BITS - 1).checked_sub(id_bits)?);
        Some(Self { rows, id_bits, row_bits, buckets: rows.div_ceil(1 << row_bits) })
    }

    /// Whether a word has room for its bucket too.
    pub fn holds_whole_rows(self) -> bool {
        self.id_bits + bits_for(self.rows as u64) < u64::BITS
    }

    #[inline(always)]
    pub fn pack(self, (row, id): (usize, u64)) -> u64 {
        (row as u64) << self.id_bits | id
    }

    /// Only where [`Self::holds_whole_rows`].
    #[inline(always)]
    pub fn bucket(self, word: u64) -> usize {
        (word >> (self.id_bits + self.row_bits)) as usize
    }

    /// The row and the other end. Only where [`Self::holds_whole_rows`].
    #[inline(always)]
    pub fn unpack_whole(self, word: u64) -> (usize, u64) {
        ((word >> self.id_bits) as usize, low(word, self.id_bits))
    }

    /// The row within its bucket, and the other end.
    #[inline(always)]
    fn unpack(self, word: u64) -> (usize, u64) {
        (low(word >> self.id_bits, self.row_bits) as usize, low(word, self.id_bits))
    }
}

/// The weight of the one edge that stands for several.
#[derive(Clone, Copy)]
pub enum Merge {
    Min,
    /// In ascending order.
    Sum,
    /// Rounded once, so that some of the weights may be added in advance.
    ExactSum,
}

/// The default keeps every edge, and their order within a row.
#[derive(Clone, Copy, Default)]
pub struct Tidying {
    pub sorts: bool,
    pub merge: Option<Merge>,
}

pub struct Buckets {
    pub packing: Packing,
    pub words: Vec<u64>,
    pub weights: Option<Vec<f64>>,
    /// Where each bucket lies. They ascend, and may leave gaps.
    pub extents: Vec<Range<usize>>,
}

impl Buckets {
    pub fn into_rows(self, threads: &Threads, tidying: Tidying) -> Result<Adjacency> {
        let Self { packing, mut words, mut weights, extents } = self;
        let mut offsets = memory::zeroed(packing.rows + 1)?;
        let task_len = threads.in_place_task_len(words.len());
        let groups: Vec<_> =
            extents.chunk_by(|a, b| a.start / task_len == b.start / task_len).collect();

        let mut rest =
            Columns { words: &mut words, weights: weights.as_deref_mut().unwrap_or_default() };
        let (mut start, mut ends) = (0, &mut offsets[1..]);
        let tasks = groups.iter().map(|&extents| {
            let first = std::mem::replace(&mut start, extents[extents.len() - 1].end);
            let rows = (extents.len() << packing.row_bits).min(ends.len());
            let ends = ends.split_off_mut(..rows).expect("there are as many");
            (Stretch { first, columns: rest.split_off(start - first) }, extents, ends)
        });
        let filled =
            threads.map_with(tasks, |spare: &mut Spare, (mut stretch, extents, ends)| {
                let mut end = stretch.first;
                for (extent, ends) in extents.iter().zip(ends.chunks_mut(1 << packing.row_bits)) {
                    let copy = stretch.copy_out(packing, tidying, extent, ends, spare)?;
                    end = stretch.fill_rows(packing, tidying, &copy, end, ends);
                }
                Ok(stretch.first..end)
            })?;

        let (mut end, mut ends) = (0, &mut offsets[1..]);
        for (extents, filled) in groups.iter().zip(&filled) {
            let rows = (extents.len() << packing.row_bits).min(ends.len());
            let ends = ends.split_off_mut(..rows).expect("there are as many");
            if filled.start != end {
                ends.iter_mut().for_each(|it| *it -= (filled.start - end) as u64);
            }
            end += filled.len();
        }
        close_gaps(&mut words, &filled);
        weights.iter_mut().for_each(|weights| close_gaps(weights, &filled));
        Ok(Adjacency { offsets, edges: words, weights })
    }
}

/// Edges, and as many weights or none.
struct Columns<'a> {
    words: &'a mut [u64],
    weights: &'a mut [f64],
}

type Spare = (Vec<u64>, Vec<f64>);

impl Columns<'_> {
    fn split_off(&mut self, len: usize) -> Self {
        let words = self.words.split_off_mut(..len).expect("the extents lie within the words");
        Self { words, weights: self.weights.split_off_mut(..len).unwrap_or_default() }
    }

    fn part(&mut self, range: Range<usize>) -> Columns<'_> {
        let weights = self.weights.get_mut(range.clone()).unwrap_or_default();
        Columns { words: &mut self.words[range], weights }
    }

    /// Writes each edge at the cursor that `split` names, as the word that it gives. The cursors
    /// count from `first`.
    #[inline(always)]
    fn deal(
        &self,
        to: &mut Columns,
        cursors: &mut [u64],
        first: usize,
        split: impl Fn(u64) -> (usize, u64),
    ) {
        let (words, weights) = (&mut *to.words, &mut *to.weights);
        let mut place = |word: u64| {
            let (cursor, word) = split(word);
            let at = cursors[cursor];
            cursors[cursor] = at + 1;
            words[at as usize - first] = word;
            at as usize - first
        };
        if self.weights.is_empty() {
            self.words.iter().for_each(|&word| _ = place(word));
        } else {
            let edges = self.words.iter().zip(&*self.weights);
            edges.for_each(|(&word, &weight)| weights[place(word)] = weight);
        }
    }

    /// A stable sort by the bits of the words from `shift` on.
    fn sort_by_digit(&self, to: &mut Columns, shift: u32, bits: u32) {
        let mut cursors = [0; 1 << MOST_DIGIT_BITS];
        let digit = |word: u64| low(word >> shift, bits) as usize % (1 << MOST_DIGIT_BITS);
        streamed(self.words).for_each(|&word| cursors[digit(word)] += 1);
        counts_to_starts(&mut cursors[..1 << bits], 0);
        self.deal(to, &mut cursors, 0, |word| (digit(word), word));
    }
}

/// One task's buckets. Positions count from the start of all words.
struct Stretch<'a> {
    first: usize,
    columns: Columns<'a>,
}

impl Stretch<'_> {
    /// Moves a bucket out of the way, ordered by other end if need be, and counts its rows' edges.
    fn copy_out<'s>(
        &mut self,
        packing: Packing,
        tidying: Tidying,
        extent: &Range<usize>,
        counts: &mut [u64],
        spare: &'s mut Spare,
    ) -> Result<Columns<'s>> {
        let mut bucket = self.columns.part(extent.start - self.first..extent.end - self.first);
        let mut copy = Columns {
            words: memory::scratch(&mut spare.0, bucket.words.len())?,
            weights: memory::scratch(&mut spare.1, bucket.weights.len())?,
        };
        let key_bits = if tidying.sorts || tidying.merge.is_some() { packing.id_bits } else { 0 };
        let passes = key_bits.div_ceil(MOST_DIGIT_BITS);
        // The passes go to and fro, and the last must end in the copy.
        if passes % 2 == 0 {
            // Counting here fills the time that the bucket takes to come from memory.
            for (place, &word) in copy.words.iter_mut().zip(streamed(bucket.words)) {
                *place = word;
                counts[packing.unpack(word).0] += 1;
            }
            copy.weights.copy_from_slice(bucket.weights);
        } else {
            streamed(bucket.words).for_each(|&word| counts[packing.unpack(word).0] += 1);
        }
        for pass in 0..passes {
            let (shift, end) = (key_bits * pass / passes, key_bits * (pass + 1) / passes);
            match (passes - pass) % 2 {
                0 => copy.sort_by_digit(&mut bucket, shift, end - shift),
                _ => bucket.sort_by_digit(&mut copy, shift, end - shift),
            }
        }
        Ok(copy)
    }

    /// Lays the rows out from `start`, and returns where they end. `ends` comes with their counts.
    fn fill_rows(
        &mut self,
        packing: Packing,
        tidying: Tidying,
        copy: &Columns,
        start: usize,
        ends: &mut [u64],
    ) -> usize {
        counts_to_starts(ends, start as u64);
        copy.deal(&mut self.columns, ends, self.first, |word| packing.unpack(word));
        match tidying.merge {
            Some(merge) => self.merge_repeats(merge, start, ends),
            None => start + copy.words.len(),
        }
    }

    /// The rows are sorted.
    fn merge_repeats(&mut self, merge: Merge, start: usize, ends: &mut [u64]) -> usize {
        let Columns { words, weights } = &mut self.columns;
        let (mut next, mut kept) = (start - self.first, start - self.first);
        for end in ends {
            let row_end = *end as usize - self.first;
            while next < row_end {
                let (from, id) = (next, words[next]);
                next += words[from..row_end].iter().take_while(|&&other| other == id).count();
                words[kept] = id;
                if let Some(repeats) = weights.get_mut(from..next) {
                    weights[kept] = merge.of(repeats);
                }
                kept += 1;
            }
            *end = (self.first + kept) as u64;
        }
        self.first + kept
    }
}

impl Merge {
    /// The result does not depend on the order of the weights, and so not on the number of ranks.
    #[inline(always)]
    fn of(self, weights: &mut [f64]) -> f64 {
        match (self, weights) {
            (_, [only]) => *only,
            (Self::Min, all) => all.iter().copied().min_by(f64::total_cmp).unwrap_or_default(),
            (Self::ExactSum, all) => exact_sum(all),
            (Self::Sum, all) => {
                all.sort_unstable_by(f64::total_cmp);
                all.iter().sum()
            }
        }
    }
}

pub fn streamed<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().inspect(|item| prefetch_beyond(*item))
}
