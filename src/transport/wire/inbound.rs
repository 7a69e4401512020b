//! One incoming message, from its head to its place.

use std::mem;

use super::flight::{Inbound, State};
use super::link::{Link, NOTICE_BYTES, Way, read_notice};
use super::links::Links;
use crate::error::{Error, Result, ensure};
use crate::memory::{Buffer, Bytes};
use crate::mpi::Tag;
use crate::transport::shared::Record;

/// Part of a message. Pieces come in order.
pub struct Piece<'a> {
    /// The length of the whole message. An empty message is one empty piece.
    pub total: usize,
    pub offset: usize,
    pub bytes: &'a [u8],
}

#[inline]
pub fn require_length(sender: usize, sent: usize, expected: usize) -> Result<()> {
    ensure!(
        sent == expected,
        Truncate,
        "rank {sender} sent {sent} bytes where {expected} were expected"
    );
    Ok(())
}

/// A wrong length is kept for the end, so that no peer is left waiting and nothing stays behind.
pub(super) type Mishap = Option<Error>;

impl<'a> Inbound<'a> {
    /// One that is ready for its head.
    #[inline(always)]
    pub fn new(
        links: &mut Links,
        link: Link,
        room: Option<&'a mut Bytes>,
        is_urgent: bool,
    ) -> Result<Self> {
        let state = match link.way {
            Way::Ring(ring) => State::Queued { ticket: links.near[ring as usize].receiving.draw() },
            Way::Messages => {
                let buffer = links.pool.take(link.longest_head)?;
                State::Posted(links.comm.start_receive(link.peer, links.tags.head(), buffer)?)
            }
            Way::Itself => State::Elsewhere,
        };
        Ok(Self { link, room, state, is_urgent, wants_buffer: false, is_being_read: false })
    }

