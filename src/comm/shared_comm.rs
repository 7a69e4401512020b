//! One private communicator for all of the user's that have the same ranks, as MPI has few to give.
//!
//! It carries only point-to-point messages, so threads need not agree on an order. Rank 0 deals
//! out its tags, each set once, so no message is ever taken for a later communicator's.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::tags;
use crate::error::Result;
use crate::mpi::{Comm, Group, PrivateComm, highest_tag};
use crate::schedule::Nodes;

static ALL: Mutex<Vec<Weak<SharedComm>>> = Mutex::new(Vec::new());

pub struct SharedComm {
    /// Random, and the same on every rank.
    name: u64,
    pub comm: PrivateComm,
    pub nodes: Arc<Nodes>,
    /// Counted on rank 0 only.
    users: AtomicU64,
}

impl SharedComm {
    /// Collective on `comm`. Finds or makes its shared communicator, and the index of its tags there.
    pub fn join(comm: &Comm) -> Result<(Arc<Self>, u64)> {
        let live: Vec<_> = {
            let mut all = ALL.lock();
            all.retain(|shared| shared.strong_count() > 0);
            all.iter().rev().filter_map(Weak::upgrade).collect()
        };
        let fresh_name = RandomState::new().hash_one(std::process::id());
        let mut offer = [fresh_name, 0, fresh_name];
        if comm.rank()? == 0
            && let Some((shared, index)) = Self::with_room(&live, &Group::of(comm)?)?
        {
            offer = [shared.name, index, fresh_name];
        }
        comm.broadcast(&mut offer)?;
        let [name, index, fresh_name] = offer;

        // Ranks free communicators at different times, so some may have let it go.
        let known = live.into_iter().find(|shared| shared.name == name);
        if name != fresh_name
            && comm.all_agree(known.is_some())?
            && let Some(shared) = known
        {
            return Ok((shared, index));
        }
        let comm = PrivateComm::like(comm)?;
        let nodes = Arc::new(Nodes::new(&comm.node_names()?));
        let shared = Arc::new(Self { name: fresh_name, comm, nodes, users: AtomicU64::new(1) });
        ALL.lock().push(Arc::downgrade(&shared));
        Ok((shared, 0))
    }

    /// One with these processes, and the next set of its tags.
    fn with_room<'c>(live: &'c [Arc<Self>], group: &Group) -> Result<Option<(&'c Self, u64)>> {
        let most = tags::most_contexts(highest_tag()?);
        for shared in live {
            if shared.comm.group()?.is_same_as(group)?
                && let index = shared.users.fetch_add(1, Ordering::Relaxed)
                && index < most
            {
                return Ok(Some((shared, index)));
            }
        }
        Ok(None)
    }
}
