//! PageRank. Each vertex sums the shares of its in-neighbours, so no two threads write one value.

use std::ops::Range;

use super::Exchange;
use super::requirements::{SimpleRows, require_same, require_weights};
use crate::error::{Result, ensure};
use crate::graph::rows::tasks::{row_ranges, with_parts};
use crate::graph::{Adjacency, Graph, Threads};
use crate::memory::{self, prefetch_beyond};

#[derive(Clone, Copy)]
pub struct Iteration {
    pub damping: f64,
    /// The iteration stops once the ranks change by less than this in sum.
    pub tolerance: f64,
    pub most: usize,
}

/// The rank of vertices without out-edges, the sinks, is spread over all vertices.
pub fn pagerank(
    graph: &Graph,
    exchange: &mut Exchange,
    threads: &Threads,
    Iteration { damping, tolerance, most }: Iteration,
    rank: &mut [f64],
) -> Result<()> {
    require_same(exchange, "damping", damping.abs().to_bits())?;
    require_same(exchange, "tolerance", tolerance.abs().to_bits())?;
    require_same(exchange, "iterations", most as u64)?;
    let prepare = || {
        ensure!((0.0..=1.0).contains(&damping), Arg, "damping is {damping}, not from 0 to 1");
        ensure!((0.0..).contains(&tolerance), Arg, "tolerance is {tolerance}, not 0 or more");
        let rows = SimpleRows::of(graph, true)?;
        let out_weights = out_weights(graph, &rows)?;
        Ok((rows, out_weights, memory::zeroed(graph.ids.len())?, memory::zeroed(graph.ids.len())?))
    };
    let (rows, out_weights, mut shares, mut next_shares) = exchange.agree(prepare())?;
    let (outgoing, incoming, n) = (rows.outgoing(), rows.incoming(), graph.vertices as f64);
    let ranges = row_ranges(&incoming.offsets);

    // What every vertex gets in this iteration. The first pass only sets the equal ranks.
    let mut base = None;
    for iteration in 0..=most {
        let measures_change = tolerance > 0.0 && iteration > 0;
        let tasks = with_parts(&ranges, rank).zip(with_parts(&ranges, &mut next_shares));
        let sums = threads.map(tasks, |((range, ranks), (_, next))| {
            match base {
                None => next.fill(1.0 / n),
                Some(base) => collect(incoming, range.clone(), &shares, base, damping, next),
            }
            let changes = ranks.iter().zip(&*next).map(|(old, new)| (new - old).abs());
            let change = if measures_change { changes.sum() } else { 0.0 };
            // The next pass needs only the shares, so ranks that nobody looks at are not written.
            if tolerance > 0.0 || iteration == most {
                ranks.copy_from_slice(next);
            }
            let in_sinks = match &out_weights {
                Some(weights) => share_out(next, weights[range].iter().copied()),
                None => share_out(
                    next,
                    outgoing.spans(range).map(|it| (it.end - it.start) as i64 as f64),
                ),
            };
            Ok([in_sinks, change])
        });
        let total = |sums: Vec<[f64; 2]>| [0, 1].map(|i| sums.iter().map(|it| it[i]).sum());
        let [in_sinks, change] = exchange.sum_outcomes(sums.map(total))?;
        if iteration == most || (measures_change && change < tolerance) {
            break;
        }
        std::mem::swap(&mut shares, &mut next_shares);
        exchange.update(&mut shares)?;
        base = Some((1.0 - damping + damping * in_sinks) / n);
    }
    Ok(())
}

/// The weight that leaves each owned vertex, in a graph with weights.
fn out_weights(graph: &Graph, rows: &SimpleRows) -> Result<Option<Vec<f64>>> {
    let (outgoing, owned) = (rows.outgoing(), 0..graph.n_owned);
    let Some(weights) = &outgoing.weights else { return Ok(None) };
    ensure!(
        !rows.had_repeats,
        Arg,
        "the graph has weights and repeated edges: make it with GRAPHCOMM_GRAPH_MERGE_SUM or \
         GRAPHCOMM_GRAPH_MERGE_MIN to say what those weigh"
    );
    let rule = "pagerank takes no negative or infinite weight";
    require_weights(graph, owned.clone(), rule, |weight| (0.0..f64::INFINITY).contains(&weight))?;
    let sums = memory::collect(owned.map(|v| weights[outgoing.span(v)].iter().sum::<f64>()))?;
    for (&sum, id) in sums.iter().zip(&graph.ids) {
        let divides = sum == 0.0 || sum.is_normal();
        ensure!(divides, Arg, "the weights out of vertex {id} sum to {sum:e}: scale them");
    }
    Ok(Some(sums))
}

/// The new ranks of a range of vertices. `shares` has, for each local index, its rank over the
/// number or the weight of its out-edges.
#[inline(never)]
fn collect(
    incoming: &Adjacency<u32>,
    range: Range<usize>,
    shares: &[f64],
    base: f64,
    damping: f64,
    ranks: &mut [f64],
) {
    let (edges, share) = (&incoming.edges[..], |u: u32| shares[u as usize]);
    let rows = incoming.spans(range).zip(ranks);
    if let Some(weights) = &incoming.weights {
        for (span, rank) in rows {
            let terms = edges[span.clone()].iter().zip(&weights[span]);
            *rank = base + damping * terms.map(|(&u, weight)| weight * share(u)).sum::<f64>();
        }
        return;
    }
    for (span, rank) in rows {
        // In fours, so that most additions need not wait for the one before.
        let (mut rest, mut sum) = (&edges[span], 0.0);
        while let [a, b, c, d, later @ ..] = rest {
            sum += (share(*a) + share(*b)) + (share(*c) + share(*d));
            prefetch_beyond(a);
            rest = later;
        }
        *rank = base + damping * rest.iter().fold(sum, |sum, &u| sum + share(u));
    }
}

/// Divides each rank by the number or the weight of its out-edges, and gives the rank in the sinks.
#[inline(never)]
fn share_out(ranks: &mut [f64], divisors: impl Iterator<Item = f64>) -> f64 {
    let mut in_sinks = 0.0;
    for (rank, divisor) in ranks.iter_mut().zip(divisors) {
        if divisor > 0.0 { *rank /= divisor } else { in_sinks += *rank }
    }
    in_sinks
}
