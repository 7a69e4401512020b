//! The MPI tags that one plan has to itself.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Context, tags};
use crate::error::{Class, Result};

const COUNT: usize = tags::MOST_PLANS;

pub struct PlanTags {
    context: Arc<Context>,
    index: usize,
    is_retired: bool,
}

impl PlanTags {
    /// Collective. Ranks release tags at different times, so it takes a set that none of them holds.
    pub fn agree(context: &Arc<Context>) -> Result<Self> {
        let mine = context.held_tags.0.each_ref().map(|word| word.load(Relaxed));
        let held = context.allreduce(mine, |a, b| std::array::from_fn(|i| a[i] | b[i]))?;
        let index = (0..COUNT).find(|index| held[index / 64] >> (index % 64) & 1 == 0);
        let index = index.ok_or_else(|| {
            Class::Other.because(format!("the communicator already has {COUNT} plans; free some"))
        })?;
        context.held_tags.0[index / 64].fetch_or(1 << (index % 64), Relaxed);
        Ok(Self { context: context.clone(), index, is_retired: false })
    }

    pub fn values(&self) -> tags::Tags {
        tags::Tags::of_plan(self.index)
    }

    /// Keeps the tags held after this is dropped.
    pub fn retire(&mut self) {
        self.is_retired = true;
    }
}

impl Drop for PlanTags {
    fn drop(&mut self) {
        if !self.is_retired {
            self.context.held_tags.0[self.index / 64].fetch_and(!(1 << (self.index % 64)), Relaxed);
        }
    }
}
