//! The blocking exchange: any set of sends and receives, all making progress together.

use std::cell::RefMut;

use super::stream::{Cursor, Piece};
use super::transfer::{Consume, Lanes, Target, Transfer};
use super::{Context, Waiter, tags};
use crate::error::{Class, Error, Result};

impl Context {
    /// Sends and receives `(rank, bytes)` messages, and returns when all buffers are free again.
    ///
    /// The k-th message from one rank to another, itself included, meets the k-th receive. Their
    /// lengths must be equal; otherwise the exchange still finishes, and then fails.
    #[inline]
    pub fn exchange<'a>(
        &self,
        sends: impl IntoIterator<Item = (usize, &'a [u8])>,
        receives: impl IntoIterator<Item = (usize, &'a mut [u8])>,
    ) -> Result<()> {
        let targets = receives.into_iter().map(|(peer, room)| (peer, Target::Room(room)));
        self.run(sends, targets, &mut |_, _| Ok(()))
    }

    /// Like [`Self::exchange`], but takes one message of any length from each of `sources`, and
    /// shows it to `consume` where it lies, with its position in `sources`. Pieces of different
    /// messages interleave. The sources are distinct, and `consume` must not use the transport.
    #[inline]
    pub fn exchange_with<'a>(
        &self,
        sends: impl IntoIterator<Item = (usize, &'a [u8])>,
        sources: impl IntoIterator<Item = usize>,
        mut consume: impl FnMut(usize, Piece) -> Result<()>,
    ) -> Result<()> {
        let sources = sources.into_iter().enumerate();
        self.run(sends, sources.map(|(at, peer)| (peer, Target::Consumer(at))), &mut consume)
    }

    #[inline]
    fn run<'a>(
        &self,
        sends: impl IntoIterator<Item = (usize, &'a [u8])>,
        targets: impl Iterator<Item = (usize, Target<'a>)>,
        consume: &mut Consume,
    ) -> Result<()> {
        let mut exchange = Exchange {
            context: self,
            lanes: self.lanes.borrow_mut(),
            transfers: recycle(self.spare_transfers.take()),
            next_own: 0,
            failure: None,
        };
        for (peer, message) in sends {
            exchange.send(peer, message)?;
        }
        for (peer, target) in targets {
            exchange.expect(peer, target, consume);
        }
        if !exchange.transfers.is_empty() {
            exchange.drive(consume)?;
        }
        self.spare_transfers.set(recycle(exchange.transfers));
        exchange.failure.map_or(Ok(()), Err)
    }
}

/// An empty list with another lifetime. Collecting in place keeps the allocation.
#[inline]
fn recycle<'b>(mut transfers: Vec<Transfer>) -> Vec<Transfer<'b>> {
    transfers.clear();
    transfers.into_iter().map(|_| Transfer::Done).collect()
}

/// A failure is kept for the end, so that no peer is left waiting and no piece stays behind for
/// the next exchange.
struct Exchange<'a, 'c> {
    context: &'c Context,
    lanes: RefMut<'c, Lanes>,
    /// Whatever could not be finished at once.
    transfers: Vec<Transfer<'a>>,
    /// No message to this rank itself waits before this place in `transfers`.
    next_own: usize,
    failure: Option<Error>,
}

impl<'a> Exchange<'a, '_> {
    #[inline]
    fn note(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.failure.get_or_insert(error);
        }
    }

    /// Most messages are short and leave at once, while we are still listing the rest.
    #[inline]
    fn send(&mut self, peer: usize, message: &'a [u8]) -> Result<()> {
        if let Some(link) = self.context.link_index(peer) {
            let (mut cursor, way) = (Cursor::default(), &mut self.lanes.links[link]);
            if !way.is_sending {
                cursor.push(way, message);
            }
            if !cursor.done {
                way.is_sending = true;
                self.transfers.push(Transfer::Push { link, cursor, message });
            }
        } else if peer == self.context.rank() {
            self.transfers.push(Transfer::Own(message));
        } else {
            let request = self.context.comm.start_send(peer, tags::EXCHANGE, message)?;
            self.transfers.push(Transfer::Send(request));
        }
        Ok(())
    }

    #[inline]
    fn expect(&mut self, peer: usize, mut target: Target<'a>, consume: &mut Consume) {
        if let Some(link) = self.context.link_index(peer) {
            let (mut cursor, way) = (Cursor::default(), &mut self.lanes.links[link]);
            let mut delivery = Ok(());
            if !way.is_receiving {
                cursor.pull(way, |piece| delivery = target.deliver(peer, piece, consume));
            }
            if !cursor.done {
                way.is_receiving = true;
                self.transfers.push(Transfer::Pull { link, cursor, peer, target });
            }
            self.note(delivery);
        } else if peer == self.context.rank() {
            let delivery = self.next_own_message().and_then(|bytes| {
                target.deliver(peer, Piece { total: bytes.len(), offset: 0, bytes }, consume)
            });
            self.note(delivery);
        } else {
            self.transfers.push(Transfer::Probe { peer, target });
        }
    }

    fn next_own_message(&mut self) -> Result<&'a [u8]> {
        while let Some(transfer) = self.transfers.get_mut(self.next_own) {
            self.next_own += 1;
            if let Transfer::Own(message) = *transfer {
                *transfer = Transfer::Done;
                return Ok(message);
            }
        }
        let rank = self.context.rank();
        Err(Class::Truncate.because(format!("rank {rank} expects more of itself than it sends")))
    }

    /// Gives every transfer a turn until all are done.
    fn drive(&mut self, consume: &mut Consume) -> Result<()> {
        let (comm, lanes) = (&self.context.comm, &mut *self.lanes);
        let mut waiter = Waiter::default();
        let mut waiting = &mut self.transfers[..];
        loop {
            waiting.iter().for_each(|transfer| transfer.free_lane(lanes));
            let mut moved = false;
            for transfer in waiting.iter_mut() {
                moved |= transfer.step(comm, lanes, consume).unwrap_or_else(|error| {
                    self.failure.get_or_insert(error);
                    true
                });
            }
            let Some(first) = waiting.iter().position(|it| !matches!(it, Transfer::Done)) else {
                return Ok(());
            };
            waiting = &mut waiting[first..];
            if moved {
                waiter = Waiter::default();
            } else {
                waiter.pause(comm)?;
            }
        }
    }
}
