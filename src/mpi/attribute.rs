//! A value of ours cached on the user's communicators.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use mpi_sys as ffi;
use parking_lot::Mutex;

use super::lifetime::{after_last_call, create_key, has_ended};
use super::{Comm, Handle, SUCCESS, check};
use crate::error::Result;

/// How often a value was deleted, after which its communicator's handle may be reused.
static DELETIONS: AtomicU64 = AtomicU64::new(0);

/// A value that was found, with its communicator and the count of deletions at the time.
#[derive(Clone, Copy)]
struct Found(usize, u64, *const ());

/// Row 0 stays empty, for attributes that have no value anywhere.
const ROWS: usize = 8;
static NEXT_ROW: AtomicUsize = AtomicUsize::new(1);

thread_local! {
    /// The last two values found of each attribute: MPI's own look-up takes as long as a short
    /// message.
    static LAST_FOUND: [[Cell<Found>; 2]; ROWS] =
        const { [const { [const { Cell::new(Found(0, u64::MAX, ptr::null())) }; 2] }; ROWS] };
}

/// Each value lives until its communicator is freed or MPI is finalized.
pub struct Attribute<T> {
    key: OnceLock<Result<c_int>>,
    row: AtomicUsize,
    /// Owns the values, by address: MPI deletes attributes too late or never at the end.
    values: Mutex<BTreeMap<usize, Box<T>>>,
}

impl<T: Send + Sync + 'static> Attribute<T> {
    pub const fn new() -> Self {
        Self { key: OnceLock::new(), row: AtomicUsize::new(0), values: Mutex::new(BTreeMap::new()) }
    }

    #[inline(always)]
    pub fn get<'c>(&self, comm: &'c Comm) -> Result<Option<&'c T>> {
        // SAFETY: the communicator outlives `comm`.
        unsafe { self.recent(comm.raw()) }.map_or_else(|| self.look_up(comm), |it| Ok(Some(it)))
    }

    /// The value, if this thread has found it lately, and MPI has not ended since.
    ///
    /// # Safety
    /// `comm` may be any value. If it is a communicator, that is not freed during `'c`.
    #[inline(always)]
    pub unsafe fn recent<'c>(&self, comm: ffi::MPI_Comm) -> Option<&'c T> {
        let (row, deletions) =
            (self.row.load(Ordering::Relaxed) % ROWS, DELETIONS.load(Ordering::Acquire));
        let is_current = |found: &Found| (found.0, found.1) == (comm.bits(), deletions);
        let found = LAST_FOUND.with(|rows| rows[row].iter().map(Cell::get).find(is_current))?;
        // SAFETY: no value was deleted since this one was found.
        Some(unsafe { &*found.2.cast() })
    }

    #[inline(never)]
    fn look_up<'c>(&self, comm: &'c Comm) -> Result<Option<&'c T>> {
        let Some(&Ok(key)) = self.key.get() else { return Ok(None) };
        let (mut value, mut is_set, deletions) =
            (ptr::null::<()>(), 0, DELETIONS.load(Ordering::Acquire));
        // SAFETY: the communicator is valid, and `value` has room for the pointer that `set` stored.
        check(unsafe {
            ffi::MPI_Comm_get_attr(comm.raw(), key, (&raw mut value).cast(), &mut is_set)
        })?;
        if is_set == 0 {
            return Ok(None);
        }
        LAST_FOUND.with(|rows| {
            let [newer, older] = &rows[self.row.load(Ordering::Relaxed)];
            older.set(newer.replace(Found(comm.raw().bits(), deletions, value)));
        });
        // SAFETY: the value lives as long as the communicator, which outlives `comm`.
        Ok(Some(unsafe { &*value.cast() }))
    }

    /// For a communicator that has no value yet.
    pub fn set<'c>(&'static self, comm: &'c Comm, value: T) -> Result<&'c T> {
        let key = self.key.get_or_init(|| self.register()).clone()?;
        let value = Box::new(value);
        let address = ptr::from_ref(&*value);
        self.values.lock().insert(address.addr(), value);
        // SAFETY: MPI only stores the pointer.
        check(unsafe { ffi::MPI_Comm_set_attr(comm.raw(), key, address.cast_mut().cast()) })?;
        // SAFETY: as in `look_up`.
        Ok(unsafe { &*address })
    }

    fn register(&'static self) -> Result<c_int> {
        let mut key = create_key(Self::delete, ptr::from_ref(self).cast_mut().cast())?;
        let created = key;
        self.row.store(NEXT_ROW.fetch_add(1, Ordering::Relaxed), Ordering::Relaxed);
        after_last_call(move || {
            DELETIONS.fetch_add(1, Ordering::Release);
            let values = std::mem::take(&mut *self.values.lock());
            drop(values);
            if !has_ended() {
                // SAFETY: MPI keeps the key until its last attribute is deleted.
                unsafe { ffi::MPI_Comm_free_keyval(&mut key) };
            }
        })?;
        Ok(created)
    }

    unsafe extern "C" fn delete(
        _: ffi::MPI_Comm,
        _: c_int,
        value: *mut c_void,
        this: *mut c_void,
    ) -> c_int {
        // SAFETY: `register` gave MPI the address of this static.
        let this = unsafe { &*this.cast::<Self>() };
        DELETIONS.fetch_add(1, Ordering::Release);
        // Dropped outside the lock: it may free a communicator that has this attribute too.
        let value = this.values.lock().remove(&value.addr());
        drop(value);
        SUCCESS
    }
}
