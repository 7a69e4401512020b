//! Sends each index to a rank of its own, and sorts what arrives.

use bytemuck::Pod;
use rustc_hash::FxHashMap;

use super::Named;
use super::{Terms, discover_with};
use crate::comm::Context;
use crate::error::{Class, Result, ensure};
use crate::memory::{self, Bytes};

pub trait Index: Pod + Ord + Into<i64> + TryFrom<u64> {}
impl Index for i32 {}
impl Index for i64 {}

pub struct Entries<'a, I> {
    /// A negative one sends nothing.
    pub targets: &'a [I],
    /// Without them, each entry sends its position among the entries of all ranks.
    pub indices: Option<&'a [I]>,
}

/// Collective. The indices that were sent here, ascending.
pub fn redistribute<I: Index>(
    context: &Context,
    algorithm: Option<Named>,
    entries: Result<Entries<I>>,
) -> Result<Vec<I>> {
    // Every rank takes part, because each decides for itself whether it needs positions.
    let first = sum_below(context, entries.as_ref().map_or(0, |it| it.targets.len() as u64))?;
    let buckets = entries.and_then(|entries| entries.by_target(first, context.size()));
    let messages = buckets.as_ref().map_err(Clone::clone).map(|buckets| -> Vec<_> {
        buckets.iter().map(|(&rank, indices)| (rank, Bytes::of(indices))).collect()
    });
    let terms = Terms { record_len: size_of::<I>(), tag_count: 0 };
    let outgoing = messages.as_deref().map_err(Clone::clone);
    let mut rows: Vec<I> = discover_with(context, algorithm, terms, outgoing)??.items;
    rows.sort_unstable();
    Ok(rows)
}

impl<I: Index> Entries<'_, I> {
    /// A map, so that memory follows the peers and not the number of ranks.
    fn by_target(&self, first: u64, size: usize) -> Result<FxHashMap<usize, Vec<I>>> {
        let mut buckets = FxHashMap::<usize, Vec<I>>::default();
        for (entry, &target) in self.targets.iter().enumerate() {
            let Ok(rank) = usize::try_from(target.into()) else { continue };
            ensure!(rank < size, Rank, "toranks[{entry}] is {rank}, but there are {size} ranks");
            let index = match self.indices {
                Some(indices) => indices[entry],
                None => position(first + entry as u64)?,
            };
            let bucket = buckets.entry(rank).or_default();
            memory::reserve(bucket, 1)?;
            bucket.push(index);
        }
        Ok(buckets)
    }
}

fn position<I: Index>(position: u64) -> Result<I> {
    I::try_from(position).map_err(|_| {
        Class::Count.because(format!("position {position} does not fit the type of the indices"))
    })
}

/// The sum over the lower ranks, by doubling.
fn sum_below(context: &Context, mine: u64) -> Result<u64> {
    let (rank, size, mut sum) = (context.rank(), context.size(), mine);
    for distance in (0..size.next_power_of_two().ilog2()).map(|bit| 1 << bit) {
        let mut below = [0u64];
        context.exchange(
            (rank + distance < size).then_some((rank + distance, Bytes::of(&[sum]))),
            rank.checked_sub(distance).map(|peer| (peer, Bytes::of_mut(&mut below))),
        )?;
        sum += below[0];
    }
    Ok(sum - mine)
}
