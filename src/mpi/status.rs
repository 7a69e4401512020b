//! MPI's return codes, to and from our errors.

use std::ffi::{CStr, c_int};

use mpi_sys as ffi;

use crate::error::{Class, Error, Result};

pub const SUCCESS: c_int = ffi::MPI_SUCCESS as c_int;

#[inline]
pub(super) fn check(code: c_int) -> Result<()> {
    if code == SUCCESS { Ok(()) } else { Err(describe(code)) }
}

#[cold]
fn describe(code: c_int) -> Error {
    let mut text = [0u8; ffi::MPI_MAX_ERROR_STRING as usize + 1];
    let (mut class, mut len) = (code, 0);
    // SAFETY: `text` has the room that MPI asks for.
    unsafe {
        ffi::MPI_Error_class(code, &mut class);
        ffi::MPI_Error_string(class, text.as_mut_ptr().cast(), &mut len);
    }
    let text = CStr::from_bytes_until_nul(&text).unwrap_or_default();
    Class::Code(class).because(format!("MPI reports: {}", text.to_string_lossy()))
}

pub fn error_code(class: Class) -> c_int {
    let code = match class {
        Class::Arg => ffi::MPI_ERR_ARG,
        Class::Buffer => ffi::MPI_ERR_BUFFER,
        Class::Comm => ffi::MPI_ERR_COMM,
        Class::Count => ffi::MPI_ERR_COUNT,
        Class::Intern => ffi::MPI_ERR_INTERN,
        Class::Io => ffi::MPI_ERR_IO,
        Class::NoMem => ffi::MPI_ERR_NO_MEM,
        Class::Op => ffi::MPI_ERR_OP,
        Class::Other | Class::Mismatch => ffi::MPI_ERR_OTHER,
        Class::Rank => ffi::MPI_ERR_RANK,
        Class::Request => ffi::MPI_ERR_REQUEST,
        Class::Root => ffi::MPI_ERR_ROOT,
        Class::Topology => ffi::MPI_ERR_TOPOLOGY,
        Class::Truncate | Class::Short => ffi::MPI_ERR_TRUNCATE,
        Class::Type => ffi::MPI_ERR_TYPE,
        Class::Code(code) => return code,
    };
    code as c_int
}
