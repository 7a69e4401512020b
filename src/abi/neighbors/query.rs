//! The neighbour queries under our own names.

use std::ffi::c_int;

use super::request::{Arrays, Rules};
use crate::abi::boundary::call;
use crate::mpi::MPI_Comm;

/// Local. The lengths of this rank's two neighbour lists, and whether they have weights, for a
/// Cartesian, graph or distributed-graph communicator. Any other gives MPI_ERR_TOPOLOGY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_neighbors_count(
    comm: MPI_Comm,
    indegree: *mut c_int,
    outdegree: *mut c_int,
    weighted: *mut c_int,
) -> c_int {
    // SAFETY: the caller's contract.
    call("graphcomm_neighbors_count", |_| unsafe {
        Rules::Whole.count(comm, [indegree, outdegree, weighted])
    })
}

/// Local. This rank's neighbours. A grid lists, per dimension, the rank below and then the rank
/// above, either of which may be MPI_PROC_NULL. Graphs have MPI's own order.
///
/// A capacity below the degree gives MPI_ERR_TRUNCATE, and a failed call writes nothing. Weights
/// are written only if the graph has them and their array is not NULL or MPI_UNWEIGHTED.
///
/// An empty list may be NULL, and entries beyond the degree stay as they are. A null communicator
/// gives `MPI_ERR_COMM`, and a null output `MPI_ERR_ARG`. The first query keeps a copy of the lists
/// with the communicator. Under `MPI_THREAD_MULTIPLE`, any number of threads may query at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_neighbors(
    comm: MPI_Comm,
    maxindegree: c_int,
    sources: *mut c_int,
    sourceweights: *mut c_int,
    maxoutdegree: c_int,
    destinations: *mut c_int,
    destweights: *mut c_int,
) -> c_int {
    let incoming = Arrays(maxindegree, sources, sourceweights);
    let outgoing = Arrays(maxoutdegree, destinations, destweights);
    // SAFETY: the caller's contract.
    call("graphcomm_neighbors", |_| unsafe { Rules::Whole.list(comm, incoming, outgoing) })
}

/// As graphcomm_neighbors_count, but anything other than a distributed graph gives
/// MPI_ERR_TOPOLOGY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_dist_graph_neighbors_count(
    comm: MPI_Comm,
    indegree: *mut c_int,
    outdegree: *mut c_int,
    weighted: *mut c_int,
) -> c_int {
    // SAFETY: the caller's contract.
    call("graphcomm_dist_graph_neighbors_count", |_| unsafe {
        Rules::DistGraph.count(comm, [indegree, outdegree, weighted])
    })
}

/// As graphcomm_neighbors, but with the rules of MPI_Dist_graph_neighbors: distributed graphs
/// only, short arrays get the leading entries, and a negative capacity gives MPI_ERR_ARG.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_dist_graph_neighbors(
    comm: MPI_Comm,
    maxindegree: c_int,
    sources: *mut c_int,
    sourceweights: *mut c_int,
    maxoutdegree: c_int,
    destinations: *mut c_int,
    destweights: *mut c_int,
) -> c_int {
    let incoming = Arrays(maxindegree, sources, sourceweights);
    let outgoing = Arrays(maxoutdegree, destinations, destweights);
    // SAFETY: the caller's contract.
    call("graphcomm_dist_graph_neighbors", |_| unsafe {
        Rules::DistGraph.list(comm, incoming, outgoing)
    })
}
