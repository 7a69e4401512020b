//! The processes of a communicator, in the order of their ranks.

use std::ffi::c_int;

use mpi_sys as ffi;

use super::lifetime::has_ended;
use super::{Comm, check};
use crate::error::Result;

pub struct Group(pub(super) ffi::MPI_Group);

impl Group {
    pub fn of(comm: &Comm) -> Result<Self> {
        // SAFETY: the communicator is valid, and a handle is a pointer or an integer.
        unsafe {
            let mut raw = std::mem::zeroed();
            check(ffi::MPI_Comm_group(comm.raw(), &mut raw))?;
            Ok(Self(raw))
        }
    }

    pub fn is_same_as(&self, other: &Self) -> Result<bool> {
        let mut verdict = 0;
        // SAFETY: both groups are valid, and the static is a constant.
        unsafe {
            check(ffi::MPI_Group_compare(self.0, other.0, &mut verdict))?;
            Ok(verdict == ffi::RSMPI_IDENT)
        }
    }

    /// Whether `whole` has every process of this group.
    pub fn is_within(&self, whole: &Self) -> Result<bool> {
        let mut size = 0;
        // SAFETY: both groups are valid, and each array has `size` entries.
        unsafe {
            check(ffi::MPI_Group_size(self.0, &mut size))?;
            let (ranks, mut places) = (Vec::from_iter(0..size), vec![0; size as usize]);
            let (from, to) = (ranks.as_ptr(), places.as_mut_ptr());
            check(ffi::MPI_Group_translate_ranks(self.0, size, from, whole.0, to))?;
            Ok(!places.contains(&ffi::RSMPI_UNDEFINED))
        }
    }

    /// The rank that this group's first process has in `whole`, which includes it.
    pub(super) fn first_within(&self, whole: &Self) -> Result<c_int> {
        let mut rank = 0;
        // SAFETY: both groups are valid, and each array has one entry.
        check(unsafe { ffi::MPI_Group_translate_ranks(self.0, 1, &0, whole.0, &mut rank) })?;
        Ok(rank)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if !has_ended() {
            // SAFETY: the reference is ours.
            unsafe { ffi::MPI_Group_free(&mut self.0) };
        }
    }
}
