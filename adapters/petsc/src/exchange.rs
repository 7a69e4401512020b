//! `PetscCommBuildTwoSided` and its forms with callbacks.

use std::ffi::{CStr, c_int, c_void};

use crate::algorithm;
use crate::callbacks::{self, Callbacks};
use crate::error::{Result, entry, graphcomm, petsc};
use crate::ffi::{self, MPI_Comm, MPI_Datatype, MPI_Request, PetscErrorCode};

/// Runs an exchange with the current options, under the log event that PETSc would use.
///
/// # Safety
/// `comm` is a communicator.
#[inline]
pub unsafe fn logged(
    event_name: &CStr,
    comm: MPI_Comm,
    exchange: impl FnOnce(&ffi::graphcomm_two_sided_options) -> Result<()>,
) -> Result<()> {
    // SAFETY: the caller's contract.
    unsafe {
        let (options, mut event) = (algorithm::options(comm)?, 0);
        petsc(ffi::shim_log_begin(event_name.as_ptr(), comm, &mut event))?;
        exchange(&options).and(petsc(ffi::shim_log_end(event)))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PetscCommBuildTwoSided(
    comm: MPI_Comm,
    count: c_int,
    dtype: MPI_Datatype,
    nto: c_int,
    toranks: *const c_int,
    todata: *const c_void,
    nfrom: *mut c_int,
    fromranks: *mut *mut c_int,
    fromdata: *mut c_void,
) -> PetscErrorCode {
    // SAFETY: graphcomm asks of the arguments what PETSc does.
    entry(c"PetscCommBuildTwoSided", || unsafe {
        logged(c"BuildTwoSided", comm, |options| {
            graphcomm(ffi::graphcomm_build_two_sided_with(
                comm, count, dtype, nto, toranks, todata, nfrom, fromranks, fromdata, options,
            ))
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PetscCommBuildTwoSidedF(
    comm: MPI_Comm,
    count: c_int,
    dtype: MPI_Datatype,
    nto: c_int,
    toranks: *const c_int,
    todata: *const c_void,
    nfrom: *mut c_int,
    fromranks: *mut *mut c_int,
    fromdata: *mut c_void,
    ntags: c_int,
    send: ffi::graphcomm_two_sided_send,
    recv: ffi::graphcomm_two_sided_receive,
    ctx: *mut c_void,
) -> PetscErrorCode {
    // SAFETY: graphcomm asks of the arguments what PETSc does.
    entry(c"PetscCommBuildTwoSidedF", || unsafe {
        logged(c"BuildTwoSidedF", comm, |options| {
            Callbacks::new(send, recv, ctx).run(|state| {
                ffi::graphcomm_build_two_sided_callbacks(
                    comm,
                    count,
                    dtype,
                    nto,
                    toranks,
                    todata,
                    nfrom,
                    fromranks,
                    fromdata,
                    ntags,
                    Some(callbacks::send),
                    Some(callbacks::receive),
                    state,
                    options,
                )
            })
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PetscCommBuildTwoSidedFReq(
    comm: MPI_Comm,
    count: c_int,
    dtype: MPI_Datatype,
    nto: c_int,
    toranks: *const c_int,
    todata: *const c_void,
    nfrom: *mut c_int,
    fromranks: *mut *mut c_int,
    fromdata: *mut c_void,
    ntags: c_int,
    toreqs: *mut *mut MPI_Request,
    fromreqs: *mut *mut MPI_Request,
    send: ffi::graphcomm_two_sided_send,
    recv: ffi::graphcomm_two_sided_receive,
    ctx: *mut c_void,
) -> PetscErrorCode {
    // SAFETY: graphcomm asks of the arguments what PETSc does.
    entry(c"PetscCommBuildTwoSidedFReq", || unsafe {
        logged(c"BuildTwoSidedF", comm, |options| {
            Callbacks::new(send, recv, ctx).run(|state| {
                ffi::graphcomm_build_two_sided_requests(
                    comm,
                    count,
                    dtype,
                    nto,
                    toranks,
                    todata,
                    nfrom,
                    fromranks,
                    fromdata,
                    ntags,
                    toreqs,
                    fromreqs,
                    Some(callbacks::send),
                    Some(callbacks::receive),
                    state,
                    options,
                )
            })
        })
    })
}
