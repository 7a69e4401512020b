//! The sending half of a step.

use std::ops::RangeInclusive;

use super::Step;
use super::link::{Link, NOTICE_BYTES, Purpose, SHORT_BYTES, Way, write_notice};
use super::links::Links;
use super::push::{Payload, Push};
use crate::error::Result;
use crate::memory::Bytes;
use crate::mpi::{Outbox, Tag, copies_once};
use crate::transport::shared::{Copier, LEAST_BYTES_STREAMED, Label};

/// Messages that may be packed aside and then copied to the ring: long, yet still in the cache.
const STAGED_BYTES: RangeInclusive<usize> = LEAST_BYTES_STREAMED..=2 << 20;

/// Open MPI copies a long message once, through the kernel. A ring's two copies lose to that while
/// the data is in the cache of a core that shares none with the reader, and beyond any cache.
fn prefers_one_copy(len: usize) -> bool {
    copies_once() && matches!(len >> 10, 64..2048 | 16384..)
}

impl Links {
    #[inline]
    fn give_back(&mut self, payload: Payload) {
        if let Payload::Pooled(buffer) = payload {
            self.pool.give(buffer);
        }
    }
}

impl<'a> Step<'a> {
    /// Sends bytes that stay as they are until the step is finished.
    #[inline]
    pub fn send(&mut self, link: Link, message: &'a Bytes) -> Result<()> {
        if self.is_detached {
            return self.send_copy(link, message);
        }
        if let Way::Ring(ring) = link.way
            && let Links { near, purpose, .. } = &mut *self.links
            && near[ring as usize].push_whole(*purpose, message)
        {
            return Ok(());
        }
        // The receiver of a long message has its place ready, which saves it a copy.
        self.dispatch(Link { longest_head: SHORT_BYTES, ..link }, Payload::Lent(message))
    }

    #[inline]
    pub fn send_copy(&mut self, link: Link, message: &Bytes) -> Result<()> {
        self.send_with(link, message.len(), |room| {
            message.copy_to(room);
            Ok(())
        })
    }

    /// Sends the `len` bytes that `fill` writes. It is called once.
    #[inline]
    pub fn send_with(
        &mut self,
        link: Link,
        len: usize,
        mut fill: impl FnMut(&mut [u8]) -> Result<()>,
    ) -> Result<()> {
        let Links { near, pool, purpose, .. } = &mut *self.links;
        if let Way::Ring(ring) = link.way {
            let write = |copier: &mut Copier, room: &mut [u8]| {
                if !STAGED_BYTES.contains(&len) {
                    return fill(room);
                }
                // Taken either way, so that the pool is warm when the copier changes its mind.
                let mut stage = pool.take(len.max(link.usual))?.shortened(len);
                let filled = match copier.wants_copy() {
                    true => fill(&mut stage).map(|()| copier.copy_all(room, Bytes::of(&stage))),
                    false => fill(room),
                };
                pool.give(stage);
                filled
            };
            if let Some(written) = near[ring as usize].push_with(*purpose, len, write) {
                return written;
            }
        }
        let mut buffer = pool.take(len.max(link.usual))?.shortened(len);
        fill(&mut buffer)?;
        self.dispatch(link, Payload::Pooled(buffer))
    }

    /// Sends a message through MPI, to a peer that learns its length in another way and then calls
    /// [`Self::fetch_straight`]. These messages keep their order only among themselves.
    pub fn send_straight(&mut self, peer: usize, message: &'a Bytes) -> Result<()> {
        self.post(peer, self.links.tags.straight(), Payload::Lent(message))
    }

