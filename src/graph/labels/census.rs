//! Which ids a rank's edges mention outside one block of ids, and how often.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::graph::{Threads, unknown_vertex};
use crate::memory::{self, prefetch_beyond};

/// Ids are sifted this many at a time, so that the cache misses of their look-ups overlap.
pub const BATCH: usize = 256;

/// The position and value of each id in a batch that lies outside a block.
pub struct Outsiders([(usize, u64); BATCH]);

impl Outsiders {
    pub fn new() -> Self {
        Self([(0, 0); BATCH])
    }

    /// Without a branch on each id, which in a random graph nothing could predict.
    #[inline(always)]
    pub fn sift(&mut self, block: &Range<u64>, batch: &[u64]) -> &[(usize, u64)] {
        let (start, len, mut found) = (block.start, block.end - block.start, 0);
        for (at, id) in batch.iter().enumerate() {
            prefetch_beyond(id);
            self.0[found % BATCH] = (at, *id);
            found += usize::from(id.wrapping_sub(start) >= len);
        }
        &self.0[..found]
    }
}

/// Quick for a graph whose ids follow its shape, and for any other gives up within a few ids.
#[inline(always)]
pub fn lie_within(block: &Range<u64>, ids: &[u64]) -> bool {
    let (first, last) = (block.start, block.end.wrapping_sub(1));
    // Only for an id of the block are both distances small. This form needs no 64-bit comparison,
    // which the baseline vector instructions lack.
    let distances = |bits: u64, id: &u64| bits | id.wrapping_sub(first) | last.wrapping_sub(*id);
    !block.is_empty() && ids.chunks(32).all(|some| some.iter().fold(0, distances) >> 63 == 0)
}

pub struct Census {
    /// Ascending.
    pub ids: Vec<u64>,
    /// For each id. They stop at 255.
    pub mentions: Vec<u8>,
    /// Whether an array over all ids is small beside this rank's own part.
    pub fits_array: bool,
}

impl Census {
    /// `rows` is the number of vertices that the edges belong to.
    pub fn take(
        threads: &Threads,
        vertices: u64,
        rows: usize,
        block: &Range<u64>,
        edges: [&[u64]; 2],
    ) -> Result<Self> {
        let own_words = edges[0].len() + edges[1].len() + 4 * rows;
        if vertices > own_words.min(u32::MAX as usize) as u64 {
            return Self::with_hashing(vertices, block, edges);
        }
        // Each task counts in an array of its own, so the result never depends on timing.
        let tasks = threads.count().min(1 + own_words / vertices.max(1) as usize);
        let tallies = threads.map(0..tasks, |task| {
            let share = |ids: &[u64]| ids.len() * task / tasks..ids.len() * (task + 1) / tasks;
            tally(vertices, block, edges.map(|ids| &ids[share(ids)]))
        })?;
        let total = tallies.into_iter().reduce(|mut total, tally| {
            total.iter_mut().zip(tally).for_each(|(sum, more)| *sum = sum.saturating_add(more));
            total
        });
        let mut mentions = total.unwrap_or_default();
        let ones = |counts| memory::nonzero_bits(counts).count_ones() as usize;
        let mut ids = memory::zeroed(mentions.chunks(64).map(ones).sum())?;
        let mut len = 0;
        for first in (0..mentions.len()).step_by(64) {
            let mut bits = memory::nonzero_bits(&mentions[first..]);
            while bits != 0 {
                let id = first + bits.trailing_zeros() as usize;
                (ids[len], mentions[len]) = (id as u64, mentions[id]);
                (len, bits) = (len + 1, bits & (bits - 1));
            }
        }
        mentions.truncate(len);
        Ok(Self { ids, mentions, fits_array: true })
    }

    fn with_hashing(vertices: u64, block: &Range<u64>, edges: [&[u64]; 2]) -> Result<Self> {
        let mut table = FxHashMap::<u64, u8>::default();
        let mut outsiders = Outsiders::new();
        for batch in edges.iter().flat_map(|ids| ids.chunks(BATCH)) {
            memory::reserve_entries(&mut table, BATCH)?;
            for &(_, id) in outsiders.sift(block, batch) {
                let count = table.entry(id).or_default();
                *count = count.saturating_add(1);
            }
        }
        let mut counted = memory::collect(table.into_iter())?;
        counted.sort_unstable_by_key(|&(id, _)| id);
        if let Some(&(id, _)) = counted.last().filter(|(id, _)| *id >= vertices) {
            return Err(unknown_vertex(id, vertices));
        }
        Ok(Self {
            ids: memory::collect(counted.iter().map(|&(id, _)| id))?,
            mentions: memory::collect(counted.iter().map(|&(_, count)| count))?,
            fits_array: false,
        })
    }
}

#[inline(never)]
fn tally(vertices: u64, block: &Range<u64>, edges: [&[u64]; 2]) -> Result<Vec<u8>> {
    let mut tally: Vec<u8> = memory::zeroed(vertices as usize)?;
    let counts = &mut tally[..];
    let mut outsiders = Outsiders::new();
    for batch in edges.iter().flat_map(|ids| ids.chunks(BATCH)) {
        batch.iter().step_by(8).for_each(prefetch_beyond);
        if lie_within(block, batch) {
            continue;
        }
        for &(_, id) in outsiders.sift(block, batch) {
            let count = counts.get_mut(id as usize).ok_or_else(|| unknown_vertex(id, vertices))?;
            *count = count.saturating_add(1);
        }
    }
    Ok(tally)
}
