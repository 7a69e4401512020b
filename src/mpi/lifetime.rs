//! Whether MPI may be called, and what we release when it ends.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering};

use mpi_sys as ffi;
use parking_lot::Mutex;

use super::identity::refuse_other_mpi;
use super::{SUCCESS, check, shim};
use crate::error::{Result, ensure};

const UNWATCHED: u8 = 0;
const WATCHED: u8 = 1;
/// `MPI_Finalize` has begun, but the program's own callbacks may still call us.
const CLOSING: u8 = 2;
const ENDED: u8 = 3;
static STATE: AtomicU8 = AtomicU8::new(UNWATCHED);

type Actions = Mutex<Vec<Box<dyn FnOnce() + Send>>>;
static AT_FINALIZE: Actions = Mutex::new(Vec::new());
static AFTER_LAST_CALL: Actions = Mutex::new(Vec::new());

fn is_finalized() -> bool {
    let mut finished = 0;
    // SAFETY: this may be called at any time.
    unsafe { ffi::MPI_Finalized(&mut finished) };
    finished != 0
}

/// Whether it is too late to call MPI.
#[inline]
pub(super) fn has_ended() -> bool {
    match STATE.load(Ordering::Relaxed) {
        WATCHED => false,
        ENDED => true,
        _ => is_finalized(),
    }
}

/// Whether it is too late for [`on_finalize`].
pub fn is_closing() -> bool {
    STATE.load(Ordering::Relaxed) >= CLOSING
}

/// Whether MPI is known to be running, without asking it.
#[inline(always)]
pub fn is_running() -> bool {
    STATE.load(Ordering::Relaxed) == WATCHED
}

#[inline(always)]
pub fn require_running() -> Result<()> {
    if is_running() { Ok(()) } else { ask_whether_running() }
}

#[cold]
fn ask_whether_running() -> Result<()> {
    refuse_other_mpi();
    ensure!(!has_ended(), Other, "called after MPI_Finalize");
    let mut started = 0;
    // SAFETY: this may be called at any time.
    unsafe { ffi::MPI_Initialized(&mut started) };
    ensure!(started != 0, Other, "called before MPI_Init");
    Ok(())
}

/// Runs `action` at the start of `MPI_Finalize`, last registered first, if MPI still works then.
/// It may communicate, but must leave the library usable.
pub fn on_finalize(action: impl FnOnce() + Send + 'static) -> Result<()> {
    register(&AT_FINALIZE, Box::new(action))
}

/// Runs `release` once `MPI_Finalize` has run the program's callbacks on `MPI_COMM_SELF`, last
/// registered first. Open MPI has ended by then, and frees its own objects.
pub fn after_last_call(release: impl FnOnce() + Send + 'static) -> Result<()> {
    register(&AFTER_LAST_CALL, Box::new(release))
}

fn register(actions: &Actions, action: Box<dyn FnOnce() + Send>) -> Result<()> {
    static HOOKS: OnceLock<Result<()>> = OnceLock::new();
    let hang_hooks = || {
        hang(begin_closing, shim::comm_self())?;
        hang(end, shim::comm_world())?;
        STATE.store(WATCHED, Ordering::Relaxed);
        Ok(())
    };
    HOOKS.get_or_init(hang_hooks).clone()?;
    actions.lock().push(action);
    Ok(())
}

fn hang(hook: Delete, comm: ffi::MPI_Comm) -> Result<()> {
    let mut key = create_key(hook, null_mut())?;
    // SAFETY: MPI is running, and keeps a freed key until its attribute is deleted.
    unsafe {
        check(ffi::MPI_Comm_set_attr(comm, key, null_mut()))?;
        check(ffi::MPI_Comm_free_keyval(&mut key))
    }
}

fn run(actions: &Actions) {
    let actions = std::mem::take(&mut *actions.lock());
    actions.into_iter().rev().for_each(|action| action());
}

extern "C" fn begin_closing(_: ffi::MPI_Comm, _: c_int, _: *mut c_void, _: *mut c_void) -> c_int {
    STATE.fetch_max(CLOSING, Ordering::Relaxed);
    if !has_ended() {
        run(&AT_FINALIZE);
    }
    SUCCESS
}

extern "C" fn end(_: ffi::MPI_Comm, _: c_int, _: *mut c_void, _: *mut c_void) -> c_int {
    STATE.fetch_max(CLOSING, Ordering::Relaxed);
    run(&AFTER_LAST_CALL);
    STATE.store(ENDED, Ordering::Relaxed);
    SUCCESS
}

type Delete = unsafe extern "C" fn(ffi::MPI_Comm, c_int, *mut c_void, *mut c_void) -> c_int;

/// A key for attributes that duplicates of a communicator do not inherit.
pub(super) fn create_key(delete: Delete, state: *mut c_void) -> Result<c_int> {
    unsafe extern "C" fn never_copy(
        _: ffi::MPI_Comm,
        _: c_int,
        _: *mut c_void,
        _: *mut c_void,
        _: *mut c_void,
        copied: *mut c_int,
    ) -> c_int {
        // SAFETY: MPI passes a valid flag.
        unsafe { *copied = 0 };
        SUCCESS
    }
    let mut key = 0;
    // SAFETY: both callbacks have the signatures that MPI expects.
    check(unsafe { ffi::MPI_Comm_create_keyval(Some(never_copy), Some(delete), &mut key, state) })?;
    Ok(key)
}

/// Ends every rank with status 1.
pub fn abort_job() -> ! {
    crate::stderr::wait_until_read();
    if require_running().is_ok() {
        // SAFETY: MPI is running.
        unsafe { ffi::MPI_Abort(shim::comm_world(), 1) };
    }
    std::process::exit(1)
}
