//! One rank's part of a graph, as compressed rows.

use crate::error::{Class, Result};

/// Vertex v's neighbours are `edges[offsets[v]..offsets[v + 1]]`.
pub struct Adjacency<Index = u64> {
    pub offsets: Vec<u64>,
    pub edges: Vec<Index>,
    /// One for each edge.
    pub weights: Option<Vec<f64>>,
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
