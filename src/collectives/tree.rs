//! A spanning tree over the ranks, with ordered children.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxBuildHasher;

use super::levels::Levels;
use super::{Call, Shape};
use crate::error::{Class, Result, ensure};
use crate::memory;
use crate::schedule::{Key, Layout, Nodes, choice};

/// In which order a rank turns to its children.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    FirstToLast,
    LastToFirst,
}

/// Where a broadcast starts or a reduce ends, and the way there.
#[derive(Clone, Copy)]
pub struct Rooting<'t> {
    pub root: usize,
    /// The user's, with that root. Without one, the table of choices gives the tree.
    pub tree: Option<&'t Tree>,
    pub order: Order,
}

impl Rooting<'_> {
    /// For a window of `len` bytes, of `total`.
    #[inline(always)]
    pub(super) fn key(self, call: Call, [a, b]: [bool; 2], len: usize, total: usize) -> Key {
        let tree = match self.tree.map(|tree| &tree.build) {
            Some(Build::Regular(shape)) => *shape as u64,
            Some(Build::Listed(edges)) => edges.number,
            Some(Build::ByNode(_)) | None => u64::MAX,
        };
        let flags = [a, b, self.order == Order::FirstToLast];
        Key::new(call as u8, flags, self.root, len, [total as u64, tree])
    }

    #[inline(always)]
    pub(super) fn segment_bytes(self, layout: &Layout, total: usize, commutes: bool) -> usize {
        let is_by_node = self.tree.is_none() && commutes && layout.has_two_levels;
        choice::segment_bytes(layout, is_by_node, total)
    }

    pub(super) fn with_tree(
        self,
        layout: &Layout,
        total: usize,
        commutes: bool,
        body: impl FnOnce(&Tree),
    ) {
        match (self.tree, choice::tree(layout, total, commutes)) {
            (Some(tree), _) => body(tree),
            (None, (shape, None)) => body(&Tree::regular(shape, layout.size, self.root)),
            (None, (between, Some(within))) => {
                body(&Tree::by_node(&layout.nodes, [between, within], self.root))
            }
        }
    }
}

pub struct Tree {
    pub size: usize,
    pub root: usize,
    build: Build,
}

enum Build {
    /// Position p is rank `(root + p) % size`.
    Regular(Shape),
    Listed(Box<Edges>),
    ByNode(Levels),
}

struct Edges {
    /// The root is its own parent.
    parents: Vec<usize>,
    /// Rank r's children are `children[starts[r]..starts[r + 1]]`.
    starts: Vec<usize>,
    children: Vec<usize>,
    fingerprint: u64,
    /// No other tree of this process has it, and it is above the number of any shape.
    number: u64,
}

impl Tree {
    /// `root` is below `size`.
    #[inline]
    pub fn regular(shape: Shape, size: usize, root: usize) -> Self {
        Self { size, root, build: Build::Regular(shape) }
    }

    /// A tree of one shape over the nodes, and one of another within each node.
    pub(super) fn by_node(nodes: &Arc<Nodes>, [between, within]: [Shape; 2], root: usize) -> Self {
        let levels = Levels::new(nodes.clone(), between, within, root);
        Self { size: nodes.ranks().len(), root, build: Build::ByNode(levels) }
    }

    /// Edge i leads from `from[i]` to its child `to[i]`. `root` is below `size`.
    pub fn from_edges(size: usize, root: usize, from: &[i32], to: &[i32]) -> Result<Self> {
        let (count, needed) = (to.len(), size - 1);
        ensure!(count == needed, Topology, "{size} ranks need {needed} edges, not {count}");
        let parents = parents_of(size, root, from, to)?;
        let mut children = memory::collect(to.iter().map(|&child| child as usize))?;
        children.sort_by_key(|&child| parents[child]);
        let start = |rank| children.partition_point(|&child| parents[child] < rank);
        let starts = memory::collect((0..size + 1).map(start))?;
        let fingerprint = FxBuildHasher.hash_one((&parents, &children));
        static NEXT_NUMBER: AtomicU64 = AtomicU64::new(1 << 8);
        let number = NEXT_NUMBER.fetch_add(1, Relaxed);
        let lists = Edges { parents, starts, children, fingerprint, number };
        let tree = Self { size, root, build: Build::Listed(Box::new(lists)) };
        let reached = tree.depth_first(root).count();
        ensure!(reached == size, Topology, "a cycle cuts {} ranks off the root", size - reached);
        Ok(tree)
    }

