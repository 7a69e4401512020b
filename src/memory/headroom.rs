//! Keeps some of a capped address space free.
//!
//! Small allocations have no way to fail, ours or MPI's: one ends the process, and the other may
//! leave a peer waiting. So an allocation that can fail does so while the small ones still have room.
#![deny(unsafe_code)]

use std::cell::Cell;

use memmap2::MmapMut;
use rustix::process::{Resource, getrlimit};

use crate::error::{Result, ensure};

const HEADROOM: usize = 16 << 20;
/// Asking takes system calls, so a thread asks only after it has allocated this much.
const BYTES_PER_QUESTION: usize = 1 << 20;
/// Below this, an allocation is one of those that the headroom is for.
const SMALL: usize = 4 << 10;

/// Whether the process could map so many more bytes, and still have its headroom.
pub fn has_room_for(bytes: usize) -> bool {
    let is_capped =
        [Resource::As, Resource::Data].iter().any(|&it| getrlimit(it).current.is_some());
    !is_capped || MmapMut::map_anon(bytes.saturating_add(HEADROOM)).is_ok()
}

pub fn require_headroom() -> Result<()> {
    let mebibytes = HEADROOM >> 20;
    ensure!(
        has_room_for(0),
        NoMem,
        "out of memory: under {mebibytes} MiB of address space is left"
    );
    super::keep_spare();
    Ok(())
}

/// Whether an allocation of so many bytes, which has just been made, may be kept.
#[inline]
pub fn may_keep(bytes: usize) -> bool {
    thread_local! {
        static UNASKED: Cell<usize> = const { Cell::new(0) };
    }
    if bytes < SMALL {
        return true;
    }
    let unasked = UNASKED.get().saturating_add(bytes);
    let has_room = unasked < BYTES_PER_QUESTION || has_room_for(0);
    UNASKED.set(if unasked < BYTES_PER_QUESTION { unasked } else { 0 });
    has_room
}
