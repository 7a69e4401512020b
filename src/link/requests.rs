//! A set of sends and receives that progress together, and the borrows that they need.

use std::mem;
use std::ops::Range;

use super::links::{LinkId, Links};
use super::receive::{Piece, Receive, Room, State};
use super::send::Payload;
use crate::error::Result;
use crate::memory::{Buffer, Bytes};
use crate::mpi::{Outbox, Pending, Request};

/// `'a` is how long the caller's buffers are lent for. Dropping it cancels what is open.
///
/// A failure that a method returns leaves the ranks out of step. One that leaves them in step,
/// such as a wrong length, is kept for [`Self::finish`].
pub struct Requests<'a> {
    links: &'a mut Links,
}

/// The requests of a split exchange between its two halves. They borrow nothing.
#[derive(Default)]
pub struct Suspended {
    receives: Vec<Receive>,
    open: usize,
    sends: Vec<Request<Buffer>>,
}

impl<'a> Requests<'a> {
    #[inline(always)]
    pub fn new(links: &'a mut Links) -> Self {
        Outbox::collect_abandoned();
        links.allows_one_copy = false;
        Self { links }
    }

    /// Lets a long message leave its ring to MPI, which may copy it once. That suits an exchange of
    /// the user's own blocks, in which both ranks are busy and neither has just written the data.
    #[inline(always)]
    pub fn allowing_one_copy(self) -> Self {
        self.links.allows_one_copy = true;
        self
    }

    #[inline(always)]
    pub fn links(&mut self) -> &mut Links {
        self.links
    }

    /// The index that the next receive will get. They count from 0 after each [`Self::wait`].
    #[inline(always)]
    pub fn next_index(&self) -> usize {
        self.links.open
    }

