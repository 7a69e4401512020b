//! The links that one plan has to itself, with their rings and their MPI tags.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::tags::{self, MOST_PLANS};
use super::{Context, Unshared};
use crate::error::{Class, Result};
use crate::link::{Links, Purpose, shared};

/// What the rings of one plan may take together. A message that does not fit goes through MPI.
const RING_BYTES_IN_ALL: usize = 48 << 20;
/// A ring has room for this many messages of the usual length, and a share of the spare bytes.
const USUAL_MESSAGES: usize = 4;
const SPARE_BYTES_IN_ALL: usize = 256 << 10;
const MOST_SPARE_BYTES_EACH: usize = shared::footprint(16 << 10);

pub struct PlanLinks {
    pub links: Links,
    tags: PlanTags,
}

pub(super) struct PlanTags {
    context: Arc<Context>,
    pub index: usize,
    is_retired: bool,
    _comm: Arc<Unshared>,
}

impl PlanLinks {
    /// Collective, on a context that has its unshared communicator. The peers ascend, each with the
    /// usual length of its messages from this rank, and each lists this rank in turn.
    pub fn open(
        context: &Arc<Context>,
        peers: impl Iterator<Item = (usize, usize)>,
    ) -> Result<Self> {
        let (unshared, tags) = (context.unshared(), PlanTags::agree(context)?);
        let mut links = Links::new(unshared.comm.clone(), tags::of_plan(tags.index), Purpose::Plan);
        let spare = (SPARE_BYTES_IN_ALL / context.ranks_on_node()).min(MOST_SPARE_BYTES_EACH);
        let wishes = peers.map(|(peer, len)| (peer, spare + USUAL_MESSAGES * len));
        links.adopt(context.connect(wishes, RING_BYTES_IN_ALL)?);
        Ok(Self { links, tags })
    }

    /// Gives up every exchange in flight. Their messages may still arrive, so the tags are never
    /// reused.
    pub fn abandon(mut self) {
        self.tags.is_retired = true;
    }
}

impl PlanTags {
    /// Collective. Ranks release tags at different times, so it takes a set that none of them holds.
    pub fn agree(context: &Arc<Context>) -> Result<Self> {
        let mine = context.held_tags.0.each_ref().map(|word| word.load(Relaxed));
        let held = context.allreduce(mine, |a, b| std::array::from_fn(|i| a[i] | b[i]))?;
        let index = (0..MOST_PLANS).find(|index| held[index / 64] >> (index % 64) & 1 == 0);
        let index = index.ok_or_else(|| {
            Class::Other
                .because(format!("the communicator already has {MOST_PLANS} plans; free some"))
        })?;
        context.held_tags.0[index / 64].fetch_or(1 << (index % 64), Relaxed);
        Ok(Self { context: context.clone(), index, is_retired: false, _comm: context.unshared() })
    }
}

impl Drop for PlanTags {
    fn drop(&mut self) {
        if !self.is_retired {
            self.context.held_tags.0[self.index / 64].fetch_and(!(1 << (self.index % 64)), Relaxed);
        }
    }
}
