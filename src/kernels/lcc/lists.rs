//! Each owned vertex's neighbours, parted into those before it in the order and those after it.

use std::borrow::Cow;
use std::hint::select_unpredictable;
use std::ops::Range;

use crate::error::Result;
use crate::graph::rows::tasks::{Scratch, edge_ranges, row_ranges, with_parts};
use crate::graph::{Adjacency, Threads};
use crate::memory;

/// Rows of vertices, with the number of directed edges that join each to the row's own: its ways.
pub struct Lists<'a> {
    pub offsets: Cow<'a, [u64]>,
    pub vertices: Vec<u32>,
    /// Empty in an undirected graph, where there are always two.
    pub ways: Vec<u8>,
}

/// Some neighbours of one vertex.
#[derive(Clone, Copy)]
pub struct List<'a> {
    pub vertices: &'a [u32],
    ways: &'a [u8],
}

impl Lists<'_> {
    #[inline(always)]
    pub fn list<const IS_DIRECTED: bool>(&self, span: Range<usize>) -> List<'_> {
        let ways = if IS_DIRECTED { &self.ways[span.clone()] } else { &[] };
        List { vertices: &self.vertices[span], ways }
    }

    #[inline(always)]
    pub fn span(&self, row: usize) -> Range<usize> {
        self.offsets[row] as usize..self.offsets[row + 1] as usize
    }
}

impl List<'_> {
    #[inline(always)]
    pub fn ways<const IS_DIRECTED: bool>(&self, i: usize) -> u32 {
        if IS_DIRECTED { self.ways[i].into() } else { 2 }
    }
}

/// How an owned vertex's row is parted. Each neighbour stands in it once.
#[derive(Clone, Copy)]
pub struct Parts {
    /// The row starts with so many earlier neighbours, as ascending places.
    pub earlier: u32,
    /// It ends with so many later neighbours that this rank owns, as local indices.
    pub later: u32,
    /// The later neighbours that other ranks own are only counted.
    pub later_ghosts: u32,
}

impl Parts {
    pub fn of([earlier, later, later_ghosts]: [u32; 3]) -> Self {
        Self { earlier, later, later_ghosts }
    }

    pub fn degree(self) -> f64 {
        f64::from(self.earlier) + f64::from(self.later) + f64::from(self.later_ghosts)
    }
}

pub struct OwnedLists<'a> {
    pub lists: Lists<'a>,
    parts: Vec<[u32; 3]>,
    /// The vertices that have a ghost among their neighbours, ascending.
    pub boundary: Vec<u32>,
}

impl<'a> OwnedLists<'a> {
    /// `offsets` leave room in each row for the vertex's edges of all `sides`.
    pub fn new(
        threads: &Threads,
        sides: &[&Adjacency<u32>],
        offsets: Cow<'a, [u64]>,
        places: &[u32],
    ) -> Result<Self> {
        let (n, is_directed) = (offsets.len() - 1, sides.len() == 2);
        let mut vertices = memory::zeroed(offsets[n] as usize)?;
        let mut ways = memory::zeroed(if is_directed { vertices.len() } else { 0 })?;
        let mut parts = memory::zeroed(n)?;
        let ranges = row_ranges(&offsets);
        let spans = edge_ranges(&offsets, &ranges);
        let mut rest = &mut ways[..];
        let tasks = with_parts(&ranges, &mut parts).zip(with_parts(&spans, &mut vertices));
        let tasks = tasks.map(|(rows, (span, vertices))| {
            (rows, vertices, rest.split_off_mut(..span.len()).unwrap_or_default())
        });
        let scratch = Scratch::<Joining>::default();
        let boundaries = threads.map(tasks, |((range, parts), vertices, ways)| {
            let offsets = &offsets[range.start..=range.end];
            let task = Task { first: range.start, offsets, parts, vertices };
            match sides {
                [rows] => Ok(task.part_undirected(rows, places)),
                _ => scratch.with(|joining| task.part_directed(sides, places, ways, joining)),
            }
        })?;
        let mut boundary = memory::with_capacity(boundaries.iter().map(Vec::len).sum())?;
        boundary.extend(boundaries.into_iter().flatten());
        Ok(Self { lists: Lists { offsets, vertices, ways }, parts, boundary })
    }

