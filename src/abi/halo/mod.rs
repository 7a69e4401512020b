//! Halo plans.

mod arguments;
pub(crate) mod handles;
mod ids;
mod listed;
mod runs;

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use super::boundary::{self, Call};
use super::pointers;
use crate::error::{Result, ensure};
use crate::halo::{Mirrors, Owned, Plan};
use crate::mpi::{Comm, MPI_Comm, MPI_Datatype, MPI_Op, require_running};
use arguments::Arguments;

/// Which ghosts mirror which owned elements. One thread at a time may use a plan.
///
/// A rank has fewer than 2^32 ghosts, but may own more elements. A communicator has at most 4,088
/// plans at once. If MPI fails or memory runs out in the middle of an exchange, the plan can only
/// be freed.
///
/// For each peer on its node a plan has a ring in shared memory, with room for four messages of
/// 8-byte elements, or fewer where a rank's rings would exceed 48 MiB or the node's budget. A
/// message that does not fit goes through MPI. For each other peer, and each exchange in flight, it
/// has a buffer as long as the recent messages, and at least 8 KiB. Once these have grown, an
/// exchange allocates nothing.
#[allow(non_camel_case_types)]
pub struct graphcomm_halo;

/// An exchange that has begun. A failed begin gives 0, which no exchange has.
#[allow(non_camel_case_types)]
pub type graphcomm_halo_request = u64;

/// Collective. Ghost i mirrors element `ghost_index[i]` of the `n_owned` that rank `ghost_rank[i]`
/// has. Ghosts may be in any order, repeat, or name this rank. A bad argument on one rank fails
/// the call on all, and leaves `*halo` null. The plan needs neither the arrays nor `comm` later.
///
/// In the costs of a plan, an entry is a ghost, or one of the times that an owned element is
/// mirrored.
///
/// - Errors: `MPI_ERR_RANK` for a ghost's rank that is out of range, `MPI_ERR_ARG` for such an
///   index or a null pointer, and `MPI_ERR_COUNT` for a negative count.
/// - Messages: a sparse exchange with 8 bytes for each ghost, two small allreduces, and two
///   messages to each peer on the node. Across nodes, up to eight more sparse exchanges choose the
///   routes.
/// - Memory: the plan keeps 4 bytes for each entry. Making it takes about 16 more, and 8 P bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_create(
    comm: MPI_Comm,
    n_owned: i64,
    n_ghost: i64,
    ghost_rank: *const c_int,
    ghost_index: *const i64,
    halo: *mut *mut graphcomm_halo,
) -> c_int {
    // SAFETY: the caller's contract.
    boundary::call("graphcomm_halo_create", |call| unsafe {
        let halo = pointers::output("halo", halo).map(|halo| halo.write(null_mut()));
        create(call, &Comm::from_raw(comm)?, halo, |size| {
            let owned = Owned::Indexed(pointers::count("n_owned", n_owned)?);
            let n_ghost = require_few(pointers::count("n_ghost", n_ghost)?)?;
            let ranks = pointers::array("ghost_rank", ghost_rank, n_ghost)?;
            let indices = pointers::array("ghost_index", ghost_index, n_ghost)?;
            Mirrors::new(size, owned, ranks, bytemuck::cast_slice(indices))
        })
    })
}

/// Collective. As `graphcomm_halo_create`, for elements that are numbered through all ranks in rank
/// order, from 0: ghost i mirrors the element with the number `global_index[i]`.
///
/// It adds an allgather of 8 bytes for each rank.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_create_global(
    comm: MPI_Comm,
    n_owned: i64,
    n_ghost: i64,
    global_index: *const i64,
    halo: *mut *mut graphcomm_halo,
) -> c_int {
    // SAFETY: the caller's contract.
    boundary::call("graphcomm_halo_create_global", |call| unsafe {
        let halo = pointers::output("halo", halo).map(|halo| halo.write(null_mut()));
        let given = halo.as_ref().map_err(Clone::clone).and_then(|_| {
            let n_ghost = require_few(pointers::count("n_ghost", n_ghost)?)?;
            let numbers = pointers::array("global_index", global_index, n_ghost)?;
            Ok((pointers::count("n_owned", n_owned)?, numbers))
        });
        let comm = Comm::from_raw(comm)?;
        let context = call.context(&comm, &[])?;
        let _unshared = context.unshare(&comm)?;
        let plan = Plan::new(context, Mirrors::by_global_index(context, given))?;
        *halo? = handles::register(plan);
        Ok(())
    })
}

