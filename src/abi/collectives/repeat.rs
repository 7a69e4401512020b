//! A short call with the same arguments as an earlier one goes straight to its schedule.
//!
//! Those arguments were checked then, and predefined handles never change their meaning. Only the
//! buffers are checked again, and any doubt about them leaves the call to the full checks.

use std::ffi::{c_int, c_void};

use crate::abi::boundary::out_of_line;
use crate::comm::{Context, State};
use crate::error::Result;
use crate::memory::Bytes;
use crate::mpi::{Datatype, Handle, MPI_Comm, is_in_place};
use crate::reduction::KeptOperator;
use crate::schedule::{Repeat, Signature, choice};

#[derive(Clone, Copy)]
pub enum Kind {
    Allgather,
    Allreduce,
    Barrier,
    Broadcast,
    Reduce,
}

/// `other` is the root, or a second count.
#[inline(always)]
pub fn signature(
    kind: Kind,
    sendbuf: *const c_void,
    [count, other]: [c_int; 2],
    (first, second): (impl Handle, impl Handle),
) -> Signature {
    let (call, numbers) = (kind as u64, u64::from(count as u32) | u64::from(other as u32) << 32);
    Signature(call << 1 | u64::from(is_in_place(sendbuf)), numbers, first.bits(), second.bits())
}

/// Runs the call, or else `checked`, which has the full checks.
///
/// # Safety
/// As for [`run`].
#[inline(always)]
pub unsafe fn run_or(
    comm: MPI_Comm,
    signature: Signature,
    input: *const c_void,
    output: *mut c_void,
    checked: impl FnOnce() -> Result<()>,
) -> Result<()> {
    // SAFETY: the same buffers.
    unsafe { run(comm, signature, input, output) }.unwrap_or_else(|| out_of_line(checked))
}

/// # Safety
/// Each buffer is null, `MPI_IN_PLACE`, or as long as MPI requires for this call.
#[inline(always)]
unsafe fn run(
    comm: MPI_Comm,
    signature: Signature,
    input: *const c_void,
    output: *mut c_void,
) -> Option<Result<()>> {
    // SAFETY: the program may not free a communicator during a call on it.
    let mut state = unsafe { Context::recent(comm) }?.try_lock()?;
    let State { cache, links, .. } = &mut *state;
    let Repeat { schedule, operator, lens: [input_len, output_len] } = cache.recall(signature)?;
    let start = |buffer: *const c_void, len: usize| match len {
        0 => Some(std::ptr::dangling_mut()),
        _ => (!buffer.is_null() && !is_in_place(buffer)).then_some(buffer.cast_mut().cast::<u8>()),
    };
    let (input, output) = (start(input, *input_len)?, start(output, *output_len)?);
    let (ahead, behind) =
        (output.addr().wrapping_sub(input.addr()), input.addr().wrapping_sub(output.addr()));
    if ahead < *input_len || behind < *output_len {
        return None;
    }
    // SAFETY: the buffers have these lengths, and do not overlap.
    let (input, output) =
        unsafe { (Bytes::from_raw(input, *input_len), Bytes::from_raw_mut(output, *output_len)) };
    Some(schedule.run(links, input, output, &operator.get()))
}

/// Follows a call that has succeeded on buffers of these lengths, with `bytes` from each rank.
pub fn remember(
    context: &Context,
    signature: Signature,
    (datatype, bytes): (&Datatype, usize),
    lens: [usize; 2],
    operator: Option<KeptOperator>,
) -> Result<()> {
    let is_one_run = datatype.dense && (1..=choice::LEAST_WINDOW_BYTES).contains(&bytes);
    match operator.filter(|_| is_one_run && Datatype::predefined(datatype.raw()).is_some()) {
        Some(operator) => context.remember(signature, operator, lens),
        None => Ok(()),
    }
}
