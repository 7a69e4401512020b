//! The arguments that describe one side of an all-to-all.

use std::ffi::{c_int, c_void};

use super::pointers::array;
use crate::error::{Class, Error, Result};
use crate::mpi::{Datatype, MPI_Datatype, Placement, ReceiveBlocks, SendBlocks};

pub struct BlockArguments<'a>(pub *const c_void, pub Placement<'a>, pub MPI_Datatype);

/// # Safety
/// Each named array is null or has `slots` entries.
#[inline(always)]
pub unsafe fn varied<'a>(
    (name, counts): (&str, *const c_int),
    displacements: (&str, *const c_int),
    slots: usize,
) -> Result<Placement<'a>> {
    // SAFETY: the caller's contract.
    let (counts, displacements) =
        unsafe { (array(name, counts, slots)?, array(displacements.0, displacements.1, slots)?) };
    match counts.iter().position(|&count| count < 0) {
        Some(slot) => Err(negative(name, counts, slot)),
        None => Ok(Placement::Varied { counts, displacements }),
    }
}

#[cold]
fn negative(name: &str, counts: &[c_int], slot: usize) -> Error {
    Class::Count.because(format!("{name}[{slot}] is negative: {}", counts[slot]))
}

/// Both sides as bytes, in the usual case that needs no more checks.
///
/// # Safety
/// The sides are as MPI requires for so many slots, except that anything may be null.
#[inline(always)]
pub unsafe fn usual<'a>(
    &BlockArguments(sendbuf, outgoing, sendtype): &BlockArguments<'a>,
    &BlockArguments(recvbuf, incoming, recvtype): &BlockArguments<'a>,
    [sends, receives]: [usize; 2],
) -> Option<(SendBlocks<'a>, ReceiveBlocks<'a>)> {
    // SAFETY: the same terms.
    unsafe {
        let datatype = Datatype::predefined(recvtype)
            .filter(|_| sendtype == recvtype && sendbuf != recvbuf)?;
        let send = SendBlocks::usual(sendbuf, outgoing, datatype, sends)?;
        Some((send, ReceiveBlocks::usual(recvbuf, incoming, datatype, receives)?))
    }
}
