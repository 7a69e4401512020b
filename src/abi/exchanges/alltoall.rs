//! The all-to-all exchanges.

use std::ffi::{c_int, c_void};

use crate::abi::boundary::{Call, call, out_of_line};
use crate::abi::pointers::count;
use crate::abi::sides::{BlockArguments, usual, varied};
use crate::collectives;
use crate::comm::Context;
use crate::error::{Result, ensure};
use crate::mpi::{
    Blocks, BlocksMut, Comm, Datatype, MPI_Comm, MPI_Datatype, Peers, Placement, is_in_place,
};

/// `MPI_Alltoall` on an intracommunicator. Collective.
///
/// It takes `MPI_IN_PLACE`, and derived and differing datatypes.
///
/// - Errors: the same memory on both sides without `MPI_IN_PLACE` gives `MPI_ERR_BUFFER`. A block
///   that is longer or shorter than its receiver expects gives the receiver `MPI_ERR_TRUNCATE` once
///   the exchange is over, and nothing outside its blocks is written.
/// - Messages: one sparse exchange.
/// - Memory: a few words for each of the P ranks. `MPI_IN_PLACE` adds a copy of the buffer, and a
///   datatype with gaps a packed copy of its side.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_alltoall(
    sendbuf: *const c_void,
    sendcount: c_int,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcount: c_int,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: the caller's contract.
    call("graphcomm_alltoall", |call| unsafe {
        let comm = Comm::from_raw(comm)?;
        let outgoing =
            (!is_in_place(sendbuf)).then(|| count("sendcount", sendcount)).transpose()?;
        let send =
            outgoing.map(|count| BlockArguments(sendbuf, Placement::Uniform(count), sendtype));
        let receive =
            BlockArguments(recvbuf, Placement::Uniform(count("recvcount", recvcount)?), recvtype);
        exchange(call, &comm, Context::size_of(&comm)?, send, receive)
    })
}

/// `MPI_Alltoallv` on an intracommunicator. Collective.
///
/// The displacements may be in any order, and the rest is as for `graphcomm_alltoall`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_alltoallv(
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
    call("graphcomm_alltoallv", |call| unsafe {
        let comm = Comm::from_raw(comm)?;
        let size = Context::size_of(&comm)?;
        let outgoing = || varied(("sendcounts", sendcounts), ("sdispls", sdispls), size);
        let outgoing = (!is_in_place(sendbuf)).then(outgoing).transpose()?;
        let incoming = varied(("recvcounts", recvcounts), ("rdispls", rdispls), size)?;
        let send = outgoing.map(|placement| BlockArguments(sendbuf, placement, sendtype));
        exchange(call, &comm, size, send, BlockArguments(recvbuf, incoming, recvtype))
    })
}

/// # Safety
/// The sides are as MPI requires, except that anything may be null.
#[inline(always)]
pub(crate) unsafe fn exchange(
    call: Call,
    comm: &Comm,
    size: usize,
    send: Option<BlockArguments>,
    receive: BlockArguments,
) -> Result<()> {
    // SAFETY: the same terms.
    unsafe {
        match send.as_ref().and_then(|send| usual(send, &receive, [size; 2])) {
            Some((send, mut receive)) => {
                collectives::alltoall_dense(call.context(comm, &[])?, &send, &mut receive)
            }
            None => out_of_line(move || exchange_any(call, comm, size, send, receive)),
        }
    }
}

/// # Safety
/// As for [`exchange`].
unsafe fn exchange_any(
    call: Call,
    comm: &Comm,
    size: usize,
    send: Option<BlockArguments>,
    BlockArguments(recvbuf, incoming, recvtype): BlockArguments,
) -> Result<()> {
    // SAFETY: the caller's contract.
    unsafe {
        let received = Datatype::from_raw(recvtype)?;
        let receive = Blocks::new(recvbuf, incoming, &received, Peers::All(size))?;
        let Some(BlockArguments(sendbuf, outgoing, sendtype)) = send else {
            return collectives::alltoall(
                call.context(comm, &[])?,
                None,
                &mut BlocksMut::new(receive),
            );
        };
        let sent = if sendtype == recvtype { received } else { Datatype::from_raw(sendtype)? };
        let send = Blocks::new(sendbuf, outgoing, &sent, Peers::All(size))?;
        ensure!(!send.coincides_with(&receive), Buffer, "sendbuf is recvbuf; use MPI_IN_PLACE");
        collectives::alltoall(call.context(comm, &[])?, Some(&send), &mut BlocksMut::new(receive))
    }
}
