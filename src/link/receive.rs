//! One incoming message, from its ring or MPI to its place.
//!
//! Only the oldest unmatched receive of a link is ever active, as the room that the next one
//! needs depends on the length of this one.

use super::flow::{NOTICE_BYTES, SHORT_BYTES, read_notice};
use super::links::{LinkId, Links, Way};
use crate::error::{Class, Error, Result};
use crate::memory::{Buffer, Bytes};
use crate::mpi::{Pending, Tag};

/// Where a message goes.
pub enum Room<'a> {
    /// Its final place. A shorter message fills the start, a longer one is dropped, and both are
    /// errors.
    Given(&'a mut Bytes),
    /// It will be read where it lies, and is likely to have up to this many bytes.
    Likely(usize),
}

/// Part of a message. Pieces come in order, and an empty message is one empty piece.
#[derive(Clone, Copy, Default)]
pub struct Piece<'a> {
    pub source: usize,
    /// The length of the whole message.
    pub total: usize,
    pub offset: usize,
    pub bytes: &'a [u8],
}

impl<'a> Piece<'a> {
    #[inline(always)]
    pub fn whole(source: usize, bytes: &'a [u8]) -> Self {
        Self { source, total: bytes.len(), offset: 0, bytes }
    }
}

#[inline(always)]
pub fn require_length(sender: usize, sent: usize, expected: usize) -> Result<()> {
    if sent == expected { Ok(()) } else { Err(wrong_length(sender, sent, expected)) }
}

#[cold]
fn wrong_length(sender: usize, sent: usize, expected: usize) -> Error {
    let class = if sent < expected { Class::Short } else { Class::Truncate };
    class.because(format!("rank {sender} sent {sent} bytes where {expected} were expected"))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    /// Nothing has been done for it yet.
    Queued,
    /// Its pieces are going from the ring to its buffer, or else its room, or else nowhere.
    Copying,
    /// Posted with MPI before its length was known, so it may turn out to be a notice.
    Head,
    /// Posted with MPI at its exact length.
    Body,
    /// It comes in a bundle.
    Relayed,
    /// In its buffer, to be read. Without a buffer it was lost.
    Held,
    Done,
}

pub(super) struct Receive {
    pub state: State,
    /// It must not stay in the ring.
    pub wants_buffer: bool,
    pub is_being_read: bool,
    pub link: LinkId,
    pub source: usize,
    /// Its place in the order of its link.
    pub number: u64,
    /// The caller's, which [`super::Requests`] keeps borrowed until the receive is done.
    pub room: Option<&'static mut Bytes>,
    pub likely_len: usize,
    pub offset: usize,
    pub request: Pending,
    pub buffer: Option<Buffer>,
}

impl Drop for Receive {
    #[inline(always)]
    fn drop(&mut self) {
        if matches!(self.state, State::Head | State::Body) {
            self.request.cancel();
        }
    }
}

impl Receive {
    #[inline(always)]
    pub fn new(state: State, source: usize, room: Room<'static>) -> Self {
        let (likely_len, room) = match room {
            Room::Given(room) => (room.len(), Some(room)),
            Room::Likely(len) => (len, None),
        };
        Self {
            state,
            wants_buffer: false,
            is_being_read: false,
            link: LinkId::MAX,
            source,
            number: 0,
            room,
            likely_len,
            offset: 0,
            request: Pending::default(),
            buffer: None,
        }
    }

    /// Fits the room, if there is one, to a message of `len` bytes: cuts it, or gives it up.
    #[inline(always)]
    fn fit_room(&mut self, len: usize) -> Result<()> {
        let Some(room) = self.room.take_if(|room| room.len() != len) else { return Ok(()) };
        let error = wrong_length(self.source, len, room.len());
        self.room = (len < room.len()).then(|| &mut room[..len]);
        Err(error)
    }

    /// Puts a whole message in the room, or else shows it to `consume`.
    #[inline(always)]
    pub fn deliver(
        &mut self,
        message: &[u8],
        consume: impl FnOnce(Piece) -> Result<()>,
    ) -> Result<()> {
        self.state = State::Done;
        if self.room.is_none() {
            return consume(Piece::whole(self.source, message));
        }
        let fitted = self.fit_room(message.len());
        if let Some(room) = &mut self.room {
            room.copy_from_cold(message);
        }
        fitted
    }
}

