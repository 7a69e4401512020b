//! Cuts the ids into one range for each rank, with about as many vertices plus edges in each.
//!
//! The cuts come from samples, which are sorted across the ranks, so no rank holds them all. A small
//! graph is sampled whole.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;

use super::input::Input;
use crate::comm::Context;
use crate::error::Result;
use crate::graph::distribute::inquiry::Inquiry;
use crate::memory::{self, prefetch_beyond};

/// The ranks' loads then differ by about one percent.
const SAMPLES_PER_RANK: u64 = 1 << 14;
/// What each rank tells all others, for a first rough cut.
const QUANTILES: usize = 7;
/// 2^64 over the golden ratio: its multiples spread evenly.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// An id, and twice its sampled edges, plus one if it is a sampled vertex.
type SampledId = [u64; 2];

pub struct Balance {
    /// From the least id to the greatest.
    pub ids: RangeInclusive<u64>,
    /// For each rank. They ascend from 0, and the last has no end: it stops at `u64::MAX`.
    pub blocks: Vec<Range<u64>>,
}

/// Collective. `load` is the number of row entries and listed vertices on all ranks. An edge is an
/// entry of its source's row, and of its target's if `counts_targets`.
pub fn balance(
    context: &Context,
    input: &Input,
    load: u64,
    counts_targets: bool,
) -> Result<Balance> {
    let stride = load.div_ceil(SAMPLES_PER_RANK * context.size() as u64).max(1);
    let (samples, mine) = context.agree(sample(input, stride, counts_targets))?;
    let [least, greatest] = context.allreduce(mine, |a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    let firsts = cut(context, &sort_across_ranks(context, &samples)?)?;

    let mut blocks = vec![0..0; context.size()];
    let mut end = u64::MAX;
    for (block, first) in blocks.iter_mut().zip(firsts).rev() {
        *block = first.unwrap_or(end)..end;
        end = block.start;
    }
    // The first block that has ids also takes those before it, or else rank 0 takes all.
    let lowest = blocks.iter().position(|block| !block.is_empty()).unwrap_or(0);
    blocks[..lowest].fill(0..0);
    blocks[lowest].start = 0;
    Ok(Balance { ids: least.min(greatest)..=greatest, blocks })
}

/// One in `stride` edges and vertices, by id, and the least and the greatest id of all.
fn sample(input: &Input, stride: u64, counts_targets: bool) -> Result<(Vec<SampledId>, [u64; 2])> {
    fn tally_of(samples: &mut FxHashMap<u64, u64>, id: u64) -> Result<&mut u64> {
        memory::reserve_entries(samples, 1)?;
        Ok(samples.entry(id).or_default())
    }
    let mut samples = FxHashMap::default();
    // Whether a vertex is sampled depends on its id alone, however many edges and ranks name it.
    let threshold = u64::MAX / stride;
    let (mut least, mut greatest) = (u64::MAX, 0);
    let [some, others] = input.edges.ends();
    for line in [some, others, &input.vertices].into_iter().flat_map(|ids| ids.chunks(8)) {
        prefetch_beyond(&line[0]);
        for &id in line {
            (least, greatest) = (least.min(id), greatest.max(id));
            if id.wrapping_mul(SPREAD) <= threshold {
                *tally_of(&mut samples, id)? |= 1;
            }
        }
    }
    let len = input.edges.len() as u64;
    for stretch in 0..len.div_ceil(stride) {
        // A fixed place in each stretch could meet a period of the input.
        let at = stretch * stride + ((stretch + len).wrapping_mul(SPREAD) >> 32) % stride;
        if at < len {
            let edge = input.edges.get(at as usize);
            for &id in &edge[..1 + usize::from(counts_targets)] {
                *tally_of(&mut samples, id)? += 2;
            }
        }
    }
    let mut samples = memory::collect(samples.into_iter().map(|(id, tally)| [id, tally]))?;
    samples.sort_unstable();
    Ok((samples, [least, greatest]))
}

/// Collective. Each sampled id and its weight, ascending through the ranks.
fn sort_across_ranks(context: &Context, samples: &[SampledId]) -> Result<Vec<(u64, u64)>> {
    let mut summary = [samples.len() as u64; 1 + QUANTILES];
    for (at, quantile) in summary[1..].iter_mut().enumerate() {
        *quantile = samples.get(samples.len() * at / QUANTILES).map_or(0, |sample| sample[0]);
    }
    let summaries = context.allgather(summary)?;
    let mut quantiles = context.agree(memory::with_capacity(QUANTILES * summaries.len()))?;
    let sampled = summaries.iter().filter(|summary| summary[0] > 0);
    quantiles.extend(sampled.flat_map(|it| it[1..].iter().map(|&id| (id, it[0]))));
    quantiles.sort_unstable();
    let total = quantiles.iter().map(|(_, weight)| weight).sum();
    let rough = firsts(&quantiles, 0, total, context.size());

    let rank_of =
        |_, [id, _]: SampledId| rough[rough.partition_point(|it| it[0] <= id) - 1][1] as usize;
    let (_, mut arrived) = Inquiry::send(context, samples, rank_of)?;
    arrived.sort_unstable();
    let weigh = |same: &[SampledId]| {
        let edges: u64 = same.iter().map(|[_, tally]| tally / 2).sum();
        (same[0][0], edges + u64::from(same.iter().any(|[_, tally]| tally % 2 == 1)))
    };
    let mut weighted = context.agree(memory::with_capacity(arrived.len()))?;
    weighted.extend(arrived.chunk_by(|a, b| a[0] == b[0]).map(weigh));
    Ok(weighted)
}

/// Collective. The first id of each rank that gets any.
fn cut(context: &Context, weighted: &[(u64, u64)]) -> Result<Vec<Option<u64>>> {
    let weights = context.allgather(weighted.iter().map(|(_, weight)| weight).sum::<u64>())?;
    let before = weights[..context.rank()].iter().sum();
    let offers = firsts(weighted, before, weights.iter().sum(), context.size());
    let (_, offers) = Inquiry::send(context, &offers, |_, [_, rank]| rank as usize)?;
    let mine = offers.first().map_or([0, 0], |&[id, _]| [id, 1]);
    Ok(context.allgather(mine)?.into_iter().map(|[id, has]| (has == 1).then_some(id)).collect())
}

/// Deals out ascending ids, which follow the weight `before`, by the middle of their weight. Gives
/// each rank that gets some, after the first of them.
fn firsts(weighted: &[(u64, u64)], mut before: u64, total: u64, ranks: usize) -> Vec<[u64; 2]> {
    let mut firsts = Vec::<[u64; 2]>::new();
    for &(id, weight) in weighted {
        let middle = u128::from(2 * before + weight) * ranks as u128 / u128::from(2 * total);
        before += weight;
        if firsts.last().is_none_or(|&[_, rank]| rank != middle as u64) {
            firsts.push([id, middle as u64]);
        }
    }
    firsts
}
