//! Sorts the ghosts that a search has reached by their owners.

use smallvec::smallvec;

use crate::error::{Class, Result};
use crate::graph::distribute::shuffle::{PerRank, starts};
use crate::memory;

pub struct Ghosts<'a> {
    /// The local index of the first.
    pub first: u64,
    pub ids: &'a [u64],
    pub owners: &'a [u64],
}

impl Ghosts<'_> {
    /// The global ids of `indices`, in a run for each rank, and the length of each run.
    pub fn by_owner(&self, indices: &[u64], ranks: usize) -> Result<(Vec<u64>, PerRank<u64>)> {
        let mut counts: PerRank<u64> = smallvec![0; ranks];
        for (at, &index) in indices.iter().enumerate() {
            self.fetch_ahead(self.owners, indices, at);
            let owner = self.owners.get(index.wrapping_sub(self.first) as usize);
            let count = owner.and_then(|&owner| counts.get_mut(owner as usize));
            *count.ok_or_else(|| {
                Class::Arg.because(format!("the send queue holds {index}, which is not a ghost"))
            })? += 1;
        }
        let mut cursors: PerRank<_> = starts(&counts).collect();
        let mut ids = memory::zeroed(indices.len())?;
        for (at, &index) in indices.iter().enumerate() {
            self.fetch_ahead(self.owners, indices, at);
            self.fetch_ahead(self.ids, indices, at);
            let ghost = (index - self.first) as usize;
            let cursor = &mut cursors[self.owners[ghost] as usize];
            ids[*cursor as usize] = self.ids[ghost];
            *cursor += 1;
        }
        Ok((ids, counts))
    }

    #[inline(always)]
    fn fetch_ahead(&self, by_ghost: &[u64], indices: &[u64], at: usize) {
        const AHEAD: usize = 32;
        if let Some(index) = indices.get(at + AHEAD) {
            memory::prefetch(by_ghost, index.wrapping_sub(self.first) as usize);
        }
    }
}
