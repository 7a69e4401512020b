//! A value of ours cached on the user's communicators.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use mpi_sys as ffi;
use parking_lot::Mutex;

use super::lifetime::{after_last_call, create_key, has_ended};
use super::{Comm, SUCCESS, check};
use crate::error::Result;

/// How often a value was deleted, after which its communicator's handle may be reused.
static DELETIONS: AtomicU64 = AtomicU64::new(0);

type Question = (c_int, ffi::MPI_Comm, u64);

thread_local! {
    /// The last values found, and under which key, communicator and count of deletions. MPI's own
    /// look-up takes as long as a short message, and a preloaded neighbour exchange needs three.
    static LAST_FOUND: [Cell<Option<(Question, *const ())>>; 4] = const { [const { Cell::new(None) }; 4] };
}

/// Each value lives until its communicator is freed or MPI is finalized.
pub struct Attribute<T> {
    key: OnceLock<Result<c_int>>,
    /// Owns the values, by address: MPI deletes attributes too late or never at the end.
    values: Mutex<BTreeMap<usize, Box<T>>>,
}

impl<T: Send + Sync + 'static> Attribute<T> {
    pub const fn new() -> Self {
        Self { key: OnceLock::new(), values: Mutex::new(BTreeMap::new()) }
    }

    #[inline]
    pub fn get<'c>(&self, comm: &'c Comm) -> Result<Option<&'c T>> {
        let Some(&Ok(key)) = self.key.get() else { return Ok(None) };
        let question = (key, comm.raw(), DELETIONS.load(Ordering::Acquire));
        let answer =
            |last: &Cell<Option<(Question, _)>>| last.get().filter(|(asked, _)| *asked == question);
        let value = match LAST_FOUND.with(|found| found.iter().find_map(answer)) {
            Some((_, value)) => value,
            None => look_up(question)?,
        };
        // SAFETY: the value lives as long as the communicator, which outlives `comm`.
        Ok(unsafe { value.cast::<T>().as_ref() })
    }

    /// For a communicator that has no value yet.
    pub fn set<'c>(&'static self, comm: &'c Comm, value: T) -> Result<&'c T> {
        let key = self.key.get_or_init(|| self.register()).clone()?;
        let value = Box::new(value);
        let address = ptr::from_ref(&*value);
        self.values.lock().insert(address.addr(), value);
        // SAFETY: MPI only stores the pointer.
        check(unsafe { ffi::MPI_Comm_set_attr(comm.raw(), key, address.cast_mut().cast()) })?;
        // SAFETY: as in `get`.
        Ok(unsafe { &*address })
    }

    fn register(&'static self) -> Result<c_int> {
        let mut key = create_key(Self::delete, ptr::from_ref(self).cast_mut().cast())?;
        let created = key;
        after_last_call(move || {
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

/// Null if the communicator has no such attribute.
fn look_up(question @ (key, comm, _): Question) -> Result<*const ()> {
    let (mut value, mut found) = (ptr::null::<()>(), 0);
    // SAFETY: the communicator is valid, and `value` has room for the pointer that `set` stored.
    check(unsafe { ffi::MPI_Comm_get_attr(comm, key, (&raw mut value).cast(), &mut found) })?;
    if found == 0 {
        return Ok(ptr::null());
    }
    LAST_FOUND.with(|found| {
        let mut newer = Some((question, value));
        found.iter().for_each(|older| newer = older.replace(newer));
    });
    Ok(value)
}
