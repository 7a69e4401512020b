//! A distributed graph for new programs.
//!
//! Every rank takes part in a call whatever is wrong with its own arguments, so that all can fail
//! together.

/// cbindgen:ignore
mod arguments;
mod by_id;
/// cbindgen:ignore
mod handle;
pub(super) mod structs;
mod tables;

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::fs::File;
use std::io;
use std::os::fd::IntoRawFd;
use std::ptr::{null, null_mut};

use super::program::threads;
use super::{boundary, pointers};
use crate::error::Result;
use crate::graph::write::{Values, write};
use crate::graph::{Graph, build};
use crate::mpi::{Comm, Datatype, Elements, ElementsMut, MPI_Comm, MPI_Datatype, require_running};
use structs::{graphcomm_edges, graphcomm_graph};

/// Collective. Builds a graph from every rank's edges, which may have any 64-bit ids. `options` are
/// `GRAPHCOMM_GRAPH_*` bits, the same on every rank. A failure is the same on all ranks, and leaves
/// `*graph` null. The graph needs neither the edges nor `comm` later.
///
/// An empty graph and empty ranks are fine, and a weight of NaN is an error. A rank may have up to
/// 2^32 - 1 owned vertices and ghosts; beyond that, the error says to use more ranks.
///
/// - Messages: each entry of a row travels once, in 8 bytes, or 16 beyond 2^32 vertices, and 8 more
///   with a weight. One exchange carries 4,096 P of a rank's edges, from 16,384 to 4 million. About
///   ten more choose the ranges and find the ghosts.
/// - Memory: 8 bytes for each entry of this rank's rows and 8 for its weight while they are sorted,
///   and a copy of the longest row.
/// - Repeated edges: under a merge option, a rank merges its own edges before they travel if each
///   pair comes about four times or more, or 32 times where it has over 2^17 pairs. That takes up
///   to 100 bytes for each distinct pair. Weights are summed in advance only in a graph of 2^18
///   edges or more, whose sums are exact and rounded once. A smaller graph adds a pair's weights in
///   ascending order, so a sum never depends on the number of ranks.
/// - Sparse ids: where a rank's range is longer than twice its share of the edges, the ids are
///   numbered first. That takes two exchanges, about 50 bytes for each distinct id in a rank's
///   input, and a copy of the edges' ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_create(
    comm: MPI_Comm,
    edges: *const graphcomm_edges,
    options: c_uint,
    graph: *mut *mut graphcomm_graph,
) -> c_int {
    // SAFETY: the caller's contract.
    boundary::call("graphcomm_graph_create", |call| unsafe {
        let graph = pointers::output("graph", graph).map(|graph| graph.write(null_mut()));
        let comm = Comm::from_raw(comm)?;
        let context = call.context(&comm, &[])?;
        let _unshared = context.unshare(&comm)?;
        let lent = handle::comm_to_lend(&comm)?;
        let checked = || Ok((graph?, arguments::input(edges)?, threads()?));
        let (graph, input, threads) = context.agree(checked())?;
        let options = arguments::options(context, options)?;
        *graph = handle::publish(build::build(context, &threads, input, options)?, lent);
        Ok(())
    })
}

/// Collective. `graphcomm_graph_create` from a file, or a folder of parts, that every rank can read.
/// Ids stay as the file writes them.
///
/// The vertices that a header declares are added.
///
/// - Messages: each rank parses its own share of uncompressed UTF-8, with one small reduction for
///   each 8 MiB of a share and one allgather of 48 bytes a rank. One rank reads a file that is
///   compressed or in UTF-16, and deals out the edges of each 512 KiB. The rest is as for
///   `graphcomm_graph_create`.
/// - Folders: rank 0 lists the files, and all ranks read the first header. With more parts than
///   ranks, each rank reads whole parts. Otherwise each part gets a group of ranks in proportion to
///   its size.
/// - Memory: 16 bytes for each edge that this rank has read, and 8 for a weight, which it gives
///   back as the edges leave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_load(
    comm: MPI_Comm,
    path: *const c_char,
    options: c_uint,
    graph: *mut *mut graphcomm_graph,
) -> c_int {
    // SAFETY: the caller passes a C string and room for a pointer.
    unsafe { tables::load("graphcomm_graph_load", comm, path, null(), options, graph) }
}

/// Local, and allowed after `MPI_Finalize`. Sets `*graph` to null. Fails, and keeps the graph, while
/// an exchange is in flight on its plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_free(graph: *mut *mut graphcomm_graph) -> c_int {
    // SAFETY: the caller's contract.
    boundary::call("graphcomm_graph_free", |_| unsafe {
        handle::release(pointers::object("graph", graph)?)
    })
}

/// Local, and any threads may call it at once. The local index of an owned vertex or a ghost, or -1.
///
/// It takes about one step for an owned vertex, and a binary search for a ghost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_find(graph: *const graphcomm_graph, id: u64) -> i64 {
    // SAFETY: the caller's contract.
    let found =
        boundary::shield("graphcomm_graph_find", || Ok(unsafe { handle::graph(graph) }?.find(id)));
    found.ok().flatten().map_or(-1, |index| index as i64)
}