impl Links {
    #[inline(always)]
    pub(super) fn open(&mut self, id: LinkId, room: Room<'static>) -> Result<usize> {
        let (link, index) = (&mut self.links[id as usize], self.receives.len());
        let mut receive = Receive::new(State::Queued, link.peer, room);
        (receive.link, receive.number) = (id, link.opened);
        link.opened += 1;
        let (is_first, likely_len) = (receive.number == link.matched, receive.likely_len);
        self.receives.push(receive);
        let needs_no_help = match &link.way {
            Way::Messages(messages) => {
                let (limit, usual) = (messages.incoming.limit, link.usual);
                is_first && self.post_head(index, limit, usual)? && likely_len <= limit
            }
            Way::Rings(rings) => is_first && likely_len <= rings.longest_in,
            Way::Itself(_) => true,
        };
        self.must_attend |= !needs_no_help;
        Ok(index)
    }

    /// Posts a receive before its length is known, if room for the link's limit can be had
    /// without waste. Says whether it did.
    #[inline(always)]
    pub(super) fn post_head(&mut self, index: usize, limit: usize, usual: usize) -> Result<bool> {
        let receive = &mut self.receives[index];
        let place = match &mut receive.room {
            Some(room) if room.len() == limit && limit > SHORT_BYTES => &mut **room,
            Some(room) if room.len() < limit && limit > SHORT_BYTES => return Ok(false),
            _ if limit > SHORT_BYTES && limit / 2 > receive.likely_len => return Ok(false),
            _ => match self.pool.take(limit.max(usual)) {
                Ok(buffer) => Bytes::of_mut(receive.buffer.insert(buffer)),
                Err(_) => return Ok(false),
            },
        };
        // SAFETY: the receive keeps its room and its buffer until the request is over.
        receive.request =
            unsafe { self.comm.post_receive(receive.source, self.tags.head(), place) }?;
        receive.state = State::Head;
        Ok(true)
    }

    /// Acts on a request that MPI has completed with `len` bytes.
    #[inline(always)]
    pub(super) fn complete(&mut self, index: usize, len: usize) -> Result<()> {
        let receive = &mut self.receives[index];
        let is_head = receive.state == State::Head;
        receive.state = State::Held;
        if is_head {
            if len == NOTICE_BYTES {
                return self.follow_notice(index);
            }
            self.count_match(index, len)?;
        }
        let receive = &mut self.receives[index];
        match receive.buffer.take() {
            Some(buffer) if receive.room.is_none() => receive.buffer = Some(buffer.shortened(len)),
            Some(buffer) => {
                let outcome = receive.deliver(&buffer[..len], |_| Ok(()));
                self.pool.give(buffer);
                self.note(outcome);
            }
            None => {
                receive.state = State::Done;
                let outcome = receive.fit_room(len);
                self.note(outcome);
            }
        }
        Ok(())
    }

    #[cold]
    fn follow_notice(&mut self, index: usize) -> Result<()> {
        let (receive, mut notice) = (&mut self.receives[index], [0; NOTICE_BYTES]);
        if let Some(buffer) = receive.buffer.take() {
            notice.copy_from_slice(&buffer[..NOTICE_BYTES]);
            self.pool.give(buffer);
        } else if let Some(room) = &receive.room {
            room[..NOTICE_BYTES].copy_to(&mut notice);
        }
        self.count_match(index, read_notice(&notice))?;
        self.post_body(index, self.tags.body(), read_notice(&notice))
    }

    /// Acts on a message that a probe has found.
    pub(super) fn take_probed(&mut self, index: usize, mut len: usize) -> Result<()> {
        let (source, mut tag) = (self.receives[index].source, self.tags.head());
        if len == NOTICE_BYTES {
            let mut notice = [0; NOTICE_BYTES];
            self.comm.receive(source, tag, Bytes::of_mut(&mut notice))?;
            (len, tag) = (read_notice(&notice), self.tags.body());
        }
        self.count_match(index, len)?;
        self.post_body(index, tag, len)
    }