pub(crate) fn require_few(n_ghost: usize) -> Result<usize> {
    ensure!(n_ghost >> 32 == 0, Count, "n_ghost is {n_ghost}; a rank has fewer than 2^32");
    Ok(n_ghost)
}

/// Every rank takes part whatever is wrong with its own arguments, so that all can fail together.
pub(crate) fn create<'a>(
    call: Call,
    comm: &Comm,
    halo: Result<&mut *mut graphcomm_halo>,
    mirrors: impl FnOnce(usize) -> Result<Mirrors<'a>>,
) -> Result<()> {
    let context = call.context(comm, &[])?;
    let _unshared = context.unshare(comm)?;
    let mirrors = halo.as_ref().map_err(Clone::clone).and_then(|_| mirrors(context.size()));
    let plan = Plan::new(context, mirrors)?;
    *halo? = handles::register(plan);
    Ok(())
}

/// Local, and allowed after `MPI_Finalize`. Sets `*halo` to null. Fails, and keeps the plan, while
/// an exchange is in flight.
///
/// That failure is `MPI_ERR_REQUEST`. If a peer has not yet taken a long message of a split
/// exchange, the call gives it 4 ms for each MiB. Failing that, the memory goes back in this
/// process's next exchange after the peer has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_free(halo: *mut *mut graphcomm_halo) -> c_int {
    // SAFETY: the caller's contract.
    boundary::call("graphcomm_halo_free", |_| unsafe {
        let halo = pointers::object("halo", halo)?;
        handles::plan(*halo)?.require_idle()?;
        handles::release(std::mem::replace(halo, null_mut()));
        Ok(())
    })
}

/// Collective. Sets each ghost to the element that it mirrors.
///
/// `owned` and `ghosts` must not overlap, and an empty array may be null.
///
/// - Errors: `MPI_ERR_ARG` for a null or freed plan, `MPI_ERR_BUFFER` for a null array, and
///   `MPI_ERR_TYPE` for a null datatype. Only the caller is told, and nothing is sent. A rank whose
///   peer has a datatype of another size gets `MPI_ERR_TRUNCATE`. That peer's ghosts are then
///   undefined, but the other messages are applied and the plan stays usable.
/// - Messages: one to each peer that has entries in that direction. Where a rank has many peers on
///   other nodes, short messages travel together, down to about Q + N.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_update(
    halo: *mut graphcomm_halo,
    datatype: MPI_Datatype,
    owned: *const c_void,
    ghosts: *mut c_void,
) -> c_int {
    let arguments = Arguments::update(halo, datatype, owned, ghosts);
    // SAFETY: the caller's contract.
    unsafe { arguments.run("graphcomm_halo_update") }
}

/// Collective. Sets `owned = owned op ghost` for each ghost that mirrors the element, in rank
/// order, then ghost order. `op` is built-in, a user's, or `MPI_REPLACE`.
///
/// An element without a ghost stays as it is. An operation that the datatype lacks gives
/// `MPI_ERR_OP`, and the rest is as for `graphcomm_halo_update`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_reduce(
    halo: *mut graphcomm_halo,
    datatype: MPI_Datatype,
    op: MPI_Op,
    ghosts: *const c_void,
    owned: *mut c_void,
) -> c_int {
    let arguments = Arguments::reduce(halo, datatype, op, ghosts, owned);
    // SAFETY: the caller's contract.
    unsafe { arguments.run("graphcomm_halo_reduce") }
}

/// Collective. Updates only the ghosts of the owned elements i whose `changed[i]` is not 0.
///
/// Sets `arrived[j]` to 1 for each ghost j that it writes, and clears no flag. Sets `*any_changed`
/// to whether any rank has a flag set in `changed`. Both may be null: `any_changed` on all ranks
/// or on none.
///
/// Threads can set flags without atomics. `arrived` can be the `changed` of the next exchange, or
/// of this one.
///
/// - Messages: as many as in a whole update. Beside its values, a message has 8 bytes, and 4 for
///   each value if up to 1 entry in 32 changed, or else a bit for each entry unless all changed. If
///   none changed, it is empty. `any_changed` adds a small allreduce.
/// - Memory: about 8 more bytes for each entry, for an index that the first call in each direction
///   builds in linear time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_update_changed(
    halo: *mut graphcomm_halo,
    datatype: MPI_Datatype,
    owned: *const c_void,
    ghosts: *mut c_void,
    changed: *const u8,
    arrived: *mut u8,
    any_changed: *mut c_int,
) -> c_int {
    let arguments =
        Arguments::update(halo, datatype, owned, ghosts).only(changed, arrived, any_changed);
    // SAFETY: the caller's contract.
    unsafe { arguments.run("graphcomm_halo_update_changed") }
}

