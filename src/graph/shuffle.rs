//! Arrays in which each rank has a run, and the exchange of such runs between all ranks.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use smallvec::{SmallVec, smallvec};

use crate::error::Result;
use crate::memory;
use crate::transport::Context;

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

/// Collective. How much each rank will send here.
pub fn trade_counts(context: &Context, sending: &[u64]) -> Result<PerRank<u64>> {
    let mut receiving = smallvec![0; sending.len()];
    context.alltoall(sending, &mut receiving)?;
    Ok(receiving)
}

/// [`trade_counts`], and in the same messages the global sum of `term`.
pub fn trade_counts_and_sum(
    context: &Context,
    sending: &[u64],
    term: u64,
) -> Result<(PerRank<u64>, u64)> {
    let outgoing: PerRank<_> = sending.iter().map(|&count| [count, term]).collect();
    let mut incoming = outgoing.clone();
    context.alltoall(&outgoing, &mut incoming)?;
    let counts = incoming.iter().map(|[count, _]| *count).collect();
    Ok((counts, incoming.iter().map(|[_, term]| term).sum()))
}

/// Collective. Sends each rank its run, and lays those received end to end in `incoming`.
pub fn trade_runs<'a, T: Pod>(
    context: &Context,
    outgoing: impl Iterator<Item = &'a [T]>,
    incoming: &'a mut [T],
    receiving: &[u64],
) -> Result<()> {
    let incoming = runs_mut(incoming, receiving);
    context.exchange(
        outgoing.map(cast_slice).enumerate().filter(|(_, run)| !run.is_empty()),
        incoming.map(cast_slice_mut).enumerate().filter(|(_, run)| !run.is_empty()),
    )
}

/// Collective. [`trade_counts`] and then [`trade_runs`], into what `room_for` gives for those
/// counts. Short runs follow their counts at once, which saves them a round trip.
pub fn trade_counts_and_runs<'a, T: Pod>(
    context: &Context,
    sending: &[u64],
    outgoing: impl Iterator<Item = &'a [T]> + Clone,
    room_for: impl FnOnce(&[u64]) -> Result<&'a mut [T]>,
) -> Result<PerRank<u64>> {
    let is_early = |rank, run: &[T]| context.can_send_ahead(rank, size_of_val(run));
    let early = outgoing.clone().enumerate().filter(|&(rank, run)| is_early(rank, run));
    let mut receiving: PerRank<u64> = smallvec![0; sending.len()];
    context.alltoall_ahead_of(
        sending,
        &mut receiving,
        early.map(|(rank, run)| (rank, cast_slice(run))),
    )?;
    let late = outgoing.enumerate().map(|(rank, run)| if is_early(rank, run) { &[] } else { run });
    trade_runs(context, late, room_for(&receiving)?, &receiving)?;
    Ok(receiving)
}

/// Collective. Trades runs that lie end to end, for a new array.
pub fn shuffle<T: Pod>(context: &Context, outgoing: &[T], sending: &[u64]) -> Result<Vec<T>> {
    let receiving = trade_counts(context, sending)?;
    let mut incoming = memory::zeroed(receiving.iter().sum::<u64>() as usize)?;
    trade_runs(context, runs(outgoing, sending), &mut incoming, &receiving)?;
    Ok(incoming)
}
