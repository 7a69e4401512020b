//! An array of requests that the user's callbacks start.

use mpi_sys as ffi;

use super::check;
use crate::error::Result;
use crate::memory;

#[derive(Default)]
pub struct UserRequests {
    handles: Vec<ffi::MPI_Request>,
    /// Those before this one are complete.
    completed: usize,
}

fn null() -> ffi::MPI_Request {
    // SAFETY: a constant.
    unsafe { ffi::RSMPI_REQUEST_NULL }
}

impl UserRequests {
    pub fn nulls(len: usize) -> Result<Self> {
        Ok(Self { handles: memory::collect(std::iter::repeat_n(null(), len))?, completed: 0 })
    }

    /// Whoever writes through this stores only requests, whose buffers outlive them.
    pub fn as_mut_ptr(&mut self) -> *mut ffi::MPI_Request {
        self.handles.as_mut_ptr()
    }

    pub fn handles(&self) -> &[ffi::MPI_Request] {
        &self.handles
    }

    /// Says whether all are complete. One that fails counts as complete from then on.
    pub fn test(&mut self) -> Result<bool> {
        while let Some(handle) = self.handles.get_mut(self.completed) {
            let mut done = 0;
            // SAFETY: the handle is null or a request.
            let outcome =
                check(unsafe { ffi::MPI_Test(handle, &mut done, ffi::RSMPI_STATUS_IGNORE) });
            if outcome.is_ok() && done == 0 {
                return Ok(false);
            }
            self.completed += 1;
            outcome?;
        }
        Ok(true)
    }

    /// They must still be completed.
    pub fn cancel(&mut self) {
        for handle in self.handles[self.completed..].iter_mut().filter(|it| **it != null()) {
            // SAFETY: the handle is a request.
            unsafe { ffi::MPI_Cancel(handle) };
        }
    }
}
