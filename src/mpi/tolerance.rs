//! Which mistakes the running MPI lets through. That depends on how it was built and configured, so
//! it is asked, with calls on `MPI_COMM_SELF`.

use std::ffi::{CStr, c_int};
use std::sync::OnceLock;

use mpi_sys as ffi;

use super::{Comm, SUCCESS, shim};

#[derive(Clone, Copy, Default)]
pub struct Tolerance {
    /// One buffer as both sides of a reduce at its root. Then it checks other arguments too.
    pub refuses_aliased_reduce: bool,
    /// The same in every collective, as MPICH does.
    pub refuses_any_alias: bool,
    /// A broadcast with more room than was sent.
    pub refuses_short_broadcast: bool,
}

impl Tolerance {
    #[cold]
    pub fn of_this_mpi() -> Self {
        static KNOWN: OnceLock<Tolerance> = OnceLock::new();
        *KNOWN.get_or_init(|| Comm(shim::comm_self()).quietly(Self::probe).unwrap_or_default())
    }

    fn probe() -> Self {
        let (mut value, comm): (c_int, _) = (0, shim::comm_self());
        let both = (&raw mut value).cast();
        let mut banner = [0u8; ffi::MPI_MAX_LIBRARY_VERSION_STRING as usize + 1];
        // SAFETY: one rank reduces one integer, and the banner has the room that MPI asks for.
        let (reduced, reduced_for_all) = unsafe {
            ffi::PMPI_Get_library_version(banner.as_mut_ptr().cast(), &mut 0);
            let (datatype, op) = (ffi::RSMPI_INT32_T, ffi::RSMPI_MAX);
            (
                ffi::PMPI_Reduce(both, both, 1, datatype, op, 0, comm),
                ffi::PMPI_Allreduce(both, both, 1, datatype, op, comm),
            )
        };
        // One rank cannot try that broadcast. MPICH's relatives have broadcasts of their own.
        let banner = CStr::from_bytes_until_nul(&banner).unwrap_or_default();
        let is_mpich = banner.to_bytes().starts_with(b"MPICH Version");
        Self {
            refuses_aliased_reduce: reduced != SUCCESS,
            refuses_any_alias: reduced_for_all != SUCCESS,
            refuses_short_broadcast: is_mpich && reduced != SUCCESS,
        }
    }
}
