//! MPI's own collectives, for set-up and for many ranks. Non-blocking, so that waits can yield.

use std::ffi::c_int;

use bytemuck::Pod;
use mpi_sys as ffi;

use super::message::Length;
use super::request::Kind;
use super::{PrivateComm, Request, shim};
use crate::error::Result;

impl PrivateComm {
    pub fn start_broadcast<'a, T: Pod>(
        &self,
        root: usize,
        items: &'a mut [T],
    ) -> Result<Request<&'a mut [T]>> {
        let length = Length::new(size_of_val(items), self.message_limit)?;
        let data = items.as_mut_ptr().cast();
        // SAFETY: the request keeps the items borrowed.
        Request::start(Kind::Other, items, |request| unsafe {
            ffi::MPI_Ibcast(data, length.count, length.datatype, root as c_int, self.raw(), request)
        })
    }

    /// `all` gets one small item from each rank.
    pub fn start_allgather<'a, T: Pod>(
        &self,
        mine: &'a T,
        all: &'a mut [T],
    ) -> Result<Request<&'a mut [T]>> {
        self.start_all_pairs(ffi::MPI_Iallgather, std::slice::from_ref(mine), all)
    }

    /// Both slices hold one small item for each rank.
    pub fn start_alltoall<'a, T: Pod>(
        &self,
        outgoing: &'a [T],
        incoming: &'a mut [T],
    ) -> Result<Request<&'a mut [T]>> {
        assert_eq!(outgoing.len(), self.size);
        self.start_all_pairs(ffi::MPI_Ialltoall, outgoing, incoming)
    }

    fn start_all_pairs<'a, T: Pod>(
        &self,
        post: AllPairs,
        outgoing: &'a [T],
        incoming: &'a mut [T],
    ) -> Result<Request<&'a mut [T]>> {
        assert_eq!(incoming.len(), self.size);
        let (from, to) = (outgoing.as_ptr().cast(), incoming.as_mut_ptr().cast());
        let each = size_of::<T>() as c_int;
        // SAFETY: the lengths were checked, and the request keeps both slices borrowed.
        Request::start(Kind::Other, incoming, |request| unsafe {
            post(from, each, shim::BYTE, to, each, shim::BYTE, self.raw(), request)
        })
    }
}

type AllPairs = unsafe extern "C" fn(
    *const std::ffi::c_void,
    c_int,
    ffi::MPI_Datatype,
    *mut std::ffi::c_void,
    c_int,
    ffi::MPI_Datatype,
    ffi::MPI_Comm,
    *mut ffi::MPI_Request,
) -> c_int;
