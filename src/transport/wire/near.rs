//! A peer on this node: its rings, and whose turn it is in them.

use std::ops::RangeInclusive;

use super::link::Purpose;
use crate::memory::Bytes;
use crate::transport::shared::{Copier, Label, Rings};

/// Every piece of a message but the last is a multiple of this.
pub const PIECE_GRAIN: usize = 4 << 10;
/// Short messages go in short pieces, so that the receiver starts early.
const PIECE_BYTES: RangeInclusive<usize> = 2 * PIECE_GRAIN..=32 << 10;
/// A smaller ring would hold too few pieces to keep both ranks busy.
const LEAST_CAPACITY_FOR_PIECES: usize = 3 * *PIECE_BYTES.start();

/// Messages take numbered turns in each direction of a pair's rings.
#[derive(Default)]
pub(super) struct Turns {
    issued: u64,
    pub current: u64,
}

impl Turns {
    #[inline]
    pub fn draw(&mut self) -> u64 {
        self.issued += 1;
        self.issued - 1
    }

    /// How many messages are not yet through.
    #[inline]
    pub fn pending(&self) -> u64 {
        self.issued - self.current
    }
}

pub(super) struct Near {
    pub rings: Rings,
    pub sending: Turns,
    pub receiving: Turns,
}

impl Near {
    /// The length of the records for a message, or `None` if it is to go as a body.
    #[inline]
    pub fn piece_len(&self, purpose: Purpose, len: usize) -> Option<usize> {
        let capacity = self.rings.outbound.capacity();
        if purpose == Purpose::Plan || capacity < LEAST_CAPACITY_FOR_PIECES {
            return (len <= capacity).then_some(len);
        }
        if len <= *PIECE_BYTES.start() {
            return Some(len);
        }
        let wanted = (len / 4).next_power_of_two().min(1 << (capacity / 4).ilog2());
        Some(wanted.clamp(*PIECE_BYTES.start(), *PIECE_BYTES.end()))
    }

    /// Lets `fill` write a whole message as one record, if it is to go as one, there is room, and
    /// none is waiting before it.
    #[inline(always)]
    pub fn push_with<R>(
        &mut self,
        purpose: Purpose,
        len: usize,
        fill: impl FnOnce(&mut Copier, &mut [u8]) -> R,
    ) -> Option<R> {
        if self.sending.pending() > 0 || self.piece_len(purpose, len) != Some(len) {
            return None;
        }
        let (label, rings) = (Label { ticket: self.sending.current, total: len }, &mut self.rings);
        let filled = rings.outbound.push(label, len, |room| fill(&mut rings.copier, room))?;
        self.sending.current = self.sending.draw() + 1;
        Some(filled)
    }

    /// [`Self::push_with`] for bytes that are at hand. Says whether it could.
    #[inline]
    pub fn push_whole(&mut self, purpose: Purpose, message: &Bytes) -> bool {
        let copy = |copier: &mut Copier, room: &mut [u8]| copier.copy_all(room, message);
        self.push_with(purpose, message.len(), copy).is_some()
    }

    /// A body can be found before its notice is there.
    pub fn drop_stale_notices(&mut self) {
        let ring = &mut self.rings.inbound;
        while let Some(record) = ring.peek().filter(|it| it.label.ticket < self.receiving.current) {
            ring.consume(record, |_| ());
        }
    }
}
