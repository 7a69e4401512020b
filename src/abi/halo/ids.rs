//! A plan from the program's own ids.

use std::ffi::c_int;
use std::ptr::null_mut;

use super::{graphcomm_halo, handles, require_few};
use crate::abi::{boundary, pointers};
use crate::graph::distribute::ghosts_by_id::mirrors;
use crate::halo::Plan;
use crate::mpi::{Comm, MPI_Comm};

/// Collective. As `graphcomm_halo_create`, for elements with any 64-bit ids, in any order: ghost i
/// mirrors the element whose id is `ghost_ids[i]`. An id that is owned twice, or a ghost's that no
/// rank owns, fails the call on all ranks.
///
/// Finding the owners takes three more exchanges and about 80 bytes for each element or ghost. No
/// rank holds all the ids.
///
/// # Safety
/// `owned_ids` has `n_owned` entries, and `ghost_ids` has `n_ghost`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_create_ids(
    comm: MPI_Comm,
    n_owned: i64,
    owned_ids: *const u64,
    n_ghost: i64,
    ghost_ids: *const u64,
    halo: *mut *mut graphcomm_halo,
) -> c_int {
    // SAFETY: each pointer is null or has the length given, and `comm` outlasts the call.
    boundary::call("graphcomm_halo_create_ids", |call| unsafe {
        let halo = pointers::output("halo", halo).map(|halo| halo.write(null_mut()));
        let ids = halo.as_ref().map_err(Clone::clone).and_then(|_| {
            let n_ghost = require_few(pointers::count("n_ghost", n_ghost)?)?;
            let owned =
                pointers::array("owned_ids", owned_ids, pointers::count("n_owned", n_owned)?)?;
            Ok([owned, pointers::array("ghost_ids", ghost_ids, n_ghost)?])
        });
        let comm = Comm::from_raw(comm)?;
        let context = call.context(&comm, &[])?;
        context.unshare(&comm)?;
        *halo? = handles::register(Plan::new(context, mirrors(context, ids))?);
        Ok(())
    })
}
