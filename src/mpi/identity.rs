//! Notices a program that has loaded a graphcomm built with the other MPI.
//!
//! Both builds have one soname, so the loader takes whichever comes first in its path.

use std::ffi::CStr;
use std::sync::Once;

use mpi_sys as ffi;

use super::shim;
use crate::stderr;

/// MPICH's `MPI_MAX_LIBRARY_VERSION_STRING`. Open MPI's is smaller.
const VERSION_ROOM: usize = 8192;

/// Ends the process if the running MPI is the other one, whose handles would crash us. Returning an
/// error would not do: no call can work, and the two number their error classes differently.
pub(super) fn refuse_other_mpi() {
    static CHECKED: Once = Once::new();
    CHECKED.call_once(|| {
        let (ours, other) =
            if shim::IS_OPEN_MPI { ("Open MPI", "MPICH") } else { ("MPICH", "Open MPI") };
        if running_version().starts_with(other) {
            stderr::print(format_args!(
                "the libgraphcomm that was loaded was built with {ours}, but the program uses \
                 {other}; check LD_LIBRARY_PATH and the installed packages"
            ));
            std::process::exit(1);
        }
    });
}

fn running_version() -> String {
    let mut text = vec![0u8; VERSION_ROOM.max(ffi::MPI_MAX_LIBRARY_VERSION_STRING as usize)];
    // SAFETY: this takes no handle, may be called at any time, and has room for either MPI's text.
    unsafe { ffi::MPI_Get_library_version(text.as_mut_ptr().cast(), &mut 0) };
    CStr::from_bytes_until_nul(&text).unwrap_or_default().to_string_lossy().into_owned()
}
