//! Which ranks share a node.

use std::cmp::Reverse;
use std::ops::Range;

/// A rank's *position* is its place when the ranks are listed node by node, larger nodes first.
pub struct Nodes {
    /// By position. Each node's ranks ascend.
    ranks: Vec<u32>,
    /// By rank.
    positions: Vec<u32>,
    /// Each node's first position, and then the number of ranks.
    starts: Vec<u32>,
}

impl Nodes {
    /// Ranks with the same name, which is itself a rank, share a node.
    pub fn new(names: &[i32]) -> Self {
        let name_of = |rank: &u32| names[*rank as usize] as usize;
        let mut ranks: Vec<u32> = (0..names.len() as u32).collect();
        let mut sizes = vec![0u32; names.len()];
        ranks.iter().for_each(|rank| sizes[name_of(rank)] += 1);
        ranks.sort_by_key(|rank| (Reverse(sizes[name_of(rank)]), name_of(rank)));
        let mut positions = sizes;
        (0..).zip(&ranks).for_each(|(position, &rank)| positions[rank as usize] = position);
        let mut starts = vec![0];
        for node in ranks.chunk_by(|a, b| name_of(a) == name_of(b)) {
            starts.push(starts[starts.len() - 1] + node.len() as u32);
        }
        Self { ranks, positions, starts }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Every rank, by position.
    #[inline]
    pub fn ranks(&self) -> &[u32] {
        &self.ranks
    }

    #[inline]
    pub fn rank_at(&self, position: usize) -> usize {
        self.ranks[position] as usize
    }

    #[inline]
    pub fn position_of(&self, rank: usize) -> usize {
        self.positions[rank] as usize
    }

    #[inline]
    pub fn node_of(&self, rank: usize) -> usize {
        self.starts.partition_point(|&start| start <= self.positions[rank]) - 1
    }

    #[inline]
    pub fn positions(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    #[inline]
    pub fn members(&self, node: usize) -> &[u32] {
        &self.ranks[self.positions(node)]
    }

    /// The ranks on a rank's node, itself among them.
    #[inline]
    pub fn mates_of(&self, rank: usize) -> &[u32] {
        self.members(self.node_of(rank))
    }
}

#[cfg(test)]
impl Nodes {
    /// Nodes of these sizes, with their ranks in no order.
    pub fn shuffled(sizes: &[usize], random: &mut fastrand::Rng) -> Self {
        let names = (0..).zip(sizes).flat_map(|(name, &size)| std::iter::repeat_n(name, size));
        let mut names: Vec<_> = names.collect();
        random.shuffle(&mut names);
        Self::new(&names)
    }
}
