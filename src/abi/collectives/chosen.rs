//! The calls that choose their algorithm by size.

use std::ffi::{c_int, c_void};

use super::arguments::{Rooted, allgather};
use crate::abi::boundary::call;
use crate::collectives::{Order, Shape, Tree, best_pattern, best_shape};
use crate::mpi::{MPI_Comm, MPI_Datatype, MPI_Op};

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
        allgather(call, send, receive, comm, best_pattern)
    })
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
        let tree = Tree::regular(best_shape(rooted.size, rooted.bytes()), rooted.size, rooted.root);
        rooted.broadcast(call, &tree, Order::LastToFirst, buffer)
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
        let reduction = rooted.reduction(op)?;
        let shape = match best_shape(rooted.size, rooted.bytes()) {
            // Its subtrees are not runs of ranks, so rank order would cost extra messages.
            Shape::Binary if !reduction.is_commutative => Shape::Binomial,
            shape => shape,
        };
        let tree = Tree::regular(shape, rooted.size, rooted.root);
        rooted.reduce(call, (&tree, Order::FirstToLast), &reduction, sendbuf, recvbuf)
    })
}
