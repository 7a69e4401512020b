//! The ranks that hold a vertex as a ghost, and so must hear of its value.

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::graph::Rows;
use crate::memory;

/// A table is made, and its lists are kept, in parts of this many vertices.
pub const VERTICES_PER_PART: usize = 512;
/// Up to here a bit for each rank takes less room than a list.
const MOST_RANKS_AS_BITS: usize = 64;

/// Along which edges a value travels.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Out,
    Both,
}

/// Each owned vertex's destinations.
pub enum Table {
    /// There are no ghosts.
    Empty,
    /// For each vertex `width` bytes with a bit for each rank along its out-edges, and as many along
    /// all its edges.
    Bits { bits: Vec<u8>, width: usize },
    /// Each part starts with three positions in itself for each vertex, the last shared with the
    /// next: where its ranks start, where those along its out-edges end, and where all end.
    Lists(Vec<Vec<u32>>),
}

/// Where the destinations of some neighbouring vertices go.
pub enum TablePart<'a> {
    Bits { bits: &'a mut [u8], width: usize, ranks: usize },
    List { list: &'a mut Vec<u32>, ranks: usize },
}

impl Table {
    /// With no destination yet. `None` if there is no memory for it.
    pub fn new(vertices: usize, ghosts: usize, ranks: usize) -> Option<Self> {
        let width = ranks.div_ceil(8);
        Some(match (ghosts, ranks) {
            (0, _) => Self::Empty,
            (_, ..=MOST_RANKS_AS_BITS) => {
                Self::Bits { bits: memory::zeroed(2 * width * vertices).ok()?, width }
            }
            _ => Self::Lists(vec![Vec::new(); vertices.div_ceil(VERTICES_PER_PART)]),
        })
    }

    pub fn parts(&mut self, ranks: usize) -> Vec<TablePart<'_>> {
        match self {
            Self::Empty => Vec::new(),
            &mut Self::Bits { ref mut bits, width } => {
                let parts = bits.chunks_mut(2 * width * VERTICES_PER_PART);
                parts.map(|bits| TablePart::Bits { bits, width, ranks }).collect()
            }
            Self::Lists(lists) => {
                lists.iter_mut().map(|list| TablePart::List { list, ranks }).collect()
            }
        }
    }

    /// Shows `visit` each destination once.
    #[inline(always)]
    pub fn for_each(&self, vertex: usize, reach: Reach, mut visit: impl FnMut(usize)) {
        let both = usize::from(reach == Reach::Both);
        match self {
            Self::Empty => {}
            Self::Bits { bits, width } => {
                for (byte, &(mut bits)) in
                    bits[(2 * vertex + both) * width..][..*width].iter().enumerate()
                {
                    while bits != 0 {
                        visit(8 * byte + bits.trailing_zeros() as usize);
                        bits &= bits - 1;
                    }
                }
            }
            Self::Lists(lists) => {
                let (list, at) =
                    (&lists[vertex / VERTICES_PER_PART], vertex % VERTICES_PER_PART * 2);
                if let Some(bounds) = list.get(at..at + 3) {
                    let ranks = &list[bounds[0] as usize..bounds[1 + both] as usize];
                    ranks.iter().for_each(|&rank| visit(rank as usize));
                }
            }
        }
    }
}

/// Which ranks own the ghosts.
pub struct GhostOwners<'a> {
    /// The local index of the first ghost.
    pub first: u64,
    ranks: &'a [u64],
    /// The same for a table of bits, whose random look-ups then find them in the cache.
    small_ranks: Vec<u8>,
}

impl<'a> GhostOwners<'a> {
    pub fn new(first: u64, ranks: &'a [u64], table: Option<&Table>) -> Result<Self> {
        let small = if matches!(table, Some(Table::Bits { .. })) { ranks } else { &[] };
        Ok(Self { first, ranks, small_ranks: memory::collect(small.iter().map(|&it| it as u8))? })
    }

    fn ghosts_among(&self, neighbors: &[u64]) -> impl Iterator<Item = usize> {
        neighbors.iter().filter_map(|index| Some(index.checked_sub(self.first)? as usize))
    }

    fn among(&self, neighbors: &[u64]) -> impl Iterator<Item = usize> {
        self.ghosts_among(neighbors).map(|ghost| self.ranks[ghost] as usize)
    }
}

