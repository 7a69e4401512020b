//! Everything that we keep for one of the user's communicators.

use std::sync::Arc;

use try_lock::{Locked, TryLock};

use super::shared_comm::SharedComm;
use super::tags::{self, HeldTags};
use super::unshared::UnsharedSlot;
use crate::error::{Class, Error, Result};
use crate::link::shared::{self, Offer, Rings};
use crate::link::{LinkId, Links, Purpose, Requests, Room, Tags, Waiter};
use crate::memory::{self, Bytes};
use crate::mpi::{Attribute, Comm, MPI_Comm, PrivateComm};
use crate::reduction::{KeptOperator, Operator};
use crate::schedule::routing::Routes;
use crate::schedule::{Builder, Cache, Exchange, Key, Layout, Nodes, Signature};
use crate::settings::{Environment, Settings};

/// What a rank's rings may take together, and each of them.
const RING_BYTES_IN_ALL: usize = 1 << 20;
const RING_BYTES_EACH: usize = shared::footprint(512 << 10);

static CONTEXTS: Attribute<Arc<Context>> = Attribute::new();

pub struct Context {
    /// Shared with other contexts, so for point-to-point messages under `tags` only.
    pub comm: PrivateComm,
    pub settings: Settings,
    pub layout: Layout,
    pub(super) tags: Tags,
    state: TryLock<State>,
    pub(super) unshared: UnsharedSlot,
    pub(super) held_tags: HeldTags,
    _shared: Arc<SharedComm>,
}

/// What a collective call changes.
pub struct State {
    pub links: Links,
    pub cache: Cache,
    /// Each from the first call that needs it.
    pub routes: Option<Routes>,
    pub alltoall: Option<Exchange>,
    pub neighbors: Option<Result<Exchange>>,
    /// Of the running sparse exchange: which of its messages go through which rings.
    pub(super) long_messages: Vec<(LinkId, usize)>,
}

impl Context {
    /// Collective the first time, and cheap after that.
    #[inline(always)]
    pub fn of(comm: &Comm) -> Result<&Arc<Self>> {
        match Self::existing(comm)? {
            Some(context) => Ok(context),
            None => Self::create(comm),
        }
    }

    #[inline(always)]
    pub fn existing(comm: &Comm) -> Result<Option<&Arc<Self>>> {
        CONTEXTS.get(comm)
    }

