//! The calls that choose their algorithm by size.

use std::ffi::{c_int, c_void};
use std::ptr::{null, null_mut};

use super::arguments::{Rooted, allgather};
use super::repeat::{self, Kind, signature};
use crate::abi::boundary::call;
use crate::abi::pointers;
use crate::abi::sides::varied;
use crate::collectives::{Allgather, Order, allgatherv, allreduce, barrier};
use crate::comm::Context;
use crate::error::ensure;
use crate::mpi::{Blocks, BlocksMut, Peers};
use crate::mpi::{
    Comm, Datatype, Elements, ElementsMut, MPI_Comm, MPI_Datatype, MPI_Op, Op, is_in_place,
};
use crate::reduction::{KeptOperator, Reduction};
use crate::schedule::choice;

/// `MPI_Allgather` on an intracommunicator. Collective.
///
/// - Method: short blocks go by recursive doubling, and long ones round a ring. With two levels, a
///   short block crosses to each node once, and the ring enters each node once.
/// - Messages: about log P for short blocks, or up to Q + N across nodes, and P - 1 for long ones.
/// - Memory: a few buffers of up to 4 MiB, and 8 KiB for each message. Blocks of under 64 KiB need
///   a packed copy of the result if the datatype has gaps.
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
    let signature =
        signature(Kind::Allgather, sendbuf, [recvcount, sendcount], (recvtype, sendtype));
    // SAFETY: the handles and buffers are null or as `MPI_Allgather` requires.
    call("graphcomm_allgather", |call| unsafe {
        repeat::run_or(comm, signature, sendbuf, recvbuf, move || {
            let (send, receive) =
                ((sendbuf, sendcount, sendtype), (recvbuf as _, recvcount, recvtype));
            allgather(call, send, receive, comm, |context, bytes| {
                choice::allgather(&context.layout, bytes)
            })?;

            let (comm, datatype) = (Comm::from_raw(comm)?, Datatype::from_raw(recvtype)?);
            let (context, bytes) = (Context::of(&comm)?, recvcount as usize * datatype.size);
            let algorithm = choice::allgather(&context.layout, bytes);
            let total = bytes * context.size();
            let is_plain = is_in_place(sendbuf)
                || (sendtype == recvtype && sendbuf.addr().wrapping_sub(recvbuf.addr()) >= total);
            let operator = (is_plain
                && matches!(algorithm, Allgather::Doubling | Allgather::TwoHops))
            .then(KeptOperator::default);
            let lens = [if is_in_place(sendbuf) { 0 } else { bytes }, total];
            repeat::remember(context, signature, (&datatype, bytes), lens, operator)
        })
    })
}

/// `MPI_Allgatherv` on an intracommunicator. Collective.
///
/// It runs as an allgather of blocks that are padded to the longest, with a packed copy of the
/// result, or else round the ring.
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
///
/// It runs as a short allreduce.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_barrier(comm: MPI_Comm) -> c_int {
    // SAFETY: the communicator is null or valid.
    call("graphcomm_barrier", |call| unsafe {
        let signature = signature(Kind::Barrier, null(), [0; 2], (0, 0));
        repeat::run_or(comm, signature, null(), null_mut(), move || {
            let comm = Comm::from_raw(comm)?;
            let context = call.context(&comm, &[])?;
            barrier(context)?;
            context.remember(signature, KeptOperator::default(), [0; 2])
        })
    })
}