    #[inline]
    fn position_of(&self, rank: usize) -> usize {
        if rank >= self.root { rank - self.root } else { rank + self.size - self.root }
    }

    #[inline]
    fn rank_at(&self, position: usize) -> usize {
        let rank = self.root + position;
        if rank < self.size { rank } else { rank - self.size }
    }

    #[inline]
    pub fn parent(&self, rank: usize) -> Option<usize> {
        (rank != self.root).then(|| match &self.build {
            Build::Regular(shape) => self.rank_at(shape.parent(self.size, self.position_of(rank))),
            Build::Listed(lists) => lists.parents[rank],
            Build::ByNode(levels) => levels.parent(rank),
        })
    }

    pub fn children(&self, rank: usize, order: Order) -> impl ExactSizeIterator<Item = usize> {
        let position = self.position_of(rank);
        let count = match &self.build {
            Build::Regular(shape) => shape.child_count(self.size, position),
            Build::Listed(lists) => lists.starts[rank + 1] - lists.starts[rank],
            Build::ByNode(levels) => levels.child_count(rank),
        };
        (0..count).map(move |turn| {
            let index = if order == Order::FirstToLast { turn } else { count - 1 - turn };
            match &self.build {
                Build::Regular(shape) => self.rank_at(shape.child(self.size, position, index)),
                Build::Listed(lists) => lists.children[lists.starts[rank] + index],
                Build::ByNode(levels) => levels.child(rank, index),
            }
        })
    }

    /// The subtree of `top`, with each rank before its children's subtrees.
    pub fn depth_first(&self, top: usize) -> impl Iterator<Item = usize> {
        let mut pending = vec![top];
        std::iter::from_fn(move || {
            let rank = pending.pop()?;
            pending.extend(self.children(rank, Order::LastToFirst));
            Some(rank)
        })
    }

    /// Tells apart trees of one size and root, if they were made in the same way.
    pub fn fingerprint(&self) -> u64 {
        match &self.build {
            Build::Regular(shape) => *shape as u64,
            Build::Listed(lists) => lists.fingerprint,
            Build::ByNode(_) => u64::MAX,
        }
    }

    /// Laid out as Boost's `write_graphviz` does it: the edges are grouped by parent.
    pub fn to_graphviz(&self) -> String {
        let vertices: String =
            self.depth_first(self.root).map(|rank| format!("{rank};\n")).collect();
        let edges_from = |rank| {
            let children = self.children(rank, Order::FirstToLast);
            children.map(move |child| format!("{rank}->{child} ;\n"))
        };
        let edges: String = self.depth_first(self.root).flat_map(edges_from).collect();
        format!("digraph G {{\n{vertices}{edges}}}\n")
    }
}

fn parents_of(size: usize, root: usize, from: &[i32], to: &[i32]) -> Result<Vec<usize>> {
    const NONE: usize = usize::MAX;
    let rank = |end: i32| {
        let outside = || format!("an edge names rank {end}, but the ranks are 0 to {}", size - 1);
        let rank = usize::try_from(end).ok().filter(|&rank| rank < size);
        rank.ok_or_else(|| Class::Topology.because(outside()))
    };
    let mut parents = memory::collect(std::iter::repeat_n(NONE, size))?;
    parents[root] = root;
    for (&parent, &child) in from.iter().zip(to) {
        let (parent, child) = (rank(parent)?, rank(child)?);
        ensure!(child != root, Topology, "an edge leads from rank {parent} to the root, {root}");
        ensure!(parents[child] == NONE, Topology, "two edges lead to rank {child}");
        parents[child] = parent;
    }
    Ok(parents)
}
