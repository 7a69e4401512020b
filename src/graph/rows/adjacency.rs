//! One rank's part of a graph, as compressed rows.

use std::ops::Range;

use crate::error::{Class, Result};

/// Vertex v's neighbours are `edges[offsets[v]..offsets[v + 1]]`.
pub struct Adjacency<Index = u64> {
    pub offsets: Vec<u64>,
    pub edges: Vec<Index>,
    /// One for each edge.
    pub weights: Option<Vec<f64>>,
}

impl<Index> Adjacency<Index> {
    /// Where a vertex's edges lie.
    #[inline(always)]
    pub fn span(&self, vertex: usize) -> Range<usize> {
        self.offsets[vertex] as usize..self.offsets[vertex + 1] as usize
    }

    #[inline(always)]
    pub fn degree(&self, vertex: usize) -> usize {
        (self.offsets[vertex + 1] - self.offsets[vertex]) as usize
    }

    #[inline(always)]
    pub fn row(&self, vertex: usize) -> &[Index] {
        &self.edges[self.span(vertex)]
    }

    #[inline(always)]
    pub fn weights_of(&self, vertex: usize) -> Option<&[f64]> {
        self.weights.as_ref().map(|all| &all[self.span(vertex)])
    }

    /// [`Self::span`] for each of a range of vertices, with fewer checks of bounds.
    #[inline(always)]
    pub fn spans(&self, vertices: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.offsets[vertices.start..=vertices.end]
            .windows(2)
            .map(|it| it[0] as usize..it[1] as usize)
    }

    #[inline(always)]
    pub fn rows(&self, vertices: Range<usize>) -> impl Iterator<Item = &[Index]> {
        let edges = &self.edges[..];
        self.spans(vertices).map(move |span| &edges[span])
    }
}

/// The rows of an [`Adjacency`].
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub offsets: &'a [u64],
    pub edges: &'a [u64],
}

impl<'a> Rows<'a> {
    #[inline]
    pub fn of(&self, vertex: usize) -> &'a [u64] {
        let place = |vertex: usize| self.offsets[vertex] as usize;
        &self.edges[place(vertex)..place(vertex + 1)]
    }
}

/// A relabelled graph: its edges hold local indices, owned vertices first and then ghosts.
pub struct View<'a> {
    pub outgoing: Rows<'a>,
    pub incoming: Rows<'a>,
    pub owned_ids: &'a [u64],
    pub ghost_ids: &'a [u64],
}

impl View<'_> {
    pub fn global_id(&self, index: u64) -> Result<u64> {
        let (index, owned) = (index as usize, self.owned_ids.len());
        let id = self.owned_ids.get(index).or_else(|| self.ghost_ids.get(index - owned));
        id.copied().ok_or_else(|| {
            Class::Arg.because(format!("an edge holds {index}, which is no local index"))
        })
    }
}
