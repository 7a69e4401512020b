//! The edges and vertices that a rank brings to a new graph.

use std::borrow::Cow;

use crate::error::Result;
use crate::graph::Edge;
use crate::graph::rows::buckets::streamed;
use crate::memory;

/// Giving memory back takes a system call, so it waits for this many bytes.
const BYTES_PER_RELEASE: usize = 4 << 20;

pub enum EdgeSupply<'a> {
    /// As many sources as targets.
    Lent { sources: &'a [u64], targets: &'a [u64] },
    /// Their memory is given back as they leave.
    Given(Vec<Edge>),
}

pub struct Input<'a> {
    pub edges: EdgeSupply<'a>,
    /// One for each edge.
    pub weights: Option<Cow<'a, [f64]>>,
    /// They may have no edge.
    pub vertices: Cow<'a, [u64]>,
    /// The edges hold each one's reverse already.
    pub is_symmetric: bool,
}

/// Edges that leave together, and as many weights or none.
pub(super) struct Departure {
    pub edges: Vec<Edge>,
    pub weights: Vec<f64>,
}

impl EdgeSupply<'_> {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Lent { sources, .. } => sources.len(),
            Self::Given(edges) => edges.len(),
        }
    }

    pub(super) fn get(&self, at: usize) -> Edge {
        match self {
            Self::Lent { sources, targets } => [sources[at], targets[at]],
            Self::Given(edges) => edges[at],
        }
    }

    /// Every end of every edge, in two arrays.
    pub(super) fn ends(&self) -> [&[u64]; 2] {
        match self {
            Self::Lent { sources, targets } => [sources, targets],
            Self::Given(edges) => [edges.as_flattened(), &[]],
        }
    }

    pub(super) fn into_given(self) -> Result<Vec<Edge>> {
        match self {
            Self::Lent { .. } => memory::collect((0..self.len()).map(|at| self.get(at))),
            Self::Given(edges) => Ok(edges),
        }
    }
}

impl Input<'_> {
    /// Moves the last edges to `round`, at most `most`, and takes `base` off their ids.
    pub(super) fn take_round(&mut self, most: usize, base: u64, round: &mut Departure) {
        let first = self.edges.len().saturating_sub(most);
        round.edges.clear();
        match &mut self.edges {
            EdgeSupply::Lent { sources, targets } => {
                let edges = sources[first..].iter().zip(&targets[first..]);
                round.edges.extend(edges.map(|(source, target)| [source - base, target - base]));
                (*sources, *targets) = (&sources[..first], &targets[..first]);
            }
            EdgeSupply::Given(edges) => {
                round.edges.extend(streamed(&edges[first..]).map(|edge| edge.map(|id| id - base)));
                cut(edges, first);
            }
        }
        round.weights.clear();
        if let Some(weights) = &mut self.weights {
            round.weights.extend_from_slice(&weights[first..][..round.edges.len()]);
            if let Cow::Owned(weights) = weights {
                cut(weights, first);
            }
        }
    }
}

fn cut<T>(items: &mut Vec<T>, len: usize) {
    items.truncate(len);
    if (items.capacity() - len) * size_of::<T>() >= BYTES_PER_RELEASE || len == 0 {
        items.shrink_to_fit();
    }
}

impl Departure {
    /// With room for rounds of up to `most` edges, so that no round has to allocate.
    pub fn new(most: usize, has_weights: bool) -> Result<Self> {
        let weights = memory::with_capacity(if has_weights { most } else { 0 })?;
        Ok(Self { edges: memory::with_capacity(most)?, weights })
    }

    /// Shows `dropped` the vertex of each.
    pub fn drop_loops(&mut self, mut dropped: impl FnMut(u64)) {
        let mut kept = 0;
        for at in 0..self.edges.len() {
            let [source, target] = self.edges[at];
            if source == target {
                dropped(source);
                continue;
            }
            self.edges[kept] = [source, target];
            if !self.weights.is_empty() {
                self.weights[kept] = self.weights[at];
            }
            kept += 1;
        }
        self.edges.truncate(kept);
        self.weights.truncate(kept);
    }
}
