//! Calls about the library itself.

use std::ffi::{CStr, c_char, c_int};

use super::boundary;
use crate::mpi::abort_job;
use crate::stderr;

/// With `GRAPHCOMM_VERSION_MINOR` and `GRAPHCOMM_VERSION_PATCH`, the version of the headers.
pub const GRAPHCOMM_VERSION_MAJOR: c_int = 0;
pub const GRAPHCOMM_VERSION_MINOR: c_int = 3;
pub const GRAPHCOMM_VERSION_PATCH: c_int = 0;

const _: () = {
    const fn is(part: &str, number: c_int) -> bool {
        matches!(c_int::from_str_radix(part, 10), Ok(parsed) if parsed == number)
    }
    assert!(is(env!("CARGO_PKG_VERSION_MAJOR"), GRAPHCOMM_VERSION_MAJOR));
    assert!(is(env!("CARGO_PKG_VERSION_MINOR"), GRAPHCOMM_VERSION_MINOR));
    assert!(is(env!("CARGO_PKG_VERSION_PATCH"), GRAPHCOMM_VERSION_PATCH));
};

/// The version of the library that is running, as "major.minor.patch". Needs no MPI.
#[unsafe(no_mangle)]
pub extern "C" fn graphcomm_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why this thread's most recent failed call failed, or "" if none has. The library owns the
/// text, which lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn graphcomm_last_error() -> *const c_char {
    boundary::last_error()
}

/// Prints `message` as a line on stderr, and ends every rank of the job with status 1. It first waits
/// for the launcher to read the line, which MPICH's may drop after a plain `MPI_Abort`. It also works
/// when MPI is not running.
///
/// # Safety
/// `message` is null or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_abort(message: *const c_char) {
    if !message.is_null() {
        // SAFETY: it is a C string.
        stderr::write_line(unsafe { CStr::from_ptr(message) }.to_bytes());
    }
    abort_job()
}

/// The wait of `graphcomm_abort`, for the Python package, whose jobs mpi4py ends.
#[unsafe(no_mangle)]
pub extern "C" fn graphcomm_detail_wait_until_read() {
    stderr::wait_until_read();
}
