//! Communities of high modularity, by the Louvain method (Blondel and others), with refinement.
//!
//! At each level, vertices move between communities while that raises the modularity. The
//! communities are then contracted to the vertices of the next level. On the way back, each level
//! starts from the communities of the one above and moves its vertices once more, which mends the
//! early choices that contraction would have made final.

mod communities;
mod moves;

use super::requirements::{require_same, require_weights};
use super::{Exchange, wcc};
use crate::error::{Result, ensure};
use crate::graph::build::{contract, repartition};
use crate::graph::rows::tasks::row_ranges;
use crate::graph::{Graph, Incoming, Threads};
use crate::memory;

/// One rank moves the vertices of a graph with so few edges sooner than all ranks agree on the
/// moves, and it never acts on old news.
const MOST_EDGES_FOR_ONE_RANK: u64 = 1 << 16;
/// Real graphs have about five levels. This bounds the memory on one that hardly shrinks.
const MOST_LEVELS: usize = 32;

/// The order of the moves can change a small graph's modularity by 0.01, and one with up to so many
/// edges takes little time. So it gets several orders, and keeps the best result.
const MOST_EDGES_FOR_RETRIES: u64 = 1 << 20;
const TRIES: u64 = 4;

/// What stays the same at every level.
#[derive(Clone, Copy)]
struct Setup {
    /// Of all entries of all rows.
    total_weight: f64,
    resolution: f64,
    /// Chooses the order of the moves.
    seed: u64,
}

/// Gives the modularity. Each community is connected, and is named by its least id.
pub fn louvain(
    graph: &Graph,
    exchange: &mut Exchange,
    threads: &Threads,
    resolution: f64,
    community: &mut [u64],
) -> Result<f64> {
    require_same(exchange, "resolution", resolution.abs().to_bits())?;
    let is_finite = |number: f64| (0.0..f64::INFINITY).contains(&number);
    let check = || {
        ensure!(is_finite(resolution), Arg, "resolution is {resolution}, not a number from 0 up");
        let is_undirected = matches!(graph.incoming, Incoming::AsOutgoing);
        ensure!(
            is_undirected,
            Arg,
            "the graph is directed: make it with GRAPHCOMM_GRAPH_UNDIRECTED"
        );
        let rule = "louvain takes no negative or infinite weight";
        require_weights(graph, 0..graph.n_owned, rule, is_finite)?;
        degrees(graph, threads)
    };
    let degrees = exchange.agree(check())?;
    let [total_weight] = exchange.sum_outcomes(Ok([degrees.iter().sum()]))?;
    if total_weight == 0.0 {
        community.copy_from_slice(graph.owned_ids());
        return Ok(0.0);
    }
    ensure!(total_weight.is_normal(), Arg, "the weights sum to {total_weight:e}: scale them");

    let is_small = graph.edges.max(graph.vertices) <= MOST_EDGES_FOR_RETRIES;
    let mut found = exchange.agree(memory::zeroed(graph.n_owned))?;
    let mut best = f64::NEG_INFINITY;
    for seed in 0..if is_small { TRIES } else { 1 } {
        let setup = Setup { total_weight, resolution, seed };
        let labels = find_communities(graph, exchange, threads, setup, 0)?;
        // A community may come apart as vertices leave it. Its parts have no less modularity.
        wcc::components(graph, exchange, threads, |v, u| labels[v] == labels[u], &mut found)?;

        let mut totals = exchange.agree(memory::zeroed(graph.n_owned))?;
        exchange.push_sums(graph, &found, &degrees[..graph.n_owned], &mut totals)?;
        let expected = totals.iter().map(|total| (total / total_weight).powi(2)).sum();
        let inner = weight_within(graph, threads, &labels).map(|inner| [inner, expected]);
        let [inner, expected] = exchange.sum_outcomes(inner)?;
        let modularity = inner / total_weight - resolution * expected;
        if modularity > best {
            best = modularity;
            community.copy_from_slice(&found);
        }
    }
    Ok(best)
}

/// For each local index, the id of some vertex, which stands for its community.
fn find_communities(
    graph: &Graph,
    exchange: &mut Exchange,
    threads: &Threads,
    setup: Setup,
    level: usize,
) -> Result<Vec<u64>> {
    let (n, owned_ids) = (graph.n_owned, graph.owned_ids());
    let mut labels = exchange.agree(memory::collect(graph.ids.iter().copied()))?;
    if graph.edges.max(graph.vertices) <= MOST_EDGES_FOR_ONE_RANK
        && !exchange.any(n as u64 == graph.vertices)?
    {
        let (gathered, mut plan) = repartition(graph, threads, &vec![0; n])?;
        let mut there = Exchange::new(&gathered, &mut plan);
        let found = find_communities(&gathered, &mut there, threads, setup, level)?;
        labels[..n].copy_from_slice(&gathered.fetch_values(&found, owned_ids)?);
        return exchange.update(&mut labels).map(|()| labels);
    }

    if !moves::improve(graph, exchange, threads, setup, &mut labels)? || level == MOST_LEVELS {
        return Ok(labels);
    }
    let (coarse, mut plan) = contract(graph, threads, &labels)?;
    if coarse.vertices == graph.vertices {
        return Ok(labels);
    }
    let mut above = Exchange::new(&coarse, &mut plan);
    let found = find_communities(&coarse, &mut above, threads, setup, level + 1)?;
    let projected = coarse.fetch_values(&found[..coarse.n_owned], &labels[..n])?;
    labels[..n].copy_from_slice(&projected);
    drop((projected, found, plan));
    drop(coarse);
    exchange.update(&mut labels)?;
    moves::improve(graph, exchange, threads, setup, &mut labels)?;
    Ok(labels)
}

/// The weight of each owned vertex's row, and room for those of the ghosts.
fn degrees(graph: &Graph, threads: &Threads) -> Result<Vec<f64>> {
    let rows = &graph.outgoing;
    threads.tabulate(graph.ids.len(), |v| match v < graph.n_owned {
        true => rows.weights_of(v).map_or(rows.degree(v) as f64, |weights| weights.iter().sum()),
        false => 0.0,
    })
}

/// Of this rank's entries whose ends have one label.
fn weight_within(graph: &Graph, threads: &Threads, labels: &[u64]) -> Result<f64> {
    let rows = &graph.outgoing;
    let of_row = |v: usize| {
        let is_within = rows.row(v).iter().map(|&u| labels[u as usize] == labels[v]);
        match rows.weights_of(v) {
            Some(weights) => {
                is_within.zip(weights).map(|(is, it)| f64::from(u8::from(is)) * it).sum()
            }
            None => is_within.filter(|&is| is).count() as f64,
        }
    };
    let sums =
        threads.map(row_ranges(&rows.offsets), |range| Ok(range.map(of_row).sum::<f64>()))?;
    Ok(sums.iter().sum())
}
