//! Point-to-point messages of bytes, of any length.

use std::ffi::c_int;
use std::mem::MaybeUninit;

use mpi_sys as ffi;

use super::pending::bytes_in;
use super::{Pending, PrivateComm, Request, check, shim};
use crate::error::{Class, Result};
use crate::memory::Bytes;

pub type Tag = c_int;

#[derive(Clone, Copy)]
pub enum SendMode {
    Standard,
    /// Completes only once the peer has started to receive.
    Synchronous,
}

/// A message that can now be received.
pub struct Probed {
    pub source: usize,
    pub len: usize,
}

/// A length as MPI's count and datatype: plain bytes, or one made of blocks and a remainder.
pub(super) struct Length {
    pub count: c_int,
    pub datatype: ffi::MPI_Datatype,
}

impl Length {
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

/// No receive may have less room than its message needs: Open MPI 4.1 would write past the end.
impl PrivateComm {
    /// # Safety
    /// The bytes stay in place and unchanged until the operation is over.
    #[inline(always)]
    pub unsafe fn post_send(
        &self,
        mode: SendMode,
        peer: usize,
        tag: Tag,
        bytes: &Bytes,
    ) -> Result<Pending> {
        crate::traffic::count(bytes.len());
        let (data, peer) = (bytes.as_ptr().cast(), peer as c_int);
        let post = match mode {
            SendMode::Standard => ffi::MPI_Isend,
            SendMode::Synchronous => ffi::MPI_Issend,
        };
        let mut long = None;
        let (count, datatype) = self.describe(bytes.len(), &mut long)?;
        // SAFETY: the bytes have this length, and the caller keeps them.
        Pending::start(
            #[inline(always)]
            |to| unsafe { post(data, count, datatype, peer, tag, self.raw(), to) },
        )
    }

    /// # Safety
    /// The room stays in place and is left to MPI until the operation is over.
    #[inline(always)]
    pub unsafe fn post_receive(&self, peer: usize, tag: Tag, room: &mut Bytes) -> Result<Pending> {
        let (data, peer) = (room.as_mut_ptr().cast(), peer as c_int);
        let mut long = None;
        let (count, datatype) = self.describe(room.len(), &mut long)?;
        // SAFETY: the room has this length, and the caller keeps it.
        Pending::start(
            #[inline(always)]
            |to| unsafe { ffi::MPI_Irecv(data, count, datatype, peer, tag, self.raw(), to) },
        )
    }

    /// The count and the datatype of so many bytes. `long` keeps a datatype that is made for them.
    #[inline(always)]
    fn describe(
        &self,
        len: usize,
        long: &mut Option<Length>,
    ) -> Result<(c_int, ffi::MPI_Datatype)> {
        // The constant spares short messages a test.
        if len <= 8 << 10 || len <= self.message_limit {
            return Ok((len as c_int, shim::BYTE));
        }
        let length = long.insert(Length::split(len, self.message_limit)?);
        Ok((length.count, length.datatype))
    }

    pub fn start_send<'a>(
        &self,
        mode: SendMode,
        peer: usize,
        tag: Tag,
        bytes: &'a Bytes,
    ) -> Result<Request<&'a Bytes>> {
        // SAFETY: the request keeps the bytes borrowed.
        Ok(Request::sending(unsafe { self.post_send(mode, peer, tag, bytes) }?, bytes))
    }

    pub fn start_receive<'a>(
        &self,
        peer: usize,
        tag: Tag,
        room: &'a mut Bytes,
    ) -> Result<Request<&'a mut Bytes>> {
        // SAFETY: the request keeps the room borrowed.
        Ok(Request::receiving(unsafe { self.post_receive(peer, tag, room) }?, room))
    }

    #[inline(never)]
    pub fn receive(&self, peer: usize, tag: Tag, room: &mut Bytes) -> Result<()> {
        self.start_receive(peer, tag, room)?.wait().map(drop)
    }

    /// Takes a message for which no memory can be had, so that its sender need not wait for ever.
    /// Every block of it lands in the same place, which the standard forbids and MPIs allow.
    #[cold]
    pub fn discard(&self, peer: usize, tag: Tag, len: usize) -> Result<()> {
        const BLOCK: usize = 4 << 10;
        let (mut block, blocks) = ([0u8; BLOCK], len.div_ceil(BLOCK) as c_int);
        let mut overlaid = Length { count: 1, datatype: shim::BYTE };
        // SAFETY: the datatype spans one block, and dropping `overlaid` frees it.
        unsafe {
            let (data, to) = (block.as_mut_ptr().cast(), &mut overlaid.datatype);
            check(ffi::MPI_Type_create_hvector(blocks, BLOCK as c_int, 0, shim::BYTE, to))?;
            check(ffi::MPI_Type_commit(to))?;
            let (peer, status) = (peer as c_int, ffi::RSMPI_STATUS_IGNORE);
            check(ffi::MPI_Recv(data, 1, *to, peer, tag, self.raw(), status))
        }
    }

    /// Blocks until a message can be received, and gives its length.
    pub fn await_message(&self, peer: usize, tag: Tag) -> Result<usize> {
        let mut status = MaybeUninit::uninit();
        // SAFETY: the communicator is valid, and MPI fills the status.
        unsafe {
            check(ffi::MPI_Probe(peer as c_int, tag, self.raw(), status.as_mut_ptr()))?;
            bytes_in(status.as_ptr())
        }
    }

    /// Looks for a message from `peer`, or from anyone.
    pub fn probe(&self, peer: Option<usize>, tag: Tag) -> Result<Option<Probed>> {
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
        // SAFETY: MPI has filled the status.
        Ok(Some(Probed { source: status.MPI_SOURCE as usize, len: unsafe { bytes_in(&status) }? }))
    }
}
