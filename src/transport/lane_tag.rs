//! A pair of MPI tags that one lane has to itself.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{Context, tags};
use crate::error::{Class, Result};
use crate::mpi::Tag;

const COUNT: usize = (tags::LANES.end - tags::LANES.start) as usize / 2;
const WORDS: usize = COUNT.div_ceil(64);

/// One bit for each pair that this rank holds on a communicator.
pub struct HeldTags([AtomicU64; WORDS]);

impl Default for HeldTags {
    fn default() -> Self {
        Self([const { AtomicU64::new(0) }; WORDS])
    }
}

pub struct LaneTag {
    context: Arc<Context>,
    index: usize,
    is_retired: bool,
}

impl LaneTag {
    /// Collective. Ranks release tags at different times, so it takes two that none of them holds.
    pub fn agree(context: &Arc<Context>) -> Result<Self> {
        let mine = context.lane_tags.0.each_ref().map(|word| word.load(Relaxed));
        let held = context.allreduce(mine, |a, b| std::array::from_fn(|i| a[i] | b[i]))?;
        let index = (0..COUNT).find(|index| held[index / 64] >> (index % 64) & 1 == 0);
        let index = index.ok_or_else(|| {
            Class::Other.because(format!("the communicator already has {COUNT} plans; free some"))
        })?;
        context.lane_tags.0[index / 64].fetch_or(1 << (index % 64), Relaxed);
        Ok(Self { context: context.clone(), index, is_retired: false })
    }

    pub fn values(&self) -> [Tag; 2] {
        [0, 1].map(|which| tags::LANES.start + 2 * self.index as Tag + which)
    }

    /// Keeps the tags held after this is dropped.
    pub fn retire(&mut self) {
        self.is_retired = true;
    }
}

impl Drop for LaneTag {
    fn drop(&mut self) {
        if !self.is_retired {
            self.context.lane_tags.0[self.index / 64].fetch_and(!(1 << (self.index % 64)), Relaxed);
        }
    }
}
