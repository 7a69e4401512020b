//! Weakly connected components.
//!
//! Union-find joins each rank's vertices and ghosts into pieces, which then pass their least id on.
//! What a few rounds of that leave open is contracted to a smaller graph, so that even a long path
//! takes only a logarithmic number of rounds.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::{Exchange, fill};
use crate::error::Result;
use crate::graph::build::{EdgeSupply, Input, Options, build};
use crate::graph::rows::tasks::row_ranges;
use crate::graph::{Graph, Merge, Threads, Tidying};
use crate::halo::Plan;
use crate::memory::{self, as_atomics, prefetch_beyond};
use crate::mpi::ScalarOp;

const ROUNDS_BEFORE_CONTRACTING: usize = 4;

/// The least id in each vertex's component. One direction of each edge is enough.
pub fn wcc(
    graph: &Graph,
    exchange: &mut Exchange,
    threads: &Threads,
    component: &mut [u64],
) -> Result<()> {
    components(graph, exchange, threads, |_, _| true, component)
}

/// [`wcc`] over only the edges that `joins` picks by the local indices of their ends.
pub(super) fn components(
    graph: &Graph,
    exchange: &mut Exchange,
    threads: &Threads,
    joins: impl Fn(usize, usize) -> bool + Sync,
    component: &mut [u64],
) -> Result<()> {
    let prepare = || {
        let firsts = find_pieces(graph, threads, joins)?;
        fill(threads, component, |v| graph.ids[firsts[v] as usize])?;
        Ok((firsts, memory::collect(graph.ids[graph.n_owned..].iter().copied())?))
    };
    let (firsts, ghosts) = exchange.agree(prepare())?;
    let mut pieces = Pieces { firsts, owned: component, ghosts };
    pieces.collect_from_ghosts();
    pieces.spread_to_ghosts();
    for _ in 0..ROUNDS_BEFORE_CONTRACTING {
        exchange.reduce_into(ScalarOp::Min, &pieces.ghosts, pieces.owned)?;
        exchange.update_from(pieces.owned, &mut pieces.ghosts)?;
        if !exchange.any(pieces.level())? {
            return Ok(());
        }
    }

    // Labels are vertices, whose own labels may be lower still.
    loop {
        let next = graph.fetch_values(pieces.owned, &exchange.agree(pieces.labels())?)?;
        if !exchange.any(pieces.relabel(&next))? {
            break;
        }
    }
    let labels = exchange.agree(pieces.labels())?;
    let (smaller, mut plan) = pieces.contract(graph, exchange, threads, &labels)?;
    let mut least = exchange.agree(memory::zeroed(smaller.n_owned))?;
    wcc(&smaller, &mut Exchange::new(&smaller, &mut plan), threads, &mut least)?;
    pieces.relabel(&smaller.fetch_values(&least, &labels)?);
    Ok(())
}

/// For each local index, the first one of its piece.
fn find_pieces(
    graph: &Graph,
    threads: &Threads,
    joins: impl Fn(usize, usize) -> bool + Sync,
) -> Result<Vec<u32>> {
    let (rows, is_shared) = (&graph.outgoing, threads.count() > 1);
    let mut parents = threads.tabulate(graph.ids.len(), |v| v as u32)?;
    let forest = as_atomics(&mut parents);
    threads.map(row_ranges(&rows.offsets), |range| {
        for (v, row) in range.clone().zip(rows.rows(range)) {
            let parent = |u: u32| forest[u as usize].load(Relaxed);
            let mut above = parent(v as u32);
            let join = |above: &mut u32, u: u32| {
                if parent(u) != *above && joins(v, u as usize) {
                    unite(forest, v as u32, u, is_shared);
                    *above = parent(v as u32);
                }
            };
            // Most edges find their ends under one parent already, so eight share a branch.
            let (groups, rest) = row.as_chunks::<8>();
            for group in groups {
                prefetch_beyond(group);
                if group.iter().fold(0, |bits, &u| bits | (parent(u) ^ above)) != 0 {
                    group.iter().for_each(|&u| join(&mut above, u));
                }
            }
            rest.iter().for_each(|&u| join(&mut above, u));
        }
        Ok(())
    })?;
    for v in 0..parents.len() {
        parents[v] = parents[parents[v] as usize];
    }
    Ok(parents)
}