/// Collective. `values[i]` becomes the entry of `owned` that the owner of `ids[i]` has for it: any
/// vertices, repeats too. An unknown id is an error on all ranks, and `values` then stays as it was.
///
/// `values` may be `owned` or `ids`, so that one call does a step of pointer jumping.
///
/// - Messages: each distinct id travels once, and so does its value. That takes two exchanges, or
///   four in a repartitioned graph.
/// - Memory: 8 bytes and a value for each id, and about 50 bytes and two values for each distinct
///   one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_fetch(
    graph: *const graphcomm_graph,
    datatype: MPI_Datatype,
    owned: *const c_void,
    n: i64,
    ids: *const u64,
    values: *mut c_void,
) -> c_int {
    // SAFETY: the caller's contract. `values` is written only after `owned` and `ids` were read, so
    // it may be either of them.
    boundary::call("graphcomm_graph_fetch", |call| unsafe {
        let graph = enter(call, graph)?;
        let (context, mut spare) = (&*graph.context, Vec::new());
        let checked = |spare| {
            let datatype = Datatype::from_raw(datatype)?;
            let ids = pointers::array("ids", ids, pointers::count("n", n)?)?;
            let owned =
                arguments::packed(context, Elements::new(owned, graph.n_owned, datatype)?, spare)?;
            Ok((owned, ids, ElementsMut::new(values, ids.len(), datatype)?))
        };
        let (owned, ids, mut values) = context.agree(checked(&mut spare))?;
        let fetched = graph.fetch(owned, values.datatype().size, ids)?;
        values.unpack(&context.comm, &fetched)
    })
}

/// Collective. Makes a second graph with the same rows, in which owned vertex v belongs to rank
/// `new_owner[v]`. To move values, fetch the ids of `*moved` from `graph`.
///
/// The new graph's ranks own no ranges of ids, but every call works on it, and it keeps any names.
///
/// - Messages: as for `graphcomm_graph_create`, and five more exchanges of the vertices and ghosts.
/// - Memory: as for `graphcomm_graph_create`. The new graph keeps 14 more bytes for each vertex, to
///   find its owner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_repartition(
    graph: *const graphcomm_graph,
    new_owner: *const c_int,
    moved: *mut *mut graphcomm_graph,
) -> c_int {
    // SAFETY: the caller's contract.
    boundary::call("graphcomm_graph_repartition", |call| unsafe {
        let moved = pointers::output("moved", moved).map(|moved| moved.write(null_mut()));
        let (lent, graph) = (handle::comm_of(graph)?, enter(call, graph)?);
        let checked =
            || Ok((moved?, pointers::array("new_owner", new_owner, graph.n_owned)?, threads()?));
        let (moved, new_owners, threads) = graph.context.agree(checked())?;
        *moved = handle::publish(build::repartition(graph, &threads, new_owners)?, lent);
        Ok(())
    })
}

/// Collective. Writes a line "id value" for each vertex, in the order of the ids, to a path that
/// every rank can reach. The datatype is one of MPI's integer or floating-point types. Floats read
/// back exactly. A graph with names has those in place of its ids, also in values of the datatype
/// `GRAPHCOMM_VERTEX_ID`. A path in `.csv` gets a header row and commas. Afterwards the path holds
/// the whole result or, after a failure, what it held before.
///
/// An old file's permissions, group and access control list stay, and until the end only the caller
/// can read its replacement. A symbolic link is followed. A device or a pipe is refused. Infinity
/// is written as `infinity`.
///
/// - Messages: each rank sends up to 1 MiB of its first lines to an earlier rank, so that each
///   aligned mebibyte of the file has one writer, as NFS needs. A repartitioned graph adds two
///   exchanges of the values.
/// - Memory: 16,384 lines of text for each thread, and 2 MiB.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_write(
    graph: *const graphcomm_graph,
    path: *const c_char,
    datatype: MPI_Datatype,
    owned: *const c_void,
) -> c_int {
    // SAFETY: the caller's contract.
    boundary::call("graphcomm_graph_write", |call| unsafe {
        let graph = enter(call, graph)?;
        let (context, mut spare) = (&*graph.context, Vec::new());
        let checked = |spare| {
            let datatype = Datatype::from_raw(datatype)?;
            let (path, print) = (pointers::path("path", path)?, arguments::printer(&datatype)?);
            let bytes =
                arguments::packed(context, Elements::new(owned, graph.n_owned, datatype)?, spare)?;
            let values =
                Values { bytes, width: datatype.size, print, are_ids: datatype.is_vertex_id() };
            Ok((path, values, threads()?))
        };
        let (path, values, threads) = context.agree(checked(&mut spare))?;
        write(graph, &threads, path, &values, close)
    })
}

/// Starts a collective call on a graph.
///
/// # Safety
/// `graph` is null, or a graph of ours that outlives `'a`.
pub(super) unsafe fn enter<'a>(
    call: boundary::Call,
    graph: *const graphcomm_graph,
) -> Result<&'a Graph> {
    require_running()?;
    // SAFETY: as stated above.
    let graph = unsafe { handle::graph(graph) }?;
    let sizes = [("vertices", graph.vertices as i64), ("edges", graph.edges as i64)];
    call.resume(&graph.context, &sizes)?;
    Ok(graph)
}

/// Dropping a file would hide a failure.
fn close(file: File) -> io::Result<()> {
    // SAFETY: the descriptor was the file's alone.
    if unsafe { libc::close(file.into_raw_fd()) } == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}