impl TablePart<'_> {
    /// `rows` are the part's out-edges and in-edges. `is_listed` is scratch, and stays all false.
    pub fn fill(
        self,
        rows: [Rows; 2],
        owners: &GhostOwners,
        is_listed: &mut Vec<bool>,
    ) -> Result<()> {
        match self {
            Self::Bits { bits, width, ranks } => {
                for (vertex, bytes) in bits.chunks_mut(2 * width).enumerate() {
                    let (mut found, mut missing) = (0u64, ranks - 1);
                    for (rows, bytes) in rows.iter().zip(bytes.chunks_mut(width)) {
                        let ghosts = owners.ghosts_among(rows.of(vertex));
                        let mut ranks = ghosts.map(|ghost| owners.small_ranks[ghost]);
                        while missing > 0
                            && let Some(rank) = ranks.next()
                        {
                            missing -= (!found >> rank & 1) as usize;
                            found |= 1 << rank;
                        }
                        bytes.iter_mut().zip(found.to_le_bytes()).for_each(|(to, bits)| *to = bits);
                    }
                }
            }
            Self::List { list, ranks } => {
                let (vertices, is_listed) =
                    (rows[0].offsets.len() - 1, memory::scratch(is_listed, ranks)?);
                let edges = rows[0].edges.len() + rows[1].edges.len();
                *list = memory::with_capacity(2 * vertices + 1 + edges.min(vertices * ranks))?;
                list.resize(2 * vertices + 1, 2 * vertices as u32 + 1);
                for vertex in 0..vertices {
                    for (direction, rows) in rows.iter().enumerate() {
                        let is_new = |&rank: &usize| !std::mem::replace(&mut is_listed[rank], true);
                        list.extend(
                            owners.among(rows.of(vertex)).filter(is_new).map(|it| it as u32),
                        );
                        list[2 * vertex + 1 + direction] = list.len() as u32;
                    }
                    let listed = &list[list[2 * vertex] as usize..];
                    listed.iter().for_each(|&rank| is_listed[rank as usize] = false);
                }
                list.shrink_to_fit();
            }
        }
        Ok(())
    }
}

/// Without a table: shows `visit` each of the `owners` of a vertex's ghosts once. The work follows
/// the vertex's edges, not the number of ranks.
pub fn for_each_once(owners: impl Iterator<Item = usize>, mut visit: impl FnMut(usize)) {
    let (mut low, mut high) = (0u64, FxHashSet::default());
    for rank in owners {
        let is_new = match rank {
            ..MOST_RANKS_AS_BITS => {
                let before = low;
                low |= 1 << rank;
                before != low
            }
            _ => high.insert(rank),
        };
        if is_new {
            visit(rank);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_and_a_scan_name_each_owner_once_at_any_number_of_ranks() {
        let mut random = fastrand::Rng::with_seed(5);
        for ranks in [2, 3, 8, 9, 64, 65, 400, 100_000] {
            let ghost_ranks: Vec<_> = (0..9).map(|_| random.u64(1..ranks as u64)).collect();
            let edges = [(); 2].map(|()| (0..9).map(|_| random.u64(..13)).collect::<Vec<_>>());
            let rows =
                edges.each_ref().map(|edges| Rows { offsets: &[0, 2, 2, 8, 9], edges, first: 0 });
            let mut table = Table::new(4, 9, ranks).unwrap();
            let owners = GhostOwners::new(4, &ghost_ranks, Some(&table)).unwrap();
            table.parts(ranks).remove(0).fill(rows, &owners, &mut Vec::new()).unwrap();

            for (vertex, reach) in (0..4).flat_map(|it| [(it, Reach::Out), (it, Reach::Both)]) {
                let rows = &rows[..if reach == Reach::Both { 2 } else { 1 }];
                let all: Vec<_> = rows.iter().flat_map(|it| owners.among(it.of(vertex))).collect();
                let (mut listed, mut scanned) = (Vec::new(), Vec::new());
                table.for_each(vertex, reach, |rank| listed.push(rank));
                for_each_once(all.iter().copied(), |rank| scanned.push(rank));
                let expected = Vec::from_iter(std::collections::BTreeSet::from_iter(all));
                for mut found in [listed, scanned] {
                    found.sort_unstable();
                    assert_eq!(found, expected);
                }
            }
        }
    }
}