/// Rem's algorithm: climbs from both vertices, and hangs the one with the higher parent under the
/// other's. A thread that replaces a parent goes on to unite it with the new one, so threads that
/// race lose nothing. Only a root must be replaced atomically, as that ends the climb.
#[inline(always)]
fn unite(forest: &[AtomicU32], mut a: u32, mut b: u32, is_shared: bool) {
    loop {
        let (above_a, above_b) =
            (forest[a as usize].load(Relaxed), forest[b as usize].load(Relaxed));
        if above_a == above_b {
            return;
        }
        let (high, low) = if above_a > above_b { (a, b) } else { (b, a) };
        let (old, new, parent) =
            (above_a.max(above_b), above_a.min(above_b), &forest[high as usize]);
        if old != high {
            parent.store(new, Relaxed);
        } else if !is_shared {
            return parent.store(new, Relaxed);
        } else if parent.compare_exchange(old, new, Relaxed, Relaxed).is_ok() {
            return;
        }
        (a, b) = (old, low);
    }
}

/// A label for each local vertex. A piece's first vertex is an owned one, unless the piece is a
/// single ghost.
struct Pieces<'a> {
    firsts: Vec<u32>,
    owned: &'a mut [u64],
    ghosts: Vec<u64>,
}

impl Pieces<'_> {
    /// Gives all of a piece its least label, and says whether any two differed.
    fn level(&mut self) -> bool {
        let mut differed = self.collect_from_ghosts();
        for (v, &first) in self.firsts[..self.owned.len()].iter().enumerate() {
            let (label, least) = (self.owned[v], &mut self.owned[first as usize]);
            if label != *least {
                (*least, differed) = (label.min(*least), true);
            }
        }
        if differed {
            self.spread();
        }
        differed
    }

    /// Lowers each first vertex's label to those of its ghosts, and says whether any differed.
    fn collect_from_ghosts(&mut self) -> bool {
        let mut differed = false;
        for (&label, &first) in self.ghosts.iter().zip(&self.firsts[self.owned.len()..]) {
            if let Some(least) = self.owned.get_mut(first as usize).filter(|it| **it != label) {
                (*least, differed) = (label.min(*least), true);
            }
        }
        differed
    }

    /// Gives all of a piece the label of its first vertex.
    fn spread(&mut self) {
        for (v, &first) in self.firsts[..self.owned.len()].iter().enumerate() {
            self.owned[v] = self.owned[first as usize];
        }
        self.spread_to_ghosts();
    }

    fn spread_to_ghosts(&mut self) {
        for (label, &first) in self.ghosts.iter_mut().zip(&self.firsts[self.owned.len()..]) {
            *label = *self.owned.get(first as usize).unwrap_or(label);
        }
    }

    fn first_vertices(firsts: &[u32], n_owned: usize) -> impl Iterator<Item = usize> {
        (0..n_owned).filter(|&v| firsts[v] as usize == v)
    }

    /// The label of each piece.
    fn labels(&self) -> Result<Vec<u64>> {
        let firsts = || Self::first_vertices(&self.firsts, self.owned.len());
        let mut labels = memory::with_capacity(firsts().count())?;
        labels.extend(firsts().map(|v| self.owned[v]));
        Ok(labels)
    }

    /// Gives each piece a new label, and says whether that changed any.
    fn relabel(&mut self, labels: &[u64]) -> bool {
        let mut changed = false;
        for (v, &label) in Self::first_vertices(&self.firsts, self.owned.len()).zip(labels) {
            changed |= std::mem::replace(&mut self.owned[v], label) != label;
        }
        self.spread();
        changed
    }

    /// Collective. The graph of `labels`, with an edge wherever a ghost and its owner disagree.
    fn contract(
        &self,
        graph: &Graph,
        exchange: &mut Exchange,
        threads: &Threads,
        labels: &[u64],
    ) -> Result<(Graph, Plan<'static>)> {
        let mut theirs = exchange.agree(memory::zeroed(self.ghosts.len()))?;
        exchange.update_from(self.owned, &mut theirs)?;
        let input = Input {
            edges: EdgeSupply::Lent { sources: &self.ghosts, targets: &theirs },
            weights: None,
            vertices: labels.into(),
            is_symmetric: false,
        };
        let tidying = Tidying { sorts: false, merge: Some(Merge::Min) };
        let options =
            Options { is_undirected: true, has_in_edges: false, drops_loops: true, tidying };
        build(&graph.context, threads, input, options)
    }
}
