//! A thread's (id, value, rank) entries on their way to the send buffers.
//!
//! Each unsafe method has the same contract: the thread's struct is initialised for the type of
//! value, and `comm` has its send buffers.

use super::buffers::ValueType;
use super::job::{local, untraced, world};
use super::structs::{THREAD_QUEUE_SIZE, mpi_data_t, thread_comm_t};
use super::{checks, program};
use crate::abi::pointers::{array, array_mut, blank, free, non_null, object, shared};
use crate::error::{Result, ensure};
use crate::graph::traversal::staging::claim_places;
use crate::memory::malloced;

/// A type of value, and the buffers that hold it.
pub trait Value: Copy {
    fn staged(tc: &thread_comm_t) -> Result<*mut Self>;
    fn outgoing(comm: &mpi_data_t) -> Result<*mut Self>;
}

impl Value for u64 {
    fn staged(tc: &thread_comm_t) -> Result<*mut Self> {
        non_null("tc->sendbuf_data_thread", tc.sendbuf_data_thread)
    }

    fn outgoing(comm: &mpi_data_t) -> Result<*mut Self> {
        non_null("comm->sendbuf_data", comm.sendbuf_data)
    }
}

impl Value for f64 {
    fn staged(tc: &thread_comm_t) -> Result<*mut Self> {
        non_null("tc->sendbuf_data_thread_flt", tc.sendbuf_data_thread_flt)
    }

    fn outgoing(comm: &mpi_data_t) -> Result<*mut Self> {
        non_null("comm->sendbuf_data_flt", comm.sendbuf_data_flt)
    }
}

impl thread_comm_t {
    fn new(values: ValueType) -> Result<Self> {
        let ranks = world()?.size;
        let (sendbuf_data_thread, sendbuf_data_thread_flt) = values.allocate(THREAD_QUEUE_SIZE)?;
        Ok(Self {
            tid: program::thread_number(),
            v_to_rank: malloced(ranks)?,
            sendcounts_thread: malloced(ranks)?,
            sendbuf_vert_thread: malloced(THREAD_QUEUE_SIZE)?,
            sendbuf_data_thread,
            sendbuf_data_thread_flt,
            sendbuf_rank_thread: malloced(THREAD_QUEUE_SIZE)?,
            thread_starts: malloced(ranks)?,
            thread_queue_size: 0,
        })
    }

    /// `rank` is in range.
    #[inline]
    pub(super) unsafe fn stage<V: Value>(
        &mut self,
        comm: *const mpi_data_t,
        id: u64,
        value: V,
        rank: usize,
    ) -> Result<()> {
        let entry = self.thread_queue_size as usize;
        self.thread_queue_size += 1;
        // SAFETY: this file's contract; the arrays are emptied whenever they fill.
        unsafe {
            V::staged(self)?.add(entry).write(value);
            self.sendbuf_vert_thread.add(entry).write(id);
            self.sendbuf_rank_thread.add(entry).write(rank as i32);
            *self.sendcounts_thread.add(rank) += 1;
            if entry + 1 == THREAD_QUEUE_SIZE { self.flush::<V>(comm) } else { Ok(()) }
        }
    }

    unsafe fn stage_for<V: Value>(
        &mut self,
        comm: *const mpi_data_t,
        id: u64,
        value: V,
        rank: i32,
    ) -> Result<()> {
        let ranks = world()?.size;
        ensure!((rank as usize) < ranks, Rank, "there is no rank {rank} among {ranks}");
        // SAFETY: this file's contract.
        unsafe { self.stage(comm, id, value, rank as usize) }
    }

    #[inline(never)]
    unsafe fn flush<V: Value>(&mut self, comm: *const mpi_data_t) -> Result<()> {
        let (ranks, len) = (world()?.size, std::mem::take(&mut self.thread_queue_size) as usize);
        // SAFETY: this file's contract; the atomics give each thread ranges of its own.
        unsafe {
            let comm = shared("comm", comm)?;
            let targets = array("tc->sendbuf_rank_thread", self.sendbuf_rank_thread, len)?;
            let counts = array_mut("tc->sendcounts_thread", self.sendcounts_thread, ranks)?;
            let cursors = array_mut("tc->thread_starts", self.thread_starts, ranks)?;
            if len > 0 {
                let ends = array("comm->sdispls_cpy_temp", comm.sdispls_cpy_temp.cast(), ranks)?;
                claim_places(targets, counts, ends, cursors, |rank, end| {
                    comm.run_holds(rank, end)
                })?;
                let ids = array("tc->sendbuf_vert_thread", self.sendbuf_vert_thread, len)?;
                let (staged, outgoing) = (V::staged(self)?, V::outgoing(comm)?);
                for (entry, (&id, &rank)) in ids.iter().zip(targets).enumerate() {
                    let cursor = &mut cursors[rank as usize];
                    comm.sendbuf_vert.add(*cursor as usize).write(id);
                    outgoing.add(*cursor as usize).write(staged.add(entry).read());
                    *cursor += 1;
                }
            }
        }
        Ok(())
    }
}

