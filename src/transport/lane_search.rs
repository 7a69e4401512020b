//! Finds out which way each of a channel's incoming messages took.

use std::mem;

use super::Waiter;
use super::lane_channel::{Channel, NOTICE, Place, Route};
use crate::error::Result;
use crate::mpi::{Bytes, Tag};

impl<'a> Channel<'a> {
    /// Waits until the oldest `count` messages have arrived, or MPI has the room for them.
    #[inline]
    pub(super) fn find(&mut self, count: usize) -> Result<()> {
        for position in self.receives.len() - self.unfound..count {
            self.receives[position].place = match self.route {
                Route::Ring { .. } => self.find_in_ring(position)?,
                _ => self.find_in_mpi(position)?,
            };
            self.unfound -= 1;
        }
        Ok(())
    }

    #[inline]
    fn find_in_ring(&mut self, position: usize) -> Result<Place<'a>> {
        let Route::Ring { link, ahead } = &mut self.route else { unreachable!("it has a ring") };
        let (comm, round) = (&self.context.comm, self.receives[position].round);
        let (mut waiter, mut has_detoured) = (Waiter::default(), false);
        loop {
            match ahead.take().or_else(|| link.inbound.take()) {
                Some(record) if record.label == round => return Ok(Place::Record(record)),
                later => *ahead = later,
            }
            // Had this round a record, it would be there before anything of a later round.
            if ahead.is_some() || has_detoured {
                return self.take_detour(position);
            }
            waiter.pause(comm)?;
            has_detoured =
                !waiter.is_spinning() && comm.probe(Some(self.peer), self.detour)?.is_some();
        }
    }

    fn find_in_mpi(&mut self, position: usize) -> Result<Place<'a>> {
        let mut request = match mem::replace(&mut self.receives[position].place, Place::Unknown) {
            Place::Awaited(request) => request,
            _ => match self.next_length(self.tag)? {
                len if len != NOTICE.len() => return self.post_receive(position, self.tag, len),
                len => {
                    self.context.comm.start_receive(self.peer, self.tag, self.pool.take(len)?)?
                }
            },
        };
        request.complete()?;
        let len = request.received();
        let buffer = request.wait()?;
        if len != NOTICE.len() {
            return Ok(Place::Buffered(buffer.shortened(len)));
        }
        self.pool.give(buffer);
        self.take_detour(position)
    }

    fn take_detour(&mut self, position: usize) -> Result<Place<'a>> {
        self.post_receive(position, self.detour, self.next_length(self.detour)?)
    }

    fn next_length(&self, tag: Tag) -> Result<usize> {
        let (comm, mut waiter) = (&self.context.comm, Waiter::default());
        loop {
            if let Some(arrival) = comm.probe(Some(self.peer), tag)? {
                return Ok(arrival.len);
            }
            waiter.pause(comm)?;
        }
    }

    fn post_receive(&mut self, position: usize, tag: Tag, len: usize) -> Result<Place<'a>> {
        let bytes = match self.receives[position].room.take_if(|room| room.len() == len) {
            Some(room) => Bytes::Lent(room),
            None => Bytes::Pooled(self.pool.take(len)?),
        };
        self.context.comm.start_receive(self.peer, tag, bytes).map(Place::Coming)
    }
}
