//! The blocking exchange: any set of sends and receives, all making progress together.

use smallvec::SmallVec;

use super::shared::Link;
use super::stream::{Cursor, Piece};
use super::{Context, Waiter, tags};
use crate::error::{Class, Error, Result};
use crate::memory;
use crate::mpi::Request;

type List<T> = SmallVec<[T; 4]>;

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
        let mut exchange = Exchange::new(self);
        let mut links = self.links.borrow_mut();
        exchange.start_sends(&mut links, sends)?;
        for (peer, room) in receives {
            exchange.expect(peer, Target::Room(room))?;
        }
        exchange.finish(&mut links, &mut |_, _| Ok(()))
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
        let mut exchange = Exchange::new(self);
        let mut links = self.links.borrow_mut();
        exchange.start_sends(&mut links, sends)?;
        for (position, peer) in sources.into_iter().enumerate() {
            exchange.expect(peer, Target::Consumer(position))?;
        }
        exchange.finish(&mut links, &mut consume)
    }
}

type Consume<'c> = dyn FnMut(usize, Piece) -> Result<()> + 'c;

enum Target<'a> {
    Room(&'a mut [u8]),
    Consumer(usize),
}

impl Target<'_> {
    #[inline]
    fn deliver(&mut self, peer: usize, piece: Piece, consume: &mut Consume) -> Result<()> {
        match self {
            Self::Consumer(position) => consume(*position, piece),
            Self::Room(room) if room.len() != piece.total => {
                Err(wrong_length(peer, piece.total, room.len()))
            }
            Self::Room(room) => {
                room[piece.offset..][..piece.bytes.len()].copy_from_slice(piece.bytes);
                Ok(())
            }
        }
    }
}

fn wrong_length(peer: usize, sent: usize, expected: usize) -> Error {
    Class::Truncate.because(format!("rank {peer} sent {sent} bytes where {expected} were expected"))
}

