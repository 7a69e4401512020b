//! Finds places in the send buffers, which all threads share, for the entries of one thread.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::Result;

/// `targets` has each entry's rank, and `counts` each rank's entries; those become 0. Moves each
/// such rank's end on, shows `check` the rank and the new end, and sets its cursor to the old one.
/// The work follows the entries, not the number of ranks.
#[inline]
pub fn claim_places(
    targets: &[i32],
    counts: &mut [u64],
    ends: &[AtomicU64],
    cursors: &mut [u64],
    check: impl Fn(usize, u64) -> Result<()>,
) -> Result<()> {
    let ranks = counts.len();
    let mut claim = |rank: usize| match std::mem::take(&mut counts[rank]) {
        0 => Ok(()),
        count => {
            cursors[rank] = ends[rank].fetch_add(count, Ordering::Relaxed);
            check(rank, cursors[rank] + count)
        }
    };
    if ranks <= targets.len() {
        (0..ranks).try_for_each(claim)
    } else {
        targets.iter().try_for_each(|&rank| claim(rank as usize))
    }
}
