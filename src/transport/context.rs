//! Everything that we keep for one of the user's communicators.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::consensus::environment_of_rank_0;
use super::lane_tag::HeldTags;
use super::shared;
use super::tag_supply::TagSupply;
use super::transfer::{Lanes, Transfer};
use crate::error::Result;
use crate::mpi::{Attribute, Comm, PrivateComm, highest_tag};
use crate::settings::Settings;

/// What a rank's rings for blocking exchanges may take together, and each of them.
const RING_BYTES_IN_ALL: usize = 4 << 20;
const RING_BYTES_EACH: std::ops::RangeInclusive<usize> = 16 << 10..=512 << 10;

static CONTEXTS: Attribute<Arc<Context>> = Attribute::new();

pub struct Context {
    pub comm: PrivateComm,
    pub settings: Settings,
    pub tags: TagSupply,
    pub(super) lane_tags: HeldTags,
    /// The peers that we share memory with, ascending, and the link to each.
    neighbors: Vec<usize>,
    pub(super) lanes: RefCell<Lanes>,
    /// Empty, and kept for its capacity.
    pub(super) spare_transfers: Cell<Vec<Transfer<'static>>>,
}

// SAFETY: only collective calls touch the cells, and MPI's rules, which are ours too, forbid two
// of those at once on one communicator. A lock would double the time of a small exchange.
unsafe impl Sync for Context {}

impl Context {
    /// Collective the first time, and cheap after that.
    #[inline]
    pub fn of(comm: &Comm) -> Result<&Arc<Self>> {
        match Self::existing(comm)? {
            Some(context) => Ok(context),
            None => CONTEXTS.set(comm, Arc::new(Self::create(comm)?)),
        }
    }

    #[inline]
    pub fn existing(comm: &Comm) -> Result<Option<&Arc<Self>>> {
        CONTEXTS.get(comm)
    }

    #[cold]
    fn create(original: &Comm) -> Result<Self> {
        original.require_intra()?;
        let mut comm = PrivateComm::duplicate(original)?;
        let settings = Settings::read(&environment_of_rank_0(&comm)?)?;
        comm.message_limit = settings.message_limit;

        let mut peers = Vec::new();
        if settings.shared_memory && comm.size > 1 {
            let group = |rank| rank / settings.node_size;
            peers = comm.node_ranks()?;
            peers.retain(|&peer| peer != comm.rank && group(peer) == group(comm.rank));
        }
        let share = RING_BYTES_IN_ALL / peers.len().max(1).next_power_of_two();
        let capacity = share.clamp(*RING_BYTES_EACH.start(), *RING_BYTES_EACH.end());
        let wanted: Vec<_> = peers.iter().map(|&peer| (peer, capacity)).collect();
        let links = shared::connect(&comm, &wanted)?;
        let connected = peers.into_iter().zip(links).filter_map(|(peer, link)| Some((peer, link?)));
        let (neighbors, links): (_, Vec<_>) = connected.unzip();
        let lanes = Lanes { links, is_awaited: vec![false; comm.size] }.into();
        Ok(Self {
            comm,
            settings,
            tags: TagSupply::new(highest_tag()?),
            lane_tags: HeldTags::default(),
            neighbors,
            lanes,
            spare_transfers: Cell::default(),
        })
    }

    pub fn rank(&self) -> usize {
        self.comm.rank
    }

    pub fn size(&self) -> usize {
        self.comm.size
    }

    /// Every rank but this one, starting with the next, so that ranks do not all crowd one peer.
    pub fn peers(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        (self.rank() + 1..self.size()).chain(0..self.rank())
    }

    /// Both ranks of a pair give the same answer.
    pub fn shares_memory_with(&self, peer: usize) -> bool {
        self.link_index(peer).is_some()
    }

    #[inline]
    pub(super) fn link_index(&self, peer: usize) -> Option<usize> {
        self.neighbors.binary_search(&peer).ok()
    }
}
