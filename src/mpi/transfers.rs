//! Sends, and receives from any rank, that own their buffers and complete in any order.

use std::ffi::c_int;

use mpi_sys as ffi;

use super::pending::bytes_in;
use super::{Pending, PrivateComm, SendMode, Tag, check, shim};
use crate::error::Result;
use crate::memory::Bytes;

struct Transfer<K> {
    key: K,
    buffer: Vec<u8>,
    is_receive: bool,
}

/// Each transfer has a key of the caller's choice.
pub struct Transfers<K> {
    comm: PrivateComm,
    handles: Vec<Pending>,
    transfers: Vec<Transfer<K>>,
}

impl<K> Transfers<K> {
    pub fn new(comm: PrivateComm) -> Self {
        Self { comm, handles: Vec::new(), transfers: Vec::new() }
    }

    pub fn send(
        &mut self,
        key: K,
        mode: SendMode,
        peer: usize,
        tag: Tag,
        buffer: Vec<u8>,
    ) -> Result<()> {
        // SAFETY: the buffer is kept, untouched, until the send is over.
        self.handles.push(unsafe { self.comm.post_send(mode, peer, tag, Bytes::of(&buffer)) }?);
        self.transfers.push(Transfer { key, buffer, is_receive: false });
        Ok(())
    }

    /// No message with this tag may be longer than the buffer's capacity.
    pub fn receive(&mut self, key: K, tag: Tag, mut buffer: Vec<u8>) -> Result<()> {
        buffer.clear();
        let (data, room) = (buffer.as_mut_ptr().cast(), buffer.capacity() as c_int);
        // SAFETY: the buffer has this room, and is kept, untouched, until the receive is over.
        self.handles.push(Pending::start(|to| unsafe {
            ffi::MPI_Irecv(data, room, shim::BYTE, ffi::RSMPI_ANY_SOURCE, tag, self.comm.raw(), to)
        })?);
        self.transfers.push(Transfer { key, buffer, is_receive: true });
        Ok(())
    }

    /// A transfer that is over, and its buffer with the message. `None` if there are no transfers,
    /// or if none is over and the call may not block.
    pub fn complete(&mut self, blocks: bool) -> Result<Option<(K, Vec<u8>)>> {
        if self.handles.is_empty() {
            return Ok(None);
        }
        let (count, handles) = (self.handles.len() as c_int, self.handles.as_mut_ptr().cast());
        let mut index = -1;
        // SAFETY: the handles are active, and a status is plain numbers.
        let status = unsafe {
            let mut status = std::mem::zeroed();
            check(match blocks {
                true => ffi::MPI_Waitany(count, handles, &mut index, &mut status),
                false => ffi::MPI_Testany(count, handles, &mut index, &mut 0, &mut status),
            })?;
            status
        };
        let Ok(index) = usize::try_from(index) else { return Ok(None) };
        self.handles.swap_remove(index);
        let Transfer { key, mut buffer, is_receive } = self.transfers.swap_remove(index);
        if is_receive {
            // SAFETY: MPI has filled the status, and so many bytes of the buffer.
            unsafe { buffer.set_len(bytes_in(&status)?) };
        }
        Ok(Some((key, buffer)))
    }

    /// Cancels the receives, and leaves unfinished sends to MPI, with their buffers.
    pub fn abandon(&mut self) {
        for (mut handle, transfer) in self.handles.drain(..).zip(self.transfers.drain(..)) {
            if transfer.is_receive {
                handle.cancel();
            } else {
                handle.release();
                transfer.buffer.leak();
            }
        }
    }
}

impl<K> Drop for Transfers<K> {
    fn drop(&mut self) {
        self.abandon();
    }
}
