//! The small collective steps that every family needs: counts, totals and a shared verdict.

use bytemuck::{Pod, bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};

use super::{Context, PIECE_GRAIN};
use crate::error::{Class, Result};
use crate::mpi::{PrivateComm, error_code};
use crate::settings::Environment;

/// Beyond this many ranks MPI's all-to-all, which forwards, beats a message to everyone.
const MOST_RANKS_FOR_DIRECT_ALLTOALL: usize = 32;

impl Context {
    /// Combines one small value from every rank. `fold` is commutative and associative.
    pub fn allreduce<T: Pod>(&self, mut value: T, fold: impl Fn(T, T) -> T) -> Result<T> {
        // Recursive doubling among a power of two; each rank beyond it goes through a partner.
        let (rank, core) = (self.rank(), 1 << self.size().ilog2());
        let partner = rank ^ core;
        let mut other = value;
        if rank >= core {
            self.exchange([(partner, bytes_of(&value))], [(partner, bytes_of_mut(&mut other))])?;
            return Ok(other);
        }
        if partner < self.size() {
            self.exchange([], [(partner, bytes_of_mut(&mut other))])?;
            value = fold(value, other);
        }
        for peer in (0..core.ilog2()).map(|bit| rank ^ (1 << bit)) {
            self.exchange([(peer, bytes_of(&value))], [(peer, bytes_of_mut(&mut other))])?;
            value = fold(value, other);
        }
        if partner < self.size() {
            self.exchange([(partner, bytes_of(&value))], [])?;
        }
        Ok(value)
    }

    pub fn sum(&self, value: u64) -> Result<u64> {
        self.allreduce(value, u64::wrapping_add)
    }

    /// Gives each rank its own small item of `outgoing`, and gets one from each.
    pub fn alltoall<T: Pod>(&self, outgoing: &[T], incoming: &mut [T]) -> Result<()> {
        self.alltoall_ahead_of(outgoing, incoming, [])
    }

    /// [`Self::alltoall`], followed at once by `messages` that their peers receive in the next
    /// exchange. Each must be one that [`Self::can_send_ahead`], so that it waits for no receive.
    pub fn alltoall_ahead_of<'a, T: Pod>(
        &self,
        outgoing: &'a [T],
        incoming: &'a mut [T],
        messages: impl IntoIterator<Item = (usize, &'a [u8])>,
    ) -> Result<()> {
        if self.size() > MOST_RANKS_FOR_DIRECT_ALLTOALL {
            return self.comm.start_alltoall(outgoing, incoming)?.wait().map(drop);
        }
        self.exchange(
            cast_slice(outgoing).chunks(size_of::<T>()).enumerate().chain(messages),
            cast_slice_mut(incoming).chunks_mut(size_of::<T>()).enumerate(),
        )
    }

    /// True of one piece in a ring, which always has room once the earlier exchanges are over.
    #[inline]
    pub fn can_send_ahead(&self, peer: usize, len: usize) -> bool {
        (1..=PIECE_GRAIN).contains(&len)
            && self.size() <= MOST_RANKS_FOR_DIRECT_ALLTOALL
            && self.shares_memory_with(peer)
    }

    /// One small item from every rank.
    pub fn allgather<T: Pod>(&self, mine: T) -> Result<Vec<T>> {
        let mut all = vec![mine; self.size()];
        self.comm.start_allgather(&mine, &mut all)?.wait()?;
        Ok(all)
    }

    /// Succeeds only if every rank did. Otherwise all get the error of the lowest that failed.
    pub fn agree<T>(&self, outcome: Result<T>) -> Result<T> {
        let failure = outcome.as_ref().err();
        let mine =
            failure.map_or([i32::MAX, 0], |error| [self.rank() as i32, error_code(error.class())]);
        let [rank, code] = self.allreduce(mine, Ord::min)?;
        if rank == i32::MAX {
            return outcome;
        }
        let cause = failure.map(ToString::to_string).unwrap_or_default();
        let cause = broadcast_bytes(&self.comm, rank as usize, cause.into_bytes())?;
        Err(Class::Code(code).because(String::from_utf8_lossy(&cause)))
    }
}

/// Collective. Launchers do not always forward the environment to other hosts.
pub fn environment_of_rank_0(comm: &PrivateComm) -> Result<Environment> {
    let bytes = broadcast_bytes(comm, 0, Environment::of_this_process().into_bytes())?;
    Ok(Environment::from_bytes(&bytes))
}

/// The root's `bytes`, whose length the others do not know.
fn broadcast_bytes(comm: &PrivateComm, root: usize, mut bytes: Vec<u8>) -> Result<Vec<u8>> {
    let mut len = [bytes.len()];
    comm.start_broadcast(root, &mut len)?.wait()?;
    bytes.resize(len[0], 0);
    if !bytes.is_empty() {
        comm.start_broadcast(root, &mut bytes)?.wait()?;
    }
    Ok(bytes)
}
