//! Orders the vertices by falling degree, in a way that all ranks share.

use crate::error::Result;
use crate::graph::rows::tasks::with_parts;
use crate::graph::{Graph, Threads};
use crate::kernels::Exchange;
use crate::memory;

/// Higher degrees count as equal.
const HUB: u32 = (1 << 14) - 1;

/// Collective. Each local vertex's place in the order. Ties go by owner, and then by id.
pub fn places(
    graph: &Graph,
    exchange: &mut Exchange,
    threads: &Threads,
    offsets: &[u64],
) -> Result<Vec<u32>> {
    let key =
        |v: usize| offsets.get(v + 1).map_or(0, |end| (end - offsets[v]).min(HUB.into()) as u32);
    let mut keys = exchange.agree(threads.tabulate(graph.ids.len(), key))?;
    exchange.update(&mut keys)?;
    exchange.agree(sort(graph, threads, &mut keys))?;
    Ok(keys)
}

/// A counting sort, which replaces each key with its place.
fn sort(graph: &Graph, threads: &Threads, keys: &mut [u32]) -> Result<()> {
    let (n, rank) = (graph.n_owned, graph.context.rank() as i32);
    let lower_ghosts = n..n + graph.ghost_owners.partition_point(|&owner| owner < rank);
    let len = keys.len().div_ceil(threads.count()).max(1);
    let groups = [0..n, lower_ghosts.clone(), lower_ghosts.end..keys.len()];
    let cut = |all: std::ops::Range<usize>| {
        all.clone().step_by(len).map(move |start| start..all.end.min(start + len))
    };
    let ranges: Vec<_> = groups.into_iter().flat_map(cut).collect();
    let mut parts: Vec<_> = with_parts(&ranges, keys).collect();
    parts.sort_by_key(|(range, _)| !lower_ghosts.contains(&range.start));

    let mut cursors = threads.map(&parts, |(_, keys)| {
        let mut counts = memory::zeroed::<u32>(HUB as usize + 1)?;
        keys.iter().for_each(|&key| counts[key as usize] += 1);
        Ok(counts)
    })?;
    let mut place = 0;
    for key in (0..=HUB as usize).rev() {
        cursors.iter_mut().for_each(|counts| place += std::mem::replace(&mut counts[key], place));
    }
    let done = threads.map(parts.into_iter().zip(cursors), |((_, keys), mut cursors)| {
        for key in keys {
            let cursor = &mut cursors[*key as usize];
            *key = std::mem::replace(cursor, *cursor + 1);
        }
        Ok(())
    });
    done.map(drop)
}
