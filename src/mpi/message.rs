//! Point-to-point messages of bytes, of any length.

use std::ffi::c_int;

use mpi_sys as ffi;

use super::request::{Kind, bytes_in};
use super::{PrivateComm, Request, check, shim};
use crate::error::{Class, Result};

pub type Tag = c_int;

/// Bytes that stay at one address when their holder moves.
///
/// # Safety
/// `as_ref`, and `as_mut` where it exists, give the same memory before and after a move.
pub unsafe trait Anchored: AsRef<[u8]> {}
// SAFETY: the bytes are elsewhere.
unsafe impl Anchored for &[u8] {}
// SAFETY: the bytes are elsewhere.
unsafe impl Anchored for &mut [u8] {}
// SAFETY: the bytes are on the heap.
unsafe impl Anchored for Vec<u8> {}

/// A message that can now be received.
pub struct Arrival {
    pub source: usize,
    pub len: usize,
}

/// A length as MPI's count and datatype: plain bytes, or one made of blocks and a remainder.
pub(super) struct Length {
    pub count: c_int,
    pub datatype: ffi::MPI_Datatype,
}

impl Length {
    #[inline]
    pub fn new(len: usize, limit: usize) -> Result<Self> {
        if len <= limit {
            return Ok(Self { count: len as c_int, datatype: shim::BYTE });
        }
        Self::split(len, limit)
    }

    #[cold]
    fn split(len: usize, limit: usize) -> Result<Self> {
        let blocks = c_int::try_from(len / limit)
            .map_err(|_| Class::Count.because(format!("a message of {len} bytes is too long")))?;
        let rest = len % limit;
        let mut block = Self { count: blocks, datatype: shim::BYTE };
        let mut whole = Self { count: 1, datatype: shim::BYTE };
        // SAFETY: each array has the two entries announced; dropping frees the new types.
        unsafe {
            check(ffi::MPI_Type_contiguous(limit as c_int, shim::BYTE, &mut block.datatype))?;
            check(ffi::MPI_Type_create_struct(
                2,
                [blocks, rest as c_int].as_ptr(),
                [0, (len - rest) as ffi::MPI_Aint].as_ptr(),
                [block.datatype, shim::BYTE].as_ptr(),
                &mut whole.datatype,
            ))?;
            check(ffi::MPI_Type_commit(&mut whole.datatype))?;
        }
        Ok(whole)
    }
}

impl Drop for Length {
    #[inline]
    fn drop(&mut self) {
        if self.datatype != shim::BYTE {
            // SAFETY: we made the type, and MPI keeps it for operations that still use it.
            unsafe { ffi::MPI_Type_free(&mut self.datatype) };
        }
    }
}

impl PrivateComm {
    #[inline]
    pub fn start_send<B: Anchored>(&self, peer: usize, tag: Tag, bytes: B) -> Result<Request<B>> {
        let data = bytes.as_ref().as_ptr().cast();
        crate::traffic::count(bytes.as_ref().len());
        let length = Length::new(bytes.as_ref().len(), self.message_limit)?;
        // SAFETY: the request keeps the bytes alive and in place.
        Request::start(Kind::Other, bytes, |request| unsafe {
            let peer = peer as c_int;
            ffi::MPI_Isend(data, length.count, length.datatype, peer, tag, self.raw(), request)
        })
    }

    #[inline]
    pub fn start_receive<B: Anchored + AsMut<[u8]>>(
        &self,
        peer: usize,
        tag: Tag,
        mut room: B,
    ) -> Result<Request<B>> {
        let data = room.as_mut().as_mut_ptr().cast();
        let length = Length::new(room.as_ref().len(), self.message_limit)?;
        // SAFETY: the request keeps the room alive, in place and to itself.
        Request::start(Kind::Receive, room, |request| unsafe {
            let peer = peer as c_int;
            ffi::MPI_Irecv(data, length.count, length.datatype, peer, tag, self.raw(), request)
        })
    }

    /// Takes a short message that a probe has found. It is all here, so a request would gain nothing.
    pub fn receive_arrived(&self, peer: usize, tag: Tag, room: &mut [u8]) -> Result<()> {
        let length = Length::new(room.len(), self.message_limit)?;
        let (data, peer) = (room.as_mut_ptr().cast(), peer as c_int);
        // SAFETY: the room has this length.
        check(unsafe {
            let status = ffi::RSMPI_STATUS_IGNORE;
            ffi::MPI_Recv(data, length.count, length.datatype, peer, tag, self.raw(), status)
        })
    }

    /// Looks for a message from `peer`, or from anyone, and lets MPI make progress.
    pub fn probe(&self, peer: Option<usize>, tag: Tag) -> Result<Option<Arrival>> {
        let mut found = 0;
        // SAFETY: a status is plain numbers, and the communicator is valid.
        let status = unsafe {
            let mut status = std::mem::zeroed();
            let source = peer.map_or(ffi::RSMPI_ANY_SOURCE, |peer| peer as c_int);
            check(ffi::MPI_Iprobe(source, tag, self.raw(), &mut found, &mut status))?;
            status
        };
        if found == 0 {
            return Ok(None);
        }
        Ok(Some(Arrival { source: status.MPI_SOURCE as usize, len: bytes_in(&status)? }))
    }
}
