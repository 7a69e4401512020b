//! An operation in flight, tied to the buffer that MPI is using.

use std::ffi::c_int;

use mpi_sys as ffi;

use super::lifetime::has_ended;
use super::{check, shim};
use crate::error::Result;

/// Polls before a wait starts to give its core away: there may be more ranks than cores.
const POLLS_BEFORE_YIELDING: u32 = 100;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Receive,
    Other,
}

/// Holds the buffer `B`, borrowed or owned, until MPI is done with it. Never leak one.
#[must_use]
pub struct Request<B> {
    /// `None` once complete.
    raw: Option<ffi::MPI_Request>,
    kind: Kind,
    received: usize,
    buffer: Option<B>,
}

// SAFETY: a handle belongs to no thread.
unsafe impl<B: Send> Send for Request<B> {}

impl<B> Request<B> {
    /// `post` starts an operation on memory that stays where it is when `buffer` moves.
    #[inline]
    pub(super) fn start(
        kind: Kind,
        buffer: B,
        post: impl FnOnce(*mut ffi::MPI_Request) -> c_int,
    ) -> Result<Self> {
        // SAFETY: a constant.
        let mut raw = unsafe { ffi::RSMPI_REQUEST_NULL };
        check(post(&mut raw))?;
        Ok(Self { raw: Some(raw), kind, received: 0, buffer: Some(buffer) })
    }

    /// Lets MPI make progress, and says whether the operation is complete. A failed one is.
    #[inline]
    pub fn test(&mut self) -> Result<bool> {
        let Some(mut raw) = self.raw.take() else { return Ok(true) };
        let mut done = 0;
        // SAFETY: a status is plain numbers.
        let mut status = unsafe { std::mem::zeroed() };
        // SAFETY: the request is active.
        check(unsafe { ffi::MPI_Test(&mut raw, &mut done, &mut status) })?;
        if done == 0 {
            self.raw = Some(raw);
        } else if self.kind == Kind::Receive {
            self.received = bytes_in(&status)?;
        }
        Ok(done != 0)
    }

    pub fn complete(&mut self) -> Result<()> {
        let mut polls = 0;
        while !self.test()? {
            if polls < POLLS_BEFORE_YIELDING {
                polls += 1;
            } else {
                std::thread::yield_now();
            }
        }
        Ok(())
    }

    /// Waits, and gives the buffer back.
    pub fn wait(mut self) -> Result<B> {
        self.complete()?;
        Ok(self.buffer.take().expect("only `wait` takes the buffer"))
    }

    /// How many bytes a completed receive got.
    pub fn received(&self) -> usize {
        self.received
    }
}

impl<B> Drop for Request<B> {
    fn drop(&mut self) {
        let Some(raw) = self.raw.as_mut().filter(|_| !has_ended()) else { return };
        if self.kind == Kind::Receive {
            // SAFETY: the request is active.
            unsafe { ffi::MPI_Cancel(raw) };
        }
        // The buffer must outlive the operation, and nobody is left to hear of an error.
        let _ = self.complete();
    }
}

pub(super) fn bytes_in(status: &ffi::MPI_Status) -> Result<usize> {
    let mut count = 0;
    // SAFETY: MPI filled the status.
    check(unsafe { ffi::MPI_Get_count(status, shim::BYTE, &mut count) })?;
    // That is the cheaper question, but its answer is `MPI_UNDEFINED` beyond an `int`.
    if let Ok(count) = usize::try_from(count) {
        return Ok(count);
    }
    let mut bytes = 0;
    // SAFETY: MPI filled the status.
    check(unsafe { ffi::MPI_Get_elements_x(status, shim::BYTE, &mut bytes) })?;
    Ok(bytes as usize)
}
