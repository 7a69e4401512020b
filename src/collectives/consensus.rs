//! The small collective steps that every family needs: totals, news from one rank, a shared verdict.

use bytemuck::{Pod, cast_slice_mut};

use super::Allgather;
use super::allgather::{gather_bytes, merge_bits};
use super::allreduce::allreduce_short;
use crate::comm::Context;
use crate::error::{Class, Result};
use crate::memory::Bytes;
use crate::mpi::error_code;
use crate::reduction::Operands;
use crate::reduction::Operator;
use crate::schedule::choice;
use crate::settings::Environment;

impl Context {
    /// Combines one small value from every rank. `fold` is commutative and associative.
    pub fn allreduce<T: Pod>(&self, value: T, fold: impl Fn(T, T) -> T) -> Result<T> {
        self.fold(false, value, fold)
    }

    pub fn sum(&self, value: u64) -> Result<u64> {
        self.allreduce(value, u64::wrapping_add)
    }

    /// [`Self::allreduce`] among this node's ranks, all of which call this.
    pub fn allreduce_on_node<T: Pod>(&self, value: T, fold: impl Fn(T, T) -> T) -> Result<T> {
        self.fold(true, value, fold)
    }

    pub fn sum_on_node(&self, value: u64) -> Result<u64> {
        self.allreduce_on_node(value, u64::saturating_add)
    }

    fn fold<T: Pod>(&self, is_on_node: bool, value: T, fold: impl Fn(T, T) -> T) -> Result<T> {
        let apply = |operands: Operands| {
            operands.combine::<T, 1>(&fold);
            Ok(())
        };
        let (mut total, operator) = ([value], Operator::new(&apply, size_of::<T>()));
        allreduce_short(self, is_on_node, Bytes::of_mut(&mut total), operator).map(|()| total[0])
    }

    /// One small item from every rank.
    pub fn allgather<T: Pod>(&self, mine: T) -> Result<Vec<T>> {
        let mut all = vec![mine; self.size()];
        let algorithm = match choice::allgather(&self.layout, size_of::<T>()) {
            Allgather::Ring => Allgather::Doubling,
            short => short,
        };
        gather_bytes(self, algorithm, None, Bytes::of_mut::<u8>(cast_slice_mut(&mut all)))?;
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
        let cause = self.bytes_of_rank(rank as usize, cause.as_bytes())?;
        Err(Class::Code(code).because(String::from_utf8_lossy(&cause)))
    }

    /// As it is now. Launchers do not always forward the environment to other hosts.
    pub fn environment_of_rank_0(&self) -> Result<Environment> {
        let mine = Environment::of_this_process().into_bytes();
        Ok(Environment::from_bytes(&self.bytes_of_rank(0, &mine)?))
    }

    /// The few bytes that `root` passes, whose length the others do not know.
    pub fn bytes_of_rank(&self, root: usize, mine: &[u8]) -> Result<Vec<u8>> {
        let mine = if self.rank() == root { mine } else { &[] };
        let mut bytes = vec![0; self.allreduce(mine.len(), Ord::max)?];
        Bytes::of(mine).copy_to(&mut bytes[..mine.len()]);
        if !bytes.is_empty() {
            merge_bits(self, &mut bytes)?;
        }
        Ok(bytes)
    }
}
