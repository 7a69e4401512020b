//! The times in a communicator's life when MPI cannot bear a set-up, or even an attribute of ours.

use std::cell::RefCell;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use parking_lot::Mutex;

use super::{Account, Reason};
use crate::mpi::{Comm, IS_OPEN_MPI, MPI_Comm, on_finalize, require_running};

static IS_FINALIZING: AtomicBool = AtomicBool::new(false);
/// The calls of `MPI_Comm_free` that are running. While there is none, `FREEING` needs no look.
static FREES: AtomicUsize = AtomicUsize::new(0);
/// What `MPI_Comm_idup` has made, until the program is seen to use or free it.
static UNFINISHED: Mutex<Vec<Comm>> = Mutex::new(Vec::new());

thread_local! {
    static FREEING: RefCell<Vec<MPI_Comm>> = const { RefCell::new(Vec::new()) };
}

/// Not before `MPI_Init`, after `MPI_Finalize`, or in a program that has only sessions.
#[inline]
pub fn is_available() -> bool {
    static WATCHING: Once = Once::new();
    if require_running().is_err() || (!WATCHING.is_completed() && is_finalizing()) {
        return false;
    }
    // With a hook on the end, later answers need no call of MPI.
    WATCHING.call_once(|| _ = on_finalize(|| ()));
    true
}

/// Runs `MPI_Finalize`, in which the program's callbacks may make more calls.
pub fn finalizing<T>(finalize: impl FnOnce() -> T) -> T {
    IS_FINALIZING.store(true, Ordering::Relaxed);
    finalize()
}

#[inline]
pub(super) fn is_finalizing() -> bool {
    IS_FINALIZING.load(Ordering::Relaxed)
}

/// Runs `MPI_Comm_free`. A delete callback may still use `comm`, whose attributes are then half gone.
pub fn freeing<T>(comm: MPI_Comm, free: impl FnOnce() -> T) -> T {
    note_finished(comm);
    FREES.fetch_add(1, Ordering::Relaxed);
    // A call from a destructor may come after the thread's own storage is gone.
    let _ = FREEING.try_with(|freeing| freeing.borrow_mut().push(comm));
    let result = free();
    let _ = FREEING.try_with(|freeing| freeing.borrow_mut().pop());
    FREES.fetch_sub(1, Ordering::Relaxed);
    result
}

#[inline]
pub(super) fn is_being_freed(comm: &Comm) -> bool {
    FREES.load(Ordering::Relaxed) > 0
        && FREEING.try_with(|freeing| freeing.borrow().contains(&comm.raw())).unwrap_or(false)
}

/// Notes an `MPI_Comm_idup` that has begun. Until Open MPI finishes one, it makes no other
/// communicator, and starts non-blocking collectives on the parent that would mix with our vote.
pub fn duplicating(parent: &Comm, child: Comm) {
    if IS_OPEN_MPI {
        UNFINISHED.lock().push(child);
        if let Ok(account) = Account::of(parent) {
            account.refuse(Reason::Duplicating);
        }
    }
}

pub(super) fn note_finished(comm: MPI_Comm) {
    UNFINISHED.lock().retain(|child| child.raw() != comm);
}

pub(super) fn may_be_duplicating() -> bool {
    !UNFINISHED.lock().is_empty()
}
