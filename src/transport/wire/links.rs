//! The ways from one rank to its peers, for a communicator or for a plan.

use bytemuck::{bytes_of, pod_read_unaligned};

use super::inbound::Inbound;
use super::outbound::Push;
use super::waiter::Patience;
use crate::error::Result;
use crate::memory::{Buffer, Bytes, Pool, reuse};
use crate::mpi::{Outbox, PrivateComm, Race, Request};
use crate::transport::shared::Rings;
use crate::transport::tags::Tags;

/// Every posted head has room for this much. Beyond it a notice costs less than a copy.
pub const SHORT_BYTES: usize = 8 << 10;
/// A head of this length is a notice, so a message of this length needs one.
pub(super) const NOTICE_BYTES: usize = 11;
const SPARE_BYTES_OF_A_COMMUNICATOR: usize = 16 << 20;

pub(super) fn write_notice(len: usize, notice: &mut [u8]) {
    notice[..size_of::<usize>()].copy_from_slice(bytes_of(&len));
}

/// The length that a head announces, if it is a notice.
#[inline]
pub(super) fn read_notice(head: &[u8]) -> Option<usize> {
    (head.len() == NOTICE_BYTES).then(|| pod_read_unaligned(&head[..size_of::<usize>()]))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Long messages pass through a ring in pieces, so that both ranks copy at once.
    Communicator,
    /// The rings have room for whole messages, and every buffer is kept.
    Plan,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Itself,
    Messages,
    Ring(u32),
}

/// The way to one peer.
#[derive(Clone, Copy)]
pub struct Link {
    pub peer: usize,
    pub(super) way: Way,
    /// The longest head through MPI. Both ranks know it.
    pub(super) longest_head: usize,
    /// Buffers are at least this long, so that the pool is soon warm.
    pub(super) usual: usize,
    /// A long message may leave the ring to MPI, which copies it once.
    pub(super) allows_one_copy: bool,
}

impl Link {
    /// Both ranks must widen it alike.
    pub fn widened(self, len: usize) -> Self {
        Self { longest_head: len.max(self.longest_head), ..self }
    }

    /// For a message that the sender reads again: copying it to a ring brings it into the cache.
    pub fn keeping_to_ring(self) -> Self {
        Self { allows_one_copy: false, ..self }
    }

    /// Announces that messages of this length may pass.
    #[inline]
    pub fn foresee(&mut self, len: usize) {
        self.usual = self.usual.max(len);
    }

    #[inline]
    pub fn has_ring(self) -> bool {
        matches!(self.way, Way::Ring(_))
    }
}

/// Messages take numbered turns in each direction of a pair's rings.
#[derive(Default)]
pub(super) struct Turns {
    issued: u64,
    pub current: u64,
}

impl Turns {
    #[inline]
    pub fn draw(&mut self) -> u64 {
        self.issued += 1;
        self.issued - 1
    }

    /// How many messages are not yet through.
    #[inline]
    pub fn pending(&self) -> u64 {
        self.issued - self.current
    }
}

pub(super) struct Near {
    pub rings: Rings,
    pub sending: Turns,
    pub receiving: Turns,
}

/// What a step has in flight.
#[derive(Default)]
pub(super) struct Flight<'a> {
    pub inbound: Vec<Inbound<'a>>,
    pub pushes: Vec<Push<'a>>,
    pub lent_sends: Vec<Request<&'a Bytes>>,
    pub pooled_sends: Vec<Request<Buffer>>,
}

impl Flight<'_> {
    /// For a flight that has nothing of the caller's left. Collecting in place keeps the allocation.
    pub fn into_owned(self) -> Flight<'static> {
        Flight {
            inbound: self.inbound.into_iter().map(Inbound::into_owned).collect(),
            pushes: reuse(self.pushes),
            lent_sends: reuse(self.lent_sends),
            pooled_sends: self.pooled_sends,
        }
    }

    /// For a flight that is over.
    #[inline(always)]
    pub fn emptied(self) -> Flight<'static> {
        let Self { inbound, pushes, lent_sends, pooled_sends } = self;
        Flight {
            inbound: reuse(inbound),
            pushes: reuse(pushes),
            lent_sends: reuse(lent_sends),
            pooled_sends,
        }
    }
}

pub struct Links {
    pub(super) comm: PrivateComm,
    pub(super) tags: Tags,
    pub(super) purpose: Purpose,
    /// The peers that we have rings with, ascending, and those rings.
    near_peers: Vec<usize>,
    pub(super) near: Vec<Near>,
    pub(super) pool: Pool,
    pub(super) outbox: Option<Outbox>,
    pub(super) patience: Patience,
    pub(super) race: Race,
    /// Empty, and kept for their capacity.
    pub(super) spare: Vec<Flight<'static>>,
}

impl Links {
    /// All links are MPI's until [`Self::adopt`].
    pub fn new(comm: PrivateComm, tags: Tags, purpose: Purpose) -> Self {
        let pool = Pool::keeping(match purpose {
            Purpose::Communicator => SPARE_BYTES_OF_A_COMMUNICATOR,
            Purpose::Plan => usize::MAX,
        });
        let (near_peers, near, outbox, patience, race, spare) = Default::default();
        Self { comm, tags, purpose, near_peers, near, pool, outbox, patience, race, spare }
    }

    /// The peers ascend.
    pub fn adopt(&mut self, rings: impl Iterator<Item = (usize, Rings)>) {
        for (peer, rings) in rings {
            self.near_peers.push(peer);
            self.near.push(Near { rings, sending: Turns::default(), receiving: Turns::default() });
        }
        self.patience.look_around(&self.near);
    }

    #[inline]
    pub fn to(&self, peer: usize) -> Link {
        let way = match self.near_peers.binary_search(&peer) {
            Ok(index) => Way::Ring(index as u32),
            Err(_) if peer == self.comm.rank => Way::Itself,
            Err(_) => Way::Messages,
        };
        Link { peer, way, longest_head: SHORT_BYTES, usual: 0, allows_one_copy: true }
    }

    /// From now on a long wait says on stderr that it is in this call. `None` ends that.
    pub fn watch(&mut self, call: Option<String>) {
        self.patience.watched = call;
    }

    /// Waits for a request, in MPI if that does no harm.
    #[inline(always)]
    pub(super) fn complete<B>(&mut self, request: &mut Request<B>) -> Result<()> {
        if !self.patience.may_block() {
            self.poll(&mut || request.test())?;
        }
        request.complete()
    }

    #[inline(never)]
    fn poll(&mut self, is_done: &mut dyn FnMut() -> Result<bool>) -> Result<()> {
        let mut waiter = super::Waiter::default();
        while !is_done()? {
            self.pause(&mut waiter)?;
        }
        Ok(())
    }

    /// Lets a little time pass.
    #[inline]
    pub fn pause(&mut self, waiter: &mut super::Waiter) -> Result<()> {
        waiter.pause(&self.comm, self.tags, &mut self.patience, &self.near)
    }
}
