//! The user's communicators.

use std::ffi::c_int;
use std::sync::OnceLock;

use mpi_sys as ffi;

use super::{check, require_running};
use crate::error::{Result, ensure};

/// A communicator that somebody else owns.
#[derive(PartialEq)]
pub struct Comm(pub(super) ffi::MPI_Comm);

// SAFETY: a handle belongs to no thread; the program's thread level governs its use.
unsafe impl Send for Comm {}
// SAFETY: as above.
unsafe impl Sync for Comm {}

impl Comm {
    /// # Safety
    /// `raw` is null, or a communicator that outlives the result.
    #[inline(always)]
    pub unsafe fn from_raw(raw: ffi::MPI_Comm) -> Result<Self> {
        require_running()?;
        // SAFETY: a constant, and a handle is a pointer or an integer.
        let is_null = unsafe { raw == ffi::RSMPI_COMM_NULL || raw == std::mem::zeroed() };
        ensure!(!is_null, Comm, "the communicator is null");
        Ok(Self(raw))
    }

    pub fn world() -> Result<&'static Self> {
        static WORLD: OnceLock<Comm> = OnceLock::new();
        require_running()?;
        Ok(WORLD.get_or_init(|| Self(super::shim::comm_world())))
    }

    pub fn raw(&self) -> ffi::MPI_Comm {
        self.0
    }

    fn query(
        &self,
        ask: unsafe extern "C" fn(ffi::MPI_Comm, *mut c_int) -> c_int,
    ) -> Result<usize> {
        let mut answer = 0;
        // SAFETY: the communicator is valid, and each query writes one integer.
        check(unsafe { ask(self.0, &mut answer) })?;
        Ok(answer as usize)
    }

    pub fn rank(&self) -> Result<usize> {
        self.query(ffi::MPI_Comm_rank)
    }

    pub fn size(&self) -> Result<usize> {
        self.query(ffi::MPI_Comm_size)
    }

    pub fn require_intra(&self) -> Result<()> {
        let is_inter = self.query(ffi::MPI_Comm_test_inter)? != 0;
        ensure!(!is_inter, Comm, "the communicator is an intercommunicator");
        Ok(())
    }
}
