//! Direction-optimising breadth-first search (Beamer, Asanović and Patterson).
//!
//! A small frontier visits its neighbours: a step from the top down. A large one is found from the
//! unseen vertices, each of which stops at its first seen in-neighbour: a step from the bottom up.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::requirements::find_source;
use super::{Exchange, fill};
use crate::error::Result;
use crate::graph::rows::tasks::row_ranges;
use crate::graph::{Adjacency, Graph, Incoming, Threads};
use crate::memory::{self, as_atomics, prefetch};
use crate::mpi::ScalarOp;

/// A frontier with fewer edges on this rank is done before the pool has woken up.
const LEAST_EDGES_FOR_THREADS: usize = 1 << 16;

/// The number of edges on a shortest path from `source`, or `i64::MAX`.
pub fn bfs(
    graph: &Graph,
    exchange: &mut Exchange,
    threads: &Threads,
    source: u64,
    depth: &mut [i64],
) -> Result<()> {
    let root = find_source(graph, exchange, source)?;
    let incoming = match &graph.incoming {
        Incoming::Absent => None,
        Incoming::AsOutgoing => Some(&graph.outgoing),
        Incoming::Rows(rows) => Some(rows),
    };
    let mut prepare = || {
        fill(threads, depth, |_| i64::MAX)?;
        let queue = || memory::with_capacity(graph.n_owned);
        let search = Search {
            graph,
            threads,
            seen: memory::zeroed(graph.ids.len())?,
            next: queue()?,
            reached: memory::with_capacity(graph.ghost_owners.len())?,
            arrived: memory::zeroed(graph.n_owned)?,
            outcome: Ok(()),
        };
        Ok((queue()?, search))
    };
    let (mut frontier, mut search) = exchange.agree(prepare())?;
    if let Some(root) = root {
        frontier.push(root as u32);
        search.seen[root] = 1;
    }
    let mut unseen_edges = graph.edges as f64;

    for level in 0.. {
        let mut my_edges = 0;
        for &v in &frontier {
            depth[v as usize] = level;
            my_edges += graph.outgoing.degree(v as usize);
        }
        let [edges] = exchange.sum_outcomes(search.outcome.clone().map(|()| [my_edges as f64]))?;
        if edges == 0.0 {
            break;
        }
        unseen_edges -= edges;
        let is_large = edges > unseen_edges / 15.0 && edges > graph.vertices as f64 / 4.0;
        match incoming.filter(|_| is_large) {
            Some(incoming) => search.step_bottom_up(exchange, incoming)?,
            None => search.step_top_down(exchange, &frontier, my_edges)?,
        }
        frontier.clear();
        std::mem::swap(&mut frontier, &mut search.next);
    }
    Ok(())
}

/// Each step puts the next frontier into `next`.
struct Search<'a> {
    graph: &'a Graph,
    threads: &'a Threads,
    /// By local index.
    seen: Vec<u8>,
    next: Vec<u32>,
    /// The ghosts that one step sees, and room for the owned vertices that other ranks' steps see.
    reached: Vec<i64>,
    arrived: Vec<i64>,
    /// A failure on this rank, which the others learn of after the step.
    outcome: Result<()>,
}

impl Search<'_> {
    #[inline(never)]
    fn step_top_down(
        &mut self,
        exchange: &mut Exchange,
        frontier: &[u32],
        edges: usize,
    ) -> Result<()> {
        let (n, rows, seen) =
            (self.graph.n_owned, &self.graph.outgoing, as_atomics(&mut self.seen));
        let (mut next, reached) = (std::mem::take(&mut self.next), &mut self.reached);
        let mut note = |u: u32| match (u as usize).checked_sub(n) {
            None => next.push(u),
            Some(ghost) => reached.push(ghost as i64),
        };
        if self.threads.count() == 1 || edges < LEAST_EDGES_FOR_THREADS {
            for (i, &v) in frontier.iter().enumerate() {
                if let Some(&soon) = frontier.get(i + 8) {
                    prefetch(&rows.edges, rows.offsets[soon as usize] as usize);
                }
                claim::<false>(rows.row(v as usize), seen, &mut note);
            }
        } else {
            let tasks = frontier.chunks(frontier.len().div_ceil(16 * self.threads.count()));
            let claimed = self.threads.map(tasks, |vertices| {
                let mut claimed = Vec::new();
                for row in vertices.iter().map(|&v| rows.row(v as usize)) {
                    memory::reserve(&mut claimed, row.len())?;
                    claim::<true>(row, seen, |u| claimed.push(u));
                }
                Ok(claimed)
            });
            self.outcome = claimed.map(|lists| lists.into_iter().flatten().for_each(note));
        }
        let len =
            exchange.reduce_listed(ScalarOp::Max, &mut self.seen, reached, &mut self.arrived)?;
        reached.clear();
        next.extend(self.arrived[..len].iter().map(|&v| v as u32));
        self.next = next;
        Ok(())
    }

    fn step_bottom_up(&mut self, exchange: &mut Exchange, rows: &Adjacency<u32>) -> Result<()> {
        exchange.update(&mut self.seen)?;
        let seen = &self.seen[..];
        let found = self.threads.map(row_ranges(&rows.offsets), |range| {
            // Listing the unseen vertices first lets their rows be fetched ahead.
            let (mut vertices, mut len) = (vec![0; range.len()], 0);
            for (v, &is_seen) in range.clone().zip(&seen[range]) {
                vertices[len] = v as u32;
                len += usize::from(is_seen == 0);
            }
            let mut kept = 0;
            for i in 0..len {
                let ahead = vertices[(i + 8).min(len - 1)] as usize;
                prefetch(&rows.edges, rows.offsets[ahead] as usize);
                vertices[kept] = vertices[i];
                kept += usize::from(
                    rows.row(vertices[i] as usize).iter().any(|&u| seen[u as usize] != 0),
                );
            }
            memory::collect(vertices[..kept].iter().copied())
        });
        self.outcome = found.map(|lists| lists.iter().for_each(|list| self.next.extend(list)));
        self.next.iter().for_each(|&v| self.seen[v as usize] = 1);
        Ok(())
    }
}

/// Marks the unseen vertices of a row, and shows them to `note`. Among threads, one gets each.
#[inline(always)]
fn claim<const IS_SHARED: bool>(row: &[u32], seen: &[AtomicU8], mut note: impl FnMut(u32)) {
    for &u in row {
        let flag = &seen[u as usize];
        if flag.load(Relaxed) == 0 && !(IS_SHARED && flag.swap(1, Relaxed) != 0) {
            flag.store(1, Relaxed);
            note(u);
        }
    }
}
