//! Elements that are numbered through all ranks, in rank order.

use super::build::Mirrors;
use super::owned::Owned;
use crate::comm::Context;
use crate::error::{Class, Result, ensure};
use crate::memory;

impl Mirrors<'_> {
    /// Collective. This rank owns so many elements, and ghost i mirrors the one with number i of
    /// those given. An error that is given is returned on all ranks.
    pub fn by_global_index(context: &Context, given: Result<(usize, &[i64])>) -> Result<Self> {
        let (n_owned, numbers) = context.agree(given)?;
        let (mut starts, mut total) = (context.allgather(n_owned as i64)?, 0i64);
        for start in &mut starts {
            let end = total.checked_add(std::mem::replace(start, total));
            total =
                end.ok_or_else(|| Class::Count.because("the ranks own 2^63 elements or more"))?;
        }
        let mut ranks = memory::with_capacity(numbers.len())?;
        let mut indices = memory::with_capacity(numbers.len())?;
        for (ghost, &number) in numbers.iter().enumerate() {
            ensure!(
                (0..total).contains(&number),
                Arg,
                "rank {}: global_index[{ghost}] is {number}, but the ranks own {total} elements",
                context.rank()
            );
            let owner = starts.partition_point(|&start| start <= number) - 1;
            ranks.push(owner as u32);
            indices.push((number - starts[owner]) as u64);
        }
        Self::new(context.size(), Owned::Indexed(n_owned), &ranks, &indices)
    }
}
