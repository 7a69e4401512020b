//! Address space that is given up when a small allocation fails.
//!
//! The program may have filled a capped address space before it calls. There is then no headroom,
//! and the ranks still need a little memory to agree on the error.
#![deny(unsafe_code)]

use std::sync::{Mutex, PoisonError};

use memmap2::MmapMut;

/// When glibc cannot extend its heap, it maps at least 1 MiB.
const BYTES: usize = 2 << 20;

/// The allocator takes this lock, so it is of a kind that never allocates.
static SPARE: Mutex<Option<MmapMut>> = Mutex::new(None);

/// Maps the spare space unless it is there. Nothing touches it, so it takes no memory.
pub fn keep_spare() {
    let mut spare = SPARE.lock().unwrap_or_else(PoisonError::into_inner);
    if spare.is_none() {
        *spare = MmapMut::map_anon(BYTES).ok();
    }
}

/// Unmaps the spare space, if that could let an allocation of so many bytes succeed.
#[cold]
pub fn release_for(bytes: usize) {
    if bytes < BYTES / 2 {
        *SPARE.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}
