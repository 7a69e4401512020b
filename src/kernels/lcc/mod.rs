//! The local clustering coefficient, by counting each triangle once (Schank and Wagner).
//!
//! The vertices are ordered by falling degree, so a triangle has a first, a middle and a last
//! corner. It belongs to the owner of its last corner, which needs only the earlier neighbours of
//! each ghost, and even a hub has few of those. Each middle corner marks its earlier neighbours,
//! and each of its later neighbours then looks for the marks among its own earlier ones.

mod ghosts;
mod lists;
mod order;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::requirements::SimpleRows;
use super::{Exchange, fill};
use crate::error::Result;
use crate::graph::rows::tasks::{Scratch, row_ranges};
use crate::graph::{Graph, Threads};
use crate::memory::{self, as_atomics, prefetch};
use crate::mpi::ScalarOp;
use ghosts::GhostLists;
use lists::{List, Lists, OwnedLists};

/// The share of the ordered pairs of a vertex's neighbours that an edge joins.
pub fn lcc(
    graph: &Graph,
    exchange: &mut Exchange,
    threads: &Threads,
    coefficient: &mut [f64],
) -> Result<()> {
    let rows = exchange.agree(SimpleRows::of(graph, false))?;
    let (outgoing, incoming) = (&rows.outgoing().offsets, &rows.incoming().offsets);
    let offsets = exchange.agree(match rows.is_directed {
        true => threads.tabulate(outgoing.len(), |v| outgoing[v] + incoming[v]).map(Cow::Owned),
        false => Ok(Cow::Borrowed(&outgoing[..])),
    })?;
    let places = order::places(graph, exchange, threads, &offsets)?;
    let owned = exchange.agree(OwnedLists::new(threads, &rows.sides(), offsets, &places))?;
    let ghosts = GhostLists::fetch(graph, exchange, threads, &owned, &places, rows.is_directed)?;

    let mut count = || {
        let mut by_place = memory::zeroed::<u64>(places.len())?;
        let (opposite, is_shared) = (as_atomics(&mut by_place), threads.count() > 1);
        let triangles =
            Triangles { owned: &owned, ghosts: &ghosts, places: &places, opposite, is_shared };
        match rows.is_directed {
            true => triangles.count::<true>(threads)?,
            false => triangles.count::<false>(threads)?,
        }
        let of_ghosts =
            places[graph.n_owned..].iter().map(|&place| by_place[place as usize] as f64);
        let of_ghosts = memory::collect(of_ghosts)?;
        fill(threads, coefficient, |v| by_place[places[v] as usize] as f64)?;
        Ok(of_ghosts)
    };
    let of_ghosts = exchange.agree(count())?;
    exchange.reduce_into(ScalarOp::Sum, &of_ghosts, coefficient)?;

    let len = threads.task_len(coefficient.len());
    let done = threads.map(coefficient.chunks_mut(len).enumerate(), |(task, counts)| {
        for (count, v) in counts.iter_mut().zip(task * len..).filter(|(count, _)| **count > 0.0) {
            let degree = owned.parts(v).degree();
            *count /= degree * (degree - 1.0);
        }
        Ok(())
    });
    done.map(drop)
}

/// A mark's lowest two bits hold the ways between its vertex and the middle corner. The rest
/// counts the directed edges opposite the vertex, in the triangles of that corner.
const WAYS: u32 = 3;
const EDGE: u32 = 4;
/// Up to so many last corners, as in a mesh, gain nothing from prefetching and wide comparisons.
const FEW_LAST_CORNERS: usize = 4;
/// So many last corners cannot overflow a mark.
const MOST_LAST_CORNERS: usize = 1 << 28;

struct Triangles<'a> {
    owned: &'a OwnedLists<'a>,
    ghosts: &'a GhostLists,
    places: &'a [u32],
    /// By place, the directed edges between the vertex's neighbours.
    opposite: &'a [AtomicU64],
    is_shared: bool,
}