impl mpi_data_t {
    /// When checking, fails if the run for `rank` would have to reach `end`.
    unsafe fn run_holds(&self, rank: usize, end: u64) -> Result<()> {
        if checks::enabled() {
            // SAFETY: this file's contract.
            let (start, room) =
                unsafe { (*self.sdispls_temp.add(rank), *self.sendcounts_temp.add(rank)) };
            let len = end.saturating_sub(start);
            ensure!(
                len <= room,
                Buffer,
                "the send buffer is overrun: {len} values for rank {rank}, room for {room}"
            );
        }
        Ok(())
    }
}

/// Allocates the calling thread's arrays, for integer values. `tid` becomes its OpenMP thread number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn init_thread_comm(tc: *mut thread_comm_t) {
    local("init_thread_comm", || {
        // SAFETY: the caller passes room for the struct.
        *unsafe { blank("tc", tc) }? = thread_comm_t::new(ValueType::Integer)?;
        Ok(())
    });
}

/// `init_thread_comm` for floating-point values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn init_thread_comm_flt(tc: *mut thread_comm_t) {
    local("init_thread_comm_flt", || {
        // SAFETY: the caller passes room for the struct.
        *unsafe { blank("tc", tc) }? = thread_comm_t::new(ValueType::Float)?;
        Ok(())
    });
}

/// Frees a thread's arrays, of either kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clear_thread_comm(tc: *mut thread_comm_t) {
    // SAFETY: the caller passes an initialised struct.
    local("clear_thread_comm", || unsafe {
        let tc = object("tc", tc)?;
        free([&mut tc.sendcounts_thread, &mut tc.thread_starts]);
        free([&mut tc.sendbuf_vert_thread, &mut tc.sendbuf_data_thread]);
        free([&mut tc.sendbuf_data_thread_flt]);
        free([&mut tc.sendbuf_rank_thread]);
        free([&mut tc.v_to_rank]);
        Ok(())
    });
}

/// The same as `clear_thread_comm`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clear_thread_comm_flt(tc: *mut thread_comm_t) {
    // SAFETY: the same contract.
    unsafe { clear_thread_comm(tc) }
}

/// The same as `clear_thread_comm`, as HPCGraph's header spells it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clear_thread_commflt(tc: *mut thread_comm_t) {
    // SAFETY: the same contract.
    unsafe { clear_thread_comm(tc) }
}

/// Moves the thread's entries into `sendbuf_vert` and `sendbuf_data`. Threads may call it at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn empty_vid_data(tc: *mut thread_comm_t, comm: *mut mpi_data_t) {
    // SAFETY: the caller passes initialised structs.
    untraced("empty_vid_data", || unsafe { object("tc", tc)?.flush::<u64>(comm) });
}

/// `empty_vid_data` into `sendbuf_data_flt`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn empty_vid_data_flt(tc: *mut thread_comm_t, comm: *mut mpi_data_t) {
    // SAFETY: the caller passes initialised structs.
    untraced("empty_vid_data_flt", || unsafe { object("tc", tc)?.flush::<f64>(comm) });
}

/// cbindgen:ignore
#[unsafe(no_mangle)]
pub unsafe extern "C" fn add_vid_data_to_send(
    tc: *mut thread_comm_t,
    comm: *mut mpi_data_t,
    id: u64,
    value: u64,
    rank: i32,
) {
    // SAFETY: the caller passes initialised structs.
    untraced("add_vid_data_to_send", || unsafe {
        object("tc", tc)?.stage_for(comm, id, value, rank)
    });
}

/// cbindgen:ignore
#[unsafe(no_mangle)]
pub unsafe extern "C" fn add_vid_data_to_send_flt(
    tc: *mut thread_comm_t,
    comm: *mut mpi_data_t,
    id: u64,
    value: f64,
    rank: i32,
) {
    // SAFETY: the caller passes initialised structs.
    untraced("add_vid_data_to_send_flt", || unsafe {
        object("tc", tc)?.stage_for(comm, id, value, rank)
    });
}
