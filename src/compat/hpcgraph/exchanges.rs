//! The exchanges of HPCGraph's `comms` module.
//!
//! Each unsafe helper has the same contract: `comm` is initialised, and its buffers have the
//! lengths that its counts give.

use std::ptr::null_mut;

use bytemuck::Pod;

use super::buffers::ValueType;
use super::checks;
use super::job::collective;
use super::structs::{dist_graph_t, mpi_data_t, queue_data_t};
use crate::abi::pointers::{array, object, outputs, shared};
use crate::comm::Context;
use crate::error::{Result, ensure};
use crate::graph::distribute::shuffle::{PerRank, counts_in, post_runs, runs, send_runs};
use crate::graph::traversal::frontier::Ghosts;
use crate::memory::{self, Bytes};

impl mpi_data_t {
    /// Each rank's run of a send buffer.
    unsafe fn runs_of<'a, T>(&self, buffer: *const T, ranks: usize) -> Result<PerRank<&'a [T]>> {
        // SAFETY: this file's contract.
        unsafe {
            let starts = array("comm->sdispls_temp", self.sdispls_temp, ranks)?;
            let mut runs = PerRank::new();
            for (&start, &count) in starts.iter().zip(self.sending(ranks)?) {
                let (start, room) = (if count == 0 { 0 } else { start }, self.total_send);
                let end = start.saturating_add(count);
                ensure!(
                    end <= room || !checks::enabled(),
                    Buffer,
                    "the send buffer is overrun: {end} values, room for {room}"
                );
                runs.push(&array("the send buffer", buffer, end as usize)?[start as usize..]);
            }
            Ok(runs)
        }
    }

    /// The part of a receive buffer that so many values fill.
    unsafe fn room_in<'a, T: Pod>(&self, buffer: *mut T, arriving: usize) -> Result<&'a mut Bytes> {
        let room = self.total_recv;
        ensure!(
            arriving as u64 <= room,
            Truncate,
            "{arriving} values arrive, but total_recv is {room}"
        );
        // SAFETY: this file's contract.
        unsafe { outputs("the receive buffer", buffer, arriving) }.map(Bytes::of_room)
    }

    /// The counts are traded anew each time, as programs may change theirs between exchanges.
    unsafe fn trade<T: Pod>(
        &self,
        context: &Context,
        outgoing: *mut T,
        incoming: *mut T,
    ) -> Result<()> {
        // SAFETY: this file's contract.
        unsafe {
            let sending = self.sending(context.size())?;
            let mut copy;
            let mut sent = self.runs_of(outgoing, context.size())?;
            // HPCGraph sends from a copy, so a program may receive into its send buffer.
            let room = incoming.cast_const()..incoming.wrapping_add(self.total_recv as usize);
            if sent
                .iter()
                .map(|run| run.as_ptr_range())
                .any(|run| run.start < room.end && room.start < run.end)
            {
                copy = memory::with_capacity(sending.iter().sum::<u64>() as usize)?;
                sent.iter().for_each(|run| copy.extend_from_slice(run));
                sent = runs(&copy, sending).collect();
            }
            let arrived = post_runs(context, sent.into_iter())?;
            let (receiving, len) = (counts_in::<T>(&arrived, context.size()), arrived.total_len());
            arrived.place_in_order(self.room_in(incoming, len / size_of::<T>()))?;
            self.describe(sending, &receiving)
        }
    }

    /// Leaves in the 32-bit arrays what an `MPI_Alltoallv` would have needed, as far as it fits.
    unsafe fn describe(&self, sending: &[u64], receiving: &[u64]) -> Result<()> {
        let arrays =
            [self.sendcounts, self.recvcounts, self.sdispls, self.rdispls, self.sdispls_cpy];
        ensure!(!arrays.contains(&null_mut()), Arg, "a 32-bit count array is null");
        let (mut sent, mut received) = (0, 0);
        for (rank, (&out, &back)) in sending.iter().zip(receiving).enumerate() {
            for (array, value) in arrays.into_iter().zip([out, back, sent, received, sent + out]) {
                // SAFETY: each array has an entry for each rank.
                unsafe { array.add(rank).write(value.min(i32::MAX as u64) as i32) };
            }
            (sent, received) = (sent + out, received + back);
        }
        Ok(())
    }

