//! SimGrid's allgather and MPIBlib's trees, under their own names.

use std::ffi::{c_int, c_void};

use crate::abi::boundary::call;
use crate::abi::collectives::arguments::{Rooted, allgather};
use crate::abi::pointers::output;
use crate::collectives::{Allgather, Order, Shape, Tree};
use crate::error::Result;
use crate::mpi::{MPI_Comm, MPI_Datatype, MPI_Op};

/// While this is not 0, the root of each `MPIB_*` call prints its tree to stdout, for Graphviz.
#[unsafe(no_mangle)]
pub static mut mpib_coll_verbose: c_int = 0;

unsafe extern "C" {
    /// cbindgen:ignore
    static stdout: *mut libc::FILE;
}

/// The binomial tree, printed if the program asks for that.
fn binomial_tree(rooted: &Rooted) -> Result<Tree> {
    let tree = Tree::regular(Shape::Binomial, rooted.size, rooted.root);
    // SAFETY: the program does not set it during a call.
    if unsafe { mpib_coll_verbose } != 0 && rooted.rank == rooted.root {
        let text = tree.to_graphviz();
        // SAFETY: the text has this length. C's stream keeps it in order with the program's output.
        unsafe {
            libc::fwrite(text.as_ptr().cast(), 1, text.len(), stdout);
            libc::fflush(stdout);
        }
    }
    Ok(tree)
}

/// `MPI_Allgather` by recursive doubling, on any number of ranks. Collective.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smpi_coll_tuned_allgather_rdb(
    sbuf: *mut c_void,
    send_count: c_int,
    send_type: MPI_Datatype,
    rbuf: *mut c_void,
    recv_count: c_int,
    recv_type: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    let (send, receive) = ((sbuf as _, send_count, send_type), (rbuf as _, recv_count, recv_type));
    // SAFETY: the caller's contract.
    call("smpi_coll_tuned_allgather_rdb", |call| unsafe {
        allgather(call, send, receive, comm, |_, _| Allgather::Doubling)
    })
}

/// `MPI_Bcast` over the binomial tree, in the order `R2L`. Collective.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn MPIB_Bcast_binomial(
    buffer: *mut c_void,
    count: c_int,
    datatype: MPI_Datatype,
    root: c_int,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: the caller's contract.
    call("MPIB_Bcast_binomial", |call| unsafe {
        let rooted = Rooted::new(count, datatype, root, comm)?;
        rooted.broadcast(call, Some(&binomial_tree(&rooted)?), Order::LastToFirst, buffer)
    })
}

/// `MPI_Reduce` over the binomial tree, in the order `L2R`. Collective.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn MPIB_Reduce_binomial(
    sendbuf: *mut c_void,
    recvbuf: *mut c_void,
    count: c_int,
    datatype: MPI_Datatype,
    op: MPI_Op,
    root: c_int,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: the caller's contract.
    call("MPIB_Reduce_binomial", |call| unsafe {
        let rooted = Rooted::new(count, datatype, root, comm)?;
        let (reduction, tree) = (rooted.reduction(op)?, binomial_tree(&rooted)?);
        rooted.reduce(call, (Some(&tree), Order::FirstToLast), &reduction, sendbuf, recvbuf)
    })
}

/// For `graphcomm/mpib_tree.hpp`: checks a call's arguments, and gives what a `Builder` needs.
/// `bytes` is `count` times the extent, at most `INT_MAX`. Local.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_mpib_builder_arguments(
    count: c_int,
    datatype: MPI_Datatype,
    root: c_int,
    comm: MPI_Comm,
    size: *mut c_int,
    rank: *mut c_int,
    bytes: *mut c_int,
) -> c_int {
    // SAFETY: the caller's contract.
    call("graphcomm_mpib_builder_arguments", |_| unsafe {
        let rooted = Rooted::new(count, datatype, root, comm)?;
        let span = rooted.count.saturating_mul(rooted.datatype.extent.unsigned_abs());
        output("size", size)?.write(rooted.size as c_int);
        output("rank", rank)?.write(rooted.rank as c_int);
        output("bytes", bytes)?.write(span.try_into().unwrap_or(c_int::MAX));
        Ok(())
    })
}
