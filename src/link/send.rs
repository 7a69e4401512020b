//! One outgoing message, from the caller to its ring or to MPI.

use std::ops::RangeInclusive;

use super::flow::{NOTICE_BYTES, SYNCHRONOUS_BYTES, write_notice};
use super::links::{LinkId, Links, Way};
use super::shared::{Copier, LEAST_BYTES_STREAMED, Label};
use crate::error::Result;
use crate::memory::{Buffer, Bytes, Pool};
use crate::mpi::{IS_OPEN_MPI, Request, SendMode, Tag};

/// Messages that may be packed aside and then copied to the ring: long, yet still in the cache.
const STAGED_BYTES: RangeInclusive<usize> = LEAST_BYTES_STREAMED..=2 << 20;

/// MPI usually copies a long message once, through the kernel. A ring's two copies can lose to
/// that when both ranks are sending.
fn prefers_one_copy(len: usize) -> bool {
    len >= if IS_OPEN_MPI { 64 << 10 } else { 128 << 10 }
}

/// Lets `fill` write a ring's room, by way of a buffer from the pool if the copier prefers that.
#[inline(never)]
fn fill_staged(
    copier: &mut Copier,
    (pool, capacity): (&mut Pool, usize),
    room: &mut [u8],
    fill: &mut dyn FnMut(&mut [u8]) -> Result<()>,
) -> Result<()> {
    // Taken either way, so that the pool is warm when the copier changes its mind.
    let Ok(mut stage) = pool.take(capacity).map(|it| it.shortened(room.len())) else {
        return fill(room);
    };
    let filled = match copier.wants_copy() {
        true => fill(&mut stage).map(|()| copier.copy(room, Bytes::of(&stage))),
        false => fill(room),
    };
    pool.give(stage);
    filled
}

/// A message's bytes.
pub(super) enum Payload {
    /// The caller's, which [`super::Requests`] keeps borrowed until they are sent.
    Lent(&'static Bytes),
    Pooled(Buffer),
}

impl Payload {
    #[inline(always)]
    fn bytes(&self) -> &Bytes {
        match self {
            Self::Lent(bytes) => bytes,
            Self::Pooled(buffer) => Bytes::of(buffer),
        }
    }
}

/// A message that waits for room in its ring.
pub(super) struct Write {
    link: LinkId,
    label: Label,
    payload: Payload,
    /// `None` if only its notice goes in the ring.
    piece_len: Option<usize>,
    offset: usize,
}

impl Links {
    #[inline(always)]
    pub(super) fn send(&mut self, id: LinkId, message: &'static Bytes) -> Result<()> {
        let link = &mut self.links[id as usize];
        match &mut link.way {
            Way::Messages(messages) => {
                if messages.outgoing.count_plain(message.len()) {
                    let peer = link.peer;
                    return self.post(peer, self.tags.head(), Payload::Lent(message));
                }
            }
            Way::Rings(rings) => {
                if rings
                    .write_with(message.len(), |copier, room| copier.copy(room, message))
                    .is_some()
                {
                    return Ok(());
                }
            }
            Way::Itself(_) => {}
        }
        self.dispatch(id, Payload::Lent(message))
    }

    #[inline(always)]
    pub(super) fn send_with(
        &mut self,
        id: LinkId,
        len: usize,
        mut fill: impl FnMut(&mut [u8]) -> Result<()>,
    ) -> Result<()> {
        let (link, pool) = (&mut self.links[id as usize], &mut self.pool);
        let capacity = len.max(link.usual);
        if let Way::Rings(rings) = &mut link.way
            && let Some(written) = rings.write_with(
                len,
                #[inline(always)]
                |copier, room| match STAGED_BYTES.contains(&len) {
                    true => fill_staged(copier, (pool, capacity), room, &mut |room| fill(room)),
                    false => fill(room),
                },
            )
        {
            return written;
        }
        let mut buffer = pool.take(capacity)?.shortened(len);
        fill(&mut buffer)?;
        if let Way::Messages(messages) = &mut link.way
            && messages.outgoing.count_plain(len)
        {
            let peer = link.peer;
            return self.post(peer, self.tags.head(), Payload::Pooled(buffer));
        }
        self.dispatch(id, Payload::Pooled(buffer))
    }

    #[inline(never)]
    fn dispatch(&mut self, id: LinkId, payload: Payload) -> Result<()> {
        let (link, len) = (&mut self.links[id as usize], payload.bytes().len());
        let (peer, Way::Messages(messages)) = (link.peer, &mut link.way) else {
            return self.dispatch_within_node(id, payload);
        };
        let notice = messages.outgoing.needs_notice(len).then_some(len);
        let needs_marker = messages.outgoing.count(len);
        let tag = self.announce(id, needs_marker, notice)?;
        self.post(peer, tag, payload)
    }

