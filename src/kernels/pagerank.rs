//! PageRank. Each vertex sums the shares of its in-neighbours, so no two threads write one value.

use std::ops::Range;

use super::Exchange;
use super::requirements::{SimpleRows, require_same, require_weights};
use crate::error::{Result, ensure};
use crate::graph::rows::tasks::{row_ranges, with_parts};
use crate::graph::{Adjacency, Graph, Threads};
use crate::memory;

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
        let pass = Pass { outgoing, incoming, shares: &shares, damping };
        let tasks = with_parts(&ranges, rank).zip(with_parts(&ranges, &mut next_shares));
        let sums = threads.map(tasks, |((range, ranks), (_, next))| {
            Ok(match (base, out_weights.as_deref()) {
                (None, weights) => pass.start(range, 1.0 / n, weights, ranks, next),
                (Some(base), None) => pass.unweighted(range, base, ranks, next),
                (Some(base), Some(weights)) => pass.weighted(range, base, weights, ranks, next),
            })
        });
        let total = |sums: Vec<[f64; 2]>| [0, 1].map(|i| sums.iter().map(|it| it[i]).sum());
        let [in_sinks, change] = exchange.sum_outcomes(sums.map(total))?;
        if iteration == most || (base.is_some() && change < tolerance) {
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

/// One pass over the rows. Each method sets the ranks and the next shares of a range of vertices,
/// and gives the rank in its sinks and the sum of its changes.
struct Pass<'a> {
    outgoing: &'a Adjacency<u32>,
    incoming: &'a Adjacency<u32>,
    /// For each local index, its rank over the number or the weight of its out-edges.
    shares: &'a [f64],
    damping: f64,
}

impl Pass<'_> {
    fn start(
        &self,
        range: Range<usize>,
        rank: f64,
        out_weights: Option<&[f64]>,
        ranks: &mut [f64],
        next: &mut [f64],
    ) -> [f64; 2] {
        ranks.fill(rank);
        let out = |v| out_weights.map_or_else(|| self.outgoing.degree(v) as f64, |all| all[v]);
        store(range.map(|v| (rank, out(v))), ranks, next)
    }

    fn unweighted(
        &self,
        range: Range<usize>,
        base: f64,
        ranks: &mut [f64],
        next: &mut [f64],
    ) -> [f64; 2] {
        let (shares, damping) = (self.shares, self.damping);
        let rows = self.incoming.rows(range.clone()).zip(self.outgoing.spans(range));
        let results = rows.map(|(row, out)| {
            // Two sums, so that an addition need not wait for the one before.
            let (pairs, last) = row.as_chunks();
            let (mut even, mut odd) = (last.first().map_or(0.0, |&u| shares[u as usize]), 0.0);
            for &[u, w] in pairs {
                even += shares[u as usize];
                odd += shares[w as usize];
            }
            (base + damping * (even + odd), (out.end - out.start) as i64 as f64)
        });
        store(results, ranks, next)
    }

    fn weighted(
        &self,
        range: Range<usize>,
        base: f64,
        out_weights: &[f64],
        ranks: &mut [f64],
        next: &mut [f64],
    ) -> [f64; 2] {
        let weights = self.incoming.weights.as_deref().unwrap_or_default();
        let results = range.map(|v| {
            let edges = self.incoming.row(v).iter().zip(&weights[self.incoming.span(v)]);
            let sum: f64 = edges.map(|(&u, weight)| weight * self.shares[u as usize]).sum();
            (base + self.damping * sum, out_weights[v])
        });
        store(results, ranks, next)
    }
}

/// `results` has each vertex's new rank, and what that is divided by among its out-edges.
#[inline(always)]
fn store(
    results: impl Iterator<Item = (f64, f64)>,
    ranks: &mut [f64],
    next: &mut [f64],
) -> [f64; 2] {
    let (mut in_sinks, mut change) = (0.0, 0.0);
    for (((new, out), rank), share) in results.zip(ranks).zip(next) {
        change += (new - std::mem::replace(rank, new)).abs();
        if out > 0.0 { *share = new / out } else { in_sinks += new }
    }
    [in_sinks, change]
}
