//! Arrays in which each rank has a run, and the exchange of such runs between all ranks.

use bytemuck::{Pod, pod_read_unaligned};
use smallvec::{SmallVec, smallvec};

use crate::comm::{Context, Incoming};
use crate::error::Result;
use crate::memory::{self, Bytes};

/// One entry a rank, kept off the heap on a small communicator.
pub type PerRank<T> = SmallVec<[T; 8]>;

/// Where each run starts when they lie end to end.
pub fn starts(counts: &[u64]) -> impl Iterator<Item = u64> {
    counts.iter().scan(0, |end, count| Some(std::mem::replace(end, *end + count)))
}

pub fn runs<'a, T>(mut items: &'a [T], counts: &[u64]) -> impl Iterator<Item = &'a [T]> {
    counts.iter().map(move |&count| items.split_off(..count as usize).expect("runs fit"))
}

pub fn runs_mut<'a, T>(
    mut items: &'a mut [T],
    counts: &[u64],
) -> impl Iterator<Item = &'a mut [T]> {
    counts.iter().map(move |&count| items.split_off_mut(..count as usize).expect("runs fit"))
}

/// Collective. Sends each rank its run, if that is not empty, and sums `term` over all ranks.
#[inline]
pub fn send_runs<'a, T: Pod>(
    context: &'a Context,
    outgoing: impl Iterator<Item = &'a [T]>,
    term: u64,
) -> Result<(Incoming<'a>, u64)> {
    context.alltoall_sparse(&messages(outgoing), term, u64::wrapping_add)
}

#[inline]
fn messages<'a, T: Pod>(outgoing: impl Iterator<Item = &'a [T]>) -> PerRank<(usize, &'a Bytes)> {
    let mut messages = PerRank::new();
    for (rank, run) in outgoing.enumerate().filter(|(_, run)| !run.is_empty()) {
        messages.push((rank, Bytes::of(run)));
    }
    messages
}

/// [`send_runs`] with no sum.
#[inline]
pub fn post_runs<'a, T: Pod>(
    context: &'a Context,
    outgoing: impl Iterator<Item = &'a [T]>,
) -> Result<Incoming<'a>> {
    Ok(context.alltoall_sparse(&messages(outgoing), (), |(), ()| ())?.0)
}

/// How many items each of so many ranks has sent.
#[inline]
pub fn counts_in<T>(arrived: &Incoming, ranks: usize) -> PerRank<u64> {
    let mut counts = smallvec![0; ranks];
    arrived.arrivals().iter().for_each(|it| counts[it.source] = (it.len / size_of::<T>()) as u64);
    counts
}

/// Collective. How much each rank will send here.
pub fn trade_counts(context: &Context, sending: &[u64]) -> Result<PerRank<u64>> {
    let mut receiving: PerRank<u64> = smallvec![0; sending.len()];
    let counts = sending.chunks(1).map(|count| if count == [0] { &[] } else { count });
    post_runs(context, counts)?.read(|source, piece| {
        receiving[source] = pod_read_unaligned(piece.bytes);
        Ok(())
    })?;
    Ok(receiving)
}

/// Collective. Sends each rank its run, and lays those received end to end in `incoming`, which
/// they fill. A failure is the same on all ranks.
pub fn trade_runs<'a, T: Pod>(
    context: &'a Context,
    outgoing: impl Iterator<Item = &'a [T]>,
    incoming: &'a mut [T],
) -> Result<()> {
    let arrived = post_runs(context, outgoing);
    context.agree(arrived.and_then(|arrived| arrived.place_in_order(Ok(Bytes::of_mut(incoming)))))
}

/// Collective. Trades runs that lie end to end, for a new array.
pub fn shuffle<T: Pod>(context: &Context, outgoing: &[T], sending: &[u64]) -> Result<Vec<T>> {
    let arrived = post_runs(context, runs(outgoing, sending))?;
    let mut incoming = memory::zeroed(arrived.total_len() / size_of::<T>());
    arrived.place_in_order(
        incoming.as_deref_mut().map(Bytes::of_mut).map_err(|error| error.clone()),
    )?;
    incoming
}