    /// Sends what must go before a message, and gives the tag for that message.
    fn announce(&mut self, id: LinkId, needs_marker: bool, notice: Option<usize>) -> Result<Tag> {
        let link = &mut self.links[id as usize];
        let peer = link.peer;
        if needs_marker && let Way::Messages(messages) = &mut link.way {
            let (tag, nothing) = (self.tags.body(), <_>::default());
            // SAFETY: it has no bytes to outlive.
            let marker = unsafe { self.comm.post_send(SendMode::Synchronous, peer, tag, nothing) }?;
            let mut last = std::mem::replace(&mut messages.last_marker, marker);
            // A split exchange may not wait for its peer to end, and is bounded in another way.
            if self.is_split { last.release() } else { self.sends.push(last) }
        }
        let Some(len) = notice else { return Ok(self.tags.head()) };
        let mut notice = self.pool.take(NOTICE_BYTES)?;
        write_notice(len, &mut notice);
        self.post(peer, self.tags.head(), Payload::Pooled(notice)).map(|()| self.tags.body())
    }

    #[inline(always)]
    pub(super) fn post(&mut self, peer: usize, tag: Tag, payload: Payload) -> Result<()> {
        let bytes = payload.bytes();
        let mode = match bytes.len() {
            ..SYNCHRONOUS_BYTES => SendMode::Standard,
            _ => SendMode::Synchronous,
        };
        // SAFETY: lent bytes stay borrowed, and a buffer is kept below, until the send is complete.
        let send = unsafe { self.comm.post_send(mode, peer, tag, bytes) }?;
        match payload {
            Payload::Pooled(buffer) if self.is_split => {
                self.split_sends.push(Request::sending(send, buffer));
                return Ok(());
            }
            Payload::Pooled(buffer) => self.send_buffers.push(buffer),
            Payload::Lent(_) => {}
        }
        self.sends.push(send);
        Ok(())
    }

    fn dispatch_within_node(&mut self, id: LinkId, payload: Payload) -> Result<()> {
        let (link, total) = (&mut self.links[id as usize], payload.bytes().len());
        let rings = match (&mut link.way, payload) {
            (Way::Rings(rings), payload) => (rings, payload),
            (Way::Itself(queue), Payload::Pooled(buffer)) => {
                queue.push_back(buffer);
                return Ok(());
            }
            (_, payload) => {
                let mut copy = self.pool.take(total.max(link.usual))?.shortened(total);
                payload.bytes().copy_to(&mut copy);
                return self.dispatch_within_node(id, Payload::Pooled(copy));
            }
        };
        let (peer, (rings, payload)) = (link.peer, rings);
        let label = Label { number: rings.numbered, total };
        rings.numbered += 1;
        if self.is_split {
            // An empty notice would read as the message. Without one, the peer probes for it.
            _ = total > 0 && rings.write_piece(label, <_>::default());
            rings.written += 1;
            return self.post(peer, self.tags.body(), payload);
        }
        let leaves_to_mpi =
            self.allows_one_copy && matches!(payload, Payload::Lent(_)) && prefers_one_copy(total);
        let piece_len = rings.piece_len(total).filter(|_| !leaves_to_mpi);
        self.must_attend = true;
        self.writes.push(Write { link: id, label, payload, piece_len, offset: 0 });
        self.advance_write(self.writes.len() - 1).map(drop)
    }

    /// Writes the next record of a waiting message, and says whether it could.
    fn advance_write(&mut self, index: usize) -> Result<bool> {
        let write = &mut self.writes[index];
        let link = &mut self.links[write.link as usize];
        let (peer, Way::Rings(rings)) = (link.peer, &mut link.way) else { unreachable!() };
        let end = write.label.total.min(write.offset + write.piece_len.unwrap_or(0));
        if !rings.write_piece(write.label, &write.payload.bytes()[write.offset..end]) {
            return Ok(false);
        }
        write.offset = end;
        if end == write.label.total || write.piece_len.is_none() {
            rings.written += 1;
            match self.writes.swap_remove(index) {
                Write { piece_len: None, payload, .. } => {
                    self.post(peer, self.tags.body(), payload)?
                }
                Write { payload: Payload::Pooled(buffer), .. } => self.pool.give(buffer),
                Write { payload: Payload::Lent(_), .. } => {}
            }
        }
        Ok(true)
    }

    /// Gives each waiting message a turn, and says whether any moved.
    #[inline]
    pub(super) fn advance_writes(&mut self) -> Result<bool> {
        (0..self.writes.len())
            .rev()
            .try_fold(false, |moved, at| Ok(self.advance_write(at)? | moved))
    }
}