    #[inline(always)]
    pub fn parts(&self, v: usize) -> Parts {
        Parts::of(self.parts[v])
    }

    /// Where the earlier neighbours lie in the lists, and where the later ones do.
    #[inline(always)]
    pub fn spans(&self, v: usize) -> [Range<usize>; 2] {
        let (Range { start, end }, parts) = (self.lists.span(v), self.parts(v));
        [start..start + parts.earlier as usize, end - parts.later as usize..end]
    }
}

/// Some rows, from that of the vertex `first` on. Each method gives its part of the boundary.
struct Task<'a> {
    first: usize,
    offsets: &'a [u64],
    parts: &'a mut [[u32; 3]],
    vertices: &'a mut [u32],
}

#[derive(Default)]
struct Joining {
    /// The neighbours in either direction, each once.
    neighbors: Vec<u32>,
    /// By place, and zero between rows.
    ways: Vec<u8>,
}

impl Task<'_> {
    #[inline(never)]
    fn part_undirected(mut self, rows: &Adjacency<u32>, places: &[u32]) -> Vec<u32> {
        let (n, mut boundary) = (rows.offsets.len() - 1, Vec::new());
        let range = self.first..self.first + self.parts.len();
        for ((v, row), parts) in range.clone().zip(rows.rows(range)).zip(self.parts) {
            let room = self.vertices.split_off_mut(..row.len()).expect("the rows fit");
            if part(row, places[v], places, n, room, parts) {
                boundary.push(v as u32);
            }
        }
        boundary
    }

    fn part_directed(
        self,
        sides: &[&Adjacency<u32>],
        places: &[u32],
        ways: &mut [u8],
        joining: &mut Joining,
    ) -> Result<Vec<u32>> {
        let (n, mut boundary) = (sides[0].offsets.len() - 1, Vec::new());
        let ways_to = memory::scratch(&mut joining.ways, places.len())?;
        let start_of = |row: usize| (self.offsets[row] - self.offsets[0]) as usize;
        for (row, parts) in self.parts.iter_mut().enumerate() {
            let (v, span) = (self.first + row, start_of(row)..start_of(row + 1));
            let (room, ways) = (&mut self.vertices[span.clone()], &mut ways[span]);
            let (neighbors, mut len) = (memory::scratch(&mut joining.neighbors, room.len())?, 0);
            for rows in sides {
                for &u in rows.row(v) {
                    let ways = &mut ways_to[places[u as usize] as usize];
                    neighbors[len] = u;
                    len += usize::from(*ways == 0);
                    *ways += 1;
                }
            }
            if part(&neighbors[..len], places[v], places, n, room, parts) {
                boundary.push(v as u32);
            }
            let Parts { earlier, later, .. } = Parts::of(*parts);
            (0..earlier as usize).for_each(|i| ways[i] = ways_to[room[i] as usize]);
            for i in room.len() - later as usize..room.len() {
                ways[i] = ways_to[places[room[i] as usize] as usize];
            }
            neighbors[..len].iter().for_each(|&u| ways_to[places[u as usize] as usize] = 0);
        }
        Ok(boundary)
    }
}

/// Fills `room` and `parts` for the vertex at the place `own`. Says whether a neighbour is a ghost.
#[inline(always)]
fn part(
    neighbors: &[u32],
    own: u32,
    places: &[u32],
    n_owned: usize,
    room: &mut [u32],
    parts: &mut [u32; 3],
) -> bool {
    let (mut earlier, mut later, mut highest) = (0, 0, 0);
    for &u in neighbors {
        let place = places[u as usize];
        let is_earlier = place < own;
        let at = select_unpredictable(is_earlier, earlier, room.len() - 1 - later);
        room[at] = select_unpredictable(is_earlier, place, u);
        earlier += usize::from(is_earlier);
        later += usize::from(!is_earlier & ((u as usize) < n_owned));
        highest = highest.max(u);
    }
    match &mut room[..earlier] {
        [a, b] => (*a, *b) = (*a.min(b), *a.max(b)),
        all => all.sort_unstable(),
    }
    *parts = [earlier, later, neighbors.len() - earlier - later].map(|count| count as u32);
    highest as usize >= n_owned
}
