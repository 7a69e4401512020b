//! One incoming message, from its ring or MPI to its place.
//!
//! Only the oldest unmatched receive of a link is ever active, as the room that the next one
//! needs depends on the length of this one.

use super::flow::{NOTICE_BYTES, SHORT_BYTES, read_notice};
use super::links::{LinkId, Links, Way};
use crate::error::{Class, Error, Result};
use crate::memory::{Buffer, Bytes};
use crate::mpi::{Pending, PrivateComm, Tag};

/// What reads a message where it lies.
pub(super) type Consume<'f> = &'f mut dyn FnMut(Piece) -> Result<()>;

/// Where a message goes.
pub enum Room<'a> {
    /// Its final place. A shorter message fills the start, a longer one is dropped, and both are
    /// errors.
    Given(&'a mut Bytes),
    /// It will be read where it lies, and is likely to have up to this many bytes.
    Likely(usize),
}

/// Part of a message. Pieces come in order, and an empty message is one empty piece.
#[derive(Clone, Copy)]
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

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum State {
    /// Nothing has been done for it yet.
    #[default]
    Queued,
    /// Its pieces are going from the ring to its buffer, or else its room, or else nowhere.
    Copying,
    /// Posted with MPI before its length was known, so it may turn out to be a notice.
    Head,
    /// Posted with MPI at its exact length.
    Body,
    /// It comes in a bundle.
    Relayed,
    /// In a buffer, to be read. Without one it was lost.
    Held,
    Done,
}

/// One place in the list of open receives. It is used again and again, and keeps its short buffer.
#[derive(Default)]
pub(super) struct Receive {
    pub state: State,
    /// It must not stay in the ring.
    pub wants_buffer: bool,
    pub is_being_read: bool,
    pub is_in_short_buffer: bool,
    pub link: LinkId,
    pub source: usize,
    /// Its place in the order of its link.
    pub number: u64,
    /// The caller's, which [`super::Requests`] keeps borrowed until the receive is done.
    pub room: Option<&'static mut Bytes>,
    pub likely_len: usize,
    /// How many bytes have come.
    pub offset: usize,
    pub request: Pending,
    pub buffer: Option<Buffer>,
    pub short_buffer: Option<Box<[u8; SHORT_BYTES]>>,
}

impl Drop for Receive {
    fn drop(&mut self) {
        self.request.cancel();
    }
}

/// Fits a room, if there is one, to a message of `len` bytes: cuts it, or gives it up.
#[inline(never)]
fn fit(room: &mut Option<&mut Bytes>, source: usize, len: usize) -> Result<()> {
    let Some(misfit) = room.take_if(|room| room.len() != len) else { return Ok(()) };
    let error = wrong_length(source, len, misfit.len());
    *room = (len < misfit.len()).then(|| &mut misfit[..len]);
    Err(error)
}

/// Puts a whole message in its room, or else shows it to `consume`.
#[inline(always)]
pub(super) fn deliver(
    room: &mut Option<&mut Bytes>,
    source: usize,
    message: &[u8],
    consume: &mut (impl FnMut(Piece) -> Result<()> + ?Sized),
) -> Result<()> {
    match room {
        None => return (*consume)(Piece::whole(source, message)),
        Some(room) if room.len() == message.len() => room.copy_from_cold(message),
        Some(_) => return deliver_misfit(room, source, message),
    }
    Ok(())
}

#[cold]
fn deliver_misfit(room: &mut Option<&mut Bytes>, source: usize, message: &[u8]) -> Result<()> {
    let outcome = fit(room, source, message.len());
    room.iter_mut().for_each(|room| room.copy_from(Bytes::of(message)));
    outcome
}

impl Receive {
    /// Makes a place that is new or done stand for a message.
    #[inline(always)]
    fn reset(&mut self, state: State, link: LinkId, source: usize, room: Room<'static>) {
        (self.state, self.link, self.source, self.offset) = (state, link, source, 0);
        (self.wants_buffer, self.is_being_read, self.is_in_short_buffer) = (false, false, false);
        (self.likely_len, self.room) = match room {
            Room::Given(room) => (room.len(), Some(room)),
            Room::Likely(len) => (len, None),
        };
    }

    /// Posts the head in the short buffer, for a link whose limit is no longer.
    #[inline(always)]
    fn post_short(&mut self, comm: &PrivateComm, tag: Tag) -> Result<()> {
        let buffer = self.short_buffer.get_or_insert_with(new_short_buffer);
        // SAFETY: the receive keeps its buffer until the request is over.
        self.request =
            unsafe { comm.post_receive(self.source, tag, Bytes::of_mut(&mut **buffer)) }?;
        (self.state, self.is_in_short_buffer) = (State::Head, true);
        Ok(())
    }

    fn copy_in(&mut self, piece: &[u8]) {
        let place = self.offset..self.offset + piece.len();
        self.offset = place.end;
        match (&mut self.room, &mut self.buffer) {
            (Some(room), _) => room[place].copy_from_cold(piece),
            (None, Some(buffer)) => buffer[place].copy_from_slice(piece),
            (None, None) => {}
        }
    }

