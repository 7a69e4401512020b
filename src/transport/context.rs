//! Everything that we keep for one of the user's communicators.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;

use super::carrier::Carrier;
use super::routing::{Grid, Mail, Nodes, Office, Relays, Router};
use super::shared::{self, Offer};
use super::tag_supply::TagSupply;
use super::tags::{HeldTags, Tags};
use super::wire::{Links, Piece, Purpose, Step, Waiter};
use crate::error::Result;
use crate::memory::Bytes;
use crate::mpi::{Attribute, Comm, PrivateComm, SerialCell, highest_tag};
use crate::settings::{Environment, Routing, Settings};

/// What a rank's rings may take together, and each of them.
const RING_BYTES_IN_ALL: usize = 1 << 20;
const RING_BYTES_EACH: usize = shared::footprint(512 << 10);

static CONTEXTS: Attribute<Arc<Context>> = Attribute::new();

pub struct Context {
    /// The carrier's, so for point-to-point messages under `tags` only.
    pub comm: PrivateComm,
    pub settings: Settings,
    pub(super) tags: Tags,
    pub(super) links: SerialCell<Links>,
    pub(super) grid: Grid,
    office: SerialCell<Office>,
    unshared: OnceLock<PrivateComm>,
    /// Of the unshared communicator.
    pub tag_supply: SerialCell<TagSupply>,
    pub(super) held_tags: HeldTags,
    carrier: Arc<Carrier>,
}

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
        let settings = Settings::read(&environment_of_rank_0(original)?)?;
        let (carrier, tags) = Carrier::board(original)?;
        let comm = carrier.comm.clone().with_message_limit(settings.message_limit);
        let grid = Grid::new(carrier.nodes.clone(), settings.routing);
        let context = Self {
            links: SerialCell::new(Links::new(comm.clone(), tags, Purpose::Communicator)),
            office: SerialCell::new(Office::new(&grid, comm.rank)),
            tag_supply: SerialCell::new(TagSupply::new(highest_tag()?)),
            held_tags: HeldTags::default(),
            unshared: OnceLock::new(),
            comm,
            settings,
            tags,
            grid,
            carrier,
        };
        let mates = context.nodes().mates_of(context.rank());
        // A program that uses only sessions has no world.
        let job = Comm::world().and_then(Comm::size).unwrap_or(usize::MAX);
        shared::note_ranks(mates.len(), job.saturating_sub(context.size()));
        let wishes = mates.iter().map(|&peer| (peer as usize, RING_BYTES_EACH));
        context.connect(&context.links, wishes, RING_BYTES_IN_ALL)?;
        Ok(context)
    }

    /// Gives `links` a ring of up to so many bytes to each listed peer that is on this node, if the
    /// memory can be had. The peers ascend, and each lists this rank in turn.
    pub(super) fn connect(
        &self,
        links: &SerialCell<Links>,
        wishes: impl Iterator<Item = (usize, usize)>,
        most_bytes: usize,
    ) -> Result<()> {
        let (rank, nodes) = (self.rank(), self.nodes());
        let is_near = |peer| peer != rank && nodes.node_of(peer) == nodes.node_of(rank);
        let (peers, wishes): (Vec<_>, Vec<_>) = wishes.filter(|wish| is_near(wish.0)).unzip();
        if !self.settings.shared_memory || peers.is_empty() {
            return Ok(());
        }
        let rings = shared::connect(wishes, most_bytes, |mine| {
            let mut theirs = vec![Offer::default(); mine.len()];
            self.exchange(
                peers.iter().copied().zip(mine.iter().map(|offer| Bytes::of(offer))),
                peers.iter().copied().zip(theirs.iter_mut().map(|offer| Bytes::of_mut(offer))),
            )?;
            Ok(theirs)
        })?;
        links.borrow_mut().adopt(peers.into_iter().zip(rings).filter_map(|it| Some((it.0, it.1?))));
        Ok(())
    }

    /// Collective the first time, on `original`, whose context this is. A communicator for this
    /// context alone, on which MPI's collectives and any tag may be used.
    pub fn unshare(&self, original: &Comm) -> Result<&PrivateComm> {
        if let Some(comm) = self.unshared.get() {
            return Ok(comm);
        }
        let comm = PrivateComm::like(original)?.with_message_limit(self.settings.message_limit);
        Ok(self.unshared.get_or_init(|| comm))
    }

    /// After [`Self::unshare`].
    pub fn unshared(&self) -> &PrivateComm {
        self.unshared.get().expect("the call that needs it has asked for it")
    }

    #[inline]
    pub fn rank(&self) -> usize {
        self.comm.rank
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.comm.size
    }

    #[inline]
    pub fn nodes(&self) -> &Arc<Nodes> {
        &self.carrier.nodes
    }

    pub fn ranks_on_node(&self) -> usize {
        self.nodes().mates_of(self.rank()).len()
    }

    /// The size of an intracommunicator, which is quicker to find once it has a context.
    #[inline]
    pub fn size_of(comm: &Comm) -> Result<usize> {
        match Self::existing(comm)? {
            Some(context) => Ok(context.size()),
            None => comm.require_intra().and_then(|()| comm.size()),
        }
    }

    #[inline]
    pub fn shares_memory_with(&self, peer: usize) -> bool {
        self.links.borrow_mut().to(peer).has_ring()
    }

    /// Whether no message is ever relayed.
    #[inline]
    pub fn takes_one_hop(&self) -> bool {
        self.grid.is_flat()
    }

    /// Whether collectives work within each node and then between nodes.
    #[inline]
    pub fn has_two_levels(&self) -> bool {
        let count = self.nodes().count();
        count > 1 && count < self.size() && self.settings.routing != Routing::Direct
    }

    #[inline]
    pub fn step(&self) -> Step<'_> {
        Step::new(self.links.borrow_mut())
    }

    #[inline(always)]
    fn router(&self) -> Router<'_> {
        Router { rank: self.rank(), links: &self.links, grid: &self.grid, office: &self.office }
    }

    /// See [`Router::deliver`].
    #[inline(always)]
    pub fn deliver<'a, T: Pod>(
        &'a self,
        messages: &[(usize, &'a Bytes)],
        tally: T,
        fold: impl Fn(T, T) -> T,
    ) -> Result<(Mail<'a>, T)> {
        self.router().deliver(messages, tally, fold)
    }

    /// See [`Relays::agree`].
    pub fn agree_on_relays(&self, destinations: &BTreeMap<usize, bool>) -> Result<Relays> {
        Relays::agree(self.router(), self.settings.routing, destinations)
    }

    /// Sends and receives `(rank, bytes)` messages straight, and returns when all buffers are free.
    ///
    /// The k-th message from one rank to another, itself included, meets the k-th receive. Their
    /// lengths must be equal; otherwise the exchange still finishes, and then fails.
    #[inline]
    pub fn exchange<'a>(
        &'a self,
        sends: impl IntoIterator<Item = (usize, &'a Bytes)>,
        receives: impl IntoIterator<Item = (usize, &'a mut Bytes)>,
    ) -> Result<()> {
        let mut step = self.step();
        for (peer, room) in receives {
            step.receive(step.link(peer), room)?;
        }
        for (peer, message) in sends {
            step.send(step.link(peer), message)?;
        }
        step.finish()
    }

    /// [`Self::exchange`] of one message to another rank.
    #[inline]
    pub fn send(&self, peer: usize, message: &Bytes) -> Result<()> {
        Links::send(self.links.borrow_mut(), peer, message)
    }

    /// [`Self::exchange`] of one message from another rank.
    #[inline]
    pub fn receive(&self, peer: usize, room: &mut Bytes) -> Result<()> {
        self.links.borrow_mut().receive(peer, room)
    }

    /// Like [`Self::receive`], but shows a message of any length to `consume` where it lies.
    #[inline]
    pub fn read_pieces(&self, peer: usize, consume: impl FnMut(Piece) -> Result<()>) -> Result<()> {
        self.links.borrow_mut().read_pieces(peer, consume)
    }

    /// [`Self::exchange`] of one message each way, with other ranks.
    #[inline]
    pub fn trade(&self, send: (usize, &Bytes), receive: (usize, &mut Bytes)) -> Result<()> {
        Links::trade(self.links.borrow_mut(), send, receive)
    }

    /// Lets a little time pass, in a wait that has to poll.
    pub fn pause(&self, waiter: &mut Waiter) -> Result<()> {
        self.links.borrow_mut().pause(waiter)
    }

    /// Runs `body`, in which a long wait says on stderr that it is in `call`.
    pub fn watching<T>(&self, call: &str, body: impl FnOnce() -> T) -> T {
        self.links.borrow_mut().watch(Some(call.into()));
        let result = body();
        self.links.borrow_mut().watch(None);
        result
    }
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
