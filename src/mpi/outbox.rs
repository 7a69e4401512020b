//! Sends that nobody waits for, because the receiver may post its receive much later.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Request;
use super::lifetime::{after_last_call, has_ended, on_finalize};
use crate::error::Result;
use crate::memory::{Buffer, Pool};

type Sends = Arc<Mutex<Vec<Request<Buffer>>>>;

/// The sends of each outbox that is in use, or was dropped too early for them.
static ALL: Mutex<Vec<Sends>> = Mutex::new(Vec::new());
static HAS_ABANDONED: AtomicBool = AtomicBool::new(false);

/// Long enough for a transfer that is under way to finish, on a slow network too.
const WAIT_A_MEBIBYTE: Duration = Duration::from_millis(4);

/// Dropping one waits only as long as its transfers should take. What it still holds then is given
/// back in a later exchange, or in `MPI_Finalize`.
pub struct Outbox(Sends);

impl Outbox {
    pub fn new(capacity: usize) -> Result<Self> {
        static HOOK: OnceLock<Result<()>> = OnceLock::new();
        let complete_all = || ALL.lock().iter().for_each(|sends| sends.lock().clear());
        HOOK.get_or_init(|| on_finalize(complete_all).and(after_last_call(complete_all)))
            .clone()?;
        let sends = Arc::new(Mutex::new(Vec::with_capacity(4 * capacity)));
        ALL.lock().push(sends.clone());
        Ok(Self(sends))
    }

    /// Keeps those of the sends that are not over, and gives the others' buffers back.
    pub fn add(&self, sends: impl Iterator<Item = Request<Buffer>>, pool: &mut Pool) {
        self.0.lock().extend(sends);
        self.collect(pool);
    }

    pub fn collect(&self, pool: &mut Pool) {
        let mut sends = self.0.lock();
        sends.extract_if(.., is_over).flat_map(Request::wait).for_each(|buffer| pool.give(buffer));
    }

    /// Frees the buffers of completed sends whose outbox is gone.
    #[inline(always)]
    pub fn collect_abandoned() {
        if HAS_ABANDONED.load(Relaxed) {
            sweep();
        }
    }
}

/// A failed send is over too, and its receiver is the one to hear of it.
fn is_over(send: &mut Request<Buffer>) -> bool {
    send.test().unwrap_or(true)
}

fn has_open(sends: &Sends) -> bool {
    let mut sends = sends.lock();
    sends.retain_mut(|send| !is_over(send));
    !sends.is_empty()
}

#[cold]
fn sweep() {
    let is_abandoned = |sends: &Sends| Arc::strong_count(sends) == 1;
    let mut all = ALL.lock();
    all.retain(|sends| !is_abandoned(sends) || has_open(sends));
    HAS_ABANDONED.store(all.iter().any(is_abandoned), Relaxed);
}

impl Drop for Outbox {
    fn drop(&mut self) {
        if has_ended() {
            return;
        }
        let mebibytes = self.0.lock().iter().map(Request::len).sum::<usize>() >> 20;
        let deadline = Instant::now() + WAIT_A_MEBIBYTE * mebibytes as u32;
        while has_open(&self.0) && Instant::now() < deadline {
            std::thread::yield_now();
        }
        self.0 = Sends::default();
        sweep();
    }
}
