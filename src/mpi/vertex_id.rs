//! The datatype that marks 64-bit values as the ids of vertices.

use mpi_sys as ffi;
use parking_lot::Mutex;

use super::lifetime::{has_ended, is_closing, on_finalize, require_running};
use super::{Datatype, check};
use crate::error::Result;

static VERTEX_ID: Mutex<Option<Handle>> = Mutex::new(None);

struct Handle(ffi::MPI_Datatype);

// SAFETY: a handle belongs to no thread.
unsafe impl Send for Handle {}

impl Drop for Handle {
    fn drop(&mut self) {
        if !has_ended() {
            // SAFETY: the type is ours, and MPI is running.
            unsafe { ffi::MPI_Type_free(&mut self.0) };
        }
    }
}

/// A duplicate of `MPI_UINT64_T`, the same until MPI ends, or else the null datatype with the reason.
pub fn vertex_id_type() -> (ffi::MPI_Datatype, Result<()>) {
    let mut kept = VERTEX_ID.lock();
    let mut make = || {
        require_running()?;
        if kept.is_none() {
            // SAFETY: MPI is running, and the original is predefined.
            unsafe {
                let mut raw = ffi::RSMPI_UINT64_T;
                check(ffi::MPI_Type_dup(ffi::RSMPI_UINT64_T, &mut raw))?;
                *kept = Some(Handle(raw));
            }
            if !is_closing() {
                on_finalize(|| *VERTEX_ID.lock() = None)?;
            }
        }
        Ok(())
    };
    let outcome = make();
    // SAFETY: a constant.
    (kept.as_ref().map_or(unsafe { ffi::RSMPI_DATATYPE_NULL }, |it| it.0), outcome)
}

impl Datatype {
    pub fn is_vertex_id(&self) -> bool {
        VERTEX_ID.lock().as_ref().is_some_and(|it| it.0 == self.raw())
    }
}
