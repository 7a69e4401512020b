//! Tells the ranks that mirror a vertex of its value: first count, then queue.
//!
//! Each unsafe helper has the same contract: the graph is relabelled, and the other structs are
//! initialised.

use super::job::untraced;
use super::structs::{dist_graph_t, mpi_data_t, thread_comm_t};
use super::tables;
use super::thread_comm::Value;
use crate::abi::pointers::{array, object, shared};
use crate::error::{Result, ensure};
use crate::graph::Rows;
use crate::graph::traversal::destinations::{Reach, for_each_once};

/// Shows `visit` each of the vertex's destinations once.
#[inline(always)]
unsafe fn for_each_destination(
    g: &dist_graph_t,
    vertex: u64,
    reach: Reach,
    mut visit: impl FnMut(usize),
) -> Result<()> {
    let owned = g.n_local;
    ensure!(vertex < owned, Arg, "{vertex} is not the index of one of the {owned} owned vertices");
    // SAFETY: this file's contract.
    unsafe {
        match tables::find(g, reach) {
            Some(table) => table.for_each(vertex as usize, reach, visit),
            None => scan_destinations(g, vertex as usize, reach, &mut visit)?,
        }
    }
    Ok(())
}

/// Reads no more of the struct than HPCGraph does, as a program may have filled no more.
#[inline(never)]
unsafe fn scan_destinations(
    g: &dist_graph_t,
    vertex: usize,
    reach: Reach,
    visit: &mut dyn FnMut(usize),
) -> Result<()> {
    // SAFETY: this file's contract; each ghost in the edges has an owner.
    unsafe {
        let row = |offsets: *mut u64, edges: *mut u64| -> Result<&[u64]> {
            let offsets = array("a degree list", offsets, vertex + 2)?;
            let edges = array("an edge list", edges, offsets[vertex + 1] as usize)?;
            Ok(Rows { offsets, edges, first: 0 }.of(vertex))
        };
        let outgoing = row(g.out_degree_list, g.out_edges)?;
        let incoming = if reach == Reach::Both { row(g.in_degree_list, g.in_edges)? } else { &[] };
        let ghosts = outgoing.iter().chain(incoming).filter_map(|it| it.checked_sub(g.n_local));
        for_each_once(ghosts.map(|ghost| *g.ghost_tasks.add(ghost as usize) as usize), visit);
    }
    Ok(())
}

#[inline(always)]
unsafe fn count(
    g: *mut dist_graph_t,
    tc: *mut thread_comm_t,
    vertex: u64,
    reach: Reach,
) -> Result<()> {
    // SAFETY: this file's contract; each rank has a count.
    unsafe {
        let (g, tc) = (shared("g", g)?, object("tc", tc)?);
        for_each_destination(g, vertex, reach, |rank| *tc.sendcounts_thread.add(rank) += 1)
    }
}

#[inline(always)]
unsafe fn queue<V: Value>(
    (g, tc, comm): (*mut dist_graph_t, *mut thread_comm_t, *mut mpi_data_t),
    vertex: u64,
    value: V,
    reach: Reach,
) -> Result<()> {
    let mut outcome = Ok(());
    // SAFETY: this file's contract; the vertex and the rank are in range when visited.
    unsafe {
        let (g, tc) = (shared("g", g)?, object("tc", tc)?);
        for_each_destination(g, vertex, reach, |rank| {
            if outcome.is_ok() {
                outcome = tc.stage(comm, *g.local_unmap.add(vertex as usize), value, rank);
            }
        })?;
    }
    outcome
}

/// Adds one to `sendcounts_thread` for each rank that owns a neighbour of the owned vertex.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn update_sendcounts_thread(
    g: *mut dist_graph_t,
    tc: *mut thread_comm_t,
    vert_index: u64,
) {
    // SAFETY: the caller passes a relabelled graph and an initialised struct.
    untraced("update_sendcounts_thread", || unsafe { count(g, tc, vert_index, Reach::Both) });
}

/// `update_sendcounts_thread` for out-neighbours only.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn update_sendcounts_thread_out(
    g: *mut dist_graph_t,
    tc: *mut thread_comm_t,
    vert_index: u64,
) {
    // SAFETY: the caller passes a relabelled graph and an initialised struct.
    untraced("update_sendcounts_thread_out", || unsafe { count(g, tc, vert_index, Reach::Out) });
}

/// Queues the owned vertex's global id and `data` for each rank that owns a neighbour of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn update_vid_data_queues(
    g: *mut dist_graph_t,
    tc: *mut thread_comm_t,
    comm: *mut mpi_data_t,
    vert_index: u64,
    data: u64,
) {
    // SAFETY: the caller passes a relabelled graph and initialised structs.
    untraced("update_vid_data_queues", || unsafe {
        queue((g, tc, comm), vert_index, data, Reach::Both)
    });
}

/// `update_vid_data_queues` for out-neighbours only.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn update_vid_data_queues_out(
    g: *mut dist_graph_t,
    tc: *mut thread_comm_t,
    comm: *mut mpi_data_t,
    vert_index: u64,
    data: u64,
) {
    // SAFETY: the caller passes a relabelled graph and initialised structs.
    untraced("update_vid_data_queues_out", || unsafe {
        queue((g, tc, comm), vert_index, data, Reach::Out)
    });
}

/// `update_vid_data_queues_out` for a floating-point value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn update_vid_data_queues_out_flt(
    g: *mut dist_graph_t,
    tc: *mut thread_comm_t,
    comm: *mut mpi_data_t,
    vert_index: u64,
    data: f64,
) {
    // SAFETY: the caller passes a relabelled graph and initialised structs.
    untraced("update_vid_data_queues_out", || unsafe {
        queue((g, tc, comm), vert_index, data, Reach::Out)
    });
}
