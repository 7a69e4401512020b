//! Finds a rank's ghosts, and turns the global ids in its edges into local indices.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::counting_sort::counting_sort;
use super::ownership::leading_block;
use super::{Threads, unknown_vertex};
use crate::error::{Class, Result};
use crate::memory::{self, prefetch, prefetch_beyond};

/// Ids are sifted this many at a time, so that the cache misses of their look-ups overlap.
const BATCH: usize = 256;

/// The local index of every id in a rank's edges.
pub struct Labels {
    pub ghost_ids: Vec<u64>,
    /// Owned ids whose index is their distance from the first, with no look-up.
    block: Range<u64>,
    others: Indices,
}

enum Indices {
    Array(Vec<u32>),
    Hashed(FxHashMap<u64, u64>),
}

impl Labels {
    pub fn new(
        threads: &Threads,
        vertices: u64,
        owned_ids: &[u64],
        edges: [&[u64]; 2],
    ) -> Result<Self> {
        let block = leading_block(owned_ids);
        let scattered = &owned_ids[(block.end - block.start) as usize..];
        let last = block.clone().next_back();
        if let Some(&id) = scattered.iter().chain(&last).find(|&&id| id >= vertices) {
            return Err(unknown_vertex(id, vertices));
        }
        // Arrays over all ids serve only while they are small beside this rank's own part.
        let own_words = edges[0].len() + edges[1].len() + 4 * owned_ids.len();
        let census = Census { vertices, block: &block, scattered, edges };
        let (ghost_ids, others) = if vertices <= own_words.min(u32::MAX as usize) as u64 {
            census.with_arrays(threads, 1 + own_words / vertices.max(1) as usize)?
        } else {
            census.with_hashing()?
        };
        Ok(Self { ghost_ids, block, others })
    }

    /// Rewrites some of the edges that these labels were made for. False if none is a ghost.
    pub fn apply(&self, ids: &mut [u64]) -> bool {
        let mut outsiders = Outsiders::new();
        let mut met_any = false;
        for batch in ids.chunks_mut(BATCH) {
            let found = outsiders.sift(&self.block, batch);
            met_any |= !found.is_empty();
            if let Indices::Array(indices) = &self.others {
                found.iter().for_each(|&(_, id)| prefetch(indices, id as usize));
            }
            batch.iter_mut().for_each(|id| *id = id.wrapping_sub(self.block.start));
            match &self.others {
                Indices::Array(indices) => {
                    found.iter().for_each(|&(at, id)| batch[at] = indices[id as usize].into());
                }
                Indices::Hashed(indices) => {
                    found.iter().for_each(|(at, id)| batch[*at] = indices[id])
                }
            }
        }
        met_any
    }
}

/// The position and value of each id in a batch that lies outside a block.
struct Outsiders([(usize, u64); BATCH]);

impl Outsiders {
    fn new() -> Self {
        Self([(0, 0); BATCH])
    }

    /// Without a branch on each id, which in a random graph nothing could predict.
    #[inline(always)]
    fn sift(&mut self, block: &Range<u64>, batch: &[u64]) -> &[(usize, u64)] {
        let (start, len, mut found) = (block.start, block.end - block.start, 0);
        for (at, id) in batch.iter().enumerate() {
            prefetch_beyond(id);
            self.0[found % BATCH] = (at, *id);
            found += usize::from(id.wrapping_sub(start) >= len);
        }
        &self.0[..found]
    }
}

/// Counts how often the edges mention each id outside the block.
struct Census<'a> {
    vertices: u64,
    block: &'a Range<u64>,
    /// The owned ids after the block.
    scattered: &'a [u64],
    edges: [&'a [u64]; 2],
}