/// Collective. Reduces only the ghosts j whose `changed[j]` is not 0.
///
/// Sets `arrived[i]` to 1 for each owned element i that gets a value, and clears no flag.
/// `any_changed` is as in `graphcomm_halo_update_changed`. Both may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_reduce_changed(
    halo: *mut graphcomm_halo,
    datatype: MPI_Datatype,
    op: MPI_Op,
    ghosts: *const c_void,
    owned: *mut c_void,
    changed: *const u8,
    arrived: *mut u8,
    any_changed: *mut c_int,
) -> c_int {
    let arguments =
        Arguments::reduce(halo, datatype, op, ghosts, owned).only(changed, arrived, any_changed);
    // SAFETY: the caller's contract.
    unsafe { arguments.run("graphcomm_halo_reduce_changed") }
}

/// Begins `graphcomm_halo_update`, without waiting. `owned` may change as soon as this returns,
/// and only the end touches `ghosts`.
///
/// The datatype may be freed as soon as this returns, and the request needs no freeing.
///
/// - Messages: one to each peer that has entries in that direction, never relayed. At every fourth
///   begin the other peers get an empty one, so that a rank which only sends cannot run far ahead.
/// - Memory: a copy of what is sent and received, for each exchange in flight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_update_begin(
    halo: *mut graphcomm_halo,
    datatype: MPI_Datatype,
    owned: *const c_void,
    ghosts: *mut c_void,
    request: *mut graphcomm_halo_request,
) -> c_int {
    let arguments = Arguments::update(halo, datatype, owned, ghosts);
    // SAFETY: the caller's contract.
    unsafe { arguments.begin("graphcomm_halo_update_begin", request) }
}

/// Begins `graphcomm_halo_reduce`, without waiting. `ghosts` may change as soon as this returns,
/// and only the end touches `owned`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_reduce_begin(
    halo: *mut graphcomm_halo,
    datatype: MPI_Datatype,
    op: MPI_Op,
    ghosts: *const c_void,
    owned: *mut c_void,
    request: *mut graphcomm_halo_request,
) -> c_int {
    let arguments = Arguments::reduce(halo, datatype, op, ghosts, owned);
    // SAFETY: the caller's contract.
    unsafe { arguments.begin("graphcomm_halo_reduce_begin", request) }
}

/// Begins `graphcomm_halo_update_changed`, without waiting. `owned` and `changed` may change as
/// soon as this returns, and only the end writes the results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_update_changed_begin(
    halo: *mut graphcomm_halo,
    datatype: MPI_Datatype,
    owned: *const c_void,
    ghosts: *mut c_void,
    changed: *const u8,
    arrived: *mut u8,
    any_changed: *mut c_int,
    request: *mut graphcomm_halo_request,
) -> c_int {
    let arguments =
        Arguments::update(halo, datatype, owned, ghosts).only(changed, arrived, any_changed);
    // SAFETY: the caller's contract.
    unsafe { arguments.begin("graphcomm_halo_update_changed_begin", request) }
}

/// Begins `graphcomm_halo_reduce_changed`, without waiting. `ghosts` and `changed` may change as
/// soon as this returns, and only the end writes the results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_reduce_changed_begin(
    halo: *mut graphcomm_halo,
    datatype: MPI_Datatype,
    op: MPI_Op,
    ghosts: *const c_void,
    owned: *mut c_void,
    changed: *const u8,
    arrived: *mut u8,
    any_changed: *mut c_int,
    request: *mut graphcomm_halo_request,
) -> c_int {
    let arguments =
        Arguments::reduce(halo, datatype, op, ghosts, owned).only(changed, arrived, any_changed);
    // SAFETY: the caller's contract.
    unsafe { arguments.begin("graphcomm_halo_reduce_changed_begin", request) }
}

/// Waits until the peers have begun the exchange, and completes it. Each rank may end its requests
/// in any order, each of them once. The buffers and the operation must last until then.
///
/// It never waits for a peer to end, and a peer may sit in any MPI call meanwhile. With
/// `any_changed`, or a long message that goes through MPI, it may also wait for other ranks' next
/// MPI or graphcomm call. Ending twice, or another plan's request, gives `MPI_ERR_REQUEST` and
/// changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_halo_end(
    halo: *mut graphcomm_halo,
    request: graphcomm_halo_request,
) -> c_int {
    boundary::call("graphcomm_halo_end", |_| {
        // SAFETY: the caller's contract.
        let plan = unsafe { handles::plan(halo) }?;
        require_running()?;
        plan.end(handles::number(halo, request)?)
    })
}
