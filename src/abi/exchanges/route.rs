//! Sends each record to a rank of its own.

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use crate::abi::boundary::call;
use crate::abi::pointers::{array, count, output};
use crate::error::Result;
use crate::memory::{self, into_malloced};
use crate::mpi::{Comm, Datatype, Elements, ElementsMut, MPI_Comm, MPI_Datatype, PrivateComm};
use crate::two_sided::records::RecordType;
use crate::two_sided::route::{Records, Routed, route};

/// Collective. Sends record i of `n`, each one element of `datatype`, to rank `to[i]`.
///
/// `received` is the address of a pointer. `*n_received` records arrive there, by source rank and
/// then in their source's order, and record i came from rank `(*from)[i]`. `from` may be null.
/// The caller frees both arrays. A bad argument on one rank fails the call on all, and leaves the
/// outputs 0 and null.
///
/// The datatype has the same size on every rank. Its lower bound must be 0, and its data must lie
/// within its extent. Gaps arrive as zeros. Time is linear in the records.
///
/// - Errors: `MPI_ERR_RANK` for an entry of `to` that is no rank, `MPI_ERR_COUNT` for a negative
///   `n` or sizes that differ, `MPI_ERR_TYPE` for an unfit datatype, and `MPI_ERR_ARG` or
///   `MPI_ERR_BUFFER` for a null pointer. Only a null communicator can leave the other ranks
///   waiting, and only a lack of memory for the outputs can fail one rank alone.
/// - Messages: one sparse exchange, with the counts inside. A round holds 32 P KiB, but from 256
///   KiB to 64 MiB. If some rank has more, there is an exchange for each round, two more, and a
///   small allreduce.
/// - Memory: the result, and a copy of one round. A datatype with gaps adds a packed copy of each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_route(
    comm: MPI_Comm,
    datatype: MPI_Datatype,
    n: i64,
    to: *const c_int,
    records: *const c_void,
    n_received: *mut i64,
    received: *mut c_void,
    from: *mut *mut c_int,
) -> c_int {
    // SAFETY: the caller's contract, throughout.
    call("graphcomm_route", |call| unsafe {
        let n_received = output("n_received", n_received).map(|it| it.write(0));
        let received = output("received", received.cast()).map(|it| it.write(null_mut()));
        let from = from.cast::<MaybeUninit<*mut c_int>>().as_mut().map(|it| it.write(null_mut()));
        let outputs = n_received.and_then(|n_received| Ok((n_received, received?)));
        let comm = Comm::from_raw(comm)?;
        let outgoing = outputs.as_ref().map_err(Clone::clone).and_then(|_| {
            let (n, record) = (count("n", n)?, RecordType::new(1, Datatype::from_raw(datatype)?)?);
            let records = Elements::new(records, n, record.datatype)?;
            Ok(Records { record, targets: array("to", to, n)?, records })
        });
        let context = call.context(&comm, &[])?;
        let routed = route(context, outgoing.as_ref().map_err(Clone::clone))?;
        let ((n_received, received), len) = (outputs?, routed.len());
        let sources = from.is_some().then(|| routed.source_of_each()).transpose()?;
        *received = laid_out(&context.comm, outgoing?.record, routed)?;
        *n_received = len as i64;
        from.zip(sources)
            .map_or(Ok(()), |(from, sources)| into_malloced(sources).map(|it| *from = it))
    })
}

/// Gaps are zeros.
fn laid_out(comm: &PrivateComm, record: RecordType, mut routed: Routed) -> Result<*mut u8> {
    if record.datatype.dense {
        return routed.packed.into_malloced();
    }
    let len = routed.len();
    let mut spread = memory::zeroed::<u8>(len.saturating_mul(record.stride()))?;
    // SAFETY: a record's data lies within its stride, and there is one for each record.
    let mut elements =
        unsafe { ElementsMut::new(spread.as_mut_ptr().cast(), len, record.datatype) }?;
    elements.unpack_from(comm, &routed.packed.bytes_mut()[..elements.packed_len()])?;
    into_malloced(spread)
}
