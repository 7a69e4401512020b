//! MPI's non-blocking collectives, and the range of its tags.

use std::ffi::c_int;

use mpi_sys as ffi;

use super::{PrivateComm, Request, Tag, check, shim};
use crate::error::Result;
use crate::memory::Buffer;

pub fn highest_tag() -> Result<Tag> {
    const GUARANTEED: Tag = 32767;
    let (mut bound, mut found) = (std::ptr::null::<Tag>(), 0);
    // SAFETY: this attribute's value is the address of an integer that MPI owns.
    unsafe {
        let (world, key) = (shim::comm_world(), ffi::MPI_TAG_UB as c_int);
        check(ffi::MPI_Comm_get_attr(world, key, (&raw mut bound).cast(), &mut found))?;
        Ok(if found == 0 { GUARANTEED } else { *bound })
    }
}

impl PrivateComm {
    pub fn start_barrier(&self) -> Result<Request<()>> {
        // SAFETY: the communicator is valid.
        Request::start((), |request| unsafe { ffi::MPI_Ibarrier(self.raw(), request) })
    }

    /// The first byte of `flag` becomes the bitwise or of all ranks' first bytes.
    pub fn start_any(&self, mut flag: Buffer) -> Result<Request<Buffer>> {
        let byte = (&raw mut flag[0]).cast();
        // SAFETY: the request keeps the byte alive, in place and to itself.
        Request::start(flag, |request| unsafe {
            ffi::MPI_Iallreduce(
                shim::IN_PLACE,
                byte,
                1,
                shim::BYTE,
                ffi::RSMPI_BOR,
                self.raw(),
                request,
            )
        })
    }

    /// Replaces each of a few values by its maximum over all ranks.
    pub fn start_maxima<'a>(&self, values: &'a mut [i64]) -> Result<Request<&'a mut [i64]>> {
        let (data, len) = (values.as_mut_ptr().cast(), values.len() as c_int);
        // SAFETY: the request keeps the values borrowed.
        Request::start(values, |request| unsafe {
            let (datatype, op) = (ffi::RSMPI_INT64_T, ffi::RSMPI_MAX);
            ffi::MPI_Iallreduce(shim::IN_PLACE, data, len, datatype, op, self.raw(), request)
        })
    }

    /// Replaces the entry for each rank by its sum over all ranks.
    pub fn start_sums<'a>(&self, entries: &'a mut [i32]) -> Result<Request<&'a mut [i32]>> {
        assert_eq!(entries.len(), self.size);
        let (data, len) = (entries.as_mut_ptr().cast(), self.size as c_int);
        // SAFETY: the request keeps the entries borrowed.
        Request::start(entries, |request| unsafe {
            let (datatype, op) = (ffi::RSMPI_INT32_T, ffi::RSMPI_SUM);
            ffi::MPI_Iallreduce(shim::IN_PLACE, data, len, datatype, op, self.raw(), request)
        })
    }

    /// Like [`Self::start_sums`], but a rank gets only the sum of its own entry.
    pub fn start_own_sum<'a>(
        &self,
        entries: &'a [i32],
        sum: &'a mut i32,
    ) -> Result<Request<&'a mut i32>> {
        assert_eq!(entries.len(), self.size);
        let (from, to) = (entries.as_ptr().cast(), std::ptr::from_mut(sum).cast());
        // SAFETY: there is an entry for each rank, and the request keeps both borrows.
        Request::start(sum, |request| unsafe {
            let (datatype, op) = (ffi::RSMPI_INT32_T, ffi::RSMPI_SUM);
            ffi::MPI_Ireduce_scatter_block(from, to, 1, datatype, op, self.raw(), request)
        })
    }
}
