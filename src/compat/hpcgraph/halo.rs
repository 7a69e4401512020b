//! A halo plan for a graph.

use std::ffi::c_int;
use std::ptr::null_mut;

use super::structs::dist_graph_t;
use crate::abi::halo::{create, graphcomm_halo, require_few};
use crate::abi::{boundary, pointers};
use crate::halo::{Mirrors, Owned};
use crate::mpi::Comm;

/// Collective over `MPI_COMM_WORLD`. Makes the plan in which the `n_ghost` ghosts of `g` mirror
/// their owners' vertices: for an array by local index, `owned` is `values` and `ghosts` is
/// `values + n_local`. Reads only those two sizes, `local_unmap`, `ghost_unmap` and `ghost_tasks`.
/// Like `graphcomm_halo_create`, it returns an MPI error class and fails on all ranks or on none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_create_from_graph(
    g: *const dist_graph_t,
    halo: *mut *mut graphcomm_halo,
) -> c_int {
    // SAFETY: the caller's contract.
    boundary::call("graphcomm_halo_create_from_graph", |call| unsafe {
        let halo = pointers::output("halo", halo).map(|halo| halo.write(null_mut()));
        create(call, Comm::world()?, halo, |size| {
            let g = &pointers::array("g", g, 1)?[0];
            require_few(g.n_ghost as usize)?;
            let (ids, owners) = g.ghosts()?;
            Mirrors::new(size, Owned::Vertices(g.owned_ids()?), owners, ids)
        })
    })
}
