//! Two-sided discovery.
#![expect(non_camel_case_types, reason = "these are the names in C")]

mod callbacks;
mod indices;
mod options;
mod records;

use std::ffi::{c_int, c_void};

use crate::mpi::{MPI_Comm, MPI_Datatype, MPI_Request};
use callbacks::{Callbacks, graphcomm_two_sided_receive, graphcomm_two_sided_send};
use indices::IndexArguments;
use options::graphcomm_two_sided_options;
use records::RecordArguments;

/// Sends record i of `todata` to `toranks[i]`, and learns who sent records here. Collective.
///
/// A record is `count` elements of `datatype`, and has the same size on every rank. Targets may
/// repeat, and may include this rank. `*nfrom` records arrive, ascending by source and in each
/// sender's order; record i came from `(*fromranks)[i]`. `fromdata` is the address of a pointer, or
/// NULL to discard the records. Release both arrays with `free`; an empty one is NULL.
///
/// A wrong argument on one rank gives every rank the same error class, and empty outputs.
///
/// A record may be empty. The datatype's lower bound must be 0, and its data must lie within its
/// extent. Gaps arrive as zeros.
///
/// - Errors: `MPI_ERR_RANK` for a target that is out of range, `MPI_ERR_COUNT` for a negative count
///   or sizes that differ, `MPI_ERR_TYPE` for an unfit datatype, and `MPI_ERR_ARG` or
///   `MPI_ERR_BUFFER` for a null pointer or an unknown setting. A null communicator, and a lack of
///   memory for the outputs, fail only their own rank.
/// - Messages: one sparse exchange.
/// - Memory: the outputs, and a copy of the records if they have gaps or are not grouped by target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_build_two_sided(
    comm: MPI_Comm,
    count: c_int,
    datatype: MPI_Datatype,
    nto: c_int,
    toranks: *const c_int,
    todata: *const c_void,
    nfrom: *mut c_int,
    fromranks: *mut *mut c_int,
    fromdata: *mut c_void,
) -> c_int {
    let options = std::ptr::null();
    // SAFETY: the caller's contract.
    unsafe {
        RecordArguments {
            comm,
            count,
            datatype,
            nto,
            toranks,
            todata,
            nfrom,
            fromranks,
            fromdata,
            options,
        }
        .build("graphcomm_build_two_sided")
    }
}

/// `graphcomm_build_two_sided` with a choice of algorithm or allocator. `options` may be NULL.
///
/// Ranks that choose different algorithms hang. A rank whose `options` are wrong runs the default
/// algorithm, so the call also hangs if the others chose another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_build_two_sided_with(
    comm: MPI_Comm,
    count: c_int,
    datatype: MPI_Datatype,
    nto: c_int,
    toranks: *const c_int,
    todata: *const c_void,
    nfrom: *mut c_int,
    fromranks: *mut *mut c_int,
    fromdata: *mut c_void,
    options: *const graphcomm_two_sided_options,
) -> c_int {
    // SAFETY: the caller's contract.
    unsafe {
        RecordArguments {
            comm,
            count,
            datatype,
            nto,
            toranks,
            todata,
            nfrom,
            fromranks,
            fromdata,
            options,
        }
        .build("graphcomm_build_two_sided_with")
    }
}

