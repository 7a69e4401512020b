//! The life of an `mpi_data_t`: its count arrays and its buffers.
//!
//! Each unsafe method has the same contract: the count arrays have an entry for each rank, and
//! all arrays are null or from `malloc`.

use std::ptr::null_mut;

use super::job::{collective, local, world};
use super::structs::mpi_data_t;
use crate::abi::pointers::{array, array_mut, blank, free, object};
use crate::comm::Context;
use crate::error::Result;
use crate::graph::distribute::shuffle::{starts, trade_counts};
use crate::memory::malloced;

/// The type of the values that travel beside the ids.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueType {
    Integer,
    Float,
}

impl ValueType {
    /// An array for this type, and null for the other.
    pub fn allocate(self, len: usize) -> Result<(*mut u64, *mut f64)> {
        Ok(match self {
            Self::Integer => (malloced(len)?, null_mut()),
            Self::Float => (null_mut(), malloced(len)?),
        })
    }
}

/// Writes where each run starts, and returns where the last ends.
fn lay_out(counts: &[u64], displacements: &mut [u64]) -> u64 {
    displacements.iter_mut().zip(starts(counts)).for_each(|(place, start)| *place = start);
    counts.iter().sum()
}

impl mpi_data_t {
    pub(super) unsafe fn sending<'a>(&self, ranks: usize) -> Result<&'a [u64]> {
        // SAFETY: this file's contract.
        unsafe { array("comm->sendcounts_temp", self.sendcounts_temp, ranks) }
    }

    unsafe fn prepare_to_send(&mut self, context: &Context, values: ValueType) -> Result<()> {
        let ranks = context.size();
        // SAFETY: this file's contract.
        unsafe {
            let counts = self.sending(ranks)?;
            lay_out(counts, array_mut("comm->sdispls_cpy_temp", self.sdispls_cpy_temp, ranks)?);
            self.total_send =
                lay_out(counts, array_mut("comm->sdispls_temp", self.sdispls_temp, ranks)?);
        }
        self.sendbuf_vert = malloced(self.total_send as usize)?;
        (self.sendbuf_data, self.sendbuf_data_flt) = values.allocate(self.total_send as usize)?;
        self.global_queue_size = context.sum(self.total_send)?;
        Ok(())
    }

    pub(super) unsafe fn prepare_to_receive(
        &mut self,
        counts: &[u64],
        values: ValueType,
    ) -> Result<()> {
        let ranks = counts.len();
        // SAFETY: this file's contract.
        unsafe {
            array_mut("comm->recvcounts_temp", self.recvcounts_temp, ranks)?
                .copy_from_slice(counts);
            self.total_recv =
                lay_out(counts, array_mut("comm->rdispls_temp", self.rdispls_temp, ranks)?);
        }
        self.recvbuf_vert = malloced(self.total_recv as usize)?;
        (self.recvbuf_data, self.recvbuf_data_flt) = values.allocate(self.total_recv as usize)?;
        Ok(())
    }

    unsafe fn learn_counts(&mut self, context: &Context, values: ValueType) -> Result<()> {
        // SAFETY: this file's contract.
        unsafe {
            self.prepare_to_receive(&trade_counts(context, self.sending(context.size())?)?, values)
        }
    }

    unsafe fn free_narrow_counts(&mut self) {
        let Self { sendcounts, recvcounts, sdispls, rdispls, sdispls_cpy, .. } = self;
        // SAFETY: this file's contract.
        unsafe { free([sendcounts, recvcounts, sdispls, rdispls, sdispls_cpy]) };
    }

    unsafe fn finish_receiving(&mut self) -> Result<()> {
        let ranks = world()?.size;
        // SAFETY: this file's contract.
        unsafe {
            free([&mut self.recvbuf_vert, &mut self.recvbuf_data]);
            free([&mut self.recvbuf_data_flt]);
            array_mut("comm->sendcounts", self.sendcounts, ranks)?.fill(0);
            array_mut("comm->sendcounts_temp", self.sendcounts_temp, ranks)?.fill(0);
        }
        Ok(())
    }
}

