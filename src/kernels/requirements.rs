//! What kernels require of their arguments and of the graph, and the rows that they work on.

use super::Exchange;
use crate::error::{Class, Result, ensure};
use crate::graph::{Adjacency, Graph, Incoming};
use crate::memory;

/// Collective. Ranks that disagreed on an argument would wait for each other forever.
pub fn require_same(exchange: &Exchange, name: &str, bits: u64) -> Result<()> {
    let [least, most] = exchange.allreduce([bits; 2], |a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    ensure!(least == most, Arg, "the ranks give different values for {name}");
    Ok(())
}

/// Collective. The local index of the source on its owner, and nothing on the other ranks.
pub fn find_source(graph: &Graph, exchange: &Exchange, source: u64) -> Result<Option<usize>> {
    require_same(exchange, "source", source)?;
    let index = graph.find(source).filter(|&index| index < graph.n_owned);
    ensure!(
        exchange.any(index.is_some())?,
        Arg,
        "the graph has no vertex {source} to be the source"
    );
    Ok(index)
}

/// Local. Fails at the first edge of these rows whose weight is not allowed. `rule` says which are.
pub fn require_weights(
    graph: &Graph,
    rows: impl Iterator<Item = usize>,
    rule: &str,
    is_allowed: impl Fn(f64) -> bool,
) -> Result<()> {
    let Some(weights) = &graph.outgoing.weights else { return Ok(()) };
    for v in rows {
        if let Some(e) = graph.outgoing.span(v).find(|&e| !is_allowed(weights[e])) {
            let (source, target) = (graph.ids[v], graph.ids[graph.outgoing.edges[e] as usize]);
            let weight = weights[e];
            let cause = match (1e-5..1e16).contains(&weight.abs()) {
                true => format!("{rule}, but the edge {source} {target} has {weight}"),
                false => format!("{rule}, but the edge {source} {target} has {weight:e}"),
            };
            return Err(Class::Arg.because(cause));
        }
    }
    Ok(())
}

/// Both directions of a graph, without loops and with each edge once.
pub struct SimpleRows<'g> {
    given: [&'g Adjacency<u32>; 2],
    /// Made only of rows that are not simple as they are.
    copies: [Option<Adjacency<u32>>; 2],
    pub is_directed: bool,
    /// Whether this rank has left out a repeated edge.
    pub had_repeats: bool,
}

impl<'g> SimpleRows<'g> {
    /// Local. A copy has weights only if `keeps_weights`.
    pub fn of(graph: &'g Graph, keeps_weights: bool) -> Result<Self> {
        ensure!(
            !matches!(graph.incoming, Incoming::Absent),
            Arg,
            "the graph has no in-edges: make it with GRAPHCOMM_GRAPH_IN_EDGES or \
             GRAPHCOMM_GRAPH_UNDIRECTED"
        );
        let incoming = graph.incoming.rows();
        let mut rows = Self {
            given: [&graph.outgoing, incoming.unwrap_or(&graph.outgoing)],
            copies: [None, None],
            is_directed: incoming.is_some(),
            had_repeats: false,
        };
        for side in (0..=usize::from(rows.is_directed)).filter(|_| !graph.is_simple) {
            rows.copies[side] = rows.simplify(rows.given[side], graph.ids.len(), keeps_weights)?;
        }
        Ok(rows)
    }

    pub fn outgoing(&self) -> &Adjacency<u32> {
        self.copies[0].as_ref().unwrap_or(self.given[0])
    }

    pub fn incoming(&self) -> &Adjacency<u32> {
        if self.is_directed {
            self.copies[1].as_ref().unwrap_or(self.given[1])
        } else {
            self.outgoing()
        }
    }

    /// The one set of rows of an undirected graph, or the two of a directed one.
    pub fn sides(&self) -> Vec<&Adjacency<u32>> {
        [self.outgoing(), self.incoming()][..=usize::from(self.is_directed)].to_vec()
    }

    /// Nothing if the rows are simple already.
    fn simplify(
        &mut self,
        rows: &Adjacency<u32>,
        n_local: usize,
        keeps_weights: bool,
    ) -> Result<Option<Adjacency<u32>>> {
        let n = rows.offsets.len() - 1;
        // For each vertex, one more than the last row that has named it.
        let mut named_by = memory::zeroed::<u32>(n_local)?;
        let is_kept = |named_by: &mut [u32], v: usize, u: u32| {
            u as usize != v
                && std::mem::replace(&mut named_by[u as usize], v as u32 + 1) <= v as u32
        };
        if (0..n).all(|v| rows.row(v).iter().all(|&u| is_kept(&mut named_by, v, u))) {
            return Ok(None);
        }
        named_by.fill(0);
        let given_weights = rows.weights.as_ref().filter(|_| keeps_weights);
        let mut weights = memory::with_capacity(given_weights.map_or(0, Vec::len))?;
        let mut edges = memory::with_capacity(rows.edges.len())?;
        let mut offsets = memory::zeroed(n + 1)?;
        for v in 0..n {
            for (e, &u) in rows.span(v).zip(rows.row(v)) {
                if is_kept(&mut named_by, v, u) {
                    edges.push(u);
                    weights.extend(given_weights.map(|all| all[e]));
                } else {
                    self.had_repeats |= u as usize != v;
                }
            }
            offsets[v + 1] = edges.len() as u64;
        }
        Ok(Some(Adjacency { offsets, edges, weights: given_weights.map(|_| weights) }))
    }
}
