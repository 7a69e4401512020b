//! Tells the ranks that mirror a vertex of its value: first count, then queue.
//!
//! Each unsafe helper has the same contract: the graph is relabelled, and the other structs are
//! initialised.

use std::hint::select_unpredictable;

use super::job::{World, untraced, world};
use super::structs::{dist_graph_t, mpi_data_t, thread_comm_t};
use super::thread_comm::Value;
use crate::abi::pointers::{non_null, object, shared};
use crate::error::{Result, ensure};
use crate::graph::traversal::destinations::Scan;
use crate::memory::prefetch_at;

/// Along which edges a value travels. Its value is the number of rows.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Out = 1,
    Both = 2,
}

/// Programs mostly go through their vertices in order, so this row is asked for in advance.
const ROWS_AHEAD: u64 = 8;

#[inline(always)]
unsafe fn row<'a>(
    offsets: *mut u64,
    edges: *mut u64,
    vertex: u64,
    owned: u64,
) -> Result<&'a [u64]> {
    // SAFETY: this file's contract; there is an offset for each owned vertex, and one more.
    unsafe {
        let offsets = non_null("a degree list", offsets)?;
        let [start, end, later] = [vertex, vertex + 1, owned.min(vertex + ROWS_AHEAD)]
            .map(|at| *offsets.add(at as usize) as usize);
        prefetch_at(edges.wrapping_add(later).cast());
        if start >= end {
            return Ok(&[]);
        }
        Ok(std::slice::from_raw_parts(non_null("an edge list", edges)?.add(start), end - start))
    }
}

/// Shows `visit` each of the vertex's destinations once. Reads no more of the struct than HPCGraph
/// does, as a program may have filled no more.
#[inline(always)]
unsafe fn for_each_destination(
    g: &dist_graph_t,
    vertex: u64,
    reach: Reach,
    visit: impl FnMut(usize) -> Result<()>,
) -> Result<()> {
    let (owned, owners, World { rank, size: ranks }) = (g.n_local, g.ghost_tasks, world()?);
    ensure!(vertex < owned, Arg, "{vertex} is not the index of one of the {owned} owned vertices");
    let this_rank = &(rank as u64);
    // SAFETY: this file's contract; each ghost in the edges has an owner.
    unsafe {
        let owner_of = move |index: u64| {
            let (ghost, is_owned) = index.overflowing_sub(owned);
            let owner = owners.cast_const().wrapping_add(ghost as usize);
            (!is_owned, *select_unpredictable(is_owned, std::ptr::from_ref(this_rank), owner))
        };
        let row = |direction| match direction {
            0 => row(g.out_degree_list, g.out_edges, vertex, owned),
            _ => row(g.in_degree_list, g.in_edges, vertex, owned),
        };
        Scan { rank, ranks, owner_of }.for_each(reach as usize, row, visit)
    }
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
        for_each_destination(g, vertex, reach, |rank| {
            *tc.sendcounts_thread.add(rank) += 1;
            Ok(())
        })
    }
}

#[inline(always)]
unsafe fn queue<V: Value>(
    (g, tc, comm): (*mut dist_graph_t, *mut thread_comm_t, *mut mpi_data_t),
    vertex: u64,
    value: V,
    reach: Reach,
) -> Result<()> {
    // SAFETY: this file's contract; the vertex and the rank are in range when visited.
    unsafe {
        let (g, tc) = (shared("g", g)?, object("tc", tc)?);
        for_each_destination(g, vertex, reach, |rank| {
            tc.stage(comm, *g.local_unmap.add(vertex as usize), value, rank)
        })
    }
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
