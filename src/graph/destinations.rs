//! The ranks that hold a vertex as a ghost, and so must hear of its value.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::Graph;
use crate::error::Result;
use crate::memory;

const WORD: usize = u32::BITS as usize;

/// Along which edges a value travels.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Out,
    Both,
}

/// Shows `visit` the owner of each of the vertex's ghost neighbours, repeats included.
#[inline]
pub fn scan(
    graph: &Graph,
    vertex: usize,
    reach: Reach,
    mut visit: impl FnMut(usize) -> ControlFlow<()>,
) {
    let incoming = if reach == Reach::Both { graph.incoming.of(vertex) } else { &[] };
    let neighbors = graph.outgoing.of(vertex).iter().chain(incoming);
    let mut ghosts =
        neighbors.filter_map(|&index| (index as usize).checked_sub(graph.owned_ids.len()));
    let _ = ghosts.try_for_each(|ghost| visit(graph.ghost_owners[ghost] as usize));
}

/// What scans have found: for each reach and vertex a bit for each rank, and then one that says
/// that the others are known. Rows are filled on first use, so an unused table costs nothing.
pub struct Table {
    words: Vec<AtomicU32>,
    row_len: usize,
    vertices: usize,
    ranks: usize,
}

impl Table {
    /// `None` where it would be large beside the edges, or there is no memory for it.
    pub fn new(vertices: usize, edges: usize, ranks: usize) -> Option<Self> {
        let row_len = (ranks + 1).div_ceil(WORD);
        let len = 2 * vertices * row_len;
        let words = (row_len == 1 || len <= edges / 2).then(|| memory::zeroed(len).ok())??;
        Some(Self { words, row_len, vertices, ranks })
    }

    #[inline]
    fn row(&self, vertex: usize, reach: Reach) -> &[AtomicU32] {
        &self.words[(reach as usize * self.vertices + vertex) * self.row_len..][..self.row_len]
    }

    fn known_bit(&self) -> u32 {
        1 << (self.ranks % WORD)
    }

    /// Shows `visit` each destination once. `graph` is asked for only if the row is not yet known.
    #[inline]
    pub fn for_each<'g>(
        &self,
        graph: impl FnOnce() -> Result<Graph<'g>>,
        vertex: usize,
        reach: Reach,
        mut visit: impl FnMut(usize),
    ) -> Result<()> {
        let row = self.row(vertex, reach);
        let (last, others) = row.split_last().expect("a row has a word");
        if last.load(Acquire) & self.known_bit() == 0 {
            self.fill(row, &graph()?, vertex, reach);
        }
        let mut visit_word = |first_rank: usize, mut bits: u32| {
            while bits != 0 {
                visit(first_rank + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        };
        others.iter().enumerate().for_each(|(i, word)| visit_word(i * WORD, word.load(Relaxed)));
        visit_word(others.len() * WORD, last.load(Relaxed) & !self.known_bit());
        Ok(())
    }

    /// Threads that fill one row at once write the same words.
    fn fill(&self, row: &[AtomicU32], graph: &Graph, vertex: usize, reach: Reach) {
        let mut bits = smallvec::SmallVec::<[u32; 8]>::from_elem(0, self.row_len);
        let mut unseen = self.ranks - 1;
        scan(graph, vertex, reach, |rank| {
            let (word, bit) = (&mut bits[rank / WORD], 1 << (rank % WORD));
            unseen -= usize::from(*word & bit == 0);
            *word |= bit;
            if unseen == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        bits[self.row_len - 1] |= self.known_bit();
        row.iter().zip(bits).for_each(|(word, bits)| word.store(bits, Release));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Rows;

    #[test]
    fn rows_of_several_words_name_each_owner_once() {
        for ranks in [2, 31, 32, 33, 64, 300] {
            let last = ranks as u64 - 1;
            let graph = || Graph {
                outgoing: Rows { offsets: &[0, 3], edges: &[0, 1, 1] },
                incoming: Rows { offsets: &[0, 1], edges: &[2] },
                owned_ids: &[0],
                ghost_ids: &[1, 2],
                ghost_owners: Vec::leak(vec![last, 1]),
            };
            let table = Table::new(1, 1000, ranks).unwrap();
            let both = if ranks == 2 { vec![1] } else { vec![1, ranks - 1] };
            for (reach, expected) in [(Reach::Out, vec![ranks - 1]), (Reach::Both, both)] {
                let (mut first, mut again) = (Vec::new(), Vec::new());
                table.for_each(|| Ok(graph()), 0, reach, |rank| first.push(rank)).unwrap();
                table
                    .for_each(|| panic!("scanned twice"), 0, reach, |rank| again.push(rank))
                    .unwrap();
                assert_eq!([first, again], [expected.clone(), expected]);
            }
        }
    }
}
