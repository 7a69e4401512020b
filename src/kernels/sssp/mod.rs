//! Shortest paths by delta-stepping (Meyer and Sanders), with a width that adapts.
//!
//! All ranks work on one window of distances at a time. In a step, each visits its vertices in the
//! window until none is left, and then tells the owners of the ghosts that have come closer. The
//! result is exact whatever the windows are; they decide only how much work is done.

mod queue;
mod scan;
mod width;

use super::requirements::{find_source, require_weights};
use super::{Exchange, fill};
use crate::error::{Class, Result};
use crate::graph::rows::tasks::Scratch;
use crate::graph::{Graph, Threads};
use crate::memory::{self, prefetch};
use crate::mpi::ScalarOp;
use queue::{Queue, Visit};
use scan::Found;
use width::{Width, Work};

/// A thread's share of a batch of visits. With less, it is done before the pool has woken up.
const VISITS_PER_TASK: usize = 1 << 10;
/// One thread takes fewer at a time, so that it knows of shorter paths sooner.
const VISITS_ALONE: usize = 1 << 6;

/// The weight of a lightest path from `source`, or infinity.
pub fn sssp(
    graph: &Graph,
    exchange: &mut Exchange,
    threads: &Threads,
    source: u64,
    distance: &mut [f64],
) -> Result<()> {
    // A graph that is made from no edges has nowhere to take weights from.
    let weights = graph.outgoing.weights.as_deref().or((graph.edges == 0).then_some(&[]));
    let weights = weights.ok_or_else(|| {
        Class::Arg.because("the graph has no weights: load it with GRAPHCOMM_GRAPH_WEIGHTS, or create it with some")
    })?;
    let root = find_source(graph, exchange, source)?;
    let mut width = Width::first(graph, weights, exchange)?;
    let search = Search::new(graph, threads);
    let (mut search, mut arrived) =
        exchange.agree(search.and_then(|it| Ok((it, memory::zeroed(graph.n_owned)?))))?;
    if let Some(root) = root {
        search.relax(root as u32, 0.0);
    }

    let met_negative = loop {
        let Work { first, repeated } = search.work;
        let report = [search.queue.least(), search.objection(), first, repeated];
        let [least, median, first, repeated] = exchange
            .reduce_outcomes(search.queue.outcome.clone().map(|()| report), |a, b| {
                [a[0].min(b[0]), a[1].min(b[1]), a[2] + b[2], a[3] + b[3]]
            })?;
        if median < 0.0 || least == f64::INFINITY {
            break median < 0.0;
        } else if least >= search.queue.limit() {
            search.open_window(width.next(least, Work { first, repeated }));
        } else if median < f64::INFINITY {
            search.open_window(width.narrower(least, median));
        }
        if let Err(error) = search.visit_near(threads) {
            search.queue.outcome = Err(error);
        }
        search.tell_owners(exchange, &mut arrived)?;
    };

    let distances = &search.distances;
    fill(threads, distance, |v| distances[v])?;
    // The search has seen the weights of the vertices that it reached.
    let unseen = (0..graph.n_owned).filter(|&v| met_negative || distance[v] == f64::INFINITY);
    let rule = "sssp takes no negative weight";
    exchange.agree(require_weights(graph, unseen, rule, |weight| weight >= 0.0))
}

struct Search<'a> {
    graph: &'a Graph,
    /// The least distances so far, by local index.
    distances: Vec<f64>,
    queue: Queue,
    /// The visits in hand, while those that they cause gather in the queue.
    batch: Vec<Visit>,
    scratch: Scratch<Found>,
    /// The ghosts that have come closer in this step, as a list and as flags.
    closer: Vec<i64>,
    is_closer: Vec<bool>,
    /// Numbers the windows from 1 to 255, over and over. That is exact enough to count work.
    window: u8,
    last_window: Vec<u8>,
    work: Work,
    met_negative: bool,
}

impl<'a> Search<'a> {
    fn new(graph: &'a Graph, threads: &Threads) -> Result<Self> {
        Ok(Self {
            graph,
            distances: threads.tabulate(graph.ids.len(), |_| f64::INFINITY)?,
            queue: Queue::new(),
            batch: Vec::new(),
            scratch: Scratch::default(),
            closer: memory::with_capacity(graph.ghost_owners.len())?,
            is_closer: memory::zeroed(graph.ghost_owners.len())?,
            window: 0,
            last_window: memory::zeroed(graph.n_owned)?,
            work: Work::default(),
            met_negative: false,
        })
    }

