//! A lane's traffic with one peer.
//!
//! A round on a channel is `expect`, one of the sends, `receive` and `flush`.
//!
//! A receiver is always ready for messages up to some length, in a ring or in a posted receive.
//! Any other message takes a detour: it travels under a second tag, and its receive is posted once
//! its length is known. Open MPI writes past a buffer that is too short for its message.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::shared::{Link, Record};
use super::{Context, require_length};
use crate::error::Result;
use crate::memory;
use crate::mpi::{Buffer, Bytes, Outbox, Pool, Request, Tag};

/// A message of this length says that the real one takes the detour.
pub(super) const NOTICE: &[u8] = &[0; 3];
/// From here on, saving a copy is worth waiting for a message's length before receiving it.
const LEAST_BYTES_RECEIVED_IN_PLACE: usize = 4 << 10;
/// Messages that may be packed aside and then copied to the ring: long, yet still in the cache.
const STAGED_BYTES: RangeInclusive<usize> = 4 << 10..=2 << 20;

pub(super) enum Route {
    Itself,
    /// Both ranks know the longest message that needs no detour.
    Messages {
        longest: usize,
    },
    /// Records carry their round's number. `ahead` was taken while looking for an earlier round's.
    Ring {
        link: Link,
        ahead: Option<Record>,
    },
}

/// Whether both ranks stay in the library from a round's beginning to its end.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Blocking,
    Split,
}

/// Where a round's incoming message is.
pub(super) enum Place<'a> {
    Unknown,
    /// MPI will bring the message, or a notice.
    Awaited(Request<Buffer>),
    Record(Record),
    Buffered(Buffer),
    Coming(Request<Bytes<&'a mut [u8]>>),
}

pub(super) struct Inbound<'a> {
    pub round: u64,
    /// The message's final place, which it must fill.
    pub room: Option<&'a mut [u8]>,
    pub place: Place<'a>,
}

pub struct Channel<'a> {
    /// By round, ascending. The last `unfound` are yet to be found, in that order.
    pub(super) receives: VecDeque<Inbound<'a>>,
    pub(super) unfound: usize,
    sends: VecDeque<(u64, Request<Bytes<&'a [u8]>>)>,
    outbox: Option<Outbox>,
    pub(super) route: Route,
    pub(super) pool: Pool,
    pub(super) context: Arc<Context>,
    pub(super) tag: Tag,
    pub(super) detour: Tag,
    pub peer: usize,
}

impl<'a> Channel<'a> {
    pub(super) fn new(
        context: Arc<Context>,
        [tag, detour]: [Tag; 2],
        peer: usize,
        route: Route,
    ) -> Self {
        let (receives, unfound, sends, outbox, pool) = Default::default();
        Self { receives, unfound, sends, outbox, route, pool, context, tag, detour, peer }
    }

    /// Announces that messages of this length may pass, so that buffers need not grow then.
    pub fn foresee(&mut self, len: usize) {
        self.pool.foresee(len);
    }

    /// Only a blocking round may give its message a final place.
    #[inline]
    pub fn expect(&mut self, round: u64, room: Option<&'a mut [u8]>) -> Result<()> {
        let mut place = Place::Unknown;
        if let Route::Messages { longest } = self.route
            && room.as_ref().is_none_or(|room| room.len() < LEAST_BYTES_RECEIVED_IN_PLACE)
        {
            let buffer = self.pool.take(longest)?;
            place = Place::Awaited(self.context.comm.start_receive(self.peer, self.tag, buffer)?);
        }
        self.unfound += usize::from(!matches!(self.route, Route::Itself));
        self.receives.push_back(Inbound { round, room, place });
        Ok(())
    }

