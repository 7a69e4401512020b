//! A message of any length as a run of pieces in a ring, so that both ranks copy at once.

use super::shared::Link;
use crate::error::{Result, ensure};

/// Every piece of a message but the last is a multiple of this.
pub const PIECE_GRAIN: usize = 4 << 10;
/// Short messages go in short pieces, so that the receiver starts early.
const PIECE_BYTES: std::ops::RangeInclusive<usize> = 2 * PIECE_GRAIN..=32 << 10;

/// Part of a message. Pieces come in order.
pub struct Piece<'a> {
    /// The length of the whole message. An empty message is one empty piece.
    pub total: usize,
    pub offset: usize,
    pub bytes: &'a [u8],
}

#[inline]
pub fn require_length(sender: usize, sent: usize, expected: usize) -> Result<()> {
    ensure!(
        sent == expected,
        Truncate,
        "rank {sender} sent {sent} bytes where {expected} were expected"
    );
    Ok(())
}

/// How far one message has come.
#[derive(Default)]
pub(super) struct Cursor {
    offset: usize,
    pub done: bool,
}

impl Cursor {
    /// Writes the next piece of `message` if the ring has room, and says whether it had.
    #[inline]
    pub fn push(&mut self, link: &mut Link, message: &[u8]) -> bool {
        let wanted = (message.len() / 4).next_power_of_two().min(link.outbound.capacity() / 4);
        let most = wanted.clamp(*PIECE_BYTES.start(), *PIECE_BYTES.end());
        let piece = &message[self.offset..message.len().min(self.offset + most)];
        let copy = |room: &mut [u8]| link.copier.copy(room, piece);
        let pushed = link.outbound.push(message.len() as u64, piece.len(), copy).is_some();
        if pushed {
            self.advance(piece.len(), message.len());
        }
        pushed
    }

    /// Shows the next piece to `consume` if it has arrived, and says whether it had.
    #[inline]
    pub fn pull(&mut self, link: &mut Link, consume: impl FnOnce(Piece)) -> bool {
        let Some(record) = link.inbound.take() else { return false };
        let (total, offset) = (record.label as usize, self.offset);
        let len = link.inbound.consume(record, |bytes| {
            consume(Piece { total, offset, bytes });
            bytes.len()
        });
        self.advance(len, total);
        true
    }

    fn advance(&mut self, len: usize, total: usize) {
        self.offset += len;
        self.done = self.offset == total;
    }
}
