//! The neighbour queries of LibNBC, Open MPI and ZMPI, each with its own return codes.

use std::ffi::c_int;

use crate::abi::boundary::{Call, guard};
use crate::abi::neighbors::request::{Arrays, Rules};
use crate::abi::pointers::output;
use crate::error::{Class, Result};
use crate::memory;
use crate::mpi::{Arrangement, Comm, MPI_Comm, Neighbors, SUCCESS, error_code};
use crate::topology::Topology;

pub const NBC_OK: c_int = 0;
pub const NBC_INVALID_PARAM: c_int = 7;
pub const NBC_INVALID_TOPOLOGY_COMM: c_int = 8;

fn nbc_call(name: &'static str, body: impl FnOnce(Call) -> Result<()>) -> c_int {
    match guard(name, body).map_err(|error| error.class()) {
        Ok(()) => NBC_OK,
        Err(Class::Topology) => NBC_INVALID_TOPOLOGY_COMM,
        Err(_) => NBC_INVALID_PARAM,
    }
}

fn ompi_call(name: &'static str, body: impl FnOnce(Call) -> Result<()>) -> c_int {
    match guard(name, body).map_err(|error| error.class()) {
        Ok(()) => SUCCESS,
        Err(Class::Topology) => error_code(Class::Arg),
        Err(class) => error_code(class),
    }
}

/// The symbol behind NBC_Comm_neighbors_count: graphcomm_neighbors_count with the NBC_* codes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_nbc_neighbors_count(
    comm: MPI_Comm,
    indegree: *mut c_int,
    outdegree: *mut c_int,
    weighted: *mut c_int,
) -> c_int {
    // SAFETY: the caller's contract.
    nbc_call("NBC_Comm_neighbors_count", |_| unsafe {
        Rules::Whole.count(comm, [indegree, outdegree, weighted])
    })
}

/// The symbol behind NBC_Comm_neighbors: graphcomm_neighbors with the NBC_* codes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_nbc_neighbors(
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
    nbc_call("NBC_Comm_neighbors", |_| unsafe { Rules::Whole.list(comm, incoming, outgoing) })
}

/// As graphcomm_neighbors_count, but no topology gives MPI_ERR_ARG.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ompi_comm_neighbors_count(
    comm: MPI_Comm,
    indegree: *mut c_int,
    outdegree: *mut c_int,
    weighted: *mut c_int,
) -> c_int {
    // SAFETY: the caller's contract.
    ompi_call("ompi_comm_neighbors_count", |_| unsafe {
        Rules::Whole.count(comm, [indegree, outdegree, weighted])
    })
}

/// As graphcomm_neighbors, but no topology gives MPI_ERR_ARG.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ompi_comm_neighbors(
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
    ompi_call("ompi_comm_neighbors", |_| unsafe { Rules::Whole.list(comm, incoming, outgoing) })
}

/// Local. Returns 1 and both neighbour lists in one block, which the caller releases with
/// free(*send_procs); or 0, having written nothing. `rank` says whose lists are wanted in an
/// MPI_GRAPH topology, and is ignored in the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn create_proclists_from_mpi_comm_topology(
    comm: MPI_Comm,
    rank: c_int,
    nsend_procs: *mut c_int,
    send_procs: *mut *mut c_int,
    nrecv_procs: *mut c_int,
    recv_procs: *mut *mut c_int,
) -> c_int {
    // SAFETY: the caller's contract. The outputs may coincide, so no reference to one is kept.
    let outcome = guard("create_proclists_from_mpi_comm_topology", |_| unsafe {
        output("nsend_procs", nsend_procs)?;
        output("send_procs", send_procs)?;
        output("nrecv_procs", nrecv_procs)?;
        output("recv_procs", recv_procs)?;
        let (ranks, outdegree, first_source) = proclists(&Comm::from_raw(comm)?, rank)?;
        let indegree = ranks.len() - first_source;
        let block = memory::into_malloced(ranks)?;
        nrecv_procs.write(indegree as c_int);
        recv_procs.write(block.add(first_source));
        nsend_procs.write(outdegree as c_int);
        send_procs.write(block);
        Ok(())
    });
    outcome.is_ok().into()
}

/// ZMPI's block, the number of destinations at its front, and where its sources start.
fn proclists(comm: &Comm, rank: c_int) -> Result<(Vec<c_int>, usize, usize)> {
    let Neighbors { shape, sources, destinations, .. } = &Topology::of(comm)?.neighbors;
    let mut block = match shape {
        Arrangement::Graph => comm.graph_neighbors(rank)?,
        _ => destinations.ranks.clone(),
    };
    let outdegree = block.len();
    if *shape != Arrangement::DistributedGraph {
        return Ok((block, outdegree, 0));
    }
    block.extend(&sources.ranks);
    Ok((block, outdegree, outdegree))
}