    #[inline(always)]
    fn lend(room: Room<'a>) -> Room<'static> {
        // SAFETY: the links let go of it in `wait` or `drop`, within `'a`; `suspend` checks.
        unsafe { mem::transmute::<Room<'a>, Room<'static>>(room) }
    }

    #[inline(always)]
    fn lend_message(&self, message: &'a Bytes) -> &'static Bytes {
        // SAFETY: as in `lend`.
        unsafe { mem::transmute::<&'a Bytes, &'static Bytes>(message) }
    }

    /// Starts a receive, and gives its index.
    #[inline(always)]
    pub fn receive(&mut self, link: LinkId, room: Room<'a>) -> Result<usize> {
        self.links.open(link, Self::lend(room))
    }

    /// Starts to send bytes that stay as they are until [`Self::wait`]. Not in a split exchange.
    #[inline(always)]
    pub fn send(&mut self, link: LinkId, message: &'a Bytes) -> Result<()> {
        self.links.send(link, self.lend_message(message))
    }

    /// Starts to send the `len` bytes that `fill` writes. It is called once.
    #[inline(always)]
    pub fn send_with(
        &mut self,
        link: LinkId,
        len: usize,
        fill: impl FnMut(&mut [u8]) -> Result<()>,
    ) -> Result<()> {
        self.links.send_with(link, len, fill)
    }

    /// Sends through MPI to a rank that learns the length from a bundle, and then calls
    /// [`Self::receive_straight`]. These messages keep their order only among themselves.
    pub fn send_straight(&mut self, peer: usize, message: &'a Bytes) -> Result<()> {
        self.links.post(peer, self.links.tags.straight(), Payload::Lent(self.lend_message(message)))
    }

    /// [`Self::send_straight`] for the bytes that `fill` writes.
    pub fn send_straight_with(
        &mut self,
        link: LinkId,
        len: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<()> {
        let (links, link) = (&mut *self.links, link as usize);
        let mut buffer = links.pool.take(len.max(links.links[link].usual))?.shortened(len);
        fill(&mut buffer)?;
        links.post(links.links[link].peer, links.tags.straight(), Payload::Pooled(buffer))
    }

    /// Gives an index to a message that a bundle will bring or announce.
    #[inline]
    pub fn expect_relayed(&mut self, source: usize, room: Room<'a>) -> usize {
        self.links.open_relayed(source, Self::lend(room))
    }

    pub fn accept_relayed(&mut self, index: usize, message: &[u8]) {
        assert!(self.links.receives[index].state == State::Relayed);
        self.links.accept(index, message);
    }

    pub fn receive_straight(&mut self, index: usize, len: usize) -> Result<()> {
        assert!(self.links.receives[index].state == State::Relayed);
        self.links.post_body(index, self.links.tags.straight(), len)
    }

    /// Waits for a message, and shows it to `consume` where it lies, unless it has a room. With
    /// `in_pieces`, a long one in a ring is shown as it comes. `consume`'s failure is kept.
    #[inline(always)]
    pub fn read(
        &mut self,
        index: usize,
        in_pieces: bool,
        consume: impl FnMut(Piece) -> Result<()>,
    ) -> Result<()> {
        self.links.read(index, in_pieces, consume)
    }

    /// Waits until any of these messages has come, and says which. Some are yet to be read.
    pub fn next_readable(&mut self, indices: Range<usize>) -> Result<usize> {
        self.links.must_attend = true;
        self.links.next_readable(indices)
    }

    /// Keeps a failure for [`Self::finish`].
    #[inline(always)]
    pub fn note(&mut self, outcome: Result<()>) {
        self.links.note(outcome);
    }

    /// Waits until every message is in its room and every lent buffer is free. Unread messages are
    /// dropped.
    #[inline(always)]
    pub fn wait(&mut self) -> Result<()> {
        let links = &mut *self.links;
        for index in links.first_open..links.open {
            links.read(index, true, |_| Ok(()))?;
        }
        if links.must_attend {
            links.finish_writes()?;
        }
        (links.open, links.first_open) = (0, 0);
        if !links.sends.is_empty() {
            links.finish_sends()?;
        }
        Ok(())
    }

    /// After the last [`Self::wait`], gives the failure that was kept.
    #[inline(always)]
    pub fn finish(self) -> Result<()> {
        self.links.failure.take().map_or(Ok(()), Err)
    }

    /// For the first half of a split exchange, which sends only with [`Self::send_with`].
    pub fn split(links: &'a mut Links) -> Result<Self> {
        let outbox = links.outbox.take().map_or_else(|| Outbox::new(links.links.len()), Ok)?;
        links.outbox.insert(outbox).collect(&mut links.pool);
        let spare = links.spare.pop().unwrap_or_default();
        Ok(Self::resume(links, spare))
    }

    /// Every exchange that was suspended before this one has ended, or is matched.
    pub fn resume(links: &'a mut Links, mut suspended: Suspended) -> Self {
        links.swap(&mut suspended);
        links.spare.push(suspended);
        (links.is_split, links.must_attend) = (true, true);
        Self::new(links)
    }

    pub fn suspend(self) -> Suspended {
        let links = &mut *self.links;
        let has_room = links.receives[..links.open].iter().any(|receive| receive.room.is_some());
        assert!(!has_room && links.sends.is_empty() && links.writes.is_empty());
        links.take_split()
    }

    /// Takes a resumed exchange's messages out of the way of later ones.
    pub fn match_all(&mut self) -> Result<()> {
        self.links.match_all()
    }

    /// [`Self::finish`] for a resumed exchange. It does not wait for the sends, as their receivers
    /// may end much later.
    pub fn finish_split(self) -> Result<()> {
        let links = &mut *self.links;
        if let Some(outbox) = &links.outbox {
            outbox.add(links.split_sends.drain(..), &mut links.pool);
        }
        let emptied = links.take_split();
        links.spare.push(emptied);
        self.finish()
    }
}

impl Drop for Requests<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        let links = &mut *self.links;
        if links.open | links.sends.len() | usize::from(links.must_attend) != 0 {
            links.abandon();
        }
    }
}

impl Links {
    fn swap(&mut self, suspended: &mut Suspended) {
        mem::swap(&mut self.receives, &mut suspended.receives);
        mem::swap(&mut self.open, &mut suspended.open);
        mem::swap(&mut self.split_sends, &mut suspended.sends);
    }

    /// Puts back the lists that `resume` set aside.
    fn take_split(&mut self) -> Suspended {
        let mut suspended = self.spare.pop().unwrap_or_default();
        self.swap(&mut suspended);
        (self.first_open, self.must_attend, self.is_split) = (0, false, false);
        suspended
    }

    #[inline(never)]
    fn finish_writes(&mut self) -> Result<()> {
        while !self.writes.is_empty() {
            self.poll(&mut Self::advance_writes)?;
        }
        self.must_attend = false;
        Ok(())
    }

    #[inline(always)]
    fn finish_sends(&mut self) -> Result<()> {
        match self.waiting.must_poll {
            true => self.poll(&mut |links| Pending::test_all(&mut links.sends))?,
            false => Pending::wait_all(&mut self.sends)?,
        }
        self.sends.clear();
        while let Some(buffer) = self.send_buffers.pop() {
            self.pool.give(buffer);
        }
        Ok(())
    }

    /// The caller's buffers must outlive every request, and nobody is left to hear of an error.
    #[cold]
    fn abandon(&mut self) {
        self.receives.clear();
        self.writes.clear();
        self.sends.iter_mut().for_each(Pending::finish);
        self.sends.clear();
        self.send_buffers.clear();
        (self.open, self.first_open, self.must_attend, self.failure) = (0, 0, false, None);
    }
}
