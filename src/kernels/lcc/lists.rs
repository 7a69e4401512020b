//! Each owned vertex's neighbours, parted into those before it in the order and those after it.

use std::borrow::Cow;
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
    /// So many later neighbours that this rank owns follow, as local indices.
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
        let scratch = Scratch::<Parting>::default();
        let boundaries = threads.map(tasks, |((range, parts), vertices, ways)| {
            scratch.with(|parting| {
                let (first, mut boundary) = (offsets[range.start], Vec::new());
                for (v, parts) in range.zip(parts) {
                    let span = (offsets[v] - first) as usize..(offsets[v + 1] - first) as usize;
                    let room = &mut vertices[span.clone()];
                    let has_ghost;
                    (*parts, has_ghost) = match sides {
                        [rows] => {
                            part(rows.row(v), places[v], places, n, room, &mut parting.later)?
                        }
                        _ => parting.part_directed(sides, v, places, room, &mut ways[span])?,
                    };
                    if has_ghost {
                        boundary.push(v as u32);
                    }
                }
                Ok(boundary)
            })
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
        let (start, parts) = (self.lists.offsets[v] as usize, self.parts(v));
        let middle = start + parts.earlier as usize;
        [start..middle, middle..middle + parts.later as usize]
    }
}

#[derive(Default)]
struct Parting {
    later: Vec<u32>,
    /// The neighbours in either direction, each once.
    neighbors: Vec<u32>,
    /// By place, and zero between rows.
    ways: Vec<u8>,
}

impl Parting {
    fn part_directed(
        &mut self,
        sides: &[&Adjacency<u32>],
        v: usize,
        places: &[u32],
        room: &mut [u32],
        ways: &mut [u8],
    ) -> Result<([u32; 3], bool)> {
        let ways_to = memory::scratch(&mut self.ways, places.len())?;
        let (neighbors, mut len) = (memory::scratch(&mut self.neighbors, room.len())?, 0);
        for rows in sides {
            for &u in rows.row(v) {
                let ways = &mut ways_to[places[u as usize] as usize];
                neighbors[len] = u;
                len += usize::from(*ways == 0);
                *ways += 1;
            }
        }
        let n = sides[0].offsets.len() - 1;
        let parts = part(&neighbors[..len], places[v], places, n, room, &mut self.later)?;
        let Parts { earlier, later, .. } = Parts::of(parts.0);
        for (i, &u) in room[..(earlier + later) as usize].iter().enumerate() {
            ways[i] = ways_to[if i < earlier as usize { u } else { places[u as usize] } as usize];
        }
        neighbors[..len].iter().for_each(|&u| ways_to[places[u as usize] as usize] = 0);
        Ok(parts)
    }
}

/// Fills `room` as [`Parts`] says, for the vertex at the place `own`. Also says whether it has a
/// ghost among its neighbours.
#[inline(always)]
fn part(
    neighbors: &[u32],
    own: u32,
    places: &[u32],
    n_owned: usize,
    room: &mut [u32],
    spare: &mut Vec<u32>,
) -> Result<([u32; 3], bool)> {
    // The places are fetched first, as no address depends on them yet.
    let mut highest = 0;
    for (place, &u) in room.iter_mut().zip(neighbors) {
        (*place, highest) = (places[u as usize], highest.max(u));
    }
    let (spare, mut earlier, mut later) = (memory::scratch(spare, neighbors.len())?, 0, 0);
    for (i, &u) in neighbors.iter().enumerate() {
        let place = room[i];
        (room[earlier], spare[later]) = (place, u);
        earlier += usize::from(place < own);
        later += usize::from((place > own) & ((u as usize) < n_owned));
    }
    if !room[..earlier].is_sorted() {
        room[..earlier].sort_unstable();
    }
    // Most rows are too short for a call of `memcpy`.
    match spare[..later] {
        [a] => room[earlier] = a,
        [a, b] => [room[earlier], room[earlier + 1]] = [a, b],
        ref all => room[earlier..earlier + later].copy_from_slice(all),
    }
    let counts = [earlier, later, neighbors.len() - earlier - later];
    Ok((counts.map(|count| count as u32), highest as usize >= n_owned))
}
