//! The neighbour exchange.

use std::ffi::{c_int, c_void};

use crate::abi::boundary::{Call, call, out_of_line};
use crate::abi::pointers::count;
use crate::abi::sides::{BlockArguments, usual, varied};
use crate::error::{Result, ensure};
use crate::mpi::{Blocks, BlocksMut, Comm, Datatype, MPI_Comm, MPI_Datatype, Peers, Placement};
use crate::topology::Topology;

/// Collective. MPI_Neighbor_alltoall as MPI 4.1 defines it: in a grid the block of slot s arrives
/// in slot s ^ 1, and in a graph the k-th copy of an edge meets the k-th copy. MPI_PROC_NULL slots
/// stay as they are. A rank that is sent another length than it expects gets MPI_ERR_TRUNCATE.
///
/// The two sides may use different datatypes. With a predefined type that has no gaps, a repeated
/// exchange allocates nothing.
///
/// - Errors: no topology gives `MPI_ERR_TOPOLOGY`, and so does, on every rank, an edge that only
///   one of its two ranks lists. `MPI_IN_PLACE`, or the same memory on both sides, gives
///   `MPI_ERR_BUFFER`. After `MPI_ERR_TRUNCATE` the received blocks are undefined, nothing outside
///   them has been written, and the communicator still works.
/// - Messages: one for each slot, even an empty one. Where a rank has many neighbours on other
///   nodes, short blocks travel together, down to about Q + N messages. The first exchange waits
///   for all ranks, as it checks the lists and chooses the routes in a small allreduce and up to
///   four sparse exchanges. Later ones wait only for neighbours.
/// - Memory: 8 KiB for each source that is reached through MPI, and a copy of the blocks that
///   travel together. A datatype with gaps adds a packed copy of its side.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_neighbor_alltoall(
    sendbuf: *const c_void,
    sendcount: c_int,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcount: c_int,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: the caller's contract.
    call("graphcomm_neighbor_alltoall", |call| unsafe {
        let comm = Comm::from_raw(comm)?;
        let topology = Topology::of(&comm)?;
        let send =
            BlockArguments(sendbuf, Placement::Uniform(count("sendcount", sendcount)?), sendtype);
        let receive =
            BlockArguments(recvbuf, Placement::Uniform(count("recvcount", recvcount)?), recvtype);
        exchange(call, &comm, topology, send, receive)
    })
}

/// Collective. As graphcomm_neighbor_alltoall, with a count and a displacement for each slot. The
/// two buffers may be one array, if no received block overlaps another block.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_neighbor_alltoallv(
    sendbuf: *const c_void,
    sendcounts: *const c_int,
    sdispls: *const c_int,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcounts: *const c_int,
    rdispls: *const c_int,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: the caller's contract.
    call("graphcomm_neighbor_alltoallv", |call| unsafe {
        let comm = Comm::from_raw(comm)?;
        let topology = Topology::of(&comm)?;
        let outdegree = topology.neighbors.destinations.ranks.len();
        let indegree = topology.neighbors.sources.ranks.len();
        let outgoing = varied(("sendcounts", sendcounts), ("sdispls", sdispls), outdegree)?;
        let incoming = varied(("recvcounts", recvcounts), ("rdispls", rdispls), indegree)?;
        let (send, receive) = (
            BlockArguments(sendbuf, outgoing, sendtype),
            BlockArguments(recvbuf, incoming, recvtype),
        );
        exchange(call, &comm, topology, send, receive)
    })
}

/// # Safety
/// The sides are as MPI's neighbour collectives require, except that anything may be null.
#[inline(always)]
pub(crate) unsafe fn exchange(
    call: Call,
    comm: &Comm,
    topology: &Topology,
    send: BlockArguments,
    receive: BlockArguments,
) -> Result<()> {
    let slots =
        [&topology.neighbors.destinations, &topology.neighbors.sources].map(|it| it.ranks.len());
    // SAFETY: the same terms.
    unsafe {
        match usual(&send, &receive, slots) {
            Some((send, mut receive)) => {
                topology.exchange_dense(call.context(comm, &[])?, &send, &mut receive)
            }
            None => out_of_line(move || exchange_any(call, comm, topology, send, receive)),
        }
    }
}

/// # Safety
/// As for [`exchange`].
unsafe fn exchange_any(
    call: Call,
    comm: &Comm,
    topology: &Topology,
    BlockArguments(sendbuf, outgoing, sendtype): BlockArguments,
    BlockArguments(recvbuf, incoming, recvtype): BlockArguments,
) -> Result<()> {
    let neighbors = &topology.neighbors;
    // SAFETY: the caller's contract.
    unsafe {
        let sent = Datatype::from_raw(sendtype)?;
        let received = if recvtype == sendtype { sent } else { Datatype::from_raw(recvtype)? };
        let send =
            Blocks::new(sendbuf, outgoing, &sent, Peers::Listed(&neighbors.destinations.ranks))?;
        let receive =
            Blocks::new(recvbuf, incoming, &received, Peers::Listed(&neighbors.sources.ranks))?;
        ensure!(!send.coincides_with(&receive), Buffer, "sendbuf and recvbuf are the same memory");
        topology.exchange(call.context(comm, &[])?, &send, &mut BlocksMut::new(receive))
    }
}
