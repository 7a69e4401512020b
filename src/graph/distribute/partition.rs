//! Prepares a graph for a partitioner from outside, such as PT-Scotch.
//!
//! Partitioners take undirected graphs without loops and repeated edges, whose vertices are
//! numbered through the ranks in rank order.

use super::shuffle::starts;
use crate::error::Result;
use crate::graph::build::{EdgeSupply, Input, Options, build};
use crate::graph::{Adjacency, Graph, Incoming, Merge, Threads, Tidying};
use crate::memory;

/// Collective. Given rows and the number of each local index, it fills in the new owner of each row.
pub type Partitioner<'a> = &'a dyn Fn(&Adjacency<u32>, &[u64], &mut [i32]) -> Result<()>;

/// Collective. The new owner of each owned vertex.
pub fn partition(graph: &Graph, threads: &Threads, partitioner: Partitioner) -> Result<Vec<i32>> {
    let (context, n) = (&graph.context, graph.n_owned);
    if !(graph.is_simple && matches!(graph.incoming, Incoming::AsOutgoing)) {
        let simple = simplified(graph, threads)?;
        return simple.fetch_values(&partition(&simple, threads, partitioner)?, graph.owned_ids());
    }
    let first = starts(&context.allgather(n as u64)?).nth(context.rank()).unwrap_or(0);
    let allocate = || {
        let mut numbers = memory::with_capacity(graph.ids.len())?;
        numbers.extend(first..first + n as u64);
        Ok((numbers, memory::zeroed(n)?))
    };
    let (mut numbers, mut owners) = context.agree(allocate())?;
    numbers.extend(graph.fetch_values(&numbers, &graph.ids[n..])?);
    context.agree(partitioner(&graph.outgoing, &numbers, &mut owners))?;
    Ok(owners)
}

/// Collective. The same vertices, with one undirected edge wherever any edge joins two.
fn simplified(graph: &Graph, threads: &Threads) -> Result<Graph> {
    let (rows, is_symmetric) = (&graph.outgoing, matches!(graph.incoming, Incoming::AsOutgoing));
    let list = || {
        let mut edges = memory::with_capacity(rows.edges.len())?;
        for (v, &id) in graph.owned_ids().iter().enumerate() {
            edges.extend(rows.row(v).iter().map(|&u| [id, graph.ids[u as usize]]));
        }
        // The build adds the reverses again.
        if is_symmetric {
            edges.retain(|[source, target]| source < target);
        }
        Ok(EdgeSupply::Given(edges))
    };
    let (edges, vertices) = (graph.context.agree(list())?, graph.owned_ids().into());
    let tidying = Tidying { sorts: false, merge: Some(Merge::Min) };
    let options = Options { is_undirected: true, has_in_edges: false, drops_loops: true, tidying };
    let input = Input { edges, weights: None, vertices, is_symmetric: false };
    Ok(build(&graph.context, threads, input, options)?.0)
}
