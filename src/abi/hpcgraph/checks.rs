//! What `GRAPHCOMM_CHECK=1` watches in the queues and send buffers.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Result, ensure};
use crate::settings::{Environment, Settings};

static ENABLED: AtomicBool = AtomicBool::new(false);

/// The capacity of each queue that we made, by its address: the struct has no field for it.
static QUEUES: Mutex<BTreeMap<usize, u64>> = Mutex::new(BTreeMap::new());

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

fn queues() -> MutexGuard<'static, BTreeMap<usize, u64>> {
    QUEUES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn watch_queue(queue: *mut u64, capacity: u64) {
    if enabled() {
        queues().insert(queue.addr(), capacity);
    }
}

pub fn forget_queue(queue: *mut u64) {
    if enabled() {
        queues().remove(&queue.addr());
    }
}

/// Fails if `len` entries would not fit. A queue that the program made itself has no known end.
#[inline]
pub fn queue_holds(name: &str, queue: *mut u64, len: u64) -> Result<()> {
    if enabled()
        && let Some(&capacity) = queues().get(&queue.addr())
    {
        ensure!(len <= capacity, Buffer, "{name} is overrun: {len} entries, room for {capacity}");
    }
    Ok(())
}
