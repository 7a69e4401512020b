//! Finds a rank's ghosts, and turns the global ids in its edges into local indices.

use rustc_hash::FxHashMap;

use super::Threads;
use crate::error::{Class, Error, Result};
use crate::memory;

/// Ghosts are ordered by how many edges name them, in powers of two up to a byte's worth, and
/// then by id. The busiest then share cache lines, and lists in id order stay nearly sequential.
const CLASSES: usize = u8::BITS as usize;

fn class_of(mentions: u8) -> usize {
    mentions.leading_zeros() as usize
}

pub struct Relabelling<'a> {
    pub threads: &'a Threads,
    pub vertices: u64,
    pub owned_ids: &'a [u64],
}

impl Relabelling<'_> {
    /// Rewrites the edges, and returns the global id of each ghost.
    pub fn run(&self, edges: [&mut [u64]; 2]) -> Result<Vec<u64>> {
        if let Some(&id) = self.owned_ids.iter().find(|&&id| id >= self.vertices) {
            return Err(self.unknown(id));
        }
        // Arrays over all ids serve only while they are small beside this rank's own part.
        let own_words = edges[0].len() + edges[1].len() + 4 * self.owned_ids.len();
        if self.vertices <= own_words.min(u32::MAX as usize) as u64 {
            self.with_arrays(edges, own_words)
        } else {
            self.with_hashing(edges)
        }
    }

    #[cold]
    fn unknown(&self, id: u64) -> Error {
        Class::Arg.because(format!("the graph names vertex {id}, but n is {}", self.vertices))
    }

    fn with_arrays(&self, edges: [&mut [u64]; 2], own_words: usize) -> Result<Vec<u64>> {
        let mut mentions = self.count_mentions([edges[0], edges[1]], own_words)?;
        self.owned_ids.iter().for_each(|&id| mentions[id as usize] = 0);
        let ghost_ids = by_class((0..).zip(mentions.iter().copied()))?;
        drop(mentions);

        let mut indices: Vec<u32> = memory::zeroed(self.vertices as usize)?;
        let ids = self.owned_ids.iter().chain(&ghost_ids);
        ids.enumerate().for_each(|(index, &id)| indices[id as usize] = index as u32);
        self.rewrite(edges, |id| indices[id as usize].into())?;
        Ok(ghost_ids)
    }

    /// Each task counts in an array of its own, so the order of ghosts never depends on timing.
    fn count_mentions(&self, edges: [&[u64]; 2], own_words: usize) -> Result<Vec<u8>> {
        let vertices = self.vertices as usize;
        let tasks = self.threads.count().min(1 + own_words / vertices.max(1));
        let tallies = self.threads.map(0..tasks, |task| {
            let mut tally: Vec<u8> = memory::zeroed(vertices)?;
            for ids in edges {
                for &id in &ids[ids.len() * task / tasks..ids.len() * (task + 1) / tasks] {
                    let mentions = tally.get_mut(id as usize).ok_or_else(|| self.unknown(id))?;
                    *mentions = mentions.saturating_add(1);
                }
            }
            Ok(tally)
        })?;
        let total = tallies.into_iter().reduce(|mut total, tally| {
            total.iter_mut().zip(tally).for_each(|(sum, more)| *sum = sum.saturating_add(more));
            total
        });
        Ok(total.unwrap_or_default())
    }

    fn with_hashing(&self, edges: [&mut [u64]; 2]) -> Result<Vec<u64>> {
        // Holds each id's mentions first, and then its index.
        let mut table = FxHashMap::<u64, u64>::default();
        let exhausted = |_| Class::NoMem.because("out of memory: cannot list the ghosts");
        for &id in edges.iter().flat_map(|ids| ids.iter()) {
            table.try_reserve(1).map_err(exhausted)?;
            *table.entry(id).or_default() += 1;
        }
        self.owned_ids.iter().for_each(|id| _ = table.remove(id));
        let saturated = table.iter().map(|(&id, &count)| (id, count.try_into().unwrap_or(u8::MAX)));
        let mut mentions = memory::collect(saturated)?;
        mentions.sort_unstable();
        if let Some(&(id, _)) = mentions.last().filter(|(id, _)| *id >= self.vertices) {
            return Err(self.unknown(id));
        }
        let ghost_ids = by_class(mentions.iter().copied())?;

        table.try_reserve(self.owned_ids.len()).map_err(exhausted)?;
        for (&id, index) in self.owned_ids.iter().chain(&ghost_ids).zip(0..) {
            table.insert(id, index);
        }
        self.rewrite(edges, |id| table[&id])?;
        Ok(ghost_ids)
    }

    fn rewrite(&self, edges: [&mut [u64]; 2], index_of: impl Fn(u64) -> u64 + Sync) -> Result<()> {
        let tasks =
            edges.into_iter().flat_map(|ids| ids.chunks_mut(self.threads.task_len(ids.len())));
        let done = self.threads.map(tasks, |ids| {
            ids.iter_mut().for_each(|id| *id = index_of(*id));
            Ok(())
        });
        done.map(drop)
    }
}

/// The ids that have mentions, which come ascending, in the order of ghosts.
fn by_class(mentions: impl Iterator<Item = (u64, u8)> + Clone) -> Result<Vec<u64>> {
    let ghosts = mentions.filter(|&(_, count)| count > 0);
    let mut cursors = [0; CLASSES];
    ghosts.clone().for_each(|(_, count)| cursors[class_of(count)] += 1);
    let mut total = 0;
    for cursor in &mut cursors {
        total += std::mem::replace(cursor, total);
    }
    let mut ids = memory::zeroed(total)?;
    for (id, count) in ghosts {
        ids[cursors[class_of(count)]] = id;
        cursors[class_of(count)] += 1;
    }
    Ok(ids)
}
