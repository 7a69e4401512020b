//! A link to a peer on this node: its two rings, and how messages are cut to fit them.
//!
//! Each record has its message's number and length. A message that does not suit the ring goes
//! through MPI, and leaves an empty record as its notice.

use std::ops::RangeInclusive;

use super::Purpose;
use super::shared::{Copier, Label, Record, Rings};
use crate::memory::Bytes;

/// Every piece of a message but the last is a multiple of this.
pub const PIECE_GRAIN: usize = 4 << 10;
/// Short messages go in short pieces, so that the receiver starts early.
const PIECE_BYTES: RangeInclusive<usize> = 2 * PIECE_GRAIN..=32 << 10;
/// A smaller ring would hold too few pieces to keep both ranks busy.
const LEAST_CAPACITY_FOR_PIECES: usize = 3 * *PIECE_BYTES.start();

pub(super) struct RingLink {
    pub rings: Rings,
    /// How many messages were given a number, and how many of those are wholly in the ring.
    pub numbered: u64,
    pub written: u64,
    /// The longest message that goes out as one record, and the longest that comes in as one.
    longest_out: usize,
    pub longest_in: usize,
    has_pieces: bool,
}

impl RingLink {
    pub fn new(rings: Rings, purpose: Purpose) -> Self {
        let has_pieces =
            |capacity| purpose == Purpose::Communicator && capacity >= LEAST_CAPACITY_FOR_PIECES;
        let longest = |capacity| if has_pieces(capacity) { *PIECE_BYTES.start() } else { capacity };
        let (outward, inward) = (rings.outbound.capacity(), rings.inbound.capacity());
        Self {
            rings,
            numbered: 0,
            written: 0,
            longest_out: longest(outward),
            longest_in: longest(inward),
            has_pieces: has_pieces(outward),
        }
    }

    /// The length of the records for a message, or `None` if it must go through MPI.
    pub fn piece_len(&self, len: usize) -> Option<usize> {
        if len <= self.longest_out {
            return Some(len);
        }
        let most = 1 << (self.rings.outbound.capacity() / 4).ilog2();
        let wanted = (len / 4).next_power_of_two().min(most);
        self.has_pieces.then(|| wanted.clamp(*PIECE_BYTES.start(), *PIECE_BYTES.end()))
    }

    /// Lets `fill` write a whole message as one record, if it is short enough, there is room, and
    /// none is waiting before it.
    #[inline(always)]
    pub fn write_with<R>(
        &mut self,
        len: usize,
        fill: impl FnOnce(&mut Copier, &mut [u8]) -> R,
    ) -> Option<R> {
        if self.written != self.numbered || len > self.longest_out {
            return None;
        }
        let (label, rings) = (Label { number: self.written, total: len }, &mut self.rings);
        let filled = rings.outbound.push(
            label,
            len,
            #[inline(always)]
            |room| fill(&mut rings.copier, room),
        )?;
        self.numbered += 1;
        self.written += 1;
        Some(filled)
    }

    /// Writes one record of a message that has its number, and says whether it could.
    pub fn write_piece(&mut self, label: Label, piece: &Bytes) -> bool {
        let Rings { outbound, copier, .. } = &mut self.rings;
        self.written == label.number
            && outbound.push(label, piece.len(), |room| copier.copy(room, piece)).is_some()
    }

    /// Looks so many times for the next record, and gives it if it is this whole message.
    #[inline(always)]
    pub fn await_whole(&self, number: u64, likely_len: usize, spins: u32) -> Option<Record> {
        let mut looks = 1;
        let record = loop {
            match self.rings.inbound.peek() {
                Some(record) => break record,
                None if looks == spins => return None,
                None => std::hint::spin_loop(),
            }
            self.rings.inbound.fetch_slot(likely_len);
            looks += 1;
        };
        (record.label == Label { number, total: record.len }).then_some(record)
    }

    /// The next record, if it has come and belongs to the message with this number.
    #[inline(always)]
    pub fn record_of(&self, number: u64) -> Option<Record> {
        self.rings.inbound.peek().filter(|record| record.label.number == number)
    }
}

impl Record {
    #[inline(always)]
    pub(super) fn is_notice(&self) -> bool {
        self.len == 0 && self.label.total > 0
    }
}
