//! Merges a rank's repeated edges before they travel, where there are enough for that to pay.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::input::{EdgeSupply, Input};
use crate::error::{Class, Result};
use crate::graph::rows::exact_sum::PartialSum;
use crate::graph::{Edge, Merge};
use crate::memory;

/// With fewer repeats of each pair than this, the table costs more time than it saves.
const LEAST_REPEATS: usize = 4;
/// A table of more pairs outgrows the cache, and needs more repeats to pay.
const MOST_PAIRS_CACHED: usize = 1 << 17;
const LEAST_REPEATS_UNCACHED: usize = 32;
/// The estimate of the distinct pairs counts up to about so many of them.
const SAMPLED_PAIRS: usize = 1 << 10;

/// Local. Leaves the graph that the input makes as it was. `merge` is `None` in a graph without
/// weights, and otherwise one that does not depend on how the weights are grouped.
pub fn combine(input: &mut Input, is_undirected: bool, merge: Option<Merge>) -> Result<()> {
    let pair = |at| match input.edges.get(at) {
        [source, target] if is_undirected => [source.min(target), source.max(target)],
        edge => edge,
    };
    let pairs = (0..input.edges.len()).map(pair);
    if !has_many_repeats(pairs.clone()) {
        return Ok(());
    }

    let (mut edges, mut weights) = (Vec::new(), Vec::new());
    let mut keep = |edge: Edge, weight: f64| {
        memory::reserve(&mut edges, 1).map(|()| edges.push(edge))?;
        merge.map_or(Ok(()), |_| memory::reserve(&mut weights, 1).map(|()| weights.push(weight)))
    };
    let mut table = FxHashMap::<Edge, PartialSum>::default();
    for (at, edge) in pairs.enumerate() {
        let weight = input.weights.as_ref().map_or(1.0, |all| all[at]);
        let Some(merged) = table.get_mut(&edge) else {
            table.try_reserve(1).map_err(|cause| Class::NoMem.because(cause))?;
            table.insert(edge, PartialSum::of(weight));
            continue;
        };
        match merge {
            Some(Merge::Min) if weight.total_cmp(&merged.high).is_lt() => merged.high = weight,
            Some(Merge::ExactSum) => merged.add(weight).map_or(Ok(()), |rest| keep(edge, rest))?,
            _ => {}
        }
    }
    for (edge, merged) in table {
        merged.terms().try_for_each(|weight| keep(edge, weight))?;
    }
    input.edges = EdgeSupply::Given(edges);
    input.weights = merge.map(|_| weights.into());
    Ok(())
}

/// Counts the distinct pairs within a small range of hashes. Without repeats that ends early.
fn has_many_repeats(pairs: impl ExactSizeIterator<Item = Edge>) -> bool {
    let cached = (pairs.len() / LEAST_REPEATS).min(MOST_PAIRS_CACHED);
    let most = cached.max(pairs.len() / LEAST_REPEATS_UNCACHED);
    let stride = most.div_ceil(SAMPLED_PAIRS).max(1);
    let (threshold, mut sample) = (u64::MAX / stride as u64, FxHashSet::default());
    let hashes = pairs.map(|pair| FxBuildHasher.hash_one(pair).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mut sampled = hashes.filter(|&hash| hash <= threshold);
    most > 0 && sampled.all(|hash| !sample.insert(hash) || sample.len() * stride <= most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_become_one_edge_and_a_missing_weight_counts_as_1() {
        let edges = (0..1000).map(|i| if i % 4 == 0 { [7, 2] } else { [2, 7] }).collect();
        let (edges, vertices) = (EdgeSupply::Given(edges), Vec::new().into());
        let mut input = Input { edges, weights: None, vertices, is_symmetric: false };
        combine(&mut input, true, Some(Merge::ExactSum)).unwrap();
        assert_eq!(input.edges.into_given().unwrap(), [[2, 7]]);
        assert_eq!(input.weights.unwrap()[..], [1000.0]);
    }

    #[test]
    fn it_pays_from_about_four_repeats_of_a_pair() {
        for len in [400, 400_000] {
            let pays = |repeats| {
                has_many_repeats(
                    (0..len)
                        .map(|i: u32| u64::from(i % (len / repeats)))
                        .map(|i: u64| [i / 64, i % 64]),
                )
            };
            assert_eq!([1, 2, 3, 5, 400].map(pays), [false, false, false, true, true]);
        }
    }
}