/// `graphcomm_build_two_sided_with`, then calls `send` for each target in the order of `toranks`
/// and `receive` for each arrival in the order of `fromranks`, and completes their requests.
///
/// The callbacks get a private communicator, `ntags` fresh tags and `state`. `ntags` is the same on
/// every rank and may be 0. A NULL callback is skipped. If a callback returns non-zero, its rank
/// makes no more callbacks, all requests are given up, and every rank returns such a value.
///
/// A rank that failed returns its own value, and the others that of the lowest rank that failed.
/// The call returns only once every rank has run its callbacks. A callback may call MPI and
/// graphcomm, and must return, not throw or `longjmp`. Errors on its communicator are returned, and
/// it uses no other tag there, not even `MPI_ANY_TAG`. A tag comes round again only after all
/// others up to `MPI_TAG_UB`. A discarded record lasts until the call returns.
///
/// - Errors: `MPI_ERR_COUNT` if `ntags` differs among ranks or exceeds a third of MPI's tags. A
///   request that fails is reported only on its own rank.
/// - Messages: the discovery's, a small allreduce, and the callbacks' own.
/// - Memory: the discovery's, and `ntags` requests for each target and each arrival.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_build_two_sided_callbacks(
    comm: MPI_Comm,
    count: c_int,
    datatype: MPI_Datatype,
    nto: c_int,
    toranks: *const c_int,
    todata: *const c_void,
    nfrom: *mut c_int,
    fromranks: *mut *mut c_int,
    fromdata: *mut c_void,
    ntags: c_int,
    send: graphcomm_two_sided_send,
    receive: graphcomm_two_sided_receive,
    state: *mut c_void,
    options: *const graphcomm_two_sided_options,
) -> c_int {
    let arguments = RecordArguments {
        comm,
        count,
        datatype,
        nto,
        toranks,
        todata,
        nfrom,
        fromranks,
        fromdata,
        options,
    };
    // SAFETY: the caller's contract.
    unsafe {
        Callbacks { ntags, send, receive, state, outputs: None }
            .build("graphcomm_build_two_sided_callbacks", &arguments)
    }
}

/// `graphcomm_build_two_sided_callbacks`, but the caller completes the requests and frees the arrays.
///
/// `*toreqs` has `ntags` requests for each target, and `*fromreqs` as many for each arrival.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_build_two_sided_requests(
    comm: MPI_Comm,
    count: c_int,
    datatype: MPI_Datatype,
    nto: c_int,
    toranks: *const c_int,
    todata: *const c_void,
    nfrom: *mut c_int,
    fromranks: *mut *mut c_int,
    fromdata: *mut c_void,
    ntags: c_int,
    toreqs: *mut *mut MPI_Request,
    fromreqs: *mut *mut MPI_Request,
    send: graphcomm_two_sided_send,
    receive: graphcomm_two_sided_receive,
    state: *mut c_void,
    options: *const graphcomm_two_sided_options,
) -> c_int {
    let arguments = RecordArguments {
        comm,
        count,
        datatype,
        nto,
        toranks,
        todata,
        nfrom,
        fromranks,
        fromdata,
        options,
    };
    // SAFETY: the caller's contract.
    unsafe {
        Callbacks { ntags, send, receive, state, outputs: Some([toreqs, fromreqs]) }
            .build("graphcomm_build_two_sided_requests", &arguments)
    }
}

/// Sends `indices[i]` to `toranks[i]`, for each of `n` entries whose target is not negative.
/// Collective.
///
/// With NULL `indices`, an entry sends its position among the entries of all ranks. `*rows` gets the
/// `*nrows` indices that arrived, ascending and with duplicates kept; release it with `free`.
/// `rows` and `options` may be NULL. Errors are as for `graphcomm_build_two_sided`.
///
/// - Messages: a discovery, and log P more to find the positions.
/// - Memory: the output, and a copy of the indices that are sent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_redistribute_indices64(
    comm: MPI_Comm,
    n: i64,
    toranks: *const i64,
    indices: *const i64,
    nrows: *mut i64,
    rows: *mut *mut i64,
    options: *const graphcomm_two_sided_options,
) -> c_int {
    // SAFETY: the caller's contract.
    unsafe {
        IndexArguments { comm, n, toranks, indices, nrows, rows, options }
            .run("graphcomm_redistribute_indices64")
    }
}

/// `graphcomm_redistribute_indices64` for 32-bit indices.
///
/// A position that does not fit 32 bits gives `MPI_ERR_COUNT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_redistribute_indices32(
    comm: MPI_Comm,
    n: i64,
    toranks: *const i32,
    indices: *const i32,
    nrows: *mut i64,
    rows: *mut *mut i32,
    options: *const graphcomm_two_sided_options,
) -> c_int {
    // SAFETY: the caller's contract.
    unsafe {
        IndexArguments { comm, n, toranks, indices, nrows, rows, options }
            .run("graphcomm_redistribute_indices32")
    }
}