impl Census<'_> {
    /// Each id outside the block that has an index, with that index.
    fn numbered<'a>(&'a self, ghost_ids: &'a [u64]) -> impl Iterator<Item = (u64, u64)> {
        self.scattered.iter().chain(ghost_ids).copied().zip(self.block.end - self.block.start..)
    }

    /// Each task counts in an array of its own, so the order of ghosts never depends on timing.
    fn with_arrays(&self, threads: &Threads, most_tasks: usize) -> Result<(Vec<u64>, Indices)> {
        let tasks = threads.count().min(most_tasks);
        let tallies = threads.map(0..tasks, |task| {
            let share = |ids: &[u64]| ids.len() * task / tasks..ids.len() * (task + 1) / tasks;
            self.tally(self.edges.map(|ids| &ids[share(ids)]))
        })?;
        let total = tallies.into_iter().reduce(|mut total, tally| {
            total.iter_mut().zip(tally).for_each(|(sum, more)| *sum = sum.saturating_add(more));
            total
        });
        let mut mentions = total.unwrap_or_default();
        self.scattered.iter().for_each(|&id| mentions[id as usize] = 0);
        let outside = (0..self.block.start).chain(self.block.end..self.vertices);
        let ghost_ids = in_ghost_order(outside.map(|id| (id, mentions[id as usize])))?;

        let mut indices: Vec<u32> = memory::zeroed(self.vertices as usize)?;
        self.numbered(&ghost_ids).for_each(|(id, index)| indices[id as usize] = index as u32);
        Ok((ghost_ids, Indices::Array(indices)))
    }

    fn tally(&self, edges: [&[u64]; 2]) -> Result<Vec<u8>> {
        let mut tally: Vec<u8> = memory::zeroed(self.vertices as usize)?;
        let mut outsiders = Outsiders::new();
        for batch in edges.iter().flat_map(|ids| ids.chunks(BATCH)) {
            let found = outsiders.sift(self.block, batch);
            found.iter().for_each(|&(_, id)| prefetch(&tally, id as usize));
            for &(_, id) in found {
                let count =
                    tally.get_mut(id as usize).ok_or_else(|| unknown_vertex(id, self.vertices))?;
                *count = count.saturating_add(1);
            }
        }
        Ok(tally)
    }

    fn with_hashing(&self) -> Result<(Vec<u64>, Indices)> {
        // Holds each id's mentions first, and then its index.
        let mut table = FxHashMap::<u64, u64>::default();
        let exhausted = |_| Class::NoMem.because("out of memory: cannot list the ghosts");
        let mut outsiders = Outsiders::new();
        for batch in self.edges.iter().flat_map(|ids| ids.chunks(BATCH)) {
            table.try_reserve(BATCH).map_err(exhausted)?;
            for &(_, id) in outsiders.sift(self.block, batch) {
                *table.entry(id).or_default() += 1;
            }
        }
        self.scattered.iter().for_each(|id| _ = table.remove(id));
        let saturated = table.iter().map(|(&id, &count)| (id, count.try_into().unwrap_or(u8::MAX)));
        let mut mentions = memory::collect(saturated)?;
        mentions.sort_unstable();
        if let Some(&(id, _)) = mentions.last().filter(|(id, _)| *id >= self.vertices) {
            return Err(unknown_vertex(id, self.vertices));
        }
        let ghost_ids = in_ghost_order(mentions.iter().copied())?;

        table.try_reserve(self.scattered.len()).map_err(exhausted)?;
        self.numbered(&ghost_ids).for_each(|(id, index)| _ = table.insert(id, index));
        Ok((ghost_ids, Indices::Hashed(table)))
    }
}

/// Orders the ids that have mentions by how many, in powers of two, and then by id as they come.
/// The busiest then share cache lines, and lists in id order stay nearly sequential.
fn in_ghost_order(mentions: impl Iterator<Item = (u64, u8)> + Clone) -> Result<Vec<u64>> {
    let ghosts = mentions.filter(|&(_, count)| count > 0);
    let classes = ghosts.map(|(id, count)| (count.leading_zeros() as usize, id));
    let mut ids = memory::zeroed(classes.clone().count())?;
    counting_sort(classes, &mut [0; u8::BITS as usize], &mut ids);
    Ok(ids)
}
