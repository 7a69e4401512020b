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
#[allow(non_camel_case_types)]
pub struct graphcomm_halo;

/// An exchange that has begun. A failed begin gives 0, which no exchange has.
#[allow(non_camel_case_types)]
pub type graphcomm_halo_request = u64;

/// Collective. Ghost i mirrors element `ghost_index[i]` of the `n_owned` that rank `ghost_rank[i]`
/// has. Ghosts may be in any order, repeat, or name this rank. A bad argument on one rank fails
/// the call on all, and leaves `*halo` null. The plan needs neither the arrays nor `comm` later.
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