    fn finish_copying(&mut self) {
        self.state = if self.room.is_some() { State::Done } else { State::Held };
    }
}

#[cold]
fn new_short_buffer() -> Box<[u8; SHORT_BYTES]> {
    bytemuck::zeroed_box()
}

#[cold]
fn add_place(receives: &mut Vec<Receive>) -> &mut Receive {
    receives.push(Receive::default());
    receives.last_mut().expect("it was just added")
}

impl Links {
    #[inline(always)]
    pub(super) fn open(&mut self, id: LinkId, room: Room<'static>) -> Result<usize> {
        let (link, index) = (&mut self.links[id as usize], self.open);
        let receive = match self.receives.get_mut(index) {
            Some(receive) => receive,
            None => add_place(&mut self.receives),
        };
        receive.reset(State::Queued, id, link.peer, room);
        let (is_first, likely_len) = (link.opened == link.matched, receive.likely_len);
        (receive.number, link.opened, self.open) = (link.opened, link.opened + 1, index + 1);
        match &link.way {
            Way::Messages(messages) if is_first => {
                let limit = messages.incoming.limit;
                if limit == SHORT_BYTES && likely_len <= SHORT_BYTES && !self.is_split {
                    receive.post_short(&self.comm, self.tags.head())?;
                } else {
                    self.must_attend |= !self.post_head(index, limit)? || likely_len > limit;
                }
            }
            Way::Rings(rings) if is_first && likely_len <= rings.longest_in => {}
            Way::Itself(_) => {}
            _ => self.must_attend = true,
        }
        Ok(index)
    }

    /// Opens a receive that has no link.
    pub(super) fn open_relayed(&mut self, source: usize, room: Room<'static>) -> usize {
        if self.open == self.receives.len() {
            add_place(&mut self.receives);
        }
        self.receives[self.open].reset(State::Relayed, LinkId::MAX, source, room);
        self.open += 1;
        self.open - 1
    }

    /// Posts a receive before its length is known, if room for the link's limit can be had
    /// without waste. Says whether it did.
    #[inline(never)]
    pub(super) fn post_head(&mut self, index: usize, limit: usize) -> Result<bool> {
        let receive = &mut self.receives[index];
        let place = match &mut receive.room {
            Some(room) if room.len() == limit && limit > SHORT_BYTES => &mut **room,
            Some(room) if room.len() < limit && limit > SHORT_BYTES => return Ok(false),
            _ if limit > SHORT_BYTES && limit / 2 > receive.likely_len => return Ok(false),
            _ => match self.pool.take(limit.max(self.links[receive.link as usize].usual)) {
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
    #[inline(never)]
    pub(super) fn complete(&mut self, index: usize, len: usize) -> Result<()> {
        if std::mem::replace(&mut self.receives[index].state, State::Held) == State::Head {
            if len == NOTICE_BYTES {
                return self.follow_notice(index);
            }
            self.count_match(index, len)?;
        }
        let receive = &mut self.receives[index];
        receive.offset = len;
        if receive.buffer.is_none() && !receive.is_in_short_buffer {
            receive.state = State::Done;
            let outcome = fit(&mut receive.room, receive.source, len);
            self.note(outcome);
        }
        Ok(())
    }

    /// Reads a message that is in a buffer, and says whether the receive is done.
    #[inline(never)]
    pub(super) fn read_held(&mut self, index: usize, consume: Consume) -> bool {
        let receive = &mut self.receives[index];
        if receive.state != State::Held {
            return receive.state == State::Done;
        }
        receive.state = State::Done;
        let (buffer, short) = (receive.buffer.take(), receive.short_buffer.as_deref());
        let short = short.filter(|_| receive.is_in_short_buffer).map(|it| &it[..]);
        if let Some(bytes) = buffer.as_deref().or(short) {
            let outcome =
                deliver(&mut receive.room, receive.source, &bytes[..receive.offset], consume);
            self.note(outcome);
        }
        buffer.into_iter().for_each(|buffer| self.pool.give(buffer));
        true
    }

    #[cold]
    fn follow_notice(&mut self, index: usize) -> Result<()> {
        let (receive, mut notice) = (&mut self.receives[index], [0; NOTICE_BYTES]);
        let is_in_short_buffer = std::mem::take(&mut receive.is_in_short_buffer);
        match (receive.buffer.take(), &receive.short_buffer, &receive.room) {
            (Some(buffer), ..) => {
                notice.copy_from_slice(&buffer[..NOTICE_BYTES]);
                self.pool.give(buffer);
            }
            (_, Some(buffer), _) if is_in_short_buffer => {
                notice.copy_from_slice(&buffer[..NOTICE_BYTES])
            }
            (.., room) => room.iter().for_each(|room| room[..NOTICE_BYTES].copy_to(&mut notice)),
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
    fn count_match(&mut self, index: usize, len: usize) -> Result<()> {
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
        let mut outcome = fit(&mut receive.room, receive.source, len);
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
