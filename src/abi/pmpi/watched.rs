//! Calls that are always passed, but of which the preloaded library needs to know.

use std::ffi::c_int;

use super::graphcomm_detail_next;
use super::serve::Next;
use crate::mpi::{Comm, MPI_Comm, SUCCESS};
use crate::preload;

/// # Safety
/// `next` is the loader's record of an `MPI_Comm_free`, and `comm` is null or readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_comm_free(
    next: *const graphcomm_detail_next,
    comm: *const MPI_Comm,
) -> c_int {
    // SAFETY: `next` is the loader's record of this call, and `comm` is null or readable.
    let (next, comm) = unsafe { (Next::new(next), comm.as_ref().copied()) };
    comm.map_or_else(|| next.pass(), |comm| preload::freeing(comm, || next.pass()))
}

/// # Safety
/// As for `graphcomm_detail_comm_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_comm_disconnect(
    next: *const graphcomm_detail_next,
    comm: *const MPI_Comm,
) -> c_int {
    // SAFETY: the terms are the same.
    unsafe { graphcomm_detail_comm_free(next, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Comm_idup` with these communicators.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_comm_idup(
    next: *const graphcomm_detail_next,
    comm: MPI_Comm,
    newcomm: *mut MPI_Comm,
) -> c_int {
    // SAFETY: `next` is the loader's record of this call.
    let code = unsafe { Next::new(next) }.pass();
    if code == SUCCESS
        && preload::is_available()
        // SAFETY: MPI has accepted the first, and written the second, which is only compared.
        && let (Ok(parent), Ok(child)) = unsafe { (Comm::from_raw(comm), Comm::from_raw(*newcomm)) }
    {
        preload::duplicating(&parent, child);
    }
    code
}

/// # Safety
/// As for `graphcomm_detail_comm_idup`. `info` is a handle of either size, and is not used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_comm_idup_with_info(
    next: *const graphcomm_detail_next,
    comm: MPI_Comm,
    _info: usize,
    newcomm: *mut MPI_Comm,
) -> c_int {
    // SAFETY: the terms are the same.
    unsafe { graphcomm_detail_comm_idup(next, comm, newcomm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Finalize`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_finalize(next: *const graphcomm_detail_next) -> c_int {
    // SAFETY: `next` is the loader's record of this call.
    preload::finalizing(|| unsafe { Next::new(next) }.pass())
}