    fn open_window(&mut self, limit: f64) {
        self.queue.set_limit(limit);
        self.window = self.window % 255 + 1;
        self.work = Work::default();
    }

    /// Infinity if this rank is content with the window. The median of its near visits if it wants
    /// a narrower one, and less than 0 if it has met a negative weight.
    fn objection(&mut self) -> f64 {
        let near = &mut self.queue.near;
        if self.met_negative {
            -1.0
        } else if self.work.is_wasteful() && !near.is_empty() {
            let middle = near.len() / 2;
            near.select_nth_unstable_by(middle, |a, b| a.distance.total_cmp(&b.distance)).1.distance
        } else {
            f64::INFINITY
        }
    }

    fn visit_near(&mut self, threads: &Threads) -> Result<()> {
        let (mut batch, mut found) = (std::mem::take(&mut self.batch), self.scratch.take());
        while !self.queue.near.is_empty() && !self.work.is_wasteful() && !self.met_negative {
            batch.clear();
            std::mem::swap(&mut batch, &mut self.queue.near);
            self.admit(&mut batch);
            if threads.count() == 1 || batch.len() < 4 * VISITS_PER_TASK {
                for first in (0..batch.len()).step_by(VISITS_ALONE) {
                    found.scan(self.graph, &self.distances, &batch[first..], VISITS_ALONE)?;
                    self.take_in(&found);
                }
                continue;
            }
            for visits in batch.chunks(4 * VISITS_PER_TASK * threads.count()) {
                let all_found = threads.map(visits.chunks(VISITS_PER_TASK), |visits| {
                    let mut found = self.scratch.take();
                    found.scan(self.graph, &self.distances, visits, visits.len()).map(|()| found)
                })?;
                for found in all_found {
                    self.take_in(&found);
                    self.scratch.give(found);
                }
            }
        }
        self.batch = batch;
        self.scratch.give(found);
        Ok(())
    }

    /// Drops the visits to which a shorter path has turned up since, and counts the others' work.
    fn admit(&mut self, visits: &mut Vec<Visit>) {
        let mut len = 0;
        for i in 0..visits.len() {
            if let Some(soon) = visits.get(i + 16) {
                prefetch(&self.distances, soon.vertex as usize);
                prefetch(&self.graph.outgoing.offsets, soon.vertex as usize);
            }
            let visit = visits[i];
            visits[len] = visit;
            len += usize::from(visit.distance <= self.distances[visit.vertex as usize]);
        }
        visits.truncate(len);
        let (rows, mut all, mut repeated) = (&self.graph.outgoing, 0, 0);
        for v in visits.iter().map(|visit| visit.vertex as usize) {
            let is_repeat = std::mem::replace(&mut self.last_window[v], self.window) == self.window;
            all += rows.degree(v);
            repeated += rows.degree(v) * usize::from(is_repeat);
        }
        self.work.first += (all - repeated) as f64;
        self.work.repeated += repeated as f64;
    }

    fn take_in(&mut self, found: &Found) {
        if found.met_negative {
            self.met_negative = true;
            return;
        }
        for &Visit { distance, vertex } in found.visits() {
            if distance < self.distances[vertex as usize] {
                self.relax(vertex, distance);
            }
        }
    }

    /// The distance is less than the vertex has so far.
    #[inline(always)]
    fn relax(&mut self, vertex: u32, distance: f64) {
        self.distances[vertex as usize] = distance;
        match (vertex as usize).checked_sub(self.last_window.len()) {
            None => self.queue.push(Visit { distance, vertex }),
            Some(ghost) if !self.is_closer[ghost] => {
                self.is_closer[ghost] = true;
                self.closer.push(ghost as i64);
            }
            Some(_) => {}
        }
    }

    /// Collective. `arrived` has room for every owned vertex.
    fn tell_owners(&mut self, exchange: &mut Exchange, arrived: &mut [i64]) -> Result<()> {
        let len = exchange.reduce_listed(
            ScalarOp::Min,
            &mut self.distances,
            &mut self.closer,
            arrived,
        )?;
        self.closer.drain(..).for_each(|ghost| self.is_closer[ghost as usize] = false);
        for &v in &arrived[..len] {
            self.queue.push(Visit { distance: self.distances[v as usize], vertex: v as u32 });
        }
        Ok(())
    }
}