    /// Sends the `len` bytes that `fill` writes. It is called once.
    #[inline]
    pub fn send(
        &mut self,
        round: u64,
        pace: Pace,
        len: usize,
        mut fill: impl FnMut(&mut [u8]) -> Result<()>,
    ) -> Result<()> {
        if let Route::Ring { link: Link { outbound, copier, .. }, .. } = &mut self.route {
            let write = |room: &mut [u8]| {
                if !STAGED_BYTES.contains(&len) {
                    return fill(room);
                }
                // Taken either way, so that the pool is warm when the copier changes its mind.
                let mut stage = self.pool.take(len)?;
                let filled = match copier.wants_copy() {
                    true => fill(stage.as_mut()).map(|()| copier.copy_all(room, stage.as_ref())),
                    false => fill(room),
                };
                self.pool.give(stage);
                filled
            };
            if let Some(written) = outbound.push(round, len, write) {
                return written;
            }
        }
        if let Some(outbox) = &self.outbox {
            outbox.collect(&mut self.pool)?;
        }
        let mut buffer = self.pool.take(len)?;
        fill(buffer.as_mut())?;
        if let Route::Itself = self.route {
            self.receives.back_mut().expect("`expect` comes first").place = Place::Buffered(buffer);
            return Ok(());
        }
        let tag = self.choose_tag(round, len)?;
        if tag == self.tag || pace == Pace::Blocking {
            return self.post(round, tag, Bytes::Pooled(buffer));
        }
        // The peer posts this receive only when it ends the round, which we may not wait for.
        let outbox = self.outbox.take().map_or_else(Outbox::new, Ok)?;
        self.outbox.insert(outbox).add(self.context.comm.start_send(self.peer, tag, buffer)?);
        Ok(())
    }

    /// Sends bytes that stay as they are until a blocking round ends.
    #[inline]
    pub fn send_lent(&mut self, round: u64, bytes: &'a [u8]) -> Result<()> {
        if let Route::Ring { link: Link { outbound, copier, .. }, .. } = &mut self.route
            && outbound.push(round, bytes.len(), |room| copier.copy_all(room, bytes)).is_some()
        {
            return Ok(());
        }
        if let Route::Itself = self.route {
            return self.send(round, Pace::Blocking, bytes.len(), |room| {
                room.copy_from_slice(bytes);
                Ok(())
            });
        }
        let tag = self.choose_tag(round, bytes.len())?;
        self.post(round, tag, Bytes::Lent(bytes))
    }

    /// Gives notice of a detour, unless a gap in the ring's records does.
    #[inline]
    fn choose_tag(&mut self, round: u64, len: usize) -> Result<Tag> {
        if let Route::Messages { longest } = self.route {
            if len <= longest && len != NOTICE.len() {
                return Ok(self.tag);
            }
            self.post(round, self.tag, Bytes::Lent(NOTICE))?;
        }
        Ok(self.detour)
    }

    #[inline]
    fn post(&mut self, round: u64, tag: Tag, bytes: Bytes<&'a [u8]>) -> Result<()> {
        self.sends.push_back((round, self.context.comm.start_send(self.peer, tag, bytes)?));
        Ok(())
    }

    /// Posts a receive that `expect` put off. Call it on all channels before waiting on any.
    #[inline]
    pub fn hasten(&mut self) -> Result<()> {
        let newest = self.receives.back().map(|inbound| &inbound.place);
        if let (Route::Messages { .. }, Some(Place::Unknown)) = (&self.route, newest) {
            self.find(self.receives.len())?;
        }
        Ok(())
    }

    /// Waits for a round's message, and shows it to `consume` unless it has a final place.
    #[inline]
    pub fn receive(&mut self, round: u64, consume: impl FnOnce(&[u8]) -> Result<()>) -> Result<()> {
        let position = self.receives.partition_point(|inbound| inbound.round < round);
        self.find(position + 1)?;
        let Inbound { room, place, .. } = self.receives.remove(position).expect("the round began");
        let deliver = |message: &[u8]| {
            let Some(room) = room else { return consume(message) };
            require_length(self.peer, message.len(), room.len())?;
            memory::copy_cold(message, room);
            Ok(())
        };
        let buffer = match (place, &mut self.route) {
            (Place::Record(record), Route::Ring { link, .. }) => {
                return link.inbound.consume(record, deliver);
            }
            (Place::Buffered(buffer), _) => buffer,
            (Place::Coming(request), _) => match request.wait()? {
                Bytes::Lent(_) => return Ok(()),
                Bytes::Pooled(buffer) => buffer,
            },
            _ => unreachable!("the message was found"),
        };
        let outcome = deliver(buffer.as_ref());
        self.pool.give(buffer);
        outcome
    }

    /// Waits until MPI is done with a round's sends. Call it after the round's last `receive`.
    #[inline]
    pub fn flush(&mut self, round: u64) -> Result<()> {
        while let Ok(position) = self.sends.binary_search_by_key(&round, |send| send.0) {
            let (_, send) = self.sends.remove(position).expect("it was just found");
            if let Bytes::Pooled(buffer) = send.wait()? {
                self.pool.give(buffer);
            }
        }
        Ok(())
    }
}
