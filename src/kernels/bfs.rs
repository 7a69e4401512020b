//! Direction-optimising breadth-first search (Beamer, Asanović and Patterson).
//!
//! A small frontier visits its neighbours: a step from the top down. A large one is found from the
//! unseen vertices, each of which stops at its first seen in-neighbour: a step from the bottom up.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::requirements::find_source;
use super::{Exchange, fill};
use crate::error::Result;
use crate::graph::rows::tasks::{row_ranges, with_parts};
use crate::graph::{Adjacency, Graph, Incoming, Threads};
use crate::memory::{self, as_atomics};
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
        // Behind a frontier, an exchange needs room for every owned vertex.
        let queue = || memory::zeroed(2 * graph.n_owned);
        let (seen, reached) =
            (memory::zeroed(graph.ids.len())?, memory::zeroed(graph.ghost_owners.len())?);
        Ok((queue()?, Search { graph, threads, seen, reached, next: queue()?, outcome: Ok(()) }))
    };
    let (mut frontier, mut search) = exchange.agree(prepare())?;
    if let Some(root) = root {
        (frontier[0], search.seen[root]) = (root as i64, 1);
    }
    let (mut len, mut unseen_edges) = (usize::from(root.is_some()), graph.edges as f64);

    for level in 0.. {
        let mut my_edges = 0;
        for &v in &frontier[..len] {
            depth[v as usize] = level;
            my_edges += graph.outgoing.degree(v as usize);
        }
        let [edges] = exchange.sum_outcomes(search.outcome.clone().map(|()| [my_edges as f64]))?;
        if edges == 0.0 {
            break;
        }
        unseen_edges -= edges;
        let is_large = edges > unseen_edges / 15.0 && edges > graph.vertices as f64 / 4.0;
        len = match incoming.filter(|_| is_large) {
            Some(incoming) => search.step_bottom_up(exchange, incoming)?,
            None => search.step_top_down(exchange, &frontier[..len], my_edges)?,
        };
        std::mem::swap(&mut frontier, &mut search.next);
    }
    Ok(())
}

/// Each step puts the next frontier into `next`, and gives its length.
struct Search<'a> {
    graph: &'a Graph,
    threads: &'a Threads,
    /// By local index.
    seen: Vec<u8>,
    /// Room for the ghosts that one step sees.
    reached: Vec<i64>,
    next: Vec<i64>,
    /// A failure on this rank, which the others learn of after the step.
    outcome: Result<()>,
}

impl Search<'_> {
    fn step_top_down(
        &mut self,
        exchange: &mut Exchange,
        frontier: &[i64],
        edges: usize,
    ) -> Result<usize> {
        let (n, rows, seen) =
            (self.graph.n_owned, &self.graph.outgoing, as_atomics(&mut self.seen));
        let (next, reached) = (&mut self.next[..], &mut self.reached[..]);
        let (mut len, mut n_reached) = (0, 0);
        let mut note = |u: u32| {
            if (u as usize) < n {
                next[len] = u.into();
                len += 1;
            } else {
                reached[n_reached] = i64::from(u) - n as i64;
                n_reached += 1;
            }
        };
        if self.threads.count() == 1 || edges < LEAST_EDGES_FOR_THREADS {
            frontier.iter().for_each(|&v| claim::<false>(rows.row(v as usize), seen, &mut note));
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
        let (reached, room) = (&mut reached[..n_reached], &mut next[len..]);
        Ok(len + exchange.reduce_listed(ScalarOp::Max, &mut self.seen, reached, room)?)
    }

    fn step_bottom_up(&mut self, exchange: &mut Exchange, rows: &Adjacency<u32>) -> Result<usize> {
        exchange.update(&mut self.seen)?;
        let (seen, ranges) = (&self.seen[..], row_ranges(&rows.offsets));
        let found = self.threads.map(with_parts(&ranges, &mut self.next), |(range, room)| {
            let mut len = 0;
            for (v, _) in range.clone().zip(&seen[range.clone()]).filter(|(_, seen)| **seen == 0) {
                if rows.row(v).iter().any(|&u| seen[u as usize] != 0) {
                    room[len] = v as i64;
                    len += 1;
                }
            }
            Ok(range.start..range.start + len)
        })?;
        let mut len = 0;
        for part in found {
            self.next.copy_within(part.clone(), len);
            len += part.len();
        }
        self.next[..len].iter().for_each(|&v| self.seen[v as usize] = 1);
        Ok(len)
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