/// Allocates the ten count arrays, zeroed. The buffers start as NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn init_comm_data(comm: *mut mpi_data_t) {
    local("init_comm_data", || {
        let ranks = world()?.size;
        let fresh = mpi_data_t {
            sendcounts: malloced(ranks)?,
            recvcounts: malloced(ranks)?,
            sdispls: malloced(ranks)?,
            rdispls: malloced(ranks)?,
            sdispls_cpy: malloced(ranks)?,
            recvcounts_temp: malloced(ranks)?,
            sendcounts_temp: malloced(ranks)?,
            sdispls_temp: malloced(ranks)?,
            rdispls_temp: malloced(ranks)?,
            sdispls_cpy_temp: malloced(ranks)?,
            sendbuf_vert: null_mut(),
            sendbuf_data: null_mut(),
            sendbuf_data_flt: null_mut(),
            recvbuf_vert: null_mut(),
            recvbuf_data: null_mut(),
            recvbuf_data_flt: null_mut(),
            total_recv: 0,
            total_send: 0,
            global_queue_size: 0,
        };
        // SAFETY: the caller passes room for the struct.
        unsafe { blank("comm", comm) }.map(|comm| *comm = fresh)
    });
}

/// Frees the ten count arrays, but no buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clear_comm_data(comm: *mut mpi_data_t) {
    // SAFETY: the caller passes an initialised struct.
    local("clear_comm_data", || unsafe {
        let comm = object("comm", comm)?;
        comm.free_narrow_counts();
        free([&mut comm.sendcounts_temp, &mut comm.sdispls_temp, &mut comm.sdispls_cpy_temp]);
        free([&mut comm.recvcounts_temp, &mut comm.rdispls_temp]);
        Ok(())
    });
}

/// Frees the five 32-bit count arrays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clear_thread_queue_comm_data(comm: *mut mpi_data_t) {
    // SAFETY: the caller passes an initialised struct.
    local("clear_thread_queue_comm_data", || unsafe {
        object("comm", comm).map(|comm| comm.free_narrow_counts())
    });
}

/// Collective. Allocates `sendbuf_vert` and `sendbuf_data` for `sendcounts_temp`, and sets
/// `global_queue_size` to the global sum of `total_send`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn init_sendbuf_vid_data(comm: *mut mpi_data_t) {
    // SAFETY: the caller passes an initialised struct.
    collective("init_sendbuf_vid_data", |context| unsafe {
        object("comm", comm)?.prepare_to_send(context, ValueType::Integer)
    });
}

/// Collective. `init_sendbuf_vid_data` with `sendbuf_data_flt` in place of `sendbuf_data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn init_sendbuf_vid_data_flt(comm: *mut mpi_data_t) {
    // SAFETY: the caller passes an initialised struct.
    collective("init_sendbuf_vid_data_flt", |context| unsafe {
        object("comm", comm)?.prepare_to_send(context, ValueType::Float)
    });
}

/// Collective. Learns what each rank will send, and allocates `recvbuf_vert` and `recvbuf_data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn init_recvbuf_vid_data(comm: *mut mpi_data_t) {
    // SAFETY: the caller passes an initialised struct.
    collective("init_recvbuf_vid_data", |context| unsafe {
        object("comm", comm)?.learn_counts(context, ValueType::Integer)
    });
}

/// Collective. `init_recvbuf_vid_data` with `recvbuf_data_flt` in place of `recvbuf_data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn init_recvbuf_vid_data_flt(comm: *mut mpi_data_t) {
    // SAFETY: the caller passes an initialised struct.
    collective("init_recvbuf_vid_data_flt", |context| unsafe {
        object("comm", comm)?.learn_counts(context, ValueType::Float)
    });
}

/// Frees the receive buffers, and zeroes `sendcounts` and `sendcounts_temp`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clear_recvbuf_vid_data(comm: *mut mpi_data_t) {
    // SAFETY: the caller passes an initialised struct.
    local("clear_recvbuf_vid_data", || unsafe { object("comm", comm)?.finish_receiving() });
}

/// Frees all six buffers, and zeroes `sendcounts` and `sendcounts_temp`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clear_allbuf_vid_data(comm: *mut mpi_data_t) {
    // SAFETY: the caller passes an initialised struct.
    local("clear_allbuf_vid_data", || unsafe {
        let comm = object("comm", comm)?;
        free([&mut comm.sendbuf_vert, &mut comm.sendbuf_data]);
        free([&mut comm.sendbuf_data_flt]);
        comm.finish_receiving()
    });
}
