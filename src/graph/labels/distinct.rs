//! Numbers ids in the order in which they first appear.
//!
//! The table soon outgrows the cache, so it is our own: a slot can then be fetched ahead of its use.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::error::{Result, ensure};
use crate::memory::{self, prefetch};

const BATCH: usize = 1 << 10;
const AHEAD: usize = 24;

#[derive(Default)]
pub struct Distinct {
    /// An id and one more than its position, or zeros. Their number is a power of two.
    slots: Vec<[u64; 2]>,
    ids: Vec<u64>,
}

impl Distinct {
    /// Replaces each id with its position in [`Self::into_ids`].
    pub fn replace(&mut self, ids: &mut [u64]) -> Result<()> {
        for batch in ids.chunks_mut(BATCH) {
            self.make_room(batch.len())?;
            for index in 0..batch.len() {
                let slot = slot_for(&mut self.slots, batch, index);
                if slot[1] == 0 {
                    self.ids.push(batch[index]);
                    *slot = [batch[index], self.ids.len() as u64];
                }
                batch[index] = slot[1] - 1;
            }
        }
        Ok(())
    }

    /// [`Self::replace`] for ids that stay, of which fewer than 2^32 differ.
    pub fn positions(&mut self, ids: &[u64]) -> Result<Vec<u32>> {
        let (mut positions, mut batch) = (memory::with_capacity(ids.len())?, [0; BATCH]);
        for ids in ids.chunks(BATCH) {
            let batch = &mut batch[..ids.len()];
            batch.copy_from_slice(ids);
            self.replace(batch)?;
            positions.extend(batch.iter().map(|&position| position as u32));
        }
        let fits = u32::try_from(self.ids.len()).is_ok();
        ensure!(fits, Count, "a rank names 2^32 different ids or more: use more ranks");
        Ok(positions)
    }

    pub fn ids(&self) -> &[u64] {
        &self.ids
    }

    pub fn into_ids(self) -> Vec<u64> {
        self.ids
    }

    /// Keeps over a quarter of the slots empty.
    fn make_room(&mut self, more: usize) -> Result<()> {
        let needed = (self.ids.len() + more) * 4 / 3 + 1;
        if self.slots.len() < needed {
            self.slots = Vec::new();
            self.slots = memory::zeroed(needed.next_power_of_two())?;
            for (index, &id) in self.ids.iter().enumerate() {
                *slot_for(&mut self.slots, &self.ids, index) = [id, index as u64 + 1];
            }
        }
        memory::reserve(&mut self.ids, more)
    }
}

/// The slot that holds `ids[index]`, or the empty one where it would go.
#[inline(always)]
fn slot_for<'s>(slots: &'s mut [[u64; 2]], ids: &[u64], index: usize) -> &'s mut [u64; 2] {
    let mask = slots.len() - 1;
    // Two rounds, since probing in sequence needs ids of every stride to be well spread.
    let home = |id: u64| FxBuildHasher.hash_one(FxBuildHasher.hash_one(id)) as usize & mask;
    if let Some(&coming) = ids.get(index + AHEAD) {
        prefetch(slots, home(coming));
    }
    let mut at = home(ids[index]);
    while slots[at][1] != 0 && slots[at][0] != ids[index] {
        at = (at + 1) & mask;
    }
    &mut slots[at]
}