    /// The usual case, without the machinery: the message is whole in its head, and nothing else
    /// needs us meanwhile. Puts it in its room, or else shows it to `consume`. `None` if it cannot.
    #[inline(always)]
    pub fn try_take(
        &mut self,
        links: &mut Links,
        is_alone: bool,
        consume: &mut impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<Option<Result<()>>> {
        let (peer, room) = (self.link.peer, &mut self.room);
        let mut deliver = |message: &[u8]| match room {
            Some(room) => require_length(peer, message.len(), room.len())
                .map(|()| room.copy_from_cold(message)),
            None => consume(message),
        };
        match (&mut self.state, self.link.way) {
            (&mut State::Queued { ticket }, Way::Ring(ring)) if is_alone || !self.is_urgent => {
                let near = &mut links.near[ring as usize];
                let look =
                    |_| near.rings.inbound.peek().or_else(|| (std::hint::spin_loop(), None).1);
                let is_whole = |it: &Record| it.label.ticket == ticket && it.len == it.label.total;
                let Some(record) = (0..links.patience.spins()).find_map(look).filter(is_whole)
                else {
                    return Ok(None);
                };
                near.receiving.current += 1;
                self.state = State::Done;
                Ok(Some(near.rings.inbound.consume(record, deliver)))
            }
            (State::Posted(request), _) if is_alone && links.patience.may_block() => {
                if request.await_len()? == NOTICE_BYTES {
                    return Ok(None);
                }
                let State::Posted(request) = mem::replace(&mut self.state, State::Done) else {
                    unreachable!()
                };
                let message = request.into_message()?;
                let outcome = deliver(&message);
                links.pool.give(message);
                Ok(Some(outcome))
            }
            _ => Ok(None),
        }
    }

    /// Whether the room, if there is one, suits a message of `len` bytes. If not, it is given up.
    #[inline]
    fn suits(&mut self, len: usize, mishap: &mut Mishap) -> bool {
        let Some(room) = &self.room else { return true };
        let Err(error) = require_length(self.link.peer, len, room.len()) else { return true };
        mishap.get_or_insert(error);
        self.room = None;
        false
    }

    /// Takes the whole message from somewhere else.
    #[inline]
    pub fn accept(
        &mut self,
        links: &mut Links,
        message: &Bytes,
        mishap: &mut Mishap,
    ) -> Result<()> {
        self.state = State::Done;
        match (self.suits(message.len(), mishap), self.room.take()) {
            (false, _) => {}
            (true, Some(room)) => room.copy_from(message),
            (true, None) => {
                let mut buffer = self.buffer_for(links, message.len())?;
                message.copy_to(&mut buffer);
                self.state = State::Held(buffer);
            }
        }
        Ok(())
    }

    #[inline]
    fn buffer_for(&self, links: &mut Links, len: usize) -> Result<Buffer> {
        Ok(links.pool.take(len.max(self.link.usual))?.shortened(len))
    }

    /// Posts the receive for a message whose length we have been told.
    pub fn fetch(&mut self, links: &mut Links, tag: Tag, len: usize) -> Result<()> {
        let peer = self.link.peer;
        self.state = match self.room.take_if(|room| room.len() == len) {
            Some(room) => State::Filling(links.comm.start_receive(peer, tag, room)?),
            None => {
                let buffer = self.buffer_for(links, len)?;
                State::Buffering(links.comm.start_receive(peer, tag, buffer)?)
            }
        };
        Ok(())
    }

    /// Blocks until MPI has brought the head, and gives the length that it announces if it is a
    /// notice. The caller then calls [`Self::fetch`].
    #[inline]
    pub fn take_head(&mut self, links: &mut Links, mishap: &mut Mishap) -> Result<Option<usize>> {
        let State::Posted(request) = mem::replace(&mut self.state, State::Elsewhere) else {
            unreachable!("a head is awaited");
        };
        let head = request.into_message()?;
        let announced = read_notice(&head);
        match announced {
            Some(_) => links.pool.give(head),
            None => self.hold(links, head, mishap),
        }
        Ok(announced)
    }

    /// Blocks until MPI has brought the body.
    pub fn take_body(&mut self, links: &mut Links, mishap: &mut Mishap) -> Result<()> {
        match mem::replace(&mut self.state, State::Done) {
            State::Filling(request) => _ = request.wait()?,
            State::Buffering(request) => self.hold(links, request.wait()?, mishap),
            _ => unreachable!("a body is awaited"),
        }
        Ok(())
    }

    #[inline]
    fn hold(&mut self, links: &mut Links, message: Buffer, mishap: &mut Mishap) {
        if self.room.is_none() {
            self.state = State::Held(message);
            return;
        }
        if self.suits(message.len(), mishap)
            && let Some(room) = self.room.take()
        {
            room.copy_from(Bytes::of(&message));
        }
        self.state = State::Done;
        links.pool.give(message);
    }

    /// The message's first record, if its turn in the ring has come and that has arrived.
    #[inline]
    pub fn first_record(&self, links: &Links) -> Option<(usize, Record)> {
        let (&State::Queued { ticket }, Way::Ring(ring)) = (&self.state, self.link.way) else {
            return None;
        };
        let near = &links.near[ring as usize];
        let record = (near.receiving.current == ticket).then(|| near.rings.inbound.peek())??;
        Some((ring as usize, record))
    }

    /// Whether a read need not wait for the message to start.
    #[inline]
    pub fn is_readable(&self, links: &Links) -> bool {
        match self.state {
            State::Held(_) | State::Done => true,
            State::Queued { ticket } if self.room.is_none() => {
                self.first_record(links).is_some_and(|(_, Record { label, len, .. })| {
                    label.ticket == ticket && (len > 0 || label.total == 0)
                })
            }
            _ => false,
        }
    }

    /// Does what can be done with a message in a ring, and says whether anything could.
    #[inline]
    pub fn poll_ring(&mut self, links: &mut Links, mishap: &mut Mishap) -> Result<bool> {
        let Way::Ring(ring) = self.link.way else { return Ok(false) };
        if let Some((ring, record)) = self.first_record(links) {
            let (near, total) = (&mut links.near[ring], record.label.total);
            if record.label.ticket < near.receiving.current {
                near.drop_stale_notices();
                return Ok(true);
            }
            if record.label.ticket > near.receiving.current {
                return self.find_body(links);
            }
            if record.len == 0 && total > 0 {
                near.rings.inbound.consume(record, |_| ());
                near.receiving.current += 1;
                return self.fetch(links, links.tags.body(), total).map(|()| true);
            }
            let mut buffer = None;
            if self.room.is_some() {
                self.suits(total, mishap);
            } else if self.wants_buffer || (near.receiving.pending() > 1 && !self.is_being_read) {
                buffer = Some(self.buffer_for(links, total)?);
            } else {
                return Ok(false);
            }
            self.state = State::Streaming { offset: 0, buffer };
        }
        let State::Streaming { offset, buffer } = &mut self.state else { return Ok(false) };
        let near = &mut links.near[ring as usize];
        let Some(record) = near.rings.inbound.peek() else { return Ok(false) };
        let place = *offset..*offset + record.len;
        *offset = place.end;
        near.rings.inbound.consume(record, |piece| match (buffer.as_mut(), &mut self.room) {
            (Some(buffer), _) => buffer[place].copy_from_slice(piece),
            (None, Some(room)) => room[place].copy_from(Bytes::of(piece)),
            (None, None) => {}
        });
        if *offset == record.label.total {
            near.receiving.current += 1;
            self.state = buffer.take().map_or(State::Done, State::Held);
        }
        Ok(true)
    }

    /// Looks for a message that found its ring full, and so went as a body without a notice.
    #[cold]
    pub fn find_body(&mut self, links: &mut Links) -> Result<bool> {
        let (&State::Queued { ticket }, Way::Ring(ring)) = (&self.state, self.link.way) else {
            return Ok(false);
        };
        if links.near[ring as usize].receiving.current != ticket {
            return Ok(false);
        }
        let tag = links.tags.body();
        let Some(body) = links.comm.probe(Some(self.link.peer), tag)? else { return Ok(false) };
        links.near[ring as usize].drop_stale_notices();
        // Had the message a record, that would be there before a later message's body.
        if self.first_record(links).is_some_and(|(_, record)| record.label.ticket == ticket) {
            return Ok(false);
        }
        links.near[ring as usize].receiving.current += 1;
        self.fetch(links, tag, body.len).map(|()| true)
    }
}
