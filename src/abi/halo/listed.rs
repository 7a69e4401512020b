//! Exchanges of the elements that a list names.

use std::ffi::{c_int, c_void};

use super::arguments::Arguments;
use super::graphcomm_halo;
use crate::abi::{boundary, pointers};
use crate::error::Result;
use crate::halo::Lists;
use crate::mpi::{MPI_Datatype, MPI_Op};

struct Listing {
    n: i64,
    list: *const i64,
    n_arrived: *mut i64,
    arrived: *mut i64,
    pending: i64,
    total: *mut i64,
}

impl Listing {
    /// # Safety
    /// The arguments are as the exported function's comment says.
    unsafe fn run(&self, name: &'static str, arguments: &Arguments) -> c_int {
        // SAFETY: the caller's contract, throughout.
        boundary::call(name, |_| unsafe {
            let (plan, operation, _) = arguments.check(false)?;
            let lists = self.lists(operation.target.count());
            let pending = (!self.total.is_null()).then_some(self.pending);
            if let Some(total) = plan.run_listed(operation, lists, pending)? {
                self.total.write(total);
            }
            Ok(())
        })
    }

    /// # Safety
    /// As for `run`, which `'static` does not outlast.
    unsafe fn lists(&self, targets: usize) -> Result<Lists<'static>> {
        // SAFETY: the caller's contract, throughout.
        unsafe {
            let mut arrived = None;
            if !self.n_arrived.is_null() {
                self.n_arrived.write(0);
                let count = pointers::shared("n_arrived", self.n_arrived.cast())?;
                arrived = Some((pointers::array("arrived", self.arrived.cast(), targets)?, count));
            } else if !self.arrived.is_null() {
                pointers::non_null("n_arrived", self.n_arrived)?;
            }
            let list = pointers::array("list", self.list.cast(), pointers::count("n", self.n)?)?;
            Ok(Lists { list, arrived })
        }
    }
}

/// Collective. Updates only the ghosts of the `n` distinct owned elements in `list`.
///
/// Lists the ghosts that it writes in `arrived`, which has room for all ghosts, and counts them in
/// `*n_arrived`; both may be null. `*total` becomes the sum of all ranks' `pending`; it is null on
/// all ranks or on none. A rank with a bad list sends no value and fails, and with `total` all do.
///
/// The list may be in any order, and `arrived` may be the same array. A repeat or an index out of
/// range gives `MPI_ERR_ARG`.
///
/// - Messages: those of a changed-only exchange. `total` adds an allreduce of 16 bytes.
/// - Memory: that exchange's index, and a bit for each element of the longer array.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_update_listed(
    halo: *mut graphcomm_halo,
    datatype: MPI_Datatype,
    owned: *const c_void,
    ghosts: *mut c_void,
    n: i64,
    list: *const i64,
    n_arrived: *mut i64,
    arrived: *mut i64,
    pending: i64,
    total: *mut i64,
) -> c_int {
    let arguments = Arguments::update(halo, datatype, owned, ghosts);
    let listing = Listing { n, list, n_arrived, arrived, pending, total };
    // SAFETY: the caller's contract.
    unsafe { listing.run("graphcomm_halo_update_listed", &arguments) }
}

/// Collective. Reduces only the `n` distinct ghosts in `list`.
///
/// Lists each owned element whose value it changes once in `arrived`, which has room for all owned
/// elements. The rest is as in `graphcomm_halo_update_listed`.
///
/// Ghosts are counted from 0, and the order of the list does not affect the result. An element has
/// changed if its bytes differ from before. With `arrived`, the call keeps two copies of the
/// elements that it reaches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_reduce_listed(
    halo: *mut graphcomm_halo,
    datatype: MPI_Datatype,
    op: MPI_Op,
    ghosts: *const c_void,
    owned: *mut c_void,
    n: i64,
    list: *const i64,
    n_arrived: *mut i64,
    arrived: *mut i64,
    pending: i64,
    total: *mut i64,
) -> c_int {
    let arguments = Arguments::reduce(halo, datatype, op, ghosts, owned);
    let listing = Listing { n, list, n_arrived, arrived, pending, total };
    // SAFETY: the caller's contract.
    unsafe { listing.run("graphcomm_halo_reduce_listed", &arguments) }
}
