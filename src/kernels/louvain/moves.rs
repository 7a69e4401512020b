//! Moves each vertex to the neighbouring community that raises the modularity most.
//!
//! A sweep visits the vertices that are awake: at first all, and then those that have seen a
//! neighbour move elsewhere. A rank sees its own moves at once, and the other ranks' after each of
//! the sweep's batches. Each sweep has its own order, so two neighbours on different ranks that
//! swap their communities in one batch are unlikely to meet in a batch again.

use super::Setup;
use super::communities::Communities;
use crate::error::Result;
use crate::graph::rows::sums::GroupSums;
use crate::graph::rows::tasks::Scratch;
use crate::graph::{Adjacency, Graph, Threads};
use crate::kernels::{Exchange, hash};
use crate::memory::{self, prefetch};
use crate::mpi::ScalarOp;

const BATCHES: usize = 8;
const MOST_SWEEPS: u64 = 64;
/// A sweep that adds less to the modularity is the last.
const LEAST_GAIN: f64 = 1e-4;
/// The vertices that a thread takes at a time.
const VERTICES_PER_TASK: usize = 512;

/// A vertex's flags. The greater one wins when ranks pass them on.
const AWAKE: u8 = 2;
const NEIGHBOR_HAS_MOVED: u8 = 1;

/// Collective. `labels` has one for each local index. Says whether any vertex has moved.
pub fn improve(
    graph: &Graph,
    exchange: &mut Exchange,
    threads: &Threads,
    setup: Setup,
    labels: &mut [u64],
) -> Result<bool> {
    let n = graph.n_owned;
    let communities = Communities::new(graph, exchange, threads, labels)?;
    // Blocks of adjacent vertices keep the reading of the rows in sequence.
    let block_len = (n >> 12).clamp(1, 64);
    let allocate = || {
        let flags = memory::collect((0..graph.ids.len()).map(|v| if v < n { AWAKE } else { 0 }))?;
        Ok((flags, memory::collect((0..n).step_by(block_len))?))
    };
    let (flags, mut blocks) = exchange.agree(allocate())?;
    let (rows, scratch) = (&graph.outgoing, Scratch::default());
    let mut mover = Mover { rows, threads, setup, communities, flags, scratch, gain: 0.0 };
    let batches = if exchange.any(!graph.ghost_owners.is_empty())? { BATCHES } else { 1 };

    let mut has_moved = false;
    for sweep in 0..MOST_SWEEPS {
        let order = |id: u64| {
            hash(hash(id ^ sweep << 48 ^ setup.seed << 56, 64).rotate_left(29) as u64, 64)
        };
        blocks.sort_by_cached_key(|&first| order(graph.ids[first]));
        for batch in 0..batches {
            let blocks =
                &blocks[blocks.len() * batch / batches..blocks.len() * (batch + 1) / batches];
            let vertices = blocks.iter().flat_map(|&first| first..n.min(first + block_len));
            let edges = exchange.agree(mover.visit(vertices))?;
            mover.communities.exchange_moves(exchange, edges)?;
        }
        let [gain] = exchange.sum_outcomes(Ok([std::mem::take(&mut mover.gain)]))?;
        has_moved |= gain > 0.0;
        if gain / setup.total_weight * 2.0 < LEAST_GAIN {
            break;
        }
        exchange.reduce(ScalarOp::Max, &mut mover.flags)?;
        mover.flags[n..].fill(0);
    }
    Ok(has_moved)
}

/// A community to join, and how much more of the vertex's edges' weight leads there than to its own.
#[derive(Clone, Copy)]
struct Choice {
    slot: u32,
    more_weight: f64,
}

struct Mover<'a> {
    rows: &'a Adjacency<u32>,
    threads: &'a Threads,
    setup: Setup,
    communities: Communities<'a>,
    /// By local index.
    flags: Vec<u8>,
    scratch: Scratch<Chooser>,
    /// In units of weight.
    gain: f64,
}

