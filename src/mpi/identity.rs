//! Notices a program that has loaded a graphcomm built for another MPI's binary interface.
//!
//! Vendors rename the MPI that they derive from, so its banner proves nothing. But each family's
//! `mpi.h` puts a symbol of its own into programs, which every member must therefore export.

use std::ffi::{CStr, c_int};
use std::mem::MaybeUninit;
use std::sync::Once;

use mpi_sys as ffi;

use super::shim;
use crate::stderr;

/// The MPIs that share one binary interface.
struct AbiFamily {
    founder: &'static str,
    symbol: &'static CStr,
}

/// Also Spectrum MPI and Fujitsu MPI. The symbol is `MPI_COMM_WORLD`.
const OPEN_MPI: AbiFamily = AbiFamily { founder: "Open MPI", symbol: c"ompi_mpi_comm_world" };
/// Also Intel MPI, MVAPICH and Cray MPICH. The symbol is `MPI_COMM_DUP_FN`.
const MPICH: AbiFamily = AbiFamily { founder: "MPICH", symbol: c"MPIR_Dup_fn" };

impl AbiFamily {
    /// `None` for an MPI of neither family, such as SimGrid's.
    fn of_this_build() -> Option<Self> {
        let has_integer_handles = size_of::<ffi::MPI_Comm>() == size_of::<i32>();
        if shim::IS_OPEN_MPI { Some(OPEN_MPI) } else { has_integer_handles.then_some(MPICH) }
    }
}

/// The shared library that our MPI calls reach. Under a wrong graphcomm two MPIs are loaded, the
/// program's and ours, so it would not do to look for a symbol in the whole process.
struct ServingLibrary {
    path: String,
    handle: *mut libc::c_void,
}

impl ServingLibrary {
    /// `None` if MPI is linked into the executable.
    fn find() -> Option<Self> {
        let mut place = MaybeUninit::<libc::Dl_info>::uninit();
        // SAFETY: the names are C strings, `dladdr` fills `place` if it succeeds, and
        // `RTLD_NOLOAD` runs no code.
        unsafe {
            // Profilers, ours too, take over the names without the P.
            let function = libc::dlsym(libc::RTLD_DEFAULT, c"PMPI_Get_library_version".as_ptr());
            if libc::dladdr(function, place.as_mut_ptr()) == 0 {
                return None;
            }
            let path = CStr::from_ptr(place.assume_init().dli_fname);
            let handle = libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
            (!handle.is_null()).then(|| Self { path: path.to_string_lossy().into_owned(), handle })
        }
    }

    fn belongs_to(&self, family: &AbiFamily) -> bool {
        !self.symbol(family.symbol).is_null() && !self.has_standard_abi()
    }

    /// Such a library may export its family's symbol too, but has other handles.
    fn has_standard_abi(&self) -> bool {
        type Query = Option<extern "C" fn(&mut c_int, &mut c_int) -> c_int>;
        // SAFETY: MPI 5 gives it this signature, and lets it be called at any time.
        let query: Query = unsafe { std::mem::transmute(self.symbol(c"PMPI_Abi_get_version")) };
        let mut major = -1;
        query.inspect(|query| _ = query(&mut major, &mut 0));
        major > 0
    }

    fn symbol(&self, name: &CStr) -> *mut libc::c_void {
        // SAFETY: the handle is open, and the name is a C string.
        unsafe { libc::dlsym(self.handle, name.as_ptr()) }
    }
}

impl Drop for ServingLibrary {
    fn drop(&mut self) {
        // SAFETY: `find` opened it. The library stays, for whoever loaded it.
        unsafe { libc::dlclose(self.handle) };
    }
}

/// Whether the running MPI takes the handles that this build passes. It passes none itself, so
/// it may be asked at any time, and of any MPI.
pub fn running_mpi_fits() -> bool {
    AbiFamily::of_this_build()
        .is_none_or(|ours| ServingLibrary::find().is_none_or(|library| library.belongs_to(&ours)))
}

/// Whether this build is for Open MPI, MPICH or one of their relatives.
pub fn is_of_known_family() -> bool {
    AbiFamily::of_this_build().is_some()
}

/// Whether MPI has the extension `MPIX_Query_<what>_support`, and that says yes.
pub fn supports(what: &str) -> bool {
    let name = format!("MPIX_Query_{what}_support\0");
    // SAFETY: the name ends with a zero, and every such function has this signature.
    let query: Option<extern "C" fn() -> c_int> =
        unsafe { std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr().cast())) };
    query.is_some_and(|query| query() != 0)
}

/// Ends the process if the running MPI does not fit, as its handles would crash us. Returning an
/// error would not do: no call can work, and the families number their error classes differently.
pub(super) fn refuse_other_mpi() {
    static CHECKED: Once = Once::new();
    CHECKED.call_once(|| {
        if !running_mpi_fits() {
            stderr::print(format_args!(
                "{}; check LD_LIBRARY_PATH and the installed packages",
                describe_mismatch().unwrap_or_default()
            ));
            std::process::exit(1);
        }
    });
}

fn describe_mismatch() -> Option<String> {
    let (ours, library) = (AbiFamily::of_this_build()?, ServingLibrary::find()?);
    let theirs = match [OPEN_MPI, MPICH].iter().find(|family| library.belongs_to(family)) {
        Some(family) => format!("{} or an MPI derived from it", family.founder),
        None if library.has_standard_abi() => "MPI's standard ABI".into(),
        None => "another kind of MPI".into(),
    };
    Some(format!(
        "the libgraphcomm that was loaded was built with {}, but the program uses {theirs} ({})",
        ours.founder, library.path
    ))
}
