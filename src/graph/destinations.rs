//! The ranks that hold a vertex as a ghost, and so must hear of its value.

use crate::memory;

/// Along which edges a value travels.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Out,
    Both,
}

/// For each vertex a bit for each rank: along its out-edges, and along its in-edges.
pub struct Table {
    bits: [Vec<u8>; 2],
    pub ranks: usize,
}

impl Table {
    /// With no bit set. `None` where it would be large beside the graph, or there is no memory.
    pub fn new(vertices: usize, edges: usize, ranks: usize) -> Option<Self> {
        let len = vertices * ranks.div_ceil(8);
        let bits = || (len <= edges + 8 * vertices).then(|| memory::zeroed(len).ok())?;
        Some(Self { bits: [bits()?, bits()?], ranks })
    }

    /// The rows of one direction (out-edges are 0), so many vertices at a time.
    pub fn parts(&mut self, direction: usize, vertices: usize) -> impl Iterator<Item = Part<'_>> {
        let ranks = self.ranks;
        self.bits[direction]
            .chunks_mut(vertices * ranks.div_ceil(8))
            .map(move |bits| Part { bits, ranks })
    }

    /// Shows `visit` each destination once.
    #[inline(always)]
    pub fn for_each(&self, vertex: usize, reach: Reach, mut visit: impl FnMut(usize)) {
        let row_len = self.ranks.div_ceil(8);
        for byte in 0..row_len {
            let of = |direction: usize| self.bits[direction][vertex * row_len + byte];
            let mut bits = if reach == Reach::Both { of(0) | of(1) } else { of(0) };
            while bits != 0 {
                visit(8 * byte + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

/// The rows of some neighbouring vertices.
pub struct Part<'a> {
    bits: &'a mut [u8],
    ranks: usize,
}

impl Part<'_> {
    pub fn fill<'a>(
        self,
        neighbors: impl Iterator<Item = &'a [u64]>,
        first_ghost: usize,
        ghost_owners: &[u64],
    ) {
        for (row, neighbors) in self.bits.chunks_mut(self.ranks.div_ceil(8)).zip(neighbors) {
            let is_new = |&rank: &usize| {
                let before = row[rank / 8];
                row[rank / 8] |= 1 << (rank % 8);
                row[rank / 8] != before
            };
            let ghosts = neighbors.iter().filter_map(|&i| (i as usize).checked_sub(first_ghost));
            // Stops once every other rank is there.
            let found = ghosts.map(|ghost| ghost_owners[ghost] as usize).filter(is_new);
            found.take(self.ranks - 1).for_each(drop);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_several_bytes_name_each_owner_once() {
        for ranks in [3, 8, 9, 64, 300] {
            let mut table = Table::new(1, 1000, ranks).unwrap();
            for (direction, neighbors) in [&[0, 1, 1][..], &[2, 1]].into_iter().enumerate() {
                let part = table.parts(direction, 1).next().unwrap();
                part.fill([neighbors].into_iter(), 1, &[ranks as u64 - 1, 1]);
            }
            for (reach, expected) in
                [(Reach::Out, &[ranks - 1][..]), (Reach::Both, &[1, ranks - 1])]
            {
                let mut found = Vec::new();
                table.for_each(0, reach, |rank| found.push(rank));
                assert_eq!(found, expected);
            }
        }
    }
}
