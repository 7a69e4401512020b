//! What a builder knows about the ranks.

use std::sync::Arc;

use super::Nodes;
use super::routing::Grid;
use crate::settings::Routing;

/// The ranks of a communicator and their nodes, as one of them sees it.
pub struct Layout {
    pub rank: usize,
    pub size: usize,
    pub nodes: Arc<Nodes>,
    pub grid: Grid,
    pub routing: Routing,
    /// Whether collectives work within each node and then between nodes.
    pub has_two_levels: bool,
    /// Whether the ranks of a node use rings, and whether all ranks then do.
    pub shares_memory: bool,
    pub is_all_shared: bool,
}

impl Layout {
    pub fn new(rank: usize, nodes: Arc<Nodes>, routing: Routing, shares_memory: bool) -> Self {
        let (size, count) = (nodes.ranks().len(), nodes.count());
        Self {
            rank,
            size,
            grid: Grid::new(nodes.clone(), routing),
            nodes,
            routing,
            has_two_levels: count > 1 && count < size && routing != Routing::Direct,
            shares_memory,
            is_all_shared: shares_memory && count == 1,
        }
    }

    pub fn shares_memory_with(&self, peer: usize) -> bool {
        self.shares_memory && self.nodes.node_of(peer) == self.nodes.node_of(self.rank)
    }

    /// Sorts peers into the order to send in. Each rank starts with the next, so that they do not
    /// all crowd one peer.
    pub fn departure(&self, peer: usize) -> usize {
        (peer + self.size - self.rank - 1) % self.size
    }

    /// Sorts peers into the order in which their messages then arrive.
    pub fn arrival(&self, peer: usize) -> usize {
        (self.rank + self.size - peer - 1) % self.size
    }
}