impl Mover<'_> {
    /// Visits those of the vertices that are awake, and gives the number of their edges.
    fn visit(&mut self, mut vertices: impl Iterator<Item = usize>) -> Result<usize> {
        let (len, mut edges) = (4 * VERTICES_PER_TASK * self.threads.count(), 0);
        let (mut awake, mut chooser) = (Vec::with_capacity(len), self.scratch.take());
        loop {
            awake.clear();
            awake.extend(vertices.by_ref().filter(|&v| self.flags[v] >= AWAKE).take(len));
            if awake.is_empty() {
                self.scratch.give(chooser);
                return Ok(edges);
            }
            let early = self.choose_on_threads(&awake)?;
            for (i, &v) in awake.iter().enumerate() {
                let choice = match early.get(i / VERTICES_PER_TASK) {
                    Some(choices) if self.flags[v] == 0 => choices[i % VERTICES_PER_TASK],
                    _ => chooser.choose(self.view(), &awake[i..])?,
                };
                self.flags[v] = 0;
                edges += self.rows.degree(v);
                choice.into_iter().for_each(|choice| self.follow(v, choice));
            }
        }
    }

    /// Each task's choices, or none if threads would not pay. A choice is void once a neighbour
    /// has moved, which sets the vertex's flags again.
    fn choose_on_threads(&mut self, vertices: &[usize]) -> Result<Vec<Vec<Option<Choice>>>> {
        if self.threads.count() == 1 || vertices.len() <= VERTICES_PER_TASK {
            return Ok(Vec::new());
        }
        vertices.iter().for_each(|&v| self.flags[v] = 0);
        let view = self.view();
        let scratch = &self.scratch;
        self.threads.map(vertices.chunks(VERTICES_PER_TASK), |some| {
            scratch
                .with(|chooser| (0..some.len()).map(|i| chooser.choose(view, &some[i..])).collect())
        })
    }

    fn view(&self) -> View<'_> {
        let Communities { slots, degrees, totals, .. } = &self.communities;
        View { rows: self.rows, setup: self.setup, slots, degrees, totals }
    }

    /// Moves the vertex, if that pays with the totals as they are now.
    fn follow(&mut self, v: usize, choice: Choice) {
        let gain = self.view().gain(v, choice);
        if gain > 0.0 {
            self.gain += gain;
            self.communities.join(v, choice.slot);
            let (flags, slots) = (&mut self.flags[..], &self.communities.slots[..]);
            for &u in self.rows.row(v) {
                let is_elsewhere = slots[u as usize] != choice.slot;
                flags[u as usize] |= (AWAKE * u8::from(is_elsewhere)) | NEIGHBOR_HAS_MOVED;
            }
        }
    }
}

/// What a choice is made from.
#[derive(Clone, Copy)]
struct View<'a> {
    rows: &'a Adjacency<u32>,
    setup: Setup,
    slots: &'a [u32],
    degrees: &'a [f64],
    totals: &'a [f64],
}

impl View<'_> {
    /// What each unit of a community's total costs the vertex.
    #[inline(always)]
    fn price(&self, v: usize) -> f64 {
        self.degrees[v] / self.setup.total_weight * self.setup.resolution
    }

    /// Half the rise in modularity, times the total weight.
    #[inline(always)]
    fn gain(&self, v: usize, Choice { slot, more_weight }: Choice) -> f64 {
        let without_v = self.totals[self.slots[v] as usize] - self.degrees[v];
        more_weight - self.price(v) * (self.totals[slot as usize] - without_v)
    }
}

#[derive(Default)]
struct Chooser {
    sums: GroupSums,
    neighbors: Vec<u32>,
}

impl Chooser {
    /// The best other community for the first of `vertices`, if it is better than its own. The
    /// others come next, so their rows can be on their way.
    #[inline]
    fn choose(&mut self, view: View, vertices: &[usize]) -> Result<Option<Choice>> {
        let (View { rows, slots, totals, .. }, v) = (view, vertices[0]);
        if let Some(&[_, next, _, soon, _, later]) = vertices.first_chunk() {
            prefetch(&rows.offsets, later);
            prefetch(&rows.edges, rows.offsets[soon] as usize);
            prefetch(&rows.edges, rows.offsets[soon] as usize + 16);
            rows.row(next).iter().take(64).for_each(|&u| prefetch(slots, u as usize));
        }
        let (row, own) = (rows.row(v), slots[v]);
        // A loop stays with its vertex wherever that goes, so it gets a group of its own.
        let for_loops = totals.len() as u32;
        let neighbors = memory::scratch(&mut self.neighbors, row.len())?;
        for (slot, &u) in neighbors.iter_mut().zip(row) {
            *slot = if u as usize == v { for_loops } else { slots[u as usize] };
            prefetch(totals, *slot as usize);
            self.sums.prefetch(*slot);
        }
        self.sums.reset(row.len(), totals.len() + 1)?;
        self.sums.add(neighbors.iter().copied(), rows.weights_of(v));

        let (price, to_own) = (view.price(v), self.sums.of(own));
        let mut best = (to_own - price * (totals[own as usize] - view.degrees[v]), own, to_own);
        for &(slot, weight) in self.sums.all() {
            let worth = totals.get(slot as usize).map_or(f64::MIN, |total| weight - price * total);
            if worth > best.0 {
                best = (worth, slot, weight);
            }
        }
        Ok((best.1 != own).then_some(Choice { slot: best.1, more_weight: best.2 - to_own }))
    }
}
