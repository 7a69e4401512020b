//! What the preloaded library does with a communicator that the program never gave to graphcomm.

use std::ffi::c_int;

use mpi_sys as ffi;

use super::{Comm, Group, SUCCESS, check, shim};
use crate::error::Result;

impl Comm {
    #[inline]
    pub fn is_world(&self) -> bool {
        self.0 == shim::comm_world()
    }

    /// Runs `body`, whose errors on this communicator do not reach the program's handler.
    pub fn quietly<T>(&self, body: impl FnOnce() -> T) -> Result<T> {
        // SAFETY: the communicator is valid, a handle is a pointer or an integer, and the reference
        // to the handler is ours.
        unsafe {
            let mut handler = std::mem::zeroed();
            check(ffi::PMPI_Comm_get_errhandler(self.0, &mut handler))?;
            check(ffi::PMPI_Comm_set_errhandler(self.0, ffi::RSMPI_ERRORS_RETURN))?;
            let result = body();
            // SimGrid refuses to take its default handler back.
            ffi::PMPI_Comm_set_errhandler(self.0, handler);
            ffi::PMPI_Errhandler_free(&mut handler);
            Ok(result)
        }
    }

    /// Calls the program's error handler, and before that `explain` if the handler ends the job.
    pub fn raise(&self, code: c_int, explain: impl FnOnce()) {
        // SAFETY: as in `quietly`.
        unsafe {
            let mut handler = std::mem::zeroed();
            if ffi::PMPI_Comm_get_errhandler(self.0, &mut handler) == SUCCESS {
                if handler == ffi::RSMPI_ERRORS_ARE_FATAL {
                    explain();
                    crate::stderr::wait_until_read();
                }
                ffi::PMPI_Errhandler_free(&mut handler);
            }
            ffi::PMPI_Comm_call_errhandler(self.0, code);
        }
    }

    /// Whether it has only processes of `MPI_COMM_WORLD`, and as far as MPI tells, not of a session.
    pub fn is_of_world(&self) -> Result<bool> {
        if self.is_world() {
            return Ok(true);
        }
        let (world, mut likeness) = (Self::world()?, 0);
        // SAFETY: both communicators are valid. Open MPI refuses to compare across sessions.
        let compare = || unsafe { ffi::PMPI_Comm_compare(self.0, world.0, &mut likeness) };
        if self.quietly(compare)? != SUCCESS {
            return Ok(false);
        }
        // SAFETY: a constant.
        let has_same_processes = likeness != unsafe { ffi::RSMPI_UNEQUAL };
        Ok(has_same_processes || Group::of(self)?.is_within(&Group::of(world)?)?)
    }

    /// Whether this process may call MPI from several threads at once.
    pub fn allows_concurrent_calls() -> Result<bool> {
        let mut level = 0;
        // SAFETY: it writes one integer, and the static is a constant.
        unsafe {
            check(ffi::PMPI_Query_thread(&mut level))?;
            Ok(level == ffi::RSMPI_THREAD_MULTIPLE)
        }
    }
}