    /// The length of a receive's message is now known, so the link's next one may start.
    #[inline(always)]
    pub(super) fn count_match(&mut self, index: usize, len: usize) -> Result<()> {
        let link = &mut self.links[self.receives[index].link as usize];
        link.matched += 1;
        if let Way::Messages(messages) = &mut link.way
            && messages.incoming.count(len)
        {
            // The marker was sent first, so this does not wait for the peer.
            self.comm.receive(link.peer, self.tags.body(), <_>::default())?;
        }
        Ok(())
    }

    /// Fits a receive's room to `len` bytes, or else gives it a buffer if the memory can be had.
    fn provide(&mut self, index: usize, len: usize) {
        let receive = &mut self.receives[index];
        let mut outcome = receive.fit_room(len);
        if receive.room.is_none() {
            let usual = self.links.get(receive.link as usize).map_or(0, |link| link.usual);
            let buffer = self.pool.take(len.max(usual));
            outcome = outcome.and(buffer.map(|it| receive.buffer = Some(it.shortened(len))));
        }
        self.note(outcome);
    }

    /// Posts the receive for a message whose length we know.
    pub(super) fn post_body(&mut self, index: usize, tag: Tag, len: usize) -> Result<()> {
        self.provide(index, len);
        let receive = &mut self.receives[index];
        let place = match (&mut receive.room, &mut receive.buffer) {
            (Some(room), _) => &mut **room,
            (None, Some(buffer)) => Bytes::of_mut(buffer),
            (None, None) => {
                receive.state = State::Held;
                return self.comm.discard(receive.source, tag, len);
            }
        };
        // SAFETY: the receive keeps its room and its buffer until the request is over.
        receive.request = unsafe { self.comm.post_receive(receive.source, tag, place) }?;
        receive.state = State::Body;
        Ok(())
    }

    /// Takes a whole message from somewhere else.
    pub(super) fn accept(&mut self, index: usize, message: &[u8]) {
        self.provide(index, message.len());
        self.receives[index].copy_in(message);
        self.receives[index].finish_copying();
    }

    /// Does what can be done for the active receive of a ring, and says whether anything could.
    /// With `probes`, also looks for a message that found no room for its notice.
    pub(super) fn poll_ring(&mut self, index: usize, probes: bool) -> Result<bool> {
        let receive = &mut self.receives[index];
        let link = &mut self.links[receive.link as usize];
        let Way::Rings(rings) = &mut link.way else { unreachable!() };
        let Some(record) = rings.record_of(receive.number) else {
            let may_be_sent = probes && receive.state == State::Queued;
            let found = may_be_sent.then(|| self.comm.probe(Some(link.peer), self.tags.body()));
            // Had the message a record, that would be there before a later one reached MPI.
            let found = found.transpose()?.flatten();
            let Some(found) = found.filter(|_| rings.record_of(receive.number).is_none()) else {
                return Ok(false);
            };
            link.matched += 1;
            return self.post_body(index, self.tags.body(), found.len).map(|()| true);
        };
        let total = record.label.total;
        if record.is_notice() {
            rings.rings.inbound.consume(record, |_| ());
            link.matched += 1;
            return self.post_body(index, self.tags.body(), total).map(|()| true);
        }
        if receive.state == State::Queued {
            let holds_up_others = link.opened > link.matched + 1 && !receive.is_being_read;
            if receive.room.is_none() && !receive.wants_buffer && !holds_up_others {
                return Ok(false);
            }
            receive.state = State::Copying;
            self.provide(index, total);
            return self.poll_ring(index, false);
        }
        rings.rings.inbound.consume(record, |piece| receive.copy_in(piece));
        if receive.offset == total {
            link.matched += 1;
            receive.finish_copying();
        }
        Ok(true)
    }
}

impl Receive {
    fn copy_in(&mut self, piece: &[u8]) {
        let place = self.offset..self.offset + piece.len();
        self.offset = place.end;
        match (&mut self.room, &mut self.buffer) {
            (Some(room), _) => room[place].copy_from(Bytes::of(piece)),
            (None, Some(buffer)) => buffer[place].copy_from_slice(piece),
            (None, None) => {}
        }
    }

    fn finish_copying(&mut self) {
        self.state = if self.room.is_some() { State::Done } else { State::Held };
    }
}