    /// [`Self::send_straight`] for the bytes that `fill` writes.
    pub fn send_straight_with(
        &mut self,
        link: Link,
        len: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<()> {
        let mut buffer = self.links.pool.take(len.max(link.usual))?.shortened(len);
        fill(&mut buffer)?;
        self.post(link.peer, self.links.tags.straight(), Payload::Pooled(buffer))
    }

    #[inline(always)]
    fn dispatch(&mut self, link: Link, payload: Payload<'a>) -> Result<()> {
        let len = payload.bytes().len();
        if link.way == Way::Messages && len <= link.longest_head && len != NOTICE_BYTES {
            return self.post(link.peer, self.links.tags.head(), payload);
        }
        self.dispatch_long(link, payload)
    }

    #[inline(never)]
    fn dispatch_long(&mut self, link: Link, payload: Payload<'a>) -> Result<()> {
        let (len, head) = (payload.bytes().len(), self.links.tags.head());
        match link.way {
            Way::Messages => {
                let mut notice = self.links.pool.take(NOTICE_BYTES)?;
                write_notice(len, &mut notice);
                self.post(link.peer, head, Payload::Pooled(notice))?;
                self.send_body(link.peer, payload)
            }
            Way::Ring(ring) => self.enqueue(link, ring, payload),
            Way::Itself => {
                self.hand_to_self(link, payload.bytes())?;
                self.links.give_back(payload);
                Ok(())
            }
        }
    }

    fn enqueue(&mut self, link: Link, ring: u32, payload: Payload<'a>) -> Result<()> {
        let (purpose, total) = (self.links.purpose, payload.bytes().len());
        let near = &mut self.links.near[ring as usize];
        let label = Label { ticket: near.sending.draw(), total };
        let notice = Payload::Lent(Bytes::of::<u8>(&[]));
        let mut push = Push { ring, label, payload: notice, piece_len: 0, offset: 0 };
        // In an exchange both ranks are busy, so copying at the same time gains nothing.
        let is_body = self.is_detached
            || (purpose == Purpose::Communicator
                && link.allows_one_copy
                && !self.flight.inbound.is_empty()
                && matches!(payload, Payload::Lent(_))
                && prefers_one_copy(total));
        match near.piece_len(purpose, total).filter(|_| !is_body) {
            Some(piece_len) => (push.payload, push.piece_len) = (payload, piece_len),
            None => self.send_body(link.peer, payload)?,
        }
        if self.is_detached {
            // An empty notice would read as the message. Without one, the peer finds the body.
            if total == 0 || !push.advance(&mut self.links.near) {
                self.links.near[ring as usize].sending.current += 1;
            }
            return Ok(());
        }
        push.advance(&mut self.links.near);
        match push.is_done(&self.links.near) {
            true => self.links.give_back(push.payload),
            false => self.flight.pushes.push(push),
        }
        Ok(())
    }

    fn send_body(&mut self, peer: usize, payload: Payload<'a>) -> Result<()> {
        let tag = self.links.tags.body();
        match payload {
            // The peer posts this receive only when it resumes, which we may not wait for.
            Payload::Pooled(buffer) if self.is_detached => {
                let send = self.links.comm.start_send(peer, tag, buffer)?;
                let outbox = self.links.outbox.take().map_or_else(Outbox::new, Ok)?;
                self.links.outbox.insert(outbox).add(send);
                Ok(())
            }
            payload => self.post(peer, tag, payload),
        }
    }

    #[inline(always)]
    fn post(&mut self, peer: usize, tag: Tag, payload: Payload<'a>) -> Result<()> {
        let (comm, flight) = (&self.links.comm, &mut self.flight);
        match payload {
            Payload::Lent(bytes) => flight.lent_sends.push(comm.start_send(peer, tag, bytes)?),
            Payload::Pooled(buffer) => {
                flight.pooled_sends.push(comm.start_send(peer, tag, buffer)?)
            }
        }
        Ok(())
    }

    /// Gives each waiting push a turn, and says whether any moved.
    #[inline]
    pub(super) fn advance_pushes(&mut self) -> bool {
        let (links, pushes, mut moved) = (&mut *self.links, &mut self.flight.pushes, false);
        let mut index = 0;
        while let Some(push) = pushes.get_mut(index) {
            moved |= push.advance(&mut links.near);
            match push.is_done(&links.near) {
                true => links.give_back(pushes.swap_remove(index).payload),
                false => index += 1,
            }
        }
        moved
    }
}
