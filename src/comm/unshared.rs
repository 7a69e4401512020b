//! A private communicator for one context alone, on which MPI's collectives and any tag may be
//! used. Plans and some kinds of discovery need one.
//!
//! MPI has few communicators to give, so only a process's first few are kept for their context's
//! life. A later one lasts while something holds it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Context;
use super::tags::TagSupply;
use crate::error::Result;
use crate::mpi::{Comm, PrivateComm, highest_tag};

const MOST_KEPT: usize = 64;
static KEPT: AtomicUsize = AtomicUsize::new(0);

pub struct Unshared {
    pub comm: PrivateComm,
    pub tag_supply: Mutex<TagSupply>,
}

#[derive(Default)]
pub(super) struct UnsharedSlot(Mutex<(Weak<Unshared>, Option<Arc<Unshared>>)>);

impl Drop for UnsharedSlot {
    fn drop(&mut self) {
        KEPT.fetch_sub(usize::from(self.0.get_mut().1.is_some()), Relaxed);
    }
}

impl Context {
    /// Collective on `original`, whose context this is. [`Self::unshared`] works while the result
    /// is held.
    pub fn unshare(&self, original: &Comm) -> Result<Arc<Unshared>> {
        let (held, kept) = self.unshared.0.lock().clone();
        if let Some(kept) = kept {
            return Ok(kept);
        }
        // Ranks let go of one at different times.
        let held = held.upgrade();
        let mine = [held.is_some(), KEPT.load(Relaxed) < MOST_KEPT].map(u8::from);
        let [all_hold, all_keep] = self.allreduce(mine, |a, b| [a[0] & b[0], a[1] & b[1]])?;
        let unshared = match held.filter(|_| all_hold == 1) {
            Some(held) => held,
            None => Arc::new(Unshared {
                comm: PrivateComm::like(original)?.with_message_limit(self.settings.message_limit),
                tag_supply: Mutex::new(TagSupply::new(highest_tag()?)),
            }),
        };
        KEPT.fetch_add(all_keep.into(), Relaxed);
        *self.unshared.0.lock() =
            (Arc::downgrade(&unshared), (all_keep == 1).then(|| unshared.clone()));
        Ok(unshared)
    }

    /// While the result of [`Self::unshare`] is held, by the caller or by a plan.
    pub fn unshared(&self) -> Arc<Unshared> {
        self.unshared.0.lock().0.upgrade().expect("the call that needs it holds it")
    }
}
