//! The ways from one rank to its peers, for a communicator or for a plan.

use super::flight::Flight;
use super::link::{Link, Purpose, SHORT_BYTES, Way};
use super::near::{Near, Turns};
use super::waiter::Patience;
use crate::error::Result;
use crate::memory::Pool;
use crate::mpi::{Outbox, PrivateComm, Race, Request};
use crate::transport::shared::Rings;
use crate::transport::tags::Tags;

const SPARE_BYTES_OF_A_COMMUNICATOR: usize = 16 << 20;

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
