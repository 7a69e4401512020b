//! Shortest paths by delta-stepping (Meyer and Sanders), with a width that adapts.
//!
//! All ranks work on one window of distances at a time. In a step, each visits its vertices in the
//! window until none is left, and then tells the owners of the ghosts that have come closer. The
//! result is exact whatever the windows are; they decide only how much work is done.

mod queue;
mod width;

use super::requirements::{find_source, require_weights};
use super::{Exchange, fill};
use crate::error::{Class, Result};
use crate::graph::{Adjacency, Graph, Threads};
use crate::memory::{self, prefetch};
use crate::mpi::ScalarOp;
use queue::{Queue, Visit};
use width::{Width, Work};

/// The threads share out so many visits at a time. Fewer are done before the pool has woken up.
const VISITS_FOR_THREADS: usize = 1 << 13;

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
    let search = Search::new(graph, threads, weights);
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
        search.visit_near(threads);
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
    rows: &'a Adjacency<u32>,
    weights: &'a [f64],
    /// The least distances so far, by local index.
    distances: Vec<f64>,
    queue: Queue,
    /// The visits in hand, while those that they cause gather in the queue.
    batch: Vec<Visit>,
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
    fn new(graph: &'a Graph, threads: &Threads, weights: &'a [f64]) -> Result<Self> {
        Ok(Self {
            rows: &graph.outgoing,
            weights,
            distances: threads.tabulate(graph.ids.len(), |_| f64::INFINITY)?,
            queue: Queue::new(),
            batch: Vec::new(),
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

    fn visit_near(&mut self, threads: &Threads) {
        let mut batch = std::mem::take(&mut self.batch);
        while !self.queue.near.is_empty() && !self.work.is_wasteful() && !self.met_negative {
            batch.clear();
            std::mem::swap(&mut batch, &mut self.queue.near);
            if threads.count() == 1 || batch.len() < VISITS_FOR_THREADS {
                self.visit(&batch);
                continue;
            }
            for visits in batch.chunks_mut(VISITS_FOR_THREADS * threads.count()) {
                if let Err(error) = self.visit_on(threads, visits) {
                    self.queue.outcome = Err(error);
                }
            }
        }
        self.batch = batch;
    }

    fn visit(&mut self, visits: &[Visit]) {
        let (rows, weights, mut edges) = (self.rows, self.weights, [0; 2]);
        for (i, &visit) in visits.iter().enumerate() {
            // The next vertices are known, so their rows can be on their way.
            if let Some([.., soon, _, _, _, later]) = visits.get(i..i + 9) {
                let start = rows.offsets[soon.vertex as usize] as usize;
                prefetch(&rows.offsets, later.vertex as usize);
                prefetch(&self.distances, later.vertex as usize);
                prefetch(&self.last_window, later.vertex as usize);
                prefetch(&rows.edges, start);
                prefetch(weights, start);
            }
            if !self.admit(visit, &mut edges) {
                continue;
            }
            let span = rows.span(visit.vertex as usize);
            for (&u, &weight) in rows.edges[span.clone()].iter().zip(&weights[span]) {
                let distance = visit.distance + weight;
                if weight < 0.0 {
                    self.met_negative = true;
                } else if distance < self.distances[u as usize] {
                    self.relax(u, distance);
                }
            }
        }
        self.add_work(edges);
    }

    /// The threads only read, and list the edges that lead somewhere closer, which most do not.
    fn visit_on(&mut self, threads: &Threads, visits: &mut [Visit]) -> Result<()> {
        let (mut len, mut edges) = (0, [0; 2]);
        for i in 0..visits.len() {
            visits[len] = visits[i];
            len += usize::from(self.admit(visits[i], &mut edges));
        }
        self.add_work(edges);
        let Self { rows, weights, ref distances, .. } = *self;
        let found = threads.map(visits[..len].chunks(VISITS_FOR_THREADS / 16), |visits| {
            let (mut closer, mut met_negative) = (Vec::new(), false);
            for visit in visits {
                let span = rows.span(visit.vertex as usize);
                memory::reserve(&mut closer, span.len())?;
                for (&vertex, &weight) in rows.edges[span.clone()].iter().zip(&weights[span]) {
                    let distance = visit.distance + weight;
                    if weight < 0.0 {
                        met_negative = true;
                    } else if distance < distances[vertex as usize] {
                        closer.push(Visit { distance, vertex });
                    }
                }
            }
            Ok((closer, met_negative))
        })?;
        for (closer, met_negative) in found {
            self.met_negative |= met_negative;
            for Visit { distance, vertex } in closer {
                if distance < self.distances[vertex as usize] {
                    self.relax(vertex, distance);
                }
            }
        }
        Ok(())
    }

    /// Whether no shorter path has turned up since. If so, counts its edges as first or repeated.
    #[inline(always)]
    fn admit(&mut self, Visit { distance, vertex }: Visit, edges: &mut [usize; 2]) -> bool {
        let v = vertex as usize;
        if distance > self.distances[v] {
            return false;
        }
        let is_repeat = std::mem::replace(&mut self.last_window[v], self.window) == self.window;
        edges[usize::from(is_repeat)] += self.rows.degree(v);
        true
    }

    fn add_work(&mut self, [first, repeated]: [usize; 2]) {
        self.work.first += first as f64;
        self.work.repeated += repeated as f64;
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
