//! Builds the graph that has a vertex for each label of another's vertices.

use super::input::{EdgeSupply, Input};
use super::{Options, build};
use crate::error::Result;
use crate::graph::labels::distinct::Distinct;
use crate::graph::rows::counting_sort::{counting_sort, counts_to_starts};
use crate::graph::rows::sums::GroupSums;
use crate::graph::rows::tasks::{Scratch, row_ranges};
use crate::graph::{Edge, Graph, Incoming, Merge, Threads, Tidying};
use crate::halo::Plan;
use crate::memory::{self, prefetch};

/// Collective. `labels` has one for each local index. Every entry of a row adds its weight, or 1,
/// to the edge between the labels of its ends.
pub fn contract(
    graph: &Graph,
    threads: &Threads,
    labels: &[u64],
) -> Result<(Graph, Plan<'static>)> {
    let options = Options {
        is_undirected: matches!(graph.incoming, Incoming::AsOutgoing),
        has_in_edges: graph.incoming.rows().is_some(),
        drops_loops: false,
        tidying: Tidying { sorts: false, merge: Some(Merge::Sum) },
    };
    let input = merge_edges(graph, threads, labels, options.is_undirected);
    build(&graph.context, threads, graph.context.agree(input)?, options)
}

/// This rank's edges between labels, each once. In an undirected graph only those that ascend are
/// kept, which halves what travels and gives both directions the same rounding.
fn merge_edges(
    graph: &Graph,
    threads: &Threads,
    labels: &[u64],
    is_undirected: bool,
) -> Result<Input<'static>> {
    let (rows, n) = (&graph.outgoing, graph.n_owned);
    let mut distinct = Distinct::default();
    let groups = distinct.positions(labels)?;
    let mut ids = distinct.into_ids();
    // The owned vertices come first, and so do their groups.
    let own_groups = groups[..n].iter().max().map_or(0, |&last| last as usize + 1);
    let (mut starts, mut members) = (memory::zeroed(own_groups + 1)?, memory::zeroed(n)?);
    let grouped = groups[..n].iter().zip(0..).map(|(&group, v)| (group as usize, v));
    counting_sort(grouped, &mut starts[1..], &mut members);
    let mut offsets = memory::zeroed(own_groups + 1)?;
    (0..n).for_each(|v| offsets[groups[v] as usize] += rows.degree(v) as u64);
    counts_to_starts(&mut offsets, 0);

    let scratch = Scratch::<GroupSums>::default();
    let parts = threads.map(row_ranges(&offsets), |range| {
        let (mut edges, mut weights) = (Vec::<Edge>::new(), Vec::new());
        scratch.with(|sums| {
            for group in range {
                sums.reset((offsets[group + 1] - offsets[group]) as usize, ids.len())?;
                for at in starts[group] as usize..starts[group + 1] as usize {
                    if let Some(&[.., soon, _, _, later]) = members.get(at..at + 7) {
                        prefetch(&rows.offsets, later as usize);
                        prefetch(&rows.edges, rows.offsets[soon as usize] as usize);
                    }
                    let v = members[at] as usize;
                    sums.add(rows.row(v).iter().map(|&u| groups[u as usize]), rows.weights_of(v));
                }
                memory::reserve(&mut edges, sums.all().len())?;
                memory::reserve(&mut weights, sums.all().len())?;
                for &(other, weight) in sums.all() {
                    let edge = [ids[group], ids[other as usize]];
                    if !is_undirected || edge[0] <= edge[1] {
                        edges.push(edge);
                        weights.push(weight);
                    }
                }
            }
            Ok(())
        })?;
        Ok((edges, weights))
    })?;

    let len = parts.iter().map(|(edges, _)| edges.len()).sum();
    let (mut edges, mut weights) = (memory::with_capacity(len)?, memory::with_capacity(len)?);
    for (some_edges, their_weights) in parts {
        edges.extend(some_edges);
        weights.extend(their_weights);
    }
    ids.truncate(own_groups);
    let (edges, weights) = (EdgeSupply::Given(edges), Some(weights.into()));
    Ok(Input { edges, weights, vertices: ids.into(), is_symmetric: false })
}
