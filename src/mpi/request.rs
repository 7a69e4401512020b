//! An operation in flight, tied to the buffer that MPI is using.

use std::ffi::c_int;

use mpi_sys as ffi;

use super::Pending;
use crate::error::Result;
use crate::memory::Buffer;

/// Holds the buffer `B`, borrowed or owned, until MPI is done with it. Never leak one.
#[must_use]
pub struct Request<B> {
    pending: Pending,
    /// Only a receive can be cancelled.
    is_receive: bool,
    buffer: Option<B>,
}

impl<B> Request<B> {
    /// `post` starts a send or a collective on memory that stays where it is when `buffer` moves.
    pub(super) fn start(
        buffer: B,
        post: impl FnOnce(*mut ffi::MPI_Request) -> c_int,
    ) -> Result<Self> {
        Ok(Self::sending(Pending::start(post)?, buffer))
    }

    /// Ties a send to the buffer that it reads.
    pub fn sending(pending: Pending, buffer: B) -> Self {
        Self { pending, is_receive: false, buffer: Some(buffer) }
    }

    pub(super) fn receiving(pending: Pending, buffer: B) -> Self {
        Self { pending, is_receive: true, buffer: Some(buffer) }
    }

    /// Lets MPI make progress, and says whether the operation is complete.
    pub fn test(&mut self) -> Result<bool> {
        self.pending.test()
    }

    /// Blocks in MPI, and gives the buffer back.
    pub fn wait(mut self) -> Result<B> {
        Pending::wait_all(std::slice::from_mut(&mut self.pending))?;
        Ok(self.buffer.take().expect("only `wait` takes the buffer"))
    }
}

impl Request<Buffer> {
    pub(super) fn len(&self) -> usize {
        self.buffer.as_ref().map_or(0, |buffer| buffer.len())
    }
}

impl<B> Drop for Request<B> {
    fn drop(&mut self) {
        if self.is_receive { self.pending.cancel() } else { self.pending.finish() }
    }
}
