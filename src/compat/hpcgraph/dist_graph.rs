//! HPCGraph's `dist_graph` module: building, measuring and freeing a graph.

use std::ffi::c_int;

use super::job::{collective, local, timed, world};
use super::origin::naming_file;
use super::structs::{dist_graph_t, graph_gen_data_t};
use super::{ghost_arrays, program};
use crate::abi::pointers::{blank, object, take_array};
use crate::error::{Result, ensure};
use crate::graph::labels::map::Map;
use crate::graph::rows::grouping::Grouping;
use crate::graph::traversal::degrees;
use crate::graph::{Edge, End, Need, Threads};

fn grouping<'a>(ggi: &graph_gen_data_t, threads: &'a Threads, end: End) -> Grouping<'a> {
    Grouping { threads, vertices: ggi.n, rows: ggi.block(), end }
}

fn block_ids(ggi: &graph_gen_data_t, threads: &Threads) -> Result<Vec<u64>> {
    let first = ggi.n_offset;
    threads.tabulate(ggi.n_local as usize, |index| first + index as u64)
}

/// Runs a step that builds `g` from `ggi`.
///
/// # Safety
/// `ggi` is filled, and `g` has room for its struct.
unsafe fn build(
    name: &'static str,
    ggi: *mut graph_gen_data_t,
    g: *mut dist_graph_t,
    step: impl FnOnce(&mut graph_gen_data_t, &mut dist_graph_t, &Threads) -> Result<()>,
) -> c_int {
    local(name, || {
        // SAFETY: the caller's contract.
        let (ggi, g) = unsafe { (object("ggi", ggi)?, blank("g", g)?) };
        let threads = program::threads()?;
        timed(|| {
            g.reset(ggi);
            Need::vertices(ggi.n_local)
                .require_as_foreseen()
                .and_then(|()| step(ggi, g, &threads))
                .map_err(naming_file(g.n, g.m))?;
            Ok(format!("{name}()"))
        })
    })
}

/// Builds this rank's rows after both edge exchanges, and takes over both edge arrays. The edges
/// hold global ids until `relabel_edges`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_create_graph(
    ggi: *mut graph_gen_data_t,
    g: *mut dist_graph_t,
) -> c_int {
    // SAFETY: the caller's edge arrays are from `malloc`, with the lengths that `ggi` gives.
    unsafe {
        build("create_graph", ggi, g, |ggi, g, threads| {
            let edges = take_array("gen_edges", &mut ggi.gen_edges, ggi.m_local_out as usize)?;
            let outgoing = grouping(ggi, threads, End::Source).of_owned(edges)?;
            let edges =
                take_array("gen_edges_rev", &mut ggi.gen_edges_rev, ggi.m_local_in as usize)?;
            let incoming = grouping(ggi, threads, End::Target).of_owned(edges)?;
            g.adopt_part(block_ids(ggi, threads)?, outgoing, incoming)
        })
    }
}

/// Builds a whole graph on one rank straight after loading, and takes over `gen_edges`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_create_graph_serial(
    ggi: *mut graph_gen_data_t,
    g: *mut dist_graph_t,
) -> c_int {
    // SAFETY: the caller's `gen_edges` is from `malloc`, and holds all `m` edges.
    unsafe {
        build("create_graph_serial", ggi, g, |ggi, g, threads| {
            let (owned, n) = (ggi.n_local, ggi.n);
            ensure!(ggi.n_offset == 0 && owned >= n, Arg, "this rank has {owned} of {n} vertices");
            let edges: Vec<Edge> = take_array("gen_edges", &mut ggi.gen_edges, ggi.m as usize)?;
            let incoming = grouping(ggi, threads, End::Target).of_borrowed(&edges)?;
            let outgoing = grouping(ggi, threads, End::Source).of_owned(edges)?;
            g.adopt_part(block_ids(ggi, threads)?, outgoing, incoming)?;
            g.adopt_ghosts(Vec::new(), Vec::new())?;
            g.map.adopt(Map::identity(threads, owned as usize)?)?;
            ghost_arrays::remember(g);
            Ok(())
        })
    }
}

/// Collective. Sets `max_out_degree`, `max_in_degree`, and `max_degree_vert`: the lowest id with
/// the highest in-degree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_get_max_degree_vert(g: *mut dist_graph_t) -> c_int {
    collective("get_max_degree_vert", |context| {
        // SAFETY: the caller passes a built graph.
        timed(|| unsafe {
            let g = object("g", g)?;
            let (out_offsets, in_offsets) = g.offsets()?;
            let degrees::Largest { out_degree, in_degree, vertex } =
                degrees::largest(context, out_offsets, in_offsets, g.owned_ids()?)?;
            (g.max_out_degree, g.max_in_degree, g.max_degree_vert) =
                (out_degree, in_degree, vertex);
            Ok(format!(
                "get_max_degree_vert() max_vert {vertex}, max_in_degree {in_degree}, \
                 max_out_degree {out_degree},"
            ))
        })
    })
}

/// # Safety
/// `g` is built, and its arrays are from `malloc`.
pub unsafe fn clear(g: &mut dist_graph_t) {
    // SAFETY: the caller's contract.
    unsafe {
        // On one rank, a program that fills the struct itself need not set the ghost arrays.
        if world().is_ok_and(|world| world.size > 1) || ghost_arrays::are_ours(g) {
            g.free_ghosts();
        }
        g.map.clear();
        g.free_part();
    }
}

/// Frees the graph's arrays and its map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_clear_graph(g: *mut dist_graph_t) -> c_int {
    // SAFETY: the caller passes a built graph.
    local("clear_graph", || unsafe { object("g", g).map(|g| clear(g)) });
    0
}
