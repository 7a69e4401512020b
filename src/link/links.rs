//! The links of one communicator or plan, and the state of their open requests.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::flow::Flow;
use super::receive::Receive;
use super::ring_link::RingLink;
use super::send::Write;
use super::shared::Rings;
use super::{Suspended, Waiter};
use crate::error::{Error, Result};
use crate::memory::{Buffer, Pool};
use crate::mpi::{Outbox, Pending, PrivateComm, Request, Tag, WaitList};

const SPARE_BYTES_OF_A_COMMUNICATOR: usize = 16 << 20;

/// A link's place among its [`Links`].
pub type LinkId = u32;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Long messages pass through a ring in pieces, so that both ranks copy at once.
    Communicator,
    /// The rings have room for whole messages, and every buffer is kept.
    Plan,
}

/// The first of the consecutive tags of one set of links.
#[derive(Clone, Copy)]
pub struct Tags(pub Tag);

impl Tags {
    pub const COUNT: Tag = 3;

    /// For unannounced messages, and notices.
    pub(super) fn head(self) -> Tag {
        self.0
    }

    /// For markers, and the messages that notices announce.
    pub(super) fn body(self) -> Tag {
        self.0 + 1
    }

    /// For long messages that a bundle announces.
    pub(super) fn straight(self) -> Tag {
        self.0 + 2
    }
}

#[derive(Default)]
pub(super) struct MessageLink {
    pub outgoing: Flow,
    pub incoming: Flow,
    pub last_marker: Pending,
}

impl Drop for MessageLink {
    fn drop(&mut self) {
        self.last_marker.release();
    }
}

#[repr(u8)]
pub(super) enum Way {
    Messages(MessageLink),
    Rings(Box<RingLink>),
    Itself(VecDeque<Buffer>),
}

pub(super) struct Link {
    pub peer: usize,
    pub way: Way,
    /// How many receives were opened, and how many of those no longer hold up the next.
    pub opened: u64,
    pub matched: u64,
    /// Buffers are at least this long, so that the pool is soon warm.
    pub usual: usize,
}

pub struct Links {
    pub(super) comm: PrivateComm,
    pub(super) tags: Tags,
    purpose: Purpose,
    pub(super) links: Vec<Link>,
    ids: FxHashMap<usize, LinkId>,
    /// Those that have rings.
    pub(super) near: Vec<LinkId>,
    pub(super) pool: Pool,

    pub(super) receives: Vec<Receive>,
    /// How many of those are in use, and how many at their start are done.
    pub(super) open: usize,
    pub(super) first_open: usize,
    /// Some peer may be waiting for us to act, so we may not wait for the receives in turn.
    pub(super) must_attend: bool,
    pub(super) sends: Vec<Pending>,
    pub(super) send_buffers: Vec<Buffer>,
    pub(super) writes: Vec<Write>,
    /// See [`super::Requests::allowing_one_copy`].
    pub(super) allows_one_copy: bool,
    /// The requests will be suspended, so each send leaves at once and owns its bytes.
    pub(super) is_split: bool,
    pub(super) split_sends: Vec<Request<Buffer>>,
    /// The first failure that leaves the ranks in step.
    pub(super) failure: Option<Error>,

    pub(super) outbox: Option<Outbox>,
    pub(super) spare: Vec<Suspended>,
    pub(super) wait_list: WaitList,
    pub(super) waiting: super::waiter::Policy,
}

impl Links {
    pub fn new(comm: PrivateComm, tags: Tags, purpose: Purpose) -> Self {
        let pool = Pool::keeping(match purpose {
            Purpose::Communicator => SPARE_BYTES_OF_A_COMMUNICATOR,
            Purpose::Plan => usize::MAX,
        });
        Self {
            comm,
            tags,
            purpose,
            links: Vec::new(),
            ids: FxHashMap::default(),
            near: Vec::new(),
            pool,
            receives: Vec::new(),
            open: 0,
            first_open: 0,
            must_attend: false,
            sends: Vec::new(),
            send_buffers: Vec::new(),
            writes: Vec::new(),
            allows_one_copy: false,
            is_split: false,
            split_sends: Vec::new(),
            failure: None,
            outbox: None,
            spare: Vec::new(),
            wait_list: WaitList::default(),
            waiting: Default::default(),
        }
    }

    /// The link to a rank. A new one goes through MPI.
    pub fn to(&mut self, peer: usize) -> LinkId {
        *self.ids.entry(peer).or_insert_with(|| {
            let way = match peer == self.comm.rank {
                true => Way::Itself(VecDeque::new()),
                false => Way::Messages(MessageLink::default()),
            };
            self.links.push(Link { peer, way, opened: 0, matched: 0, usual: 0 });
            (self.links.len() - 1) as LinkId
        })
    }

    /// The link to a rank, if it has rings.
    #[inline]
    pub fn rings_to(&self, peer: usize) -> Option<LinkId> {
        let id = *self.ids.get(&peer)?;
        matches!(self.links[id as usize].way, Way::Rings(_)).then_some(id)
    }

    /// Both ends switch a link to its rings at the same point, with no message on the way.
    pub fn adopt(&mut self, rings: Vec<(usize, Rings)>) {
        for (peer, rings) in rings {
            let (id, way) = (self.to(peer), Box::new(RingLink::new(rings, self.purpose)));
            self.links[id as usize] =
                Link { peer, way: Way::Rings(way), opened: 0, matched: 0, usual: 0 };
            self.near.push(id);
        }
        self.look_for_shared_core();
    }

    /// Announces that messages of this length may pass, so that buffers need not grow.
    #[inline]
    pub fn foresee(&mut self, id: LinkId, len: usize) {
        let link = &mut self.links[id as usize];
        link.usual = link.usual.max(len);
    }

    /// From now on a long wait says on stderr that it is in this call. `None` ends that.
    pub fn watch(&mut self, call: Option<String>) {
        self.waiting.watch(call);
    }

    /// Keeps a failure until the requests are finished. A message that was only too short gives
    /// way to any other.
    #[cold]
    pub(super) fn keep(&mut self, error: Error) {
        self.failure = Some(match self.failure.take() {
            Some(earlier) => earlier.or_graver(error),
            None => error,
        });
    }

    #[inline(always)]
    pub(super) fn note(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.keep(error);
        }
    }

    /// Polls until `is_done` says so.
    pub(super) fn poll(
        &mut self,
        is_done: &mut dyn FnMut(&mut Self) -> Result<bool>,
    ) -> Result<()> {
        let mut waiter = Waiter::default();
        while !is_done(self)? {
            self.pause(&mut waiter)?;
        }
        Ok(())
    }
}
