//! A vote on the user's communicator that some ranks may never join.
//!
//! It is non-blocking, so none of their blocking calls can match it. Their next non-blocking one
//! could, so it can be put behind empty exchanges: these use up MPI's tags, but send nothing.

use std::time::{Duration, Instant};

use mpi_sys as ffi;

use super::identity::is_of_known_family;
use super::{Comm, check, shim};
use crate::error::Result;
use crate::memory;

/// A rank would have to start more non-blocking collectives than this before one met the vote.
const EMPTY_EXCHANGES: usize = 32;
/// A longer gap between two tests means that the job was suspended.
const LONGEST_GAP: Duration = Duration::from_millis(100);

/// It is leaked unless it completes, as MPI cannot cancel a collective.
#[must_use]
pub struct Poll<const N: usize> {
    requests: Vec<ffi::MPI_Request>,
    memory: std::mem::ManuallyDrop<(Box<[u64; N]>, Vec<i32>)>,
}

impl Comm {
    /// Starts the bitwise and of all ranks' ballots. The ranks agree on `is_guarded`.
    pub fn start_poll<const N: usize>(
        &self,
        ballot: [u64; N],
        is_guarded: bool,
    ) -> Result<Poll<N>> {
        // Another MPI may send messages for empty blocks.
        let is_guarded = is_guarded && is_of_known_family();
        let (guards, zeros) = if is_guarded { (EMPTY_EXCHANGES, 2 * self.size()?) } else { (0, 0) };
        let mut memory =
            std::mem::ManuallyDrop::new((Box::new(ballot), memory::zeroed::<i32>(zeros)?));
        let (words, zeros) = (memory.0.as_mut_ptr(), memory.1.as_slice().split_at(zeros / 2));
        // SAFETY: a constant.
        let mut requests = vec![unsafe { ffi::RSMPI_REQUEST_NULL }; 1 + guards];
        let (comm, byte, outgoing, incoming) =
            (self.0, shim::BYTE, zeros.0.as_ptr(), zeros.1.as_ptr());
        for request in &mut requests[1..] {
            // SAFETY: the arrays have a zero for each rank and stay, so no buffer is touched.
            check(unsafe {
                let (from, to) = (outgoing.cast(), words.cast());
                ffi::PMPI_Ialltoallv(
                    from, outgoing, outgoing, byte, to, incoming, incoming, byte, comm, request,
                )
            })?;
        }
        // SAFETY: the words stay where they are until the request is complete.
        check(unsafe {
            let (datatype, and) = (ffi::RSMPI_UINT64_T, ffi::RSMPI_BAND);
            ffi::PMPI_Iallreduce(
                shim::IN_PLACE,
                words.cast(),
                N as i32,
                datatype,
                and,
                comm,
                &mut requests[0],
            )
        })?;
        Ok(Poll { requests, memory })
    }
}

impl<const N: usize> Poll<N> {
    /// `None` if it is still incomplete after this rank has waited so long.
    pub fn finish(mut self, mut patience: Duration) -> Result<Option<[u64; N]>> {
        let mut last = Instant::now();
        for request in &mut self.requests {
            while !is_complete(request)? {
                let gap = std::mem::replace(&mut last, Instant::now()).elapsed().min(LONGEST_GAP);
                let Some(rest) = patience.checked_sub(gap) else { return Ok(None) };
                patience = rest;
                std::thread::yield_now();
            }
        }
        Ok(Some(*std::mem::ManuallyDrop::into_inner(self.memory).0))
    }
}

fn is_complete(request: &mut ffi::MPI_Request) -> Result<bool> {
    let mut done = 0;
    // SAFETY: the request is ours, and the static is a constant.
    check(unsafe { ffi::PMPI_Test(request, &mut done, ffi::RSMPI_STATUS_IGNORE) })?;
    Ok(done != 0)
}
