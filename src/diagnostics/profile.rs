//! Records each call's time and traffic, until `MPI_Finalize` has them reported.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};
use std::time::{Instant, SystemTime};

use parking_lot::Mutex;

use super::report::{self, Event, Recording};
use crate::comm::Context;
use crate::error::Result;
use crate::mpi::{Comm, is_closing, on_finalize, require_running};
use crate::settings::{Environment, ProfileOutput};
use crate::stderr;
use crate::traffic;

/// A trace keeps each rank's first calls, up to this many. The table counts all of them.
const MOST_EVENTS: usize = 1 << 20;

const UNDECIDED: u8 = 0;
const OFF: u8 = 1;
const ON: u8 = 2;
static STATE: AtomicU8 = AtomicU8::new(UNDECIDED);
static PROFILE: Mutex<Option<Profile>> = Mutex::new(None);

thread_local! {
    /// The time and the bytes sent when this thread's open span began.
    static SPAN: Cell<Option<(Instant, u64)>> = const { Cell::new(None) };
}

struct Profile {
    recording: Recording,
    started: Instant,
    /// The wall clock at `started`, in nanoseconds: it lines the ranks up in a trace.
    epoch: u64,
    /// All ranks report together on this, once a communicator that has them all was used.
    everyone: Option<Arc<Context>>,
}

/// Runs the body of the exported function `name`.
#[inline(always)]
pub fn measure<T>(name: &'static str, body: impl FnOnce() -> T) -> T {
    let before = (STATE.load(Ordering::Relaxed) != OFF).then(begin);
    let result = body();
    // The body may have learnt from rank 0 that there is a profile.
    if STATE.load(Ordering::Relaxed) == ON {
        record(name, before);
    }
    result
}

/// False once it is certain that this rank keeps no profile.
#[inline]
pub fn may_be_on() -> bool {
    STATE.load(Ordering::Relaxed) != OFF
}

/// Counts a call of `name` that the preloaded library passed on to MPI.
#[cold]
pub fn note_passed(name: &'static str, reason: &'static str) {
    if let Some(profile) = PROFILE.lock().as_mut() {
        *profile.recording.passed.entry((name, reason)).or_default() += 1;
    }
}

/// Until [`end_span`], what this thread does is one call, and its parts get no rows.
pub fn begin_span() {
    SPAN.set(Some(begin()));
}

pub fn end_span(name: &'static str) {
    if let Some(before) = SPAN.take() {
        record(name, Some(before));
    }
}

#[cold]
fn begin() -> (Instant, u64) {
    if STATE.load(Ordering::Relaxed) == UNDECIDED && require_running().is_ok() {
        // An unknown value is the error of the first collective call.
        let output = Environment::of_this_process().profile().ok().flatten();
        if output.is_none_or(|output| start(&output).is_err()) {
            let _ = STATE.compare_exchange(UNDECIDED, OFF, Ordering::Relaxed, Ordering::Relaxed);
        }
    }
    (Instant::now(), traffic::sent())
}

fn start(output: &ProfileOutput) -> Result<()> {
    let mut profile = PROFILE.lock();
    if profile.is_none() {
        on_finalize(finish)?;
        let rank = Comm::world()?.rank()?;
        let recording = Recording {
            rank,
            output: output.clone(),
            totals: BTreeMap::new(),
            passed: BTreeMap::new(),
            events: Vec::new(),
        };
        let epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
        *profile = Some(Profile { recording, started: Instant::now(), epoch, everyone: None });
        traffic::start_counting();
        STATE.store(ON, Ordering::Relaxed);
    }
    Ok(())
}

/// Collective, on a communicator whose rank 0 wants a profile.
#[cold]
pub(super) fn join(context: &Arc<Context>, output: &ProfileOutput) -> Result<()> {
    if is_closing() {
        return Ok(());
    }
    start(output)?;
    if context.size() == Comm::world()?.size()?
        && let Some(profile) = PROFILE.lock().as_mut().filter(|it| it.everyone.is_none())
    {
        profile.everyone = Some(context.clone());
        profile.recording.output = output.clone();
    }
    Ok(())
}

#[cold]
fn record(name: &'static str, before: Option<(Instant, u64)>) {
    static THREADS: AtomicU64 = AtomicU64::new(0);
    thread_local!(static THREAD: u64 = THREADS.fetch_add(1, Ordering::Relaxed));
    if SPAN.get().is_some() {
        return;
    }
    let now = Instant::now();
    let mut profile = PROFILE.lock();
    let Some(Profile { recording, started, epoch, .. }) = profile.as_mut() else { return };
    let (since, sent) = before.unwrap_or((*started, 0));
    let (nanoseconds, bytes) = ((now - since).as_nanos() as u64, traffic::sent() - sent);
    recording.totals.entry(name).or_default().add(nanoseconds, bytes);
    if matches!(recording.output, ProfileOutput::Trace(_)) && recording.events.len() < MOST_EVENTS {
        let start = *epoch + (since - *started).as_nanos() as u64;
        recording.events.push(Event {
            name,
            thread: THREAD.with(|id| *id),
            start,
            nanoseconds,
            bytes,
        });
    }
}

fn finish() {
    STATE.store(OFF, Ordering::Relaxed);
    let profile = PROFILE.lock().take();
    if let Some(Profile { recording, everyone, .. }) = profile
        && let Err(error) = report::publish(&recording, everyone.as_deref())
    {
        stderr::print(format_args!("the profile is incomplete: {error}"));
    }
}
