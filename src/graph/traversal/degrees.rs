//! The largest degrees in the whole graph.

use std::cmp::Reverse;

use crate::comm::Context;
use crate::error::Result;

pub struct Largest {
    pub out_degree: u64,
    pub in_degree: u64,
    /// The lowest id with that in-degree.
    pub vertex: u64,
}

/// Collective.
pub fn largest(
    context: &Context,
    out_offsets: &[u64],
    in_offsets: &[u64],
    owned_ids: &[u64],
) -> Result<Largest> {
    fn degrees(offsets: &[u64]) -> impl Iterator<Item = u64> {
        offsets.windows(2).map(|row| row[1] - row[0])
    }
    let out_degree = degrees(out_offsets).max().unwrap_or(0);
    let busiest = degrees(in_offsets).zip(owned_ids.iter().copied().map(Reverse)).max();
    let (in_degree, Reverse(vertex)) = busiest.unwrap_or((0, Reverse(u64::MAX)));
    let mine = [out_degree, in_degree, vertex];
    let [out_degree, in_degree, vertex] = context.allreduce(mine, |a, b| {
        let (in_degree, Reverse(vertex)) = (a[1], Reverse(a[2])).max((b[1], Reverse(b[2])));
        [a[0].max(b[0]), in_degree, vertex]
    })?;
    Ok(Largest { out_degree, in_degree, vertex })
}
