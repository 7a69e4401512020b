//! A tree in two levels, in which only one edge leads into each node.
//!
//! Each node has a *leader*: the root on its own node, and the lowest rank on any other. A rank's
//! children on its own node come before those on others.

use std::sync::Arc;

use super::Shape;
use crate::schedule::Nodes;

pub(super) struct Levels {
    nodes: Arc<Nodes>,
    between: Shape,
    within: Shape,
    root_node: usize,
    /// Among the members of its node.
    root_index: usize,
}

/// A rank's node, that node's size, and the rank's position in the tree within it.
struct Place {
    node: usize,
    size: usize,
    position: usize,
}

impl Levels {
    pub fn new(nodes: Arc<Nodes>, between: Shape, within: Shape, root: usize) -> Self {
        let root_node = nodes.node_of(root);
        let root_index = nodes.position_of(root) - nodes.positions(root_node).start;
        Self { nodes, between, within, root_node, root_index }
    }

    fn leader_index(&self, node: usize) -> usize {
        if node == self.root_node { self.root_index } else { 0 }
    }

    fn place_of(&self, rank: usize) -> Place {
        let node = self.nodes.node_of(rank);
        let (positions, own) = (self.nodes.positions(node), self.nodes.position_of(rank));
        let size = positions.len();
        Place {
            node,
            size,
            position: (own - positions.start + size - self.leader_index(node)) % size,
        }
    }

    fn rank_at(&self, node: usize, position: usize) -> usize {
        let members = self.nodes.members(node);
        members[(self.leader_index(node) + position) % members.len()] as usize
    }

    /// A node's position in the tree between nodes.
    fn position_of(&self, node: usize) -> usize {
        (node + self.nodes.count() - self.root_node) % self.nodes.count()
    }

    fn leader_at(&self, position: usize) -> usize {
        self.rank_at((self.root_node + position) % self.nodes.count(), 0)
    }

    /// For any rank but the root.
    pub fn parent(&self, rank: usize) -> usize {
        match self.place_of(rank) {
            Place { node, position: 0, .. } => {
                self.leader_at(self.between.parent(self.nodes.count(), self.position_of(node)))
            }
            Place { node, size, position } => {
                self.rank_at(node, self.within.parent(size, position))
            }
        }
    }

    pub fn child_count(&self, rank: usize) -> usize {
        let Place { node, size, position } = self.place_of(rank);
        let remote = (position == 0)
            .then(|| self.between.child_count(self.nodes.count(), self.position_of(node)));
        self.within.child_count(size, position) + remote.unwrap_or(0)
    }

    pub fn child(&self, rank: usize, index: usize) -> usize {
        let Place { node, size, position } = self.place_of(rank);
        match index.checked_sub(self.within.child_count(size, position)) {
            None => self.rank_at(node, self.within.child(size, position, index)),
            Some(index) => self.leader_at(self.between.child(
                self.nodes.count(),
                self.position_of(node),
                index,
            )),
        }
    }
}
