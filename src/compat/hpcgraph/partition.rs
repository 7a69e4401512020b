//! The part of HPCGraph's `dist_graph` module that deals with owners: relabelling, repartitioning.

use std::ffi::{c_char, c_int};

use super::job::{World, collective, local, timed, world};
use super::origin::naming_file;
use super::structs::{dist_graph_t, mpi_data_t};
use super::{dist_graph, ghost_arrays, program};
use crate::abi::pointers::{array, array_mut, object, path};
use crate::comm::Context;
use crate::error::{Class, Result};
use crate::graph::Owners;
use crate::graph::distribute::part_file::PartFile;
use crate::graph::distribute::repartition::{self, Part};
use crate::graph::labels::localize::{Localization, Localized, Ownership};

/// # Safety
/// `g` is built, with global ids in its edges and an initialised map.
unsafe fn relabel(g: &mut dist_graph_t, ownership: Ownership) -> Result<String> {
    let World { rank, size: ranks } = world()?;
    let localization =
        Localization { threads: &program::threads()?, rank, ranks, vertices: g.n, ownership };
    // SAFETY: the caller's contract. Only ghost arrays of our own making are known to be valid.
    unsafe {
        if ghost_arrays::are_ours(g) {
            g.free_ghosts();
        }
        ghost_arrays::forget(&g.map);
        if g.map.capacity > 0 {
            g.map.clear();
        }
        let (out_offsets, in_offsets) = g.offsets()?;
        let outgoing = array_mut("g->out_edges", g.out_edges, g.m_local_out as usize)?;
        let incoming = array_mut("g->in_edges", g.in_edges, g.m_local_in as usize)?;
        let rows = [(out_offsets, outgoing), (in_offsets, incoming)];
        let Localized { ghost_ids, ghost_owners, map } =
            localization.run(g.owned_ids()?, rows).map_err(naming_file(g.n, g.m))?;
        g.map.adopt(map)?;
        g.adopt_ghosts(ghost_ids, ghost_owners)?;
        ghost_arrays::remember(g);
    }
    Ok("relabel_edges()".into())
}

/// # Safety
/// `g` is relabelled, and its arrays are from `malloc`.
unsafe fn migrate(context: &Context, g: &mut dist_graph_t, new_owners: &[i32]) -> Result<String> {
    // SAFETY: the caller's contract; the view ends before the arrays go.
    let Part { owned_ids, outgoing, incoming } = unsafe {
        let part = repartition::repartition(context, &g.view()?, new_owners);
        dist_graph::clear(g);
        part.map_err(naming_file(g.n, g.m))?
    };
    g.adopt_part(owned_ids, outgoing, incoming)?;
    Ok("repart_graph()".into())
}

/// Collective. Finds the ghosts and turns the edges into local indices, for ranks that own blocks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_relabel_edges(g: *mut dist_graph_t) -> c_int {
    collective("relabel_edges", |context| {
        // SAFETY: the caller passes a built graph with global ids in its edges.
        timed(|| unsafe {
            let g = object("g", g)?;
            let owners =
                Owners::gather_from_ids(context, g.n, g.owned_ids()?)?.ok_or_else(|| {
                    Class::Arg
                        .because("the ranks own no blocks of ids, so pass each vertex's owner")
                })?;
            relabel(g, Ownership::Blocks(context, &owners))
        })
    })
}

/// `relabel_edges` for any partition, without communication. `owners` has all `n` vertices' ranks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_relabel_edges_parts(
    g: *mut dist_graph_t,
    owners: *const i32,
) -> c_int {
    local("relabel_edges", || {
        // SAFETY: the caller passes a built graph with global ids in its edges, and `n` owners.
        timed(|| unsafe {
            let g = object("g", g)?;
            relabel(g, Ownership::Array(array("owners", owners, g.n as usize)?))
        })
    })
}

/// Collective. Moves each vertex of a relabelled graph to the rank that the file names for it,
/// and relabels again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_repart_graph(
    g: *mut dist_graph_t,
    _comm: *mut mpi_data_t,
    part_file: *const c_char,
) -> c_int {
    collective("repart_graph", |context| {
        // SAFETY: the caller passes a relabelled graph and a C string.
        timed(|| unsafe {
            let g = object("g", g)?;
            let parts = PartFile::read(context, path("part_file", part_file)?, g.n)?;
            let summary = migrate(context, g, &parts.owners_of(context, g.owned_ids()?)?)?;
            timed(|| relabel(g, Ownership::File(context, &parts)))?;
            Ok(summary)
        })
    })
}

/// Collective. Moves owned vertex i of a relabelled graph to rank `new_owners[i]`. The edges then
/// hold global ids, and there are no ghosts and no map, until `relabel_edges(g, owners)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_repart_graph_parts(
    g: *mut dist_graph_t,
    _comm: *mut mpi_data_t,
    new_owners: *const i32,
) -> c_int {
    collective("repart_graph_parts", |context| {
        // SAFETY: the caller passes a relabelled graph, and `n_local` owners.
        timed(|| unsafe {
            let g = object("g", g)?;
            migrate(context, g, array("new_owners", new_owners, g.n_local as usize)?)
        })
    })
}
