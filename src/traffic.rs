//! Counts the bytes that each thread sends, for the profile.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

static COUNTING: AtomicBool = AtomicBool::new(false);

thread_local! {
    static SENT: Cell<u64> = const { Cell::new(0) };
}

pub fn start_counting() {
    COUNTING.store(true, Ordering::Relaxed);
}

#[inline(always)]
pub fn count(bytes: usize) {
    if COUNTING.load(Ordering::Relaxed) {
        add(bytes);
    }
}

#[cold]
#[inline(never)]
fn add(bytes: usize) {
    SENT.set(SENT.get() + bytes as u64);
}

pub fn sent() -> u64 {
    SENT.get()
}