/// `MPI_Bcast` on an intracommunicator. Collective.
///
/// - Method: a binomial tree for short messages, a binary tree for longer ones, and a chain for the
///   longest. With two levels there is a tree of the nodes' leaders and one below each, and the
///   binomial trees are in base four. A long message moves in segments, one behind another.
/// - Messages: for each segment, one along each edge of the tree, so at most about 2 log P at a
///   rank. With two levels, only N - 1 edges join different nodes.
/// - Memory: a few buffers of up to 1 MiB. A rank that only sends never gets more than about 4 MiB
///   ahead of its peer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_bcast(
    buffer: *mut c_void,
    count: c_int,
    datatype: MPI_Datatype,
    root: c_int,
    comm: MPI_Comm,
) -> c_int {
    let signature = signature(Kind::Broadcast, null(), [count, root], (datatype, 0));
    // SAFETY: the handles and the buffer are null or as `MPI_Bcast` requires.
    call("graphcomm_bcast", |call| unsafe {
        repeat::run_or(comm, signature, buffer, buffer, move || {
            let rooted = Rooted::new(count, datatype, root, comm)?;
            rooted.broadcast(call, None, Order::LastToFirst, buffer)?;
            let (context, bytes) = (Context::of(&rooted.comm)?, rooted.bytes());
            let lens = if rooted.rank == rooted.root { [bytes, 0] } else { [0, bytes] };
            repeat::remember(
                context,
                signature,
                (&rooted.datatype, bytes),
                lens,
                Some(<_>::default()),
            )
        })
    })
}

/// `MPI_Reduce` on an intracommunicator. Collective. A built-in operation also takes a derived
/// datatype that is made of one predefined type.
///
/// The trees and the costs are those of `graphcomm_bcast`, but an operation that does not commute
/// takes one level, and a binomial tree in place of the binary one. `MPI_REPLACE`, or an operation
/// that the datatype lacks, gives `MPI_ERR_OP`.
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
    let signature = signature(Kind::Reduce, sendbuf, [count, root], (datatype, op));
    // SAFETY: the handles and buffers are null or as `MPI_Reduce` requires.
    call("graphcomm_reduce", |call| unsafe {
        repeat::run_or(comm, signature, sendbuf, recvbuf, move || {
            let rooted = Rooted::new(count, datatype, root, comm)?;
            let reduction = rooted.reduction(op)?;
            rooted.reduce(call, (None, Order::FirstToLast), &reduction, sendbuf, recvbuf)?;
            let (context, bytes, is_root) =
                (Context::of(&rooted.comm)?, rooted.bytes(), rooted.rank == rooted.root);
            let lens =
                [!is_in_place(sendbuf), is_root].map(|is_used| if is_used { bytes } else { 0 });
            let operator = KeptOperator::of(&reduction).filter(|_| !is_root || sendbuf != recvbuf);
            repeat::remember(context, signature, (&rooted.datatype, bytes), lens, operator)
        })
    })
}

/// `MPI_Allreduce` on an intracommunicator, with the same bits on every rank. Collective. The
/// operations are those of `graphcomm_reduce`.
///
/// - Method: recursive doubling for a short value, and recursive halving and then doubling for a
///   long one. With two levels, a short value goes up to the node's leader, among the leaders and
///   down again, and the largest halves of a long one stay within a node.
/// - Messages: at most about 2 log P. Of a long value, each rank sends about twice its length in
///   all.
/// - Memory: a few buffers of up to 2 MiB.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_allreduce(
    sendbuf: *const c_void,
    recvbuf: *mut c_void,
    count: c_int,
    datatype: MPI_Datatype,
    op: MPI_Op,
    comm: MPI_Comm,
) -> c_int {
    let signature = signature(Kind::Allreduce, sendbuf, [count, 0], (datatype, op));
    // SAFETY: the handles and buffers are null or as `MPI_Allreduce` requires.
    call("graphcomm_allreduce", |call| unsafe {
        repeat::run_or(comm, signature, sendbuf, recvbuf, move || {
            let (comm, datatype) = (Comm::from_raw(comm)?, Datatype::from_raw(datatype)?);
            let count = pointers::count("count", count)?;
            let reduction = Reduction::new(Op::from_raw(op)?, &datatype)?;
            let results = ElementsMut::new(recvbuf, count, datatype)?;
            let is_apart = !is_in_place(sendbuf) && sendbuf != recvbuf;
            let own = is_apart.then(|| Elements::new(sendbuf, count, datatype)).transpose()?;
            let bytes = results.packed_len();
            let context = call.context(&comm, &[("bytes", bytes as i64)])?;
            allreduce(context, &reduction, own, results)?;
            let operator = KeptOperator::of(&reduction).filter(|_| sendbuf != recvbuf);
            let lens = [if is_apart { bytes } else { 0 }, bytes];
            repeat::remember(context, signature, (&datatype, bytes), lens, operator)
        })
    })
}
