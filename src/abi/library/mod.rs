//! Calls about the library itself.

use std::ffi::{c_char, c_int};

use super::boundary;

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
