//! What `GRAPHCOMM_CHECK=1` watches in the queues and send buffers.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use crate::error::{Result, ensure};
use crate::settings::{Environment, Settings};

static ENABLED: AtomicBool = AtomicBool::new(false);

/// A queue's capacity, which the struct has no field for, and the size of its block.
type Queues = BTreeMap<usize, (u64, usize)>;

/// The queues that we made, by address.
static QUEUES: Mutex<Queues> = Mutex::new(BTreeMap::new());

#[inline]
pub fn enabled() -> bool {
    ENABLED.load(Ordering::Relaxed)
}

/// Until the first collective call, a rank has only its own environment to go by.
pub fn follow_environment() -> Result<()> {
    let enabled = Environment::of_this_process().switch("GRAPHCOMM_CHECK")?;
    ENABLED.store(enabled.unwrap_or(false), Ordering::Relaxed);
    Ok(())
}

#[inline]
pub fn follow(settings: &Settings) {
    ENABLED.store(settings.check, Ordering::Relaxed);
}

/// Changes when the program resizes the queue in place.
///
/// # Safety
/// `queue` is a live block from `malloc`.
unsafe fn block_size(queue: *mut u64) -> usize {
    // SAFETY: the caller's contract.
    unsafe { libc::malloc_usable_size(queue.cast()) }
}

/// # Safety
/// `queue` is a live block from `malloc`.
pub unsafe fn watch_queue(queue: *mut u64, capacity: u64) {
    if enabled() {
        // SAFETY: the caller's contract.
        QUEUES.lock().insert(queue.addr(), (capacity, unsafe { block_size(queue) }));
    }
}

pub fn forget_queue(queue: *mut u64) {
    if enabled() {
        QUEUES.lock().remove(&queue.addr());
    }
}

/// Fails if `len` entries would not fit. A queue that the program made itself has no known end.
///
/// # Safety
/// `queue` is null, or a live block from `malloc`.
#[inline]
pub unsafe fn queue_holds(name: &str, queue: *mut u64, len: u64) -> Result<()> {
    if enabled()
        && let Some(&(capacity, size)) = QUEUES.lock().get(&queue.addr())
        // SAFETY: the caller's contract; null is never watched.
        && size == unsafe { block_size(queue) }
    {
        ensure!(len <= capacity, Buffer, "{name} is overrun: {len} entries, room for {capacity}");
    }
    Ok(())
}
