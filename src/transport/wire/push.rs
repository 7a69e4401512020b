//! An outgoing message that waits for room in its ring.

use super::near::Near;
use crate::memory::{Buffer, Bytes};
use crate::transport::shared::Label;

/// A message's bytes: the caller's own, or a pool's.
pub(super) enum Payload<'a> {
    Lent(&'a Bytes),
    Pooled(Buffer),
}

impl Payload<'_> {
    #[inline]
    pub fn bytes(&self) -> &Bytes {
        match self {
            Self::Lent(bytes) => bytes,
            Self::Pooled(buffer) => Bytes::of(buffer),
        }
    }
}

/// A message or a notice that is not yet all in its ring.
pub(super) struct Push<'a> {
    pub ring: u32,
    pub label: Label,
    /// Empty for a notice.
    pub payload: Payload<'a>,
    pub piece_len: usize,
    pub offset: usize,
}

impl Push<'_> {
    /// Writes the next record if it can, and says whether it could.
    #[inline]
    pub fn advance(&mut self, near: &mut [Near]) -> bool {
        let (Near { rings, sending, .. }, message) =
            (&mut near[self.ring as usize], self.payload.bytes());
        let piece = &message[self.offset..message.len().min(self.offset + self.piece_len)];
        let copy = |room: &mut [u8]| rings.copier.copy_all(room, piece);
        if sending.current != self.label.ticket
            || rings.outbound.push(self.label, piece.len(), copy).is_none()
        {
            return false;
        }
        self.offset += piece.len();
        sending.current += u64::from(self.offset == message.len());
        true
    }

    #[inline]
    pub fn is_done(&self, near: &[Near]) -> bool {
        near[self.ring as usize].sending.current > self.label.ticket
    }
}
