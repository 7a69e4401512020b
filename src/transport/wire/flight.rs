//! What a step has in flight.

use super::link::Link;
use super::push::Push;
use crate::memory::{Buffer, Bytes, reuse};
use crate::mpi::Request;

pub(super) enum State<'a> {
    /// It comes from this rank itself, or in another message.
    Elsewhere,
    /// Its turn in the ring. Without a room it stays there until it is read.
    Queued {
        ticket: u64,
    },
    /// Its pieces are going to the buffer, or else to the room, or else nowhere.
    Streaming {
        offset: usize,
        buffer: Option<Buffer>,
    },
    Posted(Request<Buffer>),
    Filling(Request<&'a mut Bytes>),
    Buffering(Request<Buffer>),
    Held(Buffer),
    Done,
}

pub(super) struct Inbound<'a> {
    pub link: Link,
    /// The message's final place, which it must fill.
    pub room: Option<&'a mut Bytes>,
    pub state: State<'a>,
    /// Its sender may be waiting for us to act on the head, or its reader takes it out of turn.
    pub is_urgent: bool,
    /// It must not stay in the ring.
    pub wants_buffer: bool,
    /// Its reader has seen some of its pieces.
    pub is_being_read: bool,
}

impl<'a> Inbound<'a> {
    #[inline]
    pub fn elsewhere(link: Link, room: Option<&'a mut Bytes>, is_urgent: bool) -> Self {
        Self {
            link,
            room,
            state: State::Elsewhere,
            is_urgent,
            wants_buffer: false,
            is_being_read: false,
        }
    }

    /// For a message that has no room.
    pub fn into_owned(self) -> Inbound<'static> {
        let state = match self.state {
            State::Elsewhere => State::Elsewhere,
            State::Queued { ticket } => State::Queued { ticket },
            State::Streaming { offset, buffer } => State::Streaming { offset, buffer },
            State::Posted(request) => State::Posted(request),
            State::Filling(_) => unreachable!("it has no room"),
            State::Buffering(request) => State::Buffering(request),
            State::Held(message) => State::Held(message),
            State::Done => State::Done,
        };
        Inbound { state, ..Inbound::elsewhere(self.link, None, self.is_urgent) }
    }
}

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
