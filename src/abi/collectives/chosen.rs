//! The calls that choose their algorithm by size.

use std::ffi::{c_int, c_void};

use super::arguments::{Rooted, allgather};
use crate::abi::boundary::call;
use crate::abi::pointers;
use crate::abi::sides::varied;
use crate::collectives::{Order, allgatherv, allreduce, barrier};
use crate::comm::Context;
use crate::error::ensure;
use crate::mpi::{Blocks, BlocksMut, Peers};
use crate::mpi::{
    Comm, Datatype, Elements, ElementsMut, MPI_Comm, MPI_Datatype, MPI_Op, Op, is_in_place,
};
use crate::reduction::Reduction;
use crate::schedule::choice;

/// `MPI_Allgather` on an intracommunicator. Collective.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_allgather(
    sendbuf: *const c_void,
    sendcount: c_int,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcount: c_int,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    let (send, receive) = ((sendbuf, sendcount, sendtype), (recvbuf as _, recvcount, recvtype));
    // SAFETY: the caller's contract.
    call("graphcomm_allgather", |call| unsafe {
        allgather(call, send, receive, comm, |context, bytes| {
            choice::allgather(&context.layout, bytes)
        })
    })
}

/// `MPI_Allgatherv` on an intracommunicator. Collective.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_allgatherv(
    sendbuf: *const c_void,
    sendcount: c_int,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcounts: *const c_int,
    displs: *const c_int,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: the handles and buffers are null or as `MPI_Allgatherv` requires.
    call("graphcomm_allgatherv", |call| unsafe {
        let (comm, datatype) = (Comm::from_raw(comm)?, Datatype::from_raw(recvtype)?);
        let (rank, size) = Context::rank_and_size(&comm)?;
        let placement = varied(("recvcounts", recvcounts), ("displs", displs), size)?;
        let all = Blocks::new(recvbuf, placement, &datatype, Peers::All(size))?;
        let mut own = None;
        if !is_in_place(sendbuf) {
            let count = pointers::count("sendcount", sendcount)?;
            let sent = Elements::new(sendbuf, count, Datatype::from_raw(sendtype)?)?;
            let (len, room) = (sent.packed_len(), all.block(rank).packed_len());
            ensure!(
                len == room,
                Truncate,
                "{len} bytes are sent, but this rank's block has {room}"
            );
            let start = |elements: Elements| elements.as_bytes().map(|bytes| bytes.as_ptr());
            own = (start(sent).is_none() || start(sent) != start(all.block(rank))).then_some(sent);
        }
        let context = call.context(&comm, &[("bytes", all.packed_len()? as i64)])?;
        allgatherv(context, own, &mut BlocksMut::new(all))
    })
}

/// `MPI_Barrier` on an intracommunicator. Collective.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_barrier(comm: MPI_Comm) -> c_int {
    // SAFETY: the communicator is null or valid.
    call("graphcomm_barrier", |call| barrier(call.context(&unsafe { Comm::from_raw(comm) }?, &[])?))
}

/// `MPI_Bcast` on an intracommunicator. Collective.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_bcast(
    buffer: *mut c_void,
    count: c_int,
    datatype: MPI_Datatype,
    root: c_int,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: the caller's contract.
    call("graphcomm_bcast", |call| unsafe {
        let rooted = Rooted::new(count, datatype, root, comm)?;
        rooted.broadcast(call, None, Order::LastToFirst, buffer)
    })
}

/// `MPI_Reduce` on an intracommunicator. Collective. A built-in operation also takes a derived
/// datatype that is made of one predefined type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_reduce(
    sendbuf: *const c_void,
    recvbuf: *mut c_void,
    count: c_int,
    datatype: MPI_Datatype,
    op: MPI_Op,
    root: c_int,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: the caller's contract.
    call("graphcomm_reduce", |call| unsafe {
        let rooted = Rooted::new(count, datatype, root, comm)?;
        rooted.reduce(call, (None, Order::FirstToLast), &rooted.reduction(op)?, sendbuf, recvbuf)
    })
}

/// `MPI_Allreduce` on an intracommunicator, with the same bits on every rank. Collective. The
/// operations are those of `graphcomm_reduce`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_allreduce(
    sendbuf: *const c_void,
    recvbuf: *mut c_void,
    count: c_int,
    datatype: MPI_Datatype,
    op: MPI_Op,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: the caller's contract.
    call("graphcomm_allreduce", |call| unsafe {
        let (comm, datatype) = (Comm::from_raw(comm)?, Datatype::from_raw(datatype)?);
        let count = pointers::count("count", count)?;
        let reduction = Reduction::new(Op::from_raw(op)?, &datatype)?;
        let results = ElementsMut::new(recvbuf, count, datatype)?;
        let is_apart = !is_in_place(sendbuf) && sendbuf != recvbuf;
        let own = is_apart.then(|| Elements::new(sendbuf, count, datatype)).transpose()?;
        let context = call.context(&comm, &[("bytes", results.packed_len() as i64)])?;
        allreduce(context, &reduction, own, results)
    })
}
