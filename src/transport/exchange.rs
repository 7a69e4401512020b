//! The blocking exchange: any set of sends and receives, all making progress together.

use super::shared::Link;
use super::stream::{Cursor, Piece};
use super::{Context, Waiter, tags};
use crate::error::{Class, Error, Result};
use crate::memory;
use crate::mpi::{Arrival, Request};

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
    Probe { peer: usize, target: Target<'a> },
    Receive(Request<&'a mut [u8]>),
    Done,
}

/// Empty between exchanges, when the context keeps it for its storage.
#[derive(Default)]
pub(super) struct Lists<'a> {
    transfers: Vec<Transfer<'a>>,
    own_messages: Vec<&'a [u8]>,
    own_targets: Vec<Target<'a>>,
    /// By rank: its next MPI message has not arrived, and later receives must not take it.
    is_awaited: Vec<bool>,
}

impl Lists<'_> {
    #[inline]
    fn emptied<'b>(self) -> Lists<'b> {
        /// Collecting in place keeps the allocation while the lifetime changes.
        fn recycle<T, U>(mut items: Vec<T>) -> Vec<U> {
            items.clear();
            items.into_iter().map(|_| unreachable!()).collect()
        }
        Lists {
            transfers: recycle(self.transfers),
            own_messages: recycle(self.own_messages),
            own_targets: recycle(self.own_targets),
            is_awaited: self.is_awaited,
        }
    }
}

struct Exchange<'a, 'c> {
    context: &'c Context,
    lists: Lists<'a>,
    failure: Option<Error>,
}

impl<'a, 'c> Exchange<'a, 'c> {
    #[inline]
    fn new(context: &'c Context) -> Self {
        Self { context, lists: context.lists.take().emptied(), failure: None }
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
                self.lists.own_messages.push(message);
            } else if let Some(link) = self.context.link_index(peer) {
                let mut cursor = Cursor::default();
                if !links[link].is_sending {
                    cursor.push(&mut links[link], message);
                }
                if !cursor.done {
                    links[link].is_sending = true;
                    self.lists.transfers.push(Transfer::Push { link, cursor, message });
                }
            } else {
                let request = self.context.comm.start_send(peer, tags::EXCHANGE, message)?;
                self.lists.transfers.push(Transfer::Send(request));
            }
        }
        Ok(())
    }

    #[inline]
    fn expect(&mut self, peer: usize, target: Target<'a>) -> Result<()> {
        if peer == self.context.rank() {
            self.lists.own_targets.push(target);
            return Ok(());
        }
        self.lists.transfers.push(match (self.context.link_index(peer), target) {
            (Some(link), target) => {
                Transfer::Pull { link, cursor: Cursor::default(), peer, target }
            }
            (None, target) => {
                self.lists.is_awaited.resize(self.context.size(), false);
                Transfer::Probe { peer, target }
            }
        });
        Ok(())
    }

    #[inline]
    fn finish(mut self, links: &mut [Link], consume: &mut Consume) -> Result<()> {
        if !(self.lists.own_messages.is_empty() && self.lists.own_targets.is_empty()) {
            self.failure = self.deliver_own(consume).err();
        }
        if !self.lists.transfers.is_empty() {
            self.drive(links, consume)?;
        }
        self.context.lists.set(self.lists.emptied());
        self.failure.map_or(Ok(()), Err)
    }

    fn deliver_own(&mut self, consume: &mut Consume) -> Result<()> {
        let rank = self.context.rank();
        let (sent, expected) = (self.lists.own_messages.len(), self.lists.own_targets.len());
        if sent != expected {
            let cause = format!("rank {rank} sends itself {sent} messages but expects {expected}");
            return Err(Class::Truncate.because(cause));
        }
        self.lists.own_messages.iter().zip(&mut self.lists.own_targets).try_for_each(
            |(bytes, target)| {
                target.deliver(rank, Piece { total: bytes.len(), offset: 0, bytes }, consume)
            },
        )
    }

    /// Gives every transfer a turn until all are done. A failure is kept for the end, so that no
    /// peer is left waiting and no piece stays behind for the next exchange.
    fn drive(&mut self, links: &mut [Link], consume: &mut Consume) -> Result<()> {
        let mut waiter = Waiter::default();
        let mut first = 0;
        while first < self.lists.transfers.len() {
            let waiting = &mut self.lists.transfers[first..];
            let is_awaited = &mut self.lists.is_awaited;
            waiting.iter().for_each(|transfer| transfer.free_link(links, is_awaited));
            let mut moved = false;
            for transfer in waiting.iter_mut() {
                moved |= transfer.step(self.context, links, is_awaited, consume).unwrap_or_else(
                    |error| {
                        self.failure.get_or_insert(error);
                        true
                    },
                );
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
    fn free_link(&self, links: &mut [Link], is_awaited: &mut [bool]) {
        match *self {
            Self::Push { link, .. } => links[link].is_sending = false,
            Self::Pull { link, .. } => links[link].is_receiving = false,
            Self::Probe { peer, .. } => is_awaited[peer] = false,
            _ => {}
        }
    }

    /// Says whether anything moved. An unfinished transfer holds its link against later ones.
    #[inline]
    fn step(
        &mut self,
        context: &Context,
        links: &mut [Link],
        is_awaited: &mut [bool],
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
            Self::Receive(request) => all_at_once(request.test()),
            Self::Probe { peer, .. } if is_awaited[*peer] => return Ok(false),
            &mut Self::Probe { peer, .. } => {
                let Some(arrival) = context.comm.probe(Some(peer), tags::EXCHANGE).transpose()
                else {
                    is_awaited[peer] = true;
                    return Ok(false);
                };
                if let Self::Probe { target, .. } = std::mem::replace(self, Self::Done) {
                    *self = receive(context, arrival?, target, consume)?;
                }
                return Ok(true);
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

/// Never offers MPI less room than the message needs: Open MPI 4.1 would write past its end.
fn receive<'a>(
    context: &Context,
    Arrival { source, len }: Arrival,
    mut target: Target<'a>,
    consume: &mut Consume,
) -> Result<Transfer<'a>> {
    match target {
        Target::Room(room) if room.len() == len => {
            context.comm.start_receive(source, tags::EXCHANGE, room).map(Transfer::Receive)
        }
        _ => {
            let room = memory::zeroed(len)?;
            let bytes = &context.comm.start_receive(source, tags::EXCHANGE, room)?.wait()?;
            target.deliver(source, Piece { total: len, offset: 0, bytes }, consume)?;
            Ok(Transfer::Done)
        }
    }
}
