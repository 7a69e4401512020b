//! How requests are waited for: by polling while rings are in use, and otherwise in MPI.

use std::ops::Range;

use super::Waiter;
use super::links::{Link, Links, Way};
use super::receive::{Consume, Piece, Receive, State, deliver};
use crate::error::{Class, Result};
use crate::mpi::Pending;

/// Asking MPI for any one of n requests takes n steps, so later ones wait for their turn.
const MOST_AWAITED_AT_ONCE: usize = 1024;

/// With this many receives open, taking whichever comes first hides the cost of the early ones.
const TAKEN_AS_THEY_COME: Range<usize> = 4..33;

impl Links {
    /// Waits for a message, and shows it to `consume` where it lies, unless it has a room.
    #[inline(always)]
    pub(super) fn read(
        &mut self,
        index: usize,
        in_pieces: bool,
        mut consume: impl FnMut(Piece) -> Result<()>,
    ) -> Result<()> {
        // Unless a peer may be waiting for us, only this message matters now.
        let may_wait =
            !self.must_attend || (self.first_open + 1 == self.open && self.writes.is_empty());
        let receive = &mut self.receives[index];
        let outcome = match self.links.get_mut(receive.link as usize).filter(|_| may_wait) {
            Some(Link { way: Way::Messages(messages), matched, .. })
                if receive.state == State::Head
                    && !self.waiting.must_poll
                    && !TAKEN_AS_THEY_COME.contains(&(self.open - self.first_open)) =>
            {
                let len = receive.request.wait_for_len()?;
                match &receive.short_buffer {
                    Some(buffer)
                        if receive.is_in_short_buffer && messages.incoming.count_plain(len) =>
                    {
                        (*matched, receive.state) = (*matched + 1, State::Done);
                        Some(deliver(
                            &mut receive.room,
                            receive.source,
                            &buffer[..len],
                            &mut consume,
                        ))
                    }
                    _ => self.complete(index, len).map(|()| None)?,
                }
            }
            Some(Link { way: Way::Rings(link), matched, .. })
                if receive.state == State::Queued && receive.number == *matched =>
            {
                match link.await_whole(receive.number, receive.likely_len, self.waiting.spins()) {
                    Some(record) => {
                        (*matched, receive.state) = (*matched + 1, State::Done);
                        Some(link.rings.inbound.consume(
                            record,
                            #[inline(always)]
                            |message| {
                                deliver(&mut receive.room, receive.source, message, &mut consume)
                            },
                        ))
                    }
                    None => None,
                }
            }
            _ => (receive.state == State::Done).then_some(Ok(())),
        };
        match outcome {
            Some(outcome) => self.note(outcome),
            // Moving the closure keeps what it holds out of memory in the cases above.
            None => self.read_attending(index, in_pieces, &mut { consume })?,
        }
        self.first_open += usize::from(index == self.first_open);
        Ok(())
    }

    #[inline(never)]
    fn read_attending(&mut self, index: usize, in_pieces: bool, consume: Consume) -> Result<()> {
        let mut waiter = Waiter::default();
        self.receives[index].is_being_read = true;
        while !self.read_held(index, &mut *consume) {
            if self.read_record(index, in_pieces, consume) {
                waiter.restart();
                self.advance_writes()?;
            } else {
                self.progress(index, &mut waiter)?;
            }
        }
        Ok(())
    }

    /// Reads the next record of a message that stays in its ring, and says whether there was one.
    fn read_record(&mut self, index: usize, in_pieces: bool, consume: Consume) -> bool {
        if !self.is_readable_in_ring(&self.receives[index]) {
            return false;
        }
        let receive = &mut self.receives[index];
        let link = &mut self.links[receive.link as usize];
        let Way::Rings(rings) = &mut link.way else { return false };
        let Some(record) = rings.record_of(receive.number) else { return false };
        let (source, total, offset) = (receive.source, record.label.total, receive.offset);
        if record.len < total && !in_pieces {
            receive.wants_buffer = true;
            return false;
        }
        let show = |bytes: &[u8]| consume(Piece { source, total, offset, bytes });
        let outcome = rings.rings.inbound.consume(record, show);
        receive.offset += record.len;
        if receive.offset == total {
            link.matched += 1;
            receive.state = State::Done;
        }
        self.note(outcome);
        true
    }

    fn is_readable_in_ring(&self, receive: &Receive) -> bool {
        if receive.state != State::Queued || receive.room.is_some() {
            return false;
        }
        let link = &self.links[receive.link as usize];
        let Way::Rings(rings) = &link.way else { return false };
        let record = rings.record_of(receive.number).filter(|_| receive.number == link.matched);
        record.is_some_and(|record| !record.is_notice())
    }

    /// Waits until any of these messages can be read without waiting for another rank, and says
    /// which. Some are yet to be read.
    pub(super) fn next_readable(&mut self, indices: Range<usize>) -> Result<usize> {
        let mut waiter = Waiter::default();
        loop {
            let mut open = indices.clone().filter(|&at| self.receives[at].state != State::Done);
            let has_come = |&index: &usize| {
                let receive = &self.receives[index];
                matches!(receive.state, State::Held | State::Body | State::Copying)
                    || self.is_readable_in_ring(receive)
            };
            if let Some(index) = open.clone().find(has_come) {
                return Ok(index);
            }
            self.progress(open.next().expect("some are yet to be read"), &mut waiter)?;
        }
    }