    /// `queued` is the work that this rank has left apart from what it sends.
    unsafe fn trade_changes(&mut self, context: &Context, queued: u64) -> Result<()> {
        // SAFETY: this file's contract.
        unsafe {
            // All that is sent is received, so the sums of the two are the same.
            let sending = self.sending(context.size())?;
            let work = queued + sending.iter().sum::<u64>();
            let [ids, values] =
                [self.sendbuf_vert, self.sendbuf_data].map(|it| self.runs_of(it, context.size()));
            let (arrived, global_work) = send_runs(context, ids?.into_iter(), work)?;
            let receiving = counts_in::<u64>(&arrived, context.size());
            self.global_queue_size = global_work;
            let arriving = arrived.total_len() / size_of::<u64>();
            let prepared = self.prepare_to_receive(&receiving, ValueType::Integer);
            arrived.place_in_order(
                prepared.and_then(|()| self.room_in(self.recvbuf_vert, arriving)),
            )?;
            post_runs(context, values?.into_iter())?
                .place_in_order(self.room_in(self.recvbuf_data, arriving))?;
            self.describe(sending, &receiving)
        }
    }
}

/// Collective. Appends the global id of each ghost in `queue_send` to its owner's `queue_next`,
/// by source rank, and swaps the queues. `global_queue_size` becomes the global sum of
/// `queue_size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn exchange_verts(
    g: *mut dist_graph_t,
    comm: *mut mpi_data_t,
    q: *mut queue_data_t,
) {
    // SAFETY: the caller passes a relabelled graph and initialised structs, with long enough queues.
    collective("exchange_verts", |context| unsafe {
        let (g, comm, q) = (shared("g", g)?, object("comm", comm)?, object("q", q)?);
        checks::queue_holds("queue_send", q.queue_send, q.send_size)?;
        let reached = array("q->queue_send", q.queue_send, q.send_size as usize)?;
        let (ids, owners) = if reached.is_empty() { Default::default() } else { g.ghosts()? };
        let (outgoing, sending) =
            Ghosts { first: g.n_local, ids, owners }.by_owner(reached, context.size())?;
        let (arrived, global_work) =
            send_runs(context, runs(&outgoing, &sending), q.next_size + q.send_size)?;
        let receiving = counts_in::<u64>(&arrived, context.size());

        let len = q.next_size + receiving.iter().sum::<u64>();
        let next = checks::queue_holds("queue_next", q.queue_next, len)
            .and_then(|()| outputs("q->queue_next", q.queue_next, len as usize));
        arrived
            .place_in_order(next.map(|next| Bytes::of_room(&mut next[q.next_size as usize..])))?;
        comm.global_queue_size = global_work;
        (q.queue, q.queue_next) = (q.queue_next, q.queue);
        (q.queue_size, q.next_size, q.send_size) = (len, 0, 0);
        comm.describe(&sending, &receiving)
    });
}

/// Collective. Sends `sendbuf_vert` into the other ranks' `recvbuf_vert`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn exchange_verts_comm(comm: *mut mpi_data_t) {
    // SAFETY: the caller passes a struct with send and receive buffers.
    collective("exchange_verts_comm", |context| unsafe {
        let comm = shared("comm", comm)?;
        comm.trade(context, comm.sendbuf_vert, comm.recvbuf_vert)
    });
}

/// Collective. Sends `sendbuf_data` into the other ranks' `recvbuf_data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn exchange_data(comm: *mut mpi_data_t) {
    // SAFETY: the caller passes a struct with send and receive buffers.
    collective("exchange_data", |context| unsafe {
        let comm = shared("comm", comm)?;
        comm.trade(context, comm.sendbuf_data, comm.recvbuf_data)
    });
}

/// Collective. Sends `sendbuf_data_flt` into the other ranks' `recvbuf_data_flt`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn exchange_data_flt(comm: *mut mpi_data_t) {
    // SAFETY: the caller passes a struct with send and receive buffers.
    collective("exchange_data_flt", |context| unsafe {
        let comm = shared("comm", comm)?;
        comm.trade(context, comm.sendbuf_data_flt, comm.recvbuf_data_flt)
    });
}

/// Collective. Sends ids and values into newly allocated receive buffers, sets
/// `global_queue_size` to the global sum of `total_recv + next_size + send_size`, and resets
/// `send_size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn exchange_vert_data(
    _g: *mut dist_graph_t,
    comm: *mut mpi_data_t,
    q: *mut queue_data_t,
) {
    // SAFETY: the caller passes a struct with send buffers, and queues.
    collective("exchange_vert_data", |context| unsafe {
        let q = object("q", q)?;
        object("comm", comm)?.trade_changes(context, q.next_size + std::mem::take(&mut q.send_size))
    });
}

/// Collective. `exchange_vert_data` without queues: the global sum is that of `total_recv`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn exchange_vert_data_noqueue(_g: *mut dist_graph_t, comm: *mut mpi_data_t) {
    // SAFETY: the caller passes a struct with send buffers.
    collective("exchange_vert_data", |context| unsafe {
        object("comm", comm)?.trade_changes(context, 0)
    });
}
