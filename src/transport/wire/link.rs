//! The way from one rank to one peer, and the heads that travel on it.

use bytemuck::{bytes_of, pod_read_unaligned};

/// Every posted head has room for this much. Beyond it a notice costs less than a copy.
pub const SHORT_BYTES: usize = 8 << 10;
/// A head of this length is a notice, so a message of this length needs one.
pub(super) const NOTICE_BYTES: usize = 11;

pub(super) fn write_notice(len: usize, notice: &mut [u8]) {
    notice[..size_of::<usize>()].copy_from_slice(bytes_of(&len));
}

/// The length that a head announces, if it is a notice.
#[inline]
pub(super) fn read_notice(head: &[u8]) -> Option<usize> {
    (head.len() == NOTICE_BYTES).then(|| pod_read_unaligned(&head[..size_of::<usize>()]))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Long messages pass through a ring in pieces, so that both ranks copy at once.
    Communicator,
    /// The rings have room for whole messages, and every buffer is kept.
    Plan,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Itself,
    Messages,
    Ring(u32),
}

/// The way to one peer.
#[derive(Clone, Copy)]
pub struct Link {
    pub peer: usize,
    pub(super) way: Way,
    /// The longest head through MPI. Both ranks know it.
    pub(super) longest_head: usize,
    /// Buffers are at least this long, so that the pool is soon warm.
    pub(super) usual: usize,
    /// A long message may leave the ring to MPI, which copies it once.
    pub(super) allows_one_copy: bool,
}

impl Link {
    /// Both ranks must widen it alike.
    pub fn widened(self, len: usize) -> Self {
        Self { longest_head: len.max(self.longest_head), ..self }
    }

    /// For a message that the sender reads again: copying it to a ring brings it into the cache.
    pub fn keeping_to_ring(self) -> Self {
        Self { allows_one_copy: false, ..self }
    }

    /// Announces that messages of this length may pass.
    #[inline]
    pub fn foresee(&mut self, len: usize) {
        self.usual = self.usual.max(len);
    }

    #[inline]
    pub fn has_ring(self) -> bool {
        matches!(self.way, Way::Ring(_))
    }
}
