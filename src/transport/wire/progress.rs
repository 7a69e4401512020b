//! How a step waits: it polls while rings are in use, and otherwise blocks in MPI.

use std::ops::Range;

use super::flight::{Inbound, State};
use super::link::Purpose;
use super::links::Links;
use super::{Step, Waiter};
use crate::error::{Class, Result};
use crate::memory::Buffer;
use crate::mpi::Request;

/// Asking MPI for any one of n requests takes n steps, so more than these are awaited in turn.
const MOST_TAKEN_AS_THEY_COME: usize = 32;

/// The request that must complete before we can act on an urgent message.
fn urgent_request<'r>(inbound: &'r mut Inbound) -> Option<&'r mut Request<Buffer>> {
    match &mut inbound.state {
        State::Posted(request) | State::Buffering(request) if inbound.is_urgent => Some(request),
        _ => None,
    }
}

impl Step<'_> {
    /// Works on everything until one message is as `is_ready` wants it.
    #[inline(always)]
    pub(super) fn wait_until(
        &mut self,
        index: usize,
        is_ready: impl Fn(&Inbound, &Links) -> bool,
    ) -> Result<()> {
        let mut waiter = Waiter::default();
        while !is_ready(&self.flight.inbound[index], &self.links) {
            self.work_towards(index, &mut waiter)?;
        }
        Ok(())
    }

    /// Waits until any of these messages, all from [`Self::expect_soon`], can be taken, and says
    /// which. Some are yet to be taken.
    pub fn next_ready(&mut self, indices: Range<usize>) -> Result<usize> {
        let mut waiter = Waiter::default();
        loop {
            let mut open = indices
                .clone()
                .filter(|&index| !matches!(self.flight.inbound[index].state, State::Done));
            // A body is on its way, so taking it does not wait for any other rank.
            let has_come = |&index: &usize| {
                let inbound = &self.flight.inbound[index];
                matches!(inbound.state, State::Buffering(_)) || inbound.is_readable(&self.links)
            };
            if let Some(index) = open.clone().find(has_come) {
                return Ok(index);
            }
            let oldest = open.next().expect("some are yet to be taken");
            self.work_towards(oldest, &mut waiter)?;
        }
    }

    /// Makes some progress, or lets a little time pass.
    fn work_towards(&mut self, index: usize, waiter: &mut Waiter) -> Result<()> {
        let mut moved = self.advance_pushes();
        let inbound = &mut self.flight.inbound[index];
        let is_in_ring = match inbound.state {
            State::Queued { .. } | State::Streaming { .. } => true,
            State::Elsewhere => return self.give_up_on(index),
            _ => false,
        };
        moved |= inbound.poll_ring(&mut self.links, &mut self.mishap)?;
        if self.flight.inbound.len() - self.first_open == 1 && is_in_ring && waiter.is_spinning() {
            return self.pause_unless(moved, waiter);
        }
        let (others_moved, uses_rings) = self.sweep_rings(waiter)?;
        moved |= others_moved;
        let blocks = !is_in_ring && !uses_rings && self.links.patience.may_block();
        if blocks || (!moved && (!is_in_ring || !waiter.is_spinning())) {
            moved |= self.attend_mpi(index, blocks)?;
        }
        self.pause_unless(moved, waiter)
    }

    #[inline]
    fn pause_unless(&mut self, moved: bool, waiter: &mut Waiter) -> Result<()> {
        if moved {
            *waiter = Waiter::default();
            return Ok(());
        }
        self.links.pause(waiter)
    }

    #[inline(never)]
    pub(super) fn flush_pushes(&mut self) -> Result<()> {
        let mut waiter = Waiter::default();
        while !self.flight.pushes.is_empty() {
            let moved = self.advance_pushes();
            self.pause_unless(moved, &mut waiter)?;
        }
        Ok(())
    }

    #[cold]
    fn give_up_on(&mut self, index: usize) -> Result<()> {
        let inbound = &mut self.flight.inbound[index];
        inbound.state = State::Done;
        let cause = format!("rank {} sent fewer messages than were expected", inbound.link.peer);
        self.note(Err(Class::Truncate.because(cause)));
        Ok(())
    }

    /// Says whether anything moved, and whether any ring is still in use.
    #[inline]
    fn sweep_rings(&mut self, waiter: &Waiter) -> Result<(bool, bool)> {
        let open = &mut self.flight.inbound[self.first_open..];
        let done = open.iter().take_while(|inbound| matches!(inbound.state, State::Done)).count();
        self.first_open += done;
        let (mut moved, mut is_used) = (false, false);
        if self.links.near.is_empty() || !self.may_use_rings {
            return Ok((false, !self.flight.pushes.is_empty()));
        }
        // A watched plan must also hear from a peer that called `begin` by mistake.
        let is_watched =
            self.links.purpose == Purpose::Plan && self.links.patience.watched.is_some();
        let seeks_bodies = (self.is_detached || is_watched) && !waiter.is_spinning();
        for inbound in &mut open[done..] {
            if let State::Queued { .. } | State::Streaming { .. } = inbound.state {
                is_used = true;
                moved |= inbound.poll_ring(&mut self.links, &mut self.mishap)?;
                if seeks_bodies {
                    moved |= inbound.find_body(&mut self.links)?;
                }
            }
        }
        self.may_use_rings = is_used;
        Ok((moved, is_used || !self.flight.pushes.is_empty()))
    }

    /// Acts on an urgent head, or else on the message that we are waiting for.
    fn attend_mpi(&mut self, index: usize, blocks: bool) -> Result<bool> {
        let open = &mut self.flight.inbound[self.first_open..];
        if open.len() > 1 && self.may_have_urgent {
            if open.len() <= MOST_TAKEN_AS_THEY_COME {
                open.iter_mut().for_each(|it| it.is_urgent |= matches!(it.state, State::Posted(_)));
            }
            self.may_have_urgent = open.iter_mut().any(|inbound| urgent_request(inbound).is_some());
            // While we block, the awaited message must be able to end the wait.
            if let Some(awaited) = index.checked_sub(self.first_open) {
                open[awaited].is_urgent |= blocks && self.may_have_urgent;
            }
            if let Some(position) = self.links.race.first(open, urgent_request, blocks)? {
                return self.conclude(self.first_open + position).map(|()| true);
            }
        }
        let inbound = &mut self.flight.inbound[index];
        let has_come = match &mut inbound.state {
            State::Posted(request) | State::Buffering(request) => blocks || request.test()?,
            State::Filling(request) => blocks || request.test()?,
            _ => false,
        };
        if has_come {
            self.conclude(index)?;
        }
        Ok(has_come)
    }

    /// Waits for the request that a message has with MPI, and acts on it.
    fn conclude(&mut self, index: usize) -> Result<()> {
        let inbound = &mut self.flight.inbound[index];
        if !matches!(inbound.state, State::Posted(_)) {
            return inbound.take_body(&mut self.links, &mut self.mishap);
        }
        let Some(len) = inbound.take_head(&mut self.links, &mut self.mishap)? else {
            return Ok(());
        };
        // Bodies meet their receives in order, so the peer's earlier heads, which are here, go first.
        let (peer, tag) = (inbound.link.peer, self.links.tags.body());
        for earlier in &mut self.flight.inbound[self.first_open..index] {
            if earlier.link.peer == peer
                && matches!(earlier.state, State::Posted(_))
                && let Some(len) = earlier.take_head(&mut self.links, &mut self.mishap)?
            {
                earlier.fetch(&mut self.links, tag, len)?;
            }
        }
        self.may_have_urgent = true;
        // One long message suggests more, whose bodies should not wait for this one.
        for later in &mut self.flight.inbound[index + 1..] {
            later.is_urgent |= matches!(later.state, State::Posted(_));
        }
        self.flight.inbound[index].fetch(&mut self.links, tag, len)
    }
}
