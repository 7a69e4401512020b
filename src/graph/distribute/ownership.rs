//! Which rank owns which block of vertex ids.

use std::ops::Range;

use crate::comm::Context;
use crate::error::Result;

/// HPCGraph's blocks wherever they give every rank a vertex, and balanced ones otherwise.
pub fn block_of(vertices: u64, ranks: usize, rank: usize) -> Range<u64> {
    let (ranks, rank) = (ranks as u64, rank as u64);
    let (each, spare) = (vertices / ranks, vertices % ranks);
    let wide = each.saturating_add(1);
    let start = |rank: u64| {
        if wide.saturating_mul(ranks - 1) < vertices {
            wide.saturating_mul(rank).min(vertices)
        } else {
            each * rank + rank.min(spare)
        }
    };
    start(rank)..start(rank + 1)
}

/// The ids at the start of the list that count up by one.
pub fn leading_block(ids: &[u64]) -> Range<u64> {
    let first = ids.first().copied().unwrap_or(0);
    let len = ids.iter().zip(first..u64::MAX).take_while(|&(&id, expected)| id == expected).count();
    first..first + len as u64
}

const MIXED: u32 = u32::MAX;

/// Blocks that cover the ids exactly once, in any order of ranks.
#[derive(Clone)]
pub struct Owners {
    vertices: u64,
    /// The last id of each block that is not empty, ascending. The last block has no end.
    lasts: Vec<u64>,
    ranks: Vec<usize>,
    /// The ids are cut into cells of 2 to the power `cell_bits`, so small that most lie within
    /// one block. This is the rank of each, or `MIXED`.
    cells: Vec<u32>,
    cell_bits: u32,
}

impl Owners {
    /// Collective. `None` if the ranks' blocks leave a gap or overlap.
    pub fn gather(context: &Context, vertices: u64, mine: Range<u64>) -> Result<Option<Self>> {
        let blocks = context.allgather([mine.start, mine.end])?;
        Ok(Self::new(vertices, blocks.into_iter().map(|[start, end]| start..end)))
    }

    /// Collective. `None` unless each rank's ids count up by one, and they cover all.
    pub fn gather_from_ids(context: &Context, vertices: u64, ids: &[u64]) -> Result<Option<Self>> {
        let block = leading_block(ids);
        let is_whole = block.end - block.start == ids.len() as u64;
        Self::gather(context, vertices, if is_whole { block } else { 0..0 })
    }

    pub fn standard(vertices: u64, ranks: usize) -> Self {
        let blocks = (0..ranks).map(|rank| block_of(vertices, ranks, rank));
        Self::new(vertices, blocks).expect("the standard blocks cover the ids")
    }

    /// `blocks` has one for each rank.
    pub(in crate::graph) fn new(
        vertices: u64,
        blocks: impl Iterator<Item = Range<u64>>,
    ) -> Option<Self> {
        let clipped = blocks.map(|block| block.start..block.end.min(vertices));
        let mut blocks: Vec<_> =
            clipped.enumerate().filter(|(_, block)| !block.is_empty()).collect();
        blocks.sort_by_key(|(_, block)| block.start);
        let end = blocks.iter().try_fold(0, |end, (_, it)| (it.start == end).then_some(it.end));
        (end == Some(vertices)).then_some(())?;

        let last = blocks.pop().map_or(0, |(rank, _)| rank);
        let ranks: Vec<_> = blocks.iter().map(|(rank, _)| *rank).chain([last]).collect();
        let lasts: Vec<_> = blocks.iter().map(|(_, it)| it.end - 1).chain([u64::MAX]).collect();
        let cell_bits = (vertices / (1024 + 8 * ranks.len() as u64)).max(1).ilog2();
        let rank_of = |cell: u64| {
            let (first, last) = (cell << cell_bits, cell << cell_bits | ((1 << cell_bits) - 1));
            let block = lasts.partition_point(|&end| end < first);
            if last <= lasts[block] { ranks[block] as u32 } else { MIXED }
        };
        let cells = (0..=vertices >> cell_bits).map(rank_of).collect();
        Some(Self { vertices, lasts, ranks, cells, cell_bits })
    }

    pub fn vertices(&self) -> u64 {
        self.vertices
    }

    /// An id beyond the vertices counts as one of the last block.
    #[inline(always)]
    pub fn of(&self, id: u64) -> usize {
        self.finder()(id)
    }

    /// [`Self::of`] for a hot loop, which then keeps the table in registers.
    #[inline(always)]
    pub fn finder(&self) -> impl Fn(u64) -> usize + Copy {
        let (cells, cell_bits) = (&self.cells[..], self.cell_bits);
        move |id| match cells.get((id >> cell_bits) as usize) {
            Some(&rank) if rank != MIXED => rank as usize,
            _ => self.search(id),
        }
    }

    #[cold]
    fn search(&self, id: u64) -> usize {
        self.ranks[self.lasts.partition_point(|&last| last < id)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_hpcgraphs_unless_a_rank_would_go_empty() {
        let blocks = |n, ranks| (0..ranks).map(|rank| block_of(n, ranks, rank)).collect::<Vec<_>>();
        assert_eq!(blocks(10, 3), [0..4, 4..8, 8..10]);
        assert_eq!(blocks(8, 2), [0..5, 5..8]);
        assert_eq!(blocks(3, 3), [0..1, 1..2, 2..3]);
        assert_eq!(blocks(2, 3), [0..1, 1..2, 2..2]);
    }

    #[test]
    fn each_block_knows_its_ends() {
        for vertices in (1..130).chain([1 << 32, u64::MAX - 1, u64::MAX]) {
            for ranks in (1..14).chain([1000]) {
                let owners = Owners::standard(vertices, ranks);
                for rank in 0..ranks {
                    let block = block_of(vertices, ranks, rank);
                    let ends = block.clone().take(1).chain(block.rev().take(1));
                    ends.for_each(|id| assert_eq!(owners.of(id), rank));
                }
            }
        }
    }

    #[test]
    fn uneven_blocks_work_in_any_order_but_must_cover_the_ids() {
        let owners = Owners::new(10, [9..12, 5..5, 0..9].into_iter()).unwrap();
        assert_eq!([0, 8, 9].map(|id| owners.of(id)), [2, 2, 0]);
        assert!(Owners::new(10, [0..4, 5..10].into_iter()).is_none());
        assert!(Owners::new(10, [0..6, 5..10].into_iter()).is_none());
        assert!(Owners::new(10, [0..4, 4..9].into_iter()).is_none());
    }
}