/// One message on its way, apart from those that a rank sends to itself.
enum Transfer<'a> {
    Push { link: usize, cursor: Cursor, message: &'a [u8] },
    Pull { link: usize, cursor: Cursor, peer: usize, target: Target<'a> },
    Send(Request<&'a [u8]>),
    Receive { peer: usize, len: usize, request: Request<&'a mut [u8]> },
    Probe { peer: usize, position: usize },
    Done,
}

struct Exchange<'a, 'c> {
    context: &'c Context,
    transfers: List<Transfer<'a>>,
    own_messages: List<&'a [u8]>,
    own_targets: List<Target<'a>>,
    failure: Option<Error>,
}

impl<'a, 'c> Exchange<'a, 'c> {
    #[inline]
    fn new(context: &'c Context) -> Self {
        let (transfers, own_messages, own_targets) = Default::default();
        Self { context, transfers, own_messages, own_targets, failure: None }
    }

    /// Most messages are short and leave at once, while we are still listing the rest.
    #[inline]
    fn start_sends(
        &mut self,
        links: &mut [Link],
        sends: impl IntoIterator<Item = (usize, &'a [u8])>,
    ) -> Result<()> {
        for (peer, message) in sends {
            if peer == self.context.rank() {
                self.own_messages.push(message);
            } else if let Some(link) = self.context.link_index(peer) {
                let mut cursor = Cursor::default();
                if !links[link].is_sending {
                    cursor.push(&mut links[link], message);
                }
                if !cursor.done {
                    links[link].is_sending = true;
                    self.transfers.push(Transfer::Push { link, cursor, message });
                }
            } else {
                let request = self.context.comm.start_send(peer, tags::EXCHANGE, message)?;
                self.transfers.push(Transfer::Send(request));
            }
        }
        Ok(())
    }

    #[inline]
    fn expect(&mut self, peer: usize, target: Target<'a>) -> Result<()> {
        if peer == self.context.rank() {
            self.own_targets.push(target);
            return Ok(());
        }
        self.transfers.push(match (self.context.link_index(peer), target) {
            (Some(link), target) => {
                Transfer::Pull { link, cursor: Cursor::default(), peer, target }
            }
            (None, Target::Consumer(position)) => Transfer::Probe { peer, position },
            (None, Target::Room(room)) => {
                let len = room.len();
                let request = self.context.comm.start_receive(peer, tags::EXCHANGE, room)?;
                Transfer::Receive { peer, len, request }
            }
        });
        Ok(())
    }

    #[inline]
    fn finish(&mut self, links: &mut [Link], consume: &mut Consume) -> Result<()> {
        if !(self.own_messages.is_empty() && self.own_targets.is_empty()) {
            self.failure = self.deliver_own(consume).err();
        }
        if !self.transfers.is_empty() {
            self.drive(links, consume)?;
        }
        self.failure.take().map_or(Ok(()), Err)
    }

    fn deliver_own(&mut self, consume: &mut Consume) -> Result<()> {
        let rank = self.context.rank();
        let (sent, expected) = (self.own_messages.len(), self.own_targets.len());
        if sent != expected {
            let cause = format!("rank {rank} sends itself {sent} messages but expects {expected}");
            return Err(Class::Truncate.because(cause));
        }
        self.own_messages.iter().zip(&mut self.own_targets).try_for_each(|(bytes, target)| {
            target.deliver(rank, Piece { total: bytes.len(), offset: 0, bytes }, consume)
        })
    }

    /// Gives every transfer a turn until all are done. A failure is kept for the end, so that no
    /// peer is left waiting and no piece stays behind for the next exchange.
    fn drive(&mut self, links: &mut [Link], consume: &mut Consume) -> Result<()> {
        let mut waiter = Waiter::default();
        let mut first = 0;
        while first < self.transfers.len() {
            let waiting = &mut self.transfers[first..];
            waiting.iter().for_each(|transfer| transfer.free_link(links));
            let mut moved = false;
            for transfer in waiting.iter_mut() {
                moved |= transfer.step(self.context, links, consume).unwrap_or_else(|error| {
                    self.failure.get_or_insert(error);
                    true
                });
            }
            first += waiting.iter().take_while(|it| matches!(it, Transfer::Done)).count();
            if moved {
                waiter = Waiter::default();
            } else {
                waiter.pause(&self.context.comm)?;
            }
        }
        Ok(())
    }
}

impl Transfer<'_> {
    #[inline]
    fn free_link(&self, links: &mut [Link]) {
        match *self {
            Self::Push { link, .. } => links[link].is_sending = false,
            Self::Pull { link, .. } => links[link].is_receiving = false,
            _ => {}
        }
    }

    /// Says whether anything moved. An unfinished transfer holds its link against later ones.
    #[inline]
    fn step(
        &mut self,
        context: &Context,
        links: &mut [Link],
        consume: &mut Consume,
    ) -> Result<bool> {
        let (outcome, done) = match self {
            Self::Push { link, .. } if links[*link].is_sending => return Ok(false),
            Self::Pull { link, .. } if links[*link].is_receiving => return Ok(false),
            Self::Push { link, cursor, message } => {
                let moved = cursor.push(&mut links[*link], message);
                links[*link].is_sending = !cursor.done;
                (Ok(moved), cursor.done)
            }
            Self::Pull { link, cursor, peer, target } => {
                let mut delivery = Ok(());
                let deliver = |piece: Piece| delivery = target.deliver(*peer, piece, consume);
                let moved = cursor.pull(&mut links[*link], deliver);
                links[*link].is_receiving = !cursor.done;
                (delivery.map(|()| moved), cursor.done)
            }
            Self::Send(request) => all_at_once(request.test()),
            Self::Receive { peer, len, request } => all_at_once(request.test().and_then(|done| {
                if done && request.received() != *len {
                    return Err(wrong_length(*peer, request.received(), *len));
                }
                Ok(done)
            })),
            Self::Probe { peer, position } => {
                all_at_once(receive_if_there(context, *peer, |piece| consume(*position, piece)))
            }
            Self::Done => return Ok(false),
        };
        if done {
            *self = Self::Done;
        }
        outcome
    }
}

/// An MPI message is done as soon as it moves or fails.
fn all_at_once(outcome: Result<bool>) -> (Result<bool>, bool) {
    let done = !matches!(outcome, Ok(false));
    (outcome, done)
}

fn receive_if_there(
    context: &Context,
    peer: usize,
    consume: impl FnOnce(Piece) -> Result<()>,
) -> Result<bool> {
    let Some(arrival) = context.comm.probe(Some(peer), tags::EXCHANGE)? else { return Ok(false) };
    let room = memory::zeroed(arrival.len)?;
    let bytes = &context.comm.start_receive(peer, tags::EXCHANGE, room)?.wait()?;
    consume(Piece { total: bytes.len(), offset: 0, bytes })?;
    Ok(true)
}
