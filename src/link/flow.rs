//! What both ends of a link know about the MPI messages in one direction.
//!
//! Both see the same lengths in the same order, so each can keep this state without being told.
//!
//! The *limit* is the longest message that may come unannounced. A receive is posted early only
//! with that much room, and otherwise after a probe. A longer message is announced by a *notice*
//! of its length, and raises the limit, so a program that repeats itself sends no notices.
//!
//! MPI buffers short messages that nobody has asked for, without bound. So every few megabytes a
//! *marker* goes first: an empty synchronous send, which the sender waits for at the next one.

use bytemuck::{bytes_of, pod_read_unaligned};

/// The limit is never lower. Up to here a copy out of a posted buffer costs less than a probe.
pub(super) const SHORT_BYTES: usize = 8 << 10;
/// MPI sends this much only once it is asked for, so making the send synchronous costs nothing.
pub(super) const SYNCHRONOUS_BYTES: usize = 256 << 10;
/// After so many messages in a row below the limit, it falls to the last of them.
const MESSAGES_TO_FORGET: u32 = 8;
const BYTES_BETWEEN_MARKERS: usize = 2 << 20;
/// About what MPI keeps for a buffered message beside its bytes.
const BYTES_AN_ENVELOPE: usize = 1 << 10;

/// A message of this length is a notice, so a real one of this length needs one.
pub(super) const NOTICE_BYTES: usize = 11;

pub(super) fn write_notice(len: usize, notice: &mut [u8]) {
    notice[..size_of::<usize>()].copy_from_slice(bytes_of(&len));
}

pub(super) fn read_notice(notice: &[u8]) -> usize {
    pod_read_unaligned(&notice[..size_of::<usize>()])
}

pub(super) struct Flow {
    pub limit: usize,
    shorter_in_a_row: u32,
    since_marker: usize,
}

impl Default for Flow {
    fn default() -> Self {
        Self { limit: SHORT_BYTES, shorter_in_a_row: 0, since_marker: 0 }
    }
}

impl Flow {
    pub fn needs_notice(&self, len: usize) -> bool {
        len > self.limit || len == NOTICE_BYTES
    }

    /// Counts a short message and says so, if it changes no limit and needs nothing before it.
    #[inline(always)]
    pub fn count_plain(&mut self, len: usize) -> bool {
        let since_marker = self.since_marker + len + BYTES_AN_ENVELOPE;
        let is_plain = len <= SHORT_BYTES
            && len != NOTICE_BYTES
            && self.limit == SHORT_BYTES
            && since_marker < BYTES_BETWEEN_MARKERS;
        if is_plain {
            self.since_marker = since_marker;
        }
        is_plain
    }

    /// Counts any message, and says whether a marker goes before it.
    pub fn count(&mut self, len: usize) -> bool {
        if self.limit.max(len) > SHORT_BYTES {
            self.adapt(len);
            if len >= SYNCHRONOUS_BYTES {
                return false;
            }
        }
        self.since_marker += len + BYTES_AN_ENVELOPE;
        let is_due = self.since_marker >= BYTES_BETWEEN_MARKERS;
        if is_due {
            self.since_marker = 0;
        }
        is_due
    }

    fn adapt(&mut self, len: usize) {
        self.shorter_in_a_row += 1;
        if len >= self.limit || self.shorter_in_a_row == MESSAGES_TO_FORGET {
            (self.limit, self.shorter_in_a_row) = (len.max(SHORT_BYTES), 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notices(lens: impl Iterator<Item = usize>) -> usize {
        let mut flow = Flow::default();
        lens.filter(|&len| (flow.needs_notice(len), flow.count(len)).0).count()
    }

    #[test]
    fn a_repeated_pattern_needs_a_notice_only_the_first_time() {
        assert_eq!(notices([8, 0, SHORT_BYTES].into_iter().cycle().take(999)), 0);
        assert_eq!(notices([32 << 10].into_iter().cycle().take(999)), 1);
        assert_eq!(notices([8, 1 << 20, 8, 50_000].into_iter().cycle().take(999)), 1);
    }

    #[test]
    fn the_limit_returns_to_short_messages() {
        let mut flow = Flow::default();
        flow.count(1 << 30);
        (0..MESSAGES_TO_FORGET).for_each(|_| _ = flow.count(8));
        assert_eq!(flow.limit, SHORT_BYTES);
    }

    #[test]
    fn no_more_than_a_few_megabytes_pass_between_markers() {
        let (mut random, mut flow, mut bytes) = (fastrand::Rng::with_seed(1), Flow::default(), 0);
        for _ in 0..100_000 {
            let len = random.usize(..SYNCHRONOUS_BYTES) >> random.u32(..20);
            bytes = if flow.count(len) { len } else { bytes + len };
            assert!(bytes <= BYTES_BETWEEN_MARKERS + SYNCHRONOUS_BYTES);
        }
    }
}