impl Triangles<'_> {
    fn count<const IS_DIRECTED: bool>(&self, threads: &Threads) -> Result<()> {
        let (owned, GhostLists { earlier, later }) = (self.owned, self.ghosts);
        let n = owned.lists.offsets.len() - 1;
        let of_ghosts = row_ranges(&later.offsets).into_iter().map(|it| n + it.start..n + it.end);
        let tasks = row_ranges(&owned.lists.offsets).into_iter().chain(of_ghosts);
        let scratch = Scratch::<Vec<u32>>::default();
        let done = threads.map(tasks, |range| {
            scratch.with(|marks| {
                let marks = memory::scratch(marks, self.places.len() + 1)?;
                match range.start < n {
                    true => self.count_owned::<IS_DIRECTED>(range, marks),
                    false => range.for_each(|v| {
                        let firsts = earlier.list::<IS_DIRECTED>(earlier.span(v - n));
                        self.count_many::<IS_DIRECTED>(v, firsts, later, later.span(v - n), marks);
                    }),
                }
                Ok(())
            })
        });
        done.map(drop)
    }

    #[inline(never)]
    fn count_owned<const IS_DIRECTED: bool>(&self, middles: Range<usize>, marks: &mut [u32]) {
        let lists = &self.owned.lists;
        for v in middles {
            let [firsts, lasts] = self.owned.spans(v);
            let firsts = lists.list::<IS_DIRECTED>(firsts);
            if lasts.len() > FEW_LAST_CORNERS {
                self.count_many::<IS_DIRECTED>(v, firsts, lists, lasts, marks);
            } else if !lasts.is_empty() {
                let lasts = lists.list::<IS_DIRECTED>(lasts);
                self.count_around::<IS_DIRECTED, false>(self.places[v], firsts, lasts, marks);
            }
        }
    }

    /// For a middle corner whose last corners lie at `lasts` in `lists`.
    #[inline(never)]
    fn count_many<const IS_DIRECTED: bool>(
        &self,
        middle: usize,
        firsts: List,
        lists: &Lists,
        mut lasts: Range<usize>,
        marks: &mut [u32],
    ) {
        while !firsts.vertices.is_empty() && !lasts.is_empty() {
            let end = lasts.end.min(lasts.start + MOST_LAST_CORNERS);
            let some = lists.list::<IS_DIRECTED>(std::mem::replace(&mut lasts.start, end)..end);
            self.count_around::<IS_DIRECTED, true>(self.places[middle], firsts, some, marks);
        }
    }

    /// Counts the triangles of one middle corner. The marks are zero before and after.
    #[inline(always)]
    fn count_around<const IS_DIRECTED: bool, const ARE_MANY: bool>(
        &self,
        middle: u32,
        firsts: List,
        lasts: List,
        marks: &mut [u32],
    ) {
        let lists = &self.owned.lists;
        let (offsets, places) = (&lists.offsets[..], self.places);
        for (i, &first) in firsts.vertices.iter().enumerate() {
            marks[first as usize] = firsts.ways::<IS_DIRECTED>(i);
        }
        let mut for_middle = 0;
        for (i, &last) in lasts.vertices.iter().enumerate() {
            if ARE_MANY && let Some(&[.., soon, _, _, later]) = lasts.vertices.get(i..i + 7) {
                prefetch(offsets, later as usize);
                prefetch(places, later as usize);
                let start = offsets[soon as usize] as usize;
                (0..6).for_each(|line| prefetch(&lists.vertices, start + 16 * line));
                prefetch(self.opposite, places[soon as usize] as usize);
            }
            // The middle corner is among the last one's earlier neighbours, and ends the search.
            let candidates = lists.list::<IS_DIRECTED>(lists.span(last as usize));
            let (ways, mut for_last) = (lasts.ways::<IS_DIRECTED>(i), 0);
            let mut look_for = |j: usize, first: u32| {
                let mark = &mut marks[first as usize];
                let found = *mark & WAYS;
                for_last += u64::from(found);
                if IS_DIRECTED {
                    for_middle += u64::from(u32::from(found > 0) * candidates.ways::<true>(j));
                    *mark += u32::from(found > 0) * ways * EDGE;
                } else {
                    *mark += found * EDGE;
                }
            };
            let mut j = 0;
            for four in candidates.vertices.as_chunks::<4>().0 {
                if !ARE_MANY || four.iter().fold(false, |is_there, &it| is_there | (it == middle)) {
                    break;
                }
                prefetch(candidates.vertices, j + 96);
                (0..4).for_each(|k| look_for(j + k, four[k]));
                j += 4;
            }
            while candidates.vertices[j] != middle {
                look_for(j, candidates.vertices[j]);
                j += 1;
            }
            for_middle += if IS_DIRECTED { 0 } else { for_last };
            self.add(places[last as usize], for_last);
        }
        self.add(middle, for_middle);
        for &first in firsts.vertices {
            self.add(first, (std::mem::take(&mut marks[first as usize]) / EDGE).into());
        }
    }

    #[inline(always)]
    fn add(&self, place: u32, edges: u64) {
        if edges > 0 {
            let count = &self.opposite[place as usize];
            match self.is_shared {
                true => _ = count.fetch_add(edges, Relaxed),
                false => count.store(count.load(Relaxed) + edges, Relaxed),
            }
        }
    }
}
