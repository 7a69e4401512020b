//! MPI's request handles, without the buffers that they use.

use std::ffi::c_int;
use std::mem::MaybeUninit;

use mpi_sys as ffi;

use super::lifetime::has_ended;
use super::{check, shim};
use crate::error::Result;

/// An operation in flight, or none. Whoever starts one keeps its buffer until it is over.
#[repr(transparent)]
pub struct Pending(ffi::MPI_Request);

// SAFETY: a handle belongs to no thread.
unsafe impl Send for Pending {}

impl Default for Pending {
    #[inline(always)]
    fn default() -> Self {
        // SAFETY: a constant.
        Self(unsafe { ffi::RSMPI_REQUEST_NULL })
    }
}

impl Pending {
    #[inline(always)]
    pub(super) fn start(post: impl FnOnce(*mut ffi::MPI_Request) -> c_int) -> Result<Self> {
        let mut raw = MaybeUninit::uninit();
        check(post(raw.as_mut_ptr()))?;
        // SAFETY: MPI has written the handle.
        Ok(Self(unsafe { raw.assume_init() }))
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.0 == Self::default().0
    }

    /// Lets MPI make progress, and says whether the operation is over.
    pub fn test(&mut self) -> Result<bool> {
        Ok(self.is_over() || Self::test_all(std::slice::from_mut(self))?)
    }

    pub fn test_all(all: &mut [Self]) -> Result<bool> {
        let (count, handles, mut done) = (all.len() as c_int, all.as_mut_ptr().cast(), 0);
        // SAFETY: each handle is active or null.
        check(unsafe { ffi::MPI_Testall(count, handles, &mut done, ffi::RSMPI_STATUSES_IGNORE) })?;
        Ok(done != 0)
    }

    #[inline(always)]
    pub fn wait_all(all: &mut [Self]) -> Result<()> {
        // One at a time is quicker for a few, and keeps each one's own error.
        // SAFETY: each handle is active or null.
        all.iter_mut()
            .try_for_each(|it| check(unsafe { ffi::MPI_Wait(&mut it.0, ffi::RSMPI_STATUS_IGNORE) }))
    }

    /// Waits for a receive, and says how many bytes it got.
    #[inline(always)]
    pub fn wait_for_len(&mut self) -> Result<usize> {
        let mut status = MaybeUninit::uninit();
        // SAFETY: the handle is active or null, and MPI then fills the status.
        unsafe {
            check(ffi::MPI_Wait(&mut self.0, status.as_mut_ptr()))?;
            bytes_in(status.as_ptr())
        }
    }

    /// Ends a receive at once, if it can be, and otherwise waits for it.
    #[cold]
    pub fn cancel(&mut self) {
        if !self.is_over() && !has_ended() {
            // SAFETY: the request is active.
            unsafe { ffi::MPI_Cancel(&mut self.0) };
            self.finish();
        }
    }

    /// Waits where nobody is left to hear of an error.
    pub fn finish(&mut self) {
        if !self.is_over() && !has_ended() {
            _ = Self::wait_all(std::slice::from_mut(self));
        }
    }

    /// Leaves a send that has no buffer to MPI.
    pub fn release(&mut self) {
        if !self.is_over() && !has_ended() && self.test().is_ok_and(|is_over| !is_over) {
            // SAFETY: the request is active.
            unsafe { ffi::MPI_Request_free(&mut self.0) };
        }
    }
}

/// Receives of which the first to complete is wanted. Its lists are kept for their capacity.
#[derive(Default)]
pub struct WaitList {
    handles: Vec<Pending>,
    keys: Vec<usize>,
}

impl WaitList {
    pub fn clear(&mut self) {
        self.handles.clear();
        self.keys.clear();
    }

    pub fn add(&mut self, key: usize, receive: &Pending) {
        self.handles.push(Pending(receive.0));
        self.keys.push(key);
    }

    /// The key of a receive that is now over, and how many bytes it got. `None` if the list is
    /// empty, or if none is over and the call may not block.
    ///
    /// # Safety
    /// The listed receives are still active, and the caller resets the handle of that one.
    pub unsafe fn first_complete(
        &mut self,
        blocks: bool,
    ) -> Result<Option<(usize, Result<usize>)>> {
        if self.handles.is_empty() {
            return Ok(None);
        }
        let (count, handles) = (self.handles.len() as c_int, self.handles.as_mut_ptr().cast());
        let (mut index, mut status) = (-1, MaybeUninit::uninit());
        // SAFETY: the requests are active, and MPI fills the status of one that completes.
        unsafe {
            let code = match blocks {
                true => ffi::MPI_Waitany(count, handles, &mut index, status.as_mut_ptr()),
                false => ffi::MPI_Testany(count, handles, &mut index, &mut 0, status.as_mut_ptr()),
            };
            match self.keys.get(index as usize) {
                Some(&key) => Ok(Some((key, check(code).and_then(|()| bytes_in(status.as_ptr()))))),
                None => check(code).map(|()| None),
            }
        }
    }
}

/// # Safety
/// MPI has filled the status, for a message of bytes.
#[inline(always)]
pub(super) unsafe fn bytes_in(status: *const ffi::MPI_Status) -> Result<usize> {
    let mut count = 0;
    // SAFETY: the status is filled.
    check(unsafe { ffi::MPI_Get_count(status, shim::BYTE, &mut count) })?;
    // That is the cheaper question, but its answer is `MPI_UNDEFINED` beyond an `int`.
    if let Ok(count) = usize::try_from(count) {
        return Ok(count);
    }
    let mut bytes = 0;
    // SAFETY: the status is filled.
    check(unsafe { ffi::MPI_Get_elements_x(status, shim::BYTE, &mut bytes) })?;
    Ok(bytes as usize)
}