    /// The context of a communicator that this thread has used lately, without a call to MPI.
    ///
    /// # Safety
    /// `comm` may be any value. If it is a communicator, that is not freed during `'c`.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub unsafe fn recent<'c>(comm: MPI_Comm) -> Option<&'c Self> {
        // SAFETY: the same terms.
        unsafe { CONTEXTS.recent(comm) }.map(|context| &**context)
    }

    #[cold]
    fn create(original: &Comm) -> Result<&Arc<Self>> {
        memory::keep_spare();
        original.require_intra()?;
        let settings = Settings::read(&environment_of_rank_0(original)?)?;
        let (shared, index) = SharedComm::join(original)?;
        let comm = shared.comm.clone().with_message_limit(settings.message_limit);
        let tags = tags::of_communicator(index);
        let state = State {
            links: Links::new(comm.clone(), tags, Purpose::Communicator),
            cache: Cache::default(),
            routes: None,
            alltoall: None,
            neighbors: None,
            long_messages: Vec::new(),
        };
        let context = Self {
            layout: Layout::new(
                comm.rank,
                shared.nodes.clone(),
                settings.routing,
                settings.shared_memory,
            ),
            state: TryLock::new(state),
            held_tags: HeldTags::default(),
            unshared: UnsharedSlot::default(),
            comm,
            settings,
            tags,
            _shared: shared,
        };
        let mates = context.nodes().mates_of(context.rank());
        // A program that uses only sessions has no world.
        let job = Comm::world().and_then(Comm::size).unwrap_or(usize::MAX);
        shared::note_ranks(mates.len(), job.saturating_sub(context.size()));
        let wishes = mates.iter().map(|&peer| (peer as usize, RING_BYTES_EACH));
        let rings = context.connect(wishes, RING_BYTES_IN_ALL)?;
        context.lock()?.links.adopt(rings);
        CONTEXTS.set(original, Arc::new(context))
    }

    /// Makes rings of up to so many bytes with each listed peer that is on this node, if the memory
    /// can be had. The peers ascend, and each lists this rank in turn.
    pub(super) fn connect(
        &self,
        wishes: impl Iterator<Item = (usize, usize)>,
        most_bytes: usize,
    ) -> Result<Vec<(usize, Rings)>> {
        let is_near = |peer| peer != self.rank() && self.layout.shares_memory_with(peer);
        let (peers, wishes): (Vec<_>, Vec<_>) = wishes.filter(|wish| is_near(wish.0)).unzip();
        if peers.is_empty() {
            return Ok(Vec::new());
        }
        let rings = shared::connect(wishes, most_bytes, |mine| {
            let mut theirs = vec![Offer::default(); mine.len()];
            self.exchange(
                peers.iter().copied().zip(mine.iter().map(|offer| Bytes::of(offer))),
                peers.iter().copied().zip(theirs.iter_mut().map(|offer| Bytes::of_mut(offer))),
            )?;
            Ok(theirs)
        })?;
        Ok(peers.into_iter().zip(rings).filter_map(|(peer, rings)| Some((peer, rings?))).collect())
    }

    #[inline(always)]
    pub fn rank(&self) -> usize {
        self.comm.rank
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.comm.size
    }

    #[inline]
    pub fn nodes(&self) -> &Arc<Nodes> {
        &self.layout.nodes
    }

    pub fn ranks_on_node(&self) -> usize {
        self.nodes().mates_of(self.rank()).len()
    }

    /// Of an intracommunicator. They are quicker to find once it has a context.
    #[inline(always)]
    pub fn rank_and_size(comm: &Comm) -> Result<(usize, usize)> {
        match Self::existing(comm)? {
            Some(context) => Ok((context.rank(), context.size())),
            None => comm.require_intra().and_then(|()| Ok((comm.rank()?, comm.size()?))),
        }
    }

    #[inline(always)]
    pub fn size_of(comm: &Comm) -> Result<usize> {
        Self::rank_and_size(comm).map(|(_, size)| size)
    }

    /// It never waits: ranks could not agree on the order of two calls at once.
    #[inline(always)]
    pub fn lock(&self) -> Result<Locked<'_, State>> {
        self.try_lock().ok_or_else(busy)
    }

    #[inline(always)]
    pub fn try_lock(&self) -> Option<Locked<'_, State>> {
        self.state.try_lock()
    }

    /// See [`Cache::remember`]. Checks and the profile need every call to take the long way.
    pub fn remember(
        &self,
        signature: Signature,
        operator: KeptOperator,
        lens: [usize; 2],
    ) -> Result<()> {
        if !self.settings.check && self.settings.profile.is_none() {
            self.lock()?.cache.remember(signature, operator, lens);
        }
        Ok(())
    }

    /// Collective. Runs the schedule that `build` makes, unless one with this key is still kept.
    #[inline(never)]
    pub fn run(
        &self,
        key: Key,
        build: &dyn Fn(&mut Builder),
        input: &Bytes,
        output: &mut Bytes,
        operator: Operator,
    ) -> Result<()> {
        let State { links, cache, .. } = &mut *self.lock()?;
        cache.get(key, links, build).run(links, input, output, &operator)
    }

    /// Sends and receives `(rank, bytes)` messages, and returns when all buffers are free.
    ///
    /// The k-th message from one rank to another, itself included, meets the k-th receive. Their
    /// lengths must be equal; otherwise the exchange still finishes, and then fails.
    pub fn exchange<'a>(
        &self,
        sends: impl IntoIterator<Item = (usize, &'a Bytes)>,
        receives: impl IntoIterator<Item = (usize, &'a mut Bytes)>,
    ) -> Result<()> {
        let mut state = self.lock()?;
        let mut requests = Requests::new(&mut state.links);
        for (peer, room) in receives {
            let link = requests.links().to(peer);
            requests.receive(link, Room::Given(room))?;
        }
        for (peer, message) in sends {
            let link = requests.links().to(peer);
            requests.send(link, message)?;
        }
        requests.wait()?;
        requests.finish()
    }

    pub fn send(&self, peer: usize, message: &Bytes) -> Result<()> {
        self.exchange([(peer, message)], [])
    }

    pub fn receive(&self, peer: usize, room: &mut Bytes) -> Result<()> {
        self.exchange([], [(peer, room)])
    }

    /// Lets a little time pass, in a wait that has to poll.
    pub fn pause(&self, waiter: &mut Waiter) -> Result<()> {
        self.lock()?.links.pause(waiter)
    }

    /// Runs `body`, in which a long wait says on stderr that it is in `call`.
    pub fn watching<T>(&self, call: &str, body: impl FnOnce() -> Result<T>) -> Result<T> {
        self.lock()?.links.watch(Some(call.into()));
        let result = body();
        self.lock()?.links.watch(None);
        result
    }
}

#[cold]
fn busy() -> Error {
    Class::Other.because("another collective call is running on this communicator")
}

/// Collective. Launchers do not always forward the environment to other hosts.
fn environment_of_rank_0(comm: &Comm) -> Result<Environment> {
    let mut bytes = Environment::of_this_process().into_bytes();
    let mut len = [bytes.len()];
    comm.broadcast(&mut len)?;
    bytes.resize(len[0], 0);
    if !bytes.is_empty() {
        comm.broadcast(&mut bytes)?;
    }
    Ok(Environment::from_bytes(&bytes))
}
