//! Turns the global ids in a rank's edges into local indices.

use std::hint::select_unpredictable;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::census::{BATCH, Census, Outsiders, lie_within};
use crate::error::Result;
use crate::graph::distribute::ownership::leading_block;
use crate::graph::rows::counting_sort::counting_sort;
use crate::graph::threads::close_gaps;
use crate::graph::{Threads, unknown_vertex};
use crate::memory::{self, prefetch, prefetch_beyond};

/// The local index of every id in a rank's edges.
pub struct Labels {
    pub ghost_ids: Vec<u64>,
    /// Owned ids whose index is their distance from the first, with no look-up.
    block: Range<u64>,
    others: LabelStore,
}

enum LabelStore {
    Array(Vec<u32>),
    Hashed(FxHashMap<u64, u64>),
}

impl Labels {
    /// Numbers the owned ids and then the ghosts, each in the given order.
    pub(in crate::graph) fn new(
        vertices: u64,
        fits_array: bool,
        owned_ids: &[u64],
        ghost_ids: Vec<u64>,
    ) -> Result<Self> {
        let block = leading_block(owned_ids);
        let scattered = &owned_ids[(block.end - block.start) as usize..];
        let numbered = scattered.iter().chain(&ghost_ids).copied().zip(block.end - block.start..);
        let others = if fits_array {
            let mut indices: Vec<u32> = memory::zeroed(vertices as usize)?;
            numbered.for_each(|(id, index)| indices[id as usize] = index as u32);
            LabelStore::Array(indices)
        } else {
            let mut table = FxHashMap::default();
            memory::reserve_entries(&mut table, scattered.len() + ghost_ids.len())?;
            table.extend(numbered);
            LabelStore::Hashed(table)
        };
        Ok(Self { ghost_ids, block, others })
    }

    /// Orders the ghosts by how many edges name them, in powers of two, and then by id. The busiest
    /// then share cache lines, and lists in id order stay nearly sequential.
    pub fn busiest_ghosts_first(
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
        let Census { ids, mut mentions, fits_array } =
            Census::take(threads, vertices, owned_ids.len(), &block, edges)?;
        let mut scattered = memory::collect(scattered.iter().copied())?;
        scattered.sort_unstable();
        let mut at = 0;
        for id in scattered {
            at += ids[at..].iter().take_while(|&&other| other < id).count();
            if ids.get(at) == Some(&id) {
                mentions[at] = 0;
            }
        }
        let ghosts = ids.iter().zip(&mentions).filter(|&(_, &count)| count > 0);
        let classes = ghosts.map(|(&id, count)| (count.leading_zeros() as usize, id));
        let mut ghost_ids = memory::zeroed(classes.clone().count())?;
        counting_sort(classes, &mut [0; u8::BITS as usize], &mut ghost_ids);
        drop((ids, mentions));
        Self::new(vertices, fits_array, owned_ids, ghost_ids)
    }

    pub(in crate::graph) fn index_of(&self, id: u64) -> u64 {
        match &self.others {
            _ if self.block.contains(&id) => id - self.block.start,
            LabelStore::Array(indices) => indices[id as usize].into(),
            LabelStore::Hashed(indices) => indices[&id],
        }
    }

    /// Rewrites some of the edges that these labels were made for.
    pub fn apply(&self, ids: &mut [u64]) {
        let mut outsiders = Outsiders::new();
        for first in (0..ids.len()).step_by(BATCH) {
            self.relabel(&mut outsiders, &mut ids[first..]);
        }
    }

    /// [`Self::apply`] for labels that fit 32 bits, which gives half of the memory back.
    pub(in crate::graph) fn apply_narrowing(
        &self,
        threads: &Threads,
        mut ids: Vec<u64>,
    ) -> Result<Vec<u32>> {
        let task_len = threads.in_place_task_len(ids.len());
        let filled = threads.map(ids.chunks_mut(task_len).enumerate(), |(task, ids)| {
            let (mut outsiders, mut narrow) = (Outsiders::new(), [0; BATCH]);
            for first in (0..ids.len()).step_by(BATCH) {
                let batch = first..ids.len().min(first + BATCH);
                self.relabel(&mut outsiders, &mut ids[first..]);
                narrow.iter_mut().zip(&ids[batch.clone()]).for_each(|(to, &it)| *to = it as u32);
                let halves: &mut [u32] = bytemuck::cast_slice_mut(ids);
                halves[batch.clone()].copy_from_slice(&narrow[..batch.len()]);
            }
            Ok(2 * task * task_len..2 * task * task_len + ids.len())
        })?;
        let mut indices = memory::into_halves(ids);
        close_gaps(&mut indices, &filled);
        Ok(indices)
    }

    /// Rewrites the first batch of `ids`, and fetches the labels of the next.
    #[inline(never)]
    fn relabel(&self, outsiders: &mut Outsiders, ids: &mut [u64]) {
        let (batch, later) = ids.split_at_mut(BATCH.min(ids.len()));
        let (first, len) = (self.block.start, self.block.end - self.block.start);
        let shift =
            |batch: &mut [u64]| batch.iter_mut().for_each(|id| *id = id.wrapping_sub(first));
        batch.iter().step_by(8).for_each(prefetch_beyond);
        if lie_within(&self.block, batch) {
            shift(batch);
            return;
        }
        match &self.others {
            // Without a branch on each id, which in a random graph nothing could predict.
            LabelStore::Array(indices) => {
                let indices = &indices[..];
                let is_owned = |id: u64| id.wrapping_sub(first) < len;
                let entry = |id: u64| select_unpredictable(is_owned(id), 0, id as usize);
                let rewrite = |id: &mut u64| {
                    let listed = indices[entry(*id)].into();
                    *id = select_unpredictable(is_owned(*id), id.wrapping_sub(first), listed);
                };
                let (followed, last) = batch.split_at_mut(later.len().min(batch.len()));
                for (id, &next) in followed.iter_mut().zip(&*later) {
                    prefetch(indices, entry(next));
                    rewrite(id);
                }
                last.iter_mut().for_each(rewrite);
            }
            LabelStore::Hashed(indices) => {
                let found = outsiders.sift(&self.block, batch);
                shift(batch);
                found.iter().for_each(|(at, id)| batch[*at] = indices[id]);
            }
        }
    }
}
