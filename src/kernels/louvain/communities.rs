//! What a rank knows of the communities of its vertices and ghosts, and how it keeps that fresh.
//!
//! A community's label is the id of a vertex, whose owner keeps its total: the sum of its members'
//! degrees. Every rank has a copy of the totals that it needs. It corrects them for the moves of
//! its own vertices and of its ghosts, and fetches them anew as often as it can afford.

use crate::error::Result;
use crate::graph::labels::distinct::Distinct;
use crate::graph::{Graph, Threads};
use crate::kernels::Exchange;
use crate::memory;

/// Fetching a total takes about as long as scanning so many edges. All totals are fetched once the
/// work since the last time is several times that.
const EDGES_PER_FETCH: usize = 32;
/// So many totals add little to the messages that a batch has anyway.
const FEW_TOTALS: usize = 1 << 12;

pub struct Communities<'a> {
    graph: &'a Graph,
    /// These three go by local index. A slot numbers a community within this rank.
    labels: &'a mut [u64],
    pub slots: Vec<u32>,
    pub degrees: Vec<f64>,
    /// By slot.
    distinct: Distinct,
    pub totals: Vec<f64>,
    /// By owned vertex: the total of the community that has its id as label.
    kept_totals: Vec<f64>,
    /// The owned vertices that have moved since the last exchange, and what that adds to which
    /// community. Each vertex moves at most once in that time.
    moved: Vec<i64>,
    changes: (Vec<u64>, Vec<f64>),
    arrived: Vec<i64>,
    moves_since_numbering: usize,
    edges_since_fetch: usize,
}

impl<'a> Communities<'a> {
    /// Collective.
    pub fn new(
        graph: &'a Graph,
        exchange: &mut Exchange,
        threads: &Threads,
        labels: &'a mut [u64],
    ) -> Result<Self> {
        let n = graph.n_owned;
        let allocate = |labels: &'a mut [u64]| {
            let mut distinct = Distinct::default();
            Ok(Self {
                graph,
                slots: distinct.positions(labels)?,
                labels,
                degrees: super::degrees(graph, threads)?,
                distinct,
                totals: Vec::new(),
                kept_totals: memory::zeroed(n)?,
                moved: memory::with_capacity(n)?,
                changes: (memory::with_capacity(2 * n)?, memory::with_capacity(2 * n)?),
                arrived: memory::zeroed(graph.ghost_owners.len())?,
                moves_since_numbering: 0,
                edges_since_fetch: 0,
            })
        };
        let mut new = exchange.agree(allocate(labels))?;
        exchange.update(&mut new.degrees)?;
        if exchange.any(new.labels != graph.ids)? {
            exchange.push_sums(graph, &new.labels[..n], &new.degrees[..n], &mut new.kept_totals)?;
            new.totals = graph.fetch_values(&new.kept_totals, new.distinct.ids())?;
        } else {
            new.kept_totals.copy_from_slice(&new.degrees[..n]);
            new.totals = exchange.agree(memory::collect(new.degrees.iter().copied()))?;
        }
        Ok(new)
    }

    /// Moves an owned vertex.
    #[inline]
    pub fn join(&mut self, v: usize, slot: u32) {
        let (label, degree) = (self.distinct.ids()[slot as usize], self.degrees[v]);
        self.changes.0.extend([std::mem::replace(&mut self.labels[v], label), label]);
        self.changes.1.extend([-degree, degree]);
        self.moved.push(v as i64);
        self.set_slot(v, slot);
    }

    #[inline]
    fn set_slot(&mut self, v: usize, slot: u32) {
        let old = std::mem::replace(&mut self.slots[v], slot);
        self.totals[old as usize] -= self.degrees[v];
        self.totals[slot as usize] += self.degrees[v];
        self.moves_since_numbering += 1;
    }

    /// Collective. Tells the other ranks of the moves, which took a scan of so many edges, and
    /// learns of theirs.
    pub fn exchange_moves(&mut self, exchange: &mut Exchange, edges: usize) -> Result<()> {
        let (labels, degrees) = &mut self.changes;
        exchange.push_sums(self.graph, labels, degrees, &mut self.kept_totals)?;
        let len = exchange.update_listed(self.labels, &mut self.moved, &mut self.arrived)?;
        labels.clear();
        degrees.clear();
        self.moved.clear();

        self.edges_since_fetch += edges;
        let known = exchange.agree(self.follow_ghosts(len))?;
        let fetched = self.graph.fetch_values(&self.kept_totals, &self.distinct.ids()[known..])?;
        self.totals[known..].copy_from_slice(&fetched);
        Ok(())
    }

    /// Takes in the moves of the first `len` ghosts in `arrived`. Gives the slot from which on the
    /// totals are to be fetched.
    fn follow_ghosts(&mut self, len: usize) -> Result<usize> {
        let (n, known) = (self.graph.n_owned, self.totals.len());
        // The order of arrival may differ from run to run, and the result must not.
        self.arrived[..len].sort_unstable();
        let labels = self.arrived[..len].iter().map(|&ghost| self.labels[n + ghost as usize]);
        let slots = self.distinct.positions(&memory::collect(labels)?)?;
        memory::reserve(&mut self.totals, self.distinct.ids().len() - known)?;
        self.totals.resize(self.distinct.ids().len(), 0.0);
        for (at, slot) in slots.into_iter().enumerate() {
            self.set_slot(n + self.arrived[at] as usize, slot);
        }

        if known > FEW_TOTALS + self.edges_since_fetch / EDGES_PER_FETCH {
            return Ok(known);
        }
        self.edges_since_fetch = 0;
        // Moves empty many communities. Without those, the arrays by slot fit the cache better.
        if self.moves_since_numbering > self.slots.len() / 4 {
            self.moves_since_numbering = 0;
            self.distinct = Distinct::default();
            self.slots = self.distinct.positions(self.labels)?;
            self.totals.truncate(self.distinct.ids().len());
        }
        Ok(0)
    }
}
