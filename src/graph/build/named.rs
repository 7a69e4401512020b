//! Builds a graph from edges whose ends are names.

use std::sync::Arc;

use super::input::{EdgeSupply, Input};
use super::{Options, build};
use crate::comm::Context;
use crate::error::Result;
use crate::graph::distribute::redistribute::round_len;
use crate::graph::names::{Interning, NameArray};
use crate::graph::{Edge, Graph, Threads};
use crate::halo::Plan;
use crate::memory;

/// A round has fewer edges if their names are longer than this, on average.
const BYTES_PER_EDGE: usize = 64;

/// Collective. There are as many sources as targets, and as many weights if any.
pub fn from_names(
    context: &Arc<Context>,
    threads: &Threads,
    ends: [NameArray; 2],
    weights: Option<&[f64]>,
    options: Options,
) -> Result<(Graph, Plan<'static>)> {
    let mut edges: Vec<Edge> = context.agree(memory::zeroed(ends[0].len()))?;
    let size = edges.len().max((ends[0].byte_len() + ends[1].byte_len()) / BYTES_PER_EDGE);
    let rounds = context.allreduce(size.div_ceil(round_len(context)), usize::max)?;
    let (mut interning, each) = (Interning::new(context)?, edges.len().div_ceil(rounds.max(1)));
    for round in 0..rounds {
        let [first, end] = [round, round + 1].map(|round| edges.len().min(round * each));
        let edges = &mut edges[first..end];
        edges.as_flattened_mut().iter_mut().zip(0..).for_each(|(end, index)| *end = index);
        interning.add(2 * edges.len(), |at| ends[at % 2].get(first + at / 2), edges)?;
    }
    let directory = interning.finish(&mut edges)?;
    let (edges, weights) = (EdgeSupply::Given(edges), weights.map(Into::into));
    let input = Input { edges, weights, vertices: Default::default(), is_symmetric: false };
    let (mut graph, plan) = build(context, threads, input, options)?;
    graph.name_from(Some(directory.into()))?;
    Ok((graph, plan))
}
