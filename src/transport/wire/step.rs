//! Any set of sends and receives, all making progress together.
//!
//! The k-th message from one rank to another, itself included, meets the k-th receive.

use std::cell::RefMut;
use std::mem;

use super::flight::{Flight, Inbound, State};
use super::inbound::{Mishap, Piece};
use super::link::{Link, SHORT_BYTES, Way};
use super::links::Links;
use crate::error::{Class, Result};
use crate::memory::{Buffer, Bytes};

/// Receives come first, then sends, then any reads, and [`Self::finish`]. `'a` is how long the
/// caller's buffers are lent for.
pub struct Step<'a> {
    pub(super) links: RefMut<'a, Links>,
    pub(super) flight: Flight<'a>,
    /// It will be suspended, so each message leaves at once, and is ours rather than lent.
    pub(super) is_detached: bool,
    /// Every incoming message before this one has been dealt with.
    pub(super) first_open: usize,
    /// None before this one still expects a message from this rank itself.
    next_own: usize,
    /// False once a search has found no such message, which spares later ones.
    pub(super) may_use_rings: bool,
    pub(super) may_have_urgent: bool,
    pub(super) mishap: Mishap,
}

/// A detached step between its sends and its reads. Nothing in it waits for this rank.
#[derive(Default)]
pub struct Suspended(Flight<'static>);

impl<'a> Step<'a> {
    #[inline]
    pub fn new(mut links: RefMut<'a, Links>) -> Self {
        let flight = links.spare.pop().unwrap_or_default();
        Self::with(links, flight, false)
    }

    #[inline(always)]
    fn with(links: RefMut<'a, Links>, flight: Flight<'a>, is_detached: bool) -> Self {
        let (may_use_rings, may_have_urgent) = (true, true);
        Self {
            links,
            flight,
            is_detached,
            first_open: 0,
            next_own: 0,
            may_use_rings,
            may_have_urgent,
            mishap: None,
        }
    }

    pub fn detached(mut links: RefMut<'a, Links>) -> Result<Self> {
        let Links { outbox, pool, .. } = &mut *links;
        outbox.iter().try_for_each(|outbox| outbox.collect(pool))?;
        Ok(Self { is_detached: true, ..Self::new(links) })
    }

    pub fn suspend(self) -> Suspended {
        Suspended(self.flight.into_owned())
    }

    /// Every step that was suspended before this one is finished or settled.
    pub fn resume(links: RefMut<'a, Links>, Suspended(flight): Suspended) -> Self {
        Self::with(links, flight, true)
    }

    /// Waits for every head, and takes the messages out of the way of later steps.
    pub fn settle(mut self) -> Result<Suspended> {
        for index in 0..self.flight.inbound.len() {
            self.flight.inbound[index].wants_buffer = true;
            self.wait_until(index, |inbound, _| {
                !matches!(
                    inbound.state,
                    State::Queued { .. } | State::Streaming { .. } | State::Posted(_)
                )
            })?;
        }
        Ok(self.suspend())
    }

    #[inline]
    pub fn link(&self, peer: usize) -> Link {
        self.links.to(peer)
    }

    #[inline]
    pub fn rank(&self) -> usize {
        self.links.comm.rank
    }

    /// The index that the next expected message will get.
    pub fn expected_count(&self) -> usize {
        self.flight.inbound.len()
    }

    /// Expects a message that fills `room`, and gives its index.
    #[inline]
    pub fn receive(&mut self, link: Link, room: &'a mut Bytes) -> Result<usize> {
        let is_urgent = room.len() > SHORT_BYTES;
        self.open(link, Some(room), is_urgent)
    }

    /// Expects a message of any length, to be read, and gives its index.
    #[inline]
    pub fn expect(&mut self, link: Link, likely_len: usize) -> Result<usize> {
        self.open(link, None, likely_len > SHORT_BYTES)
    }

    /// [`Self::expect`], for a message that [`Self::next_ready`] is to watch.
    pub fn expect_soon(&mut self, link: Link) -> Result<usize> {
        self.open(link, None, true)
    }

    #[inline]
    fn open(&mut self, link: Link, room: Option<&'a mut Bytes>, is_urgent: bool) -> Result<usize> {
        let inbound = Inbound::new(&mut self.links, link, room, is_urgent)?;
        (self.may_use_rings, self.may_have_urgent) = (true, true);
        self.flight.inbound.push(inbound);
        Ok(self.flight.inbound.len() - 1)
    }

    /// Gives an index to a message that will be handed over, or fetched straight.
    pub fn reserve(&mut self, link: Link, room: Option<&'a mut Bytes>) -> usize {
        self.flight.inbound.push(Inbound::elsewhere(link, room, false));
        self.flight.inbound.len() - 1
    }

    pub fn hand_over(&mut self, index: usize, message: &Bytes) -> Result<()> {
        self.flight.inbound[index].accept(&mut self.links, message, &mut self.mishap)
    }

    /// The other half of [`Self::send_straight`].
    pub fn fetch_straight(&mut self, index: usize, len: usize) -> Result<()> {
        let tag = self.links.tags.straight();
        self.flight.inbound[index].fetch(&mut self.links, tag, len)
    }

    pub(super) fn hand_to_self(&mut self, link: Link, message: &Bytes) -> Result<()> {
        let is_own = |inbound: &Inbound| inbound.link.way == Way::Itself;
        match self.flight.inbound[self.next_own..].iter().position(is_own) {
            Some(offset) => {
                self.next_own += offset + 1;
                self.hand_over(self.next_own - 1, message)
            }
            None => {
                let cause = format!("rank {} sends itself more than it expects", link.peer);
                self.note(Err(Class::Truncate.because(cause)));
                Ok(())
            }
        }
    }

    /// Keeps a failure for [`Self::finish`].
    #[inline]
    pub fn note(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.mishap.get_or_insert(error);
        }
    }

    /// Waits for a message, and shows it to `consume` where it lies, unless it had a room.
    /// `consume`'s failure is kept for the end.
    #[inline]
    pub fn read(
        &mut self,
        index: usize,
        mut consume: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let is_alone = self.flight.inbound.len() - self.first_open == 1;
        if self.flight.pushes.is_empty()
            && let Some(outcome) =
                self.flight.inbound[index].try_take(&mut self.links, is_alone, &mut consume)?
        {
            self.first_open += usize::from(index == self.first_open);
            self.note(outcome);
            return Ok(());
        }
        self.read_patiently(index, &mut consume)
    }

    #[inline(never)]
    fn read_patiently(
        &mut self,
        index: usize,
        consume: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        self.wait_until(index, |inbound, links| inbound.is_readable(links))?;
        let inbound = &mut self.flight.inbound[index];
        if let Some((ring, record)) = inbound.first_record(&self.links) {
            if record.len == record.label.total {
                let near = &mut self.links.near[ring];
                let outcome = near.rings.inbound.consume(record, consume);
                near.receiving.current += 1;
                inbound.state = State::Done;
                self.note(outcome);
                return Ok(());
            }
            inbound.wants_buffer = true;
        }
        if let Some(message) = self.take(index)? {
            let outcome = consume(&message);
            self.note(outcome);
            self.give_back(message);
        }
        Ok(())
    }

    /// Like [`Self::read`], but a long message in a ring is shown piece by piece.
    #[inline]
    pub fn read_pieces(
        &mut self,
        index: usize,
        mut consume: impl FnMut(Piece) -> Result<()>,
    ) -> Result<()> {
        let mut offset = 0;
        loop {
            self.wait_until(index, |inbound, links| inbound.is_readable(links))?;
            let inbound = &mut self.flight.inbound[index];
            let Some((ring, record)) = inbound.first_record(&self.links) else {
                return self
                    .read(index, |bytes| consume(Piece { total: bytes.len(), offset, bytes }));
            };
            let (near, total) = (&mut self.links.near[ring], record.label.total);
            let outcome =
                near.rings.inbound.consume(record, |bytes| consume(Piece { total, offset, bytes }));
            offset += record.len;
            inbound.is_being_read = true;
            if offset == total {
                near.receiving.current += 1;
                inbound.state = State::Done;
            }
            self.note(outcome);
            if offset == total {
                return Ok(());
            }
            self.advance_pushes();
        }
    }

    /// Waits for a message, and gives it in a buffer for [`Self::give_back`], unless it had a room.
    #[inline]
    pub fn take(&mut self, index: usize) -> Result<Option<Buffer>> {
        self.flight.inbound[index].wants_buffer = true;
        self.wait_until(index, |inbound, _| matches!(inbound.state, State::Held(_) | State::Done))?;
        match mem::replace(&mut self.flight.inbound[index].state, State::Done) {
            State::Held(message) => Ok(Some(message)),
            _ => Ok(None),
        }
    }

    #[inline]
    pub fn give_back(&mut self, message: Buffer) {
        self.links.pool.give(message);
    }

    /// Waits until every message is in its room and every lent buffer is free. Unread messages are
    /// dropped. Fails if any length was wrong.
    #[inline(always)]
    pub fn finish(self) -> Result<()> {
        self.conclude_all()?
    }

    /// [`Self::finish`], with the failure that was kept for the end apart from any that cut it short.
    #[inline(always)]
    pub fn conclude_all(mut self) -> Result<Result<()>> {
        if self.first_open < self.flight.inbound.len() {
            self.drain()?;
        }
        self.flush()?;
        self.links.spare.push(self.flight.emptied());
        Ok(self.mishap.map_or(Ok(()), Err))
    }

    fn drain(&mut self) -> Result<()> {
        // Peers send to the ranks after them first, so the nearest ones before us arrive first.
        let (open, rank) = (self.first_open..self.flight.inbound.len(), self.rank());
        let before = self.flight.inbound[open.clone()].iter().take_while(|it| it.link.peer < rank);
        let middle = open.start + before.count();
        for index in (open.start..middle).rev().chain((middle..open.end).rev()) {
            if !matches!(self.flight.inbound[index].state, State::Done) {
                self.read(index, |_| Ok(()))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn flush(&mut self) -> Result<()> {
        if !self.flight.pushes.is_empty() {
            self.flush_pushes()?;
        }
        while let Some(mut send) = self.flight.lent_sends.pop() {
            self.links.complete(&mut send)?;
        }
        while let Some(mut send) = self.flight.pooled_sends.pop() {
            self.links.complete(&mut send)?;
            self.give_back(send.wait()?);
        }
        Ok(())
    }
}