    /// Waits until no open receive holds up a later one of its link.
    pub(super) fn match_all(&mut self) -> Result<()> {
        let mut waiter = Waiter::default();
        self.receives[..self.open].iter_mut().for_each(|receive| receive.wants_buffer = true);
        for index in 0..self.open {
            while matches!(self.receives[index].state, State::Queued | State::Copying | State::Head)
            {
                self.progress(index, &mut waiter)?;
            }
        }
        Ok(())
    }

    /// Works on all requests, for the sake of one: moves something, or lets a little time pass.
    fn progress(&mut self, awaited: usize, waiter: &mut Waiter) -> Result<()> {
        let receive = &mut self.receives[awaited];
        let is_in_ring = match receive.state {
            State::Queued | State::Copying => {
                matches!(self.links[receive.link as usize].way, Way::Rings(_))
            }
            State::Relayed => return self.give_up_on(awaited),
            _ => false,
        };
        // A call to MPI takes longer than a ring needs to answer.
        let asks_mpi = !is_in_ring || !waiter.is_spinning();
        let moved = self.advance_writes()?;
        let sweep = self.sweep(asks_mpi)?;
        let may_block = !self.waiting.must_poll && !sweep.uses_rings && self.writes.is_empty();
        if moved || sweep.moved || (asks_mpi && self.ask_mpi(awaited, may_block, &sweep)?) {
            waiter.restart();
            return Ok(());
        }
        self.pause(waiter)
    }

    /// Gives a turn to each receive that MPI is not working on.
    fn sweep(&mut self, asks_mpi: bool) -> Result<Sweep> {
        let open = &self.receives[self.first_open..self.open];
        self.first_open += open.iter().take_while(|it| it.state == State::Done).count();
        // A watched plan must also hear from a peer that called `begin` by mistake.
        let may_lack_notices = self.is_split || self.waiting.is_watched();
        let mut sweep = Sweep::default();
        for index in self.first_open..self.open {
            let receive = &mut self.receives[index];
            sweep.heads += usize::from(receive.state == State::Head);
            if !matches!(receive.state, State::Queued | State::Copying) {
                continue;
            }
            let link = &mut self.links[receive.link as usize];
            match &mut link.way {
                _ if receive.number != link.matched => {}
                Way::Rings(_) => {
                    sweep.uses_rings = true;
                    sweep.moved |= self.poll_ring(index, may_lack_notices && asks_mpi)?;
                }
                Way::Messages(messages) => {
                    let (source, limit) = (link.peer, messages.incoming.limit);
                    if self.post_head(index, limit)? {
                        sweep.moved = true;
                    } else if asks_mpi
                        && let Some(found) = self.comm.probe(Some(source), self.tags.head())?
                    {
                        self.take_probed(index, found.len)?;
                        sweep.moved = true;
                    } else {
                        sweep.unposted += 1;
                    }
                }
                Way::Itself(queue) => {
                    link.matched += 1;
                    (receive.state, receive.buffer) = (State::Held, queue.pop_front());
                    match &receive.buffer {
                        Some(message) => receive.offset = message.len(),
                        None => self.give_up_on(index)?,
                    }
                    sweep.moved = true;
                }
            }
        }
        Ok(sweep)
    }

    /// Acts on any head that has come, as it may be a notice, or on the awaited message.
    fn ask_mpi(&mut self, awaited: usize, may_block: bool, sweep: &Sweep) -> Result<bool> {
        let Receive { state, source, link, number, .. } = self.receives[awaited];
        if may_block
            && (sweep.unposted, sweep.heads, state) == (1, 0, State::Queued)
            && number == self.links[link as usize].matched
        {
            let len = self.comm.await_message(source, self.tags.head())?;
            return self.take_probed(awaited, len).map(|()| true);
        }
        self.wait_list.clear();
        let open = self.receives[..self.open].iter().enumerate().skip(self.first_open);
        let heads = open.filter(|(index, it)| it.state == State::Head && *index != awaited);
        heads.take(MOST_AWAITED_AT_ONCE).for_each(|(at, it)| self.wait_list.add(at, &it.request));
        if matches!(state, State::Head | State::Body) {
            self.wait_list.add(awaited, &self.receives[awaited].request);
        }
        let blocks = may_block && sweep.unposted == 0;
        // SAFETY: the requests were just listed, and the one that completes is reset at once.
        let Some((index, len)) = (unsafe { self.wait_list.first_complete(blocks) })? else {
            return Ok(false);
        };
        self.receives[index].request = Pending::default();
        self.complete(index, len?).map(|()| true)
    }

    #[cold]
    fn give_up_on(&mut self, index: usize) -> Result<()> {
        let receive = &mut self.receives[index];
        receive.state = State::Held;
        let cause = format!("rank {} sent fewer messages than were expected", receive.source);
        self.keep(Class::Truncate.because(cause));
        Ok(())
    }
}

/// What a sweep over the open receives found.
#[derive(Default)]
struct Sweep {
    moved: bool,
    uses_rings: bool,
    /// How many are posted with MPI at an unknown length, and how many need a probe first.
    heads: usize,
    unposted: usize,
}
