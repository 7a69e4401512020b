//! The ghosts' neighbours that this rank's triangles need.

use super::lists::{Lists, OwnedLists};
use crate::error::Result;
use crate::graph::rows::counting_sort::counts_to_starts;
use crate::graph::rows::tasks::{Scratch, edge_ranges, row_ranges, with_parts};
use crate::graph::{Graph, Threads};
use crate::kernels::{Exchange, hash};
use crate::memory;

pub struct GhostLists {
    /// As places. One that this rank lacks has the place after the last.
    pub earlier: Lists<'static>,
    /// The owned ones, as local indices.
    pub later: Lists<'static>,
}

impl GhostLists {
    /// Collective.
    pub fn fetch(
        graph: &Graph,
        exchange: &mut Exchange,
        threads: &Threads,
        owned: &OwnedLists,
        places: &[u32],
        is_directed: bool,
    ) -> Result<Self> {
        let at_place = exchange.agree(invert(graph, places))?;
        let (offsets, ids, ways) =
            exchange.agree(wanted_lists(graph, threads, owned, &at_place))?;
        let ways = if is_directed { exchange.update_lists(&offsets, &ways)?.1 } else { Vec::new() };
        let (ghost_offsets, ghost_ids) = exchange.update_lists(&offsets, &ids)?;
        drop((offsets, ids));
        let finish = || {
            let vertices = find_places(graph, threads, &ghost_ids, places)?;
            drop(ghost_ids);
            let earlier = Lists { offsets: ghost_offsets.into(), vertices, ways };
            Ok(Self { earlier, later: later_than_ghosts(graph, owned, &at_place)? })
        };
        exchange.agree(finish())
    }
}

/// The local index at each place. A rank without ghosts has no use for it.
fn invert(graph: &Graph, places: &[u32]) -> Result<Vec<u32>> {
    let places = if graph.ghost_owners.is_empty() { &[] } else { places };
    let mut at_place = memory::zeroed(places.len())?;
    places.iter().zip(0..).for_each(|(&place, v)| at_place[place as usize] = v);
    Ok(at_place)
}

/// The earlier neighbours, by id and with their ways, of each vertex that another rank's follows.
fn wanted_lists(
    graph: &Graph,
    threads: &Threads,
    owned: &OwnedLists,
    at_place: &[u32],
) -> Result<(Vec<u64>, Vec<u64>, Vec<u8>)> {
    let mut offsets = memory::zeroed(graph.n_owned + 1)?;
    if at_place.is_empty() {
        return Ok((offsets, Vec::new(), Vec::new()));
    }
    let boundary = owned.boundary.iter().map(|&v| v as usize);
    let wanted = boundary.filter(|&v| owned.parts(v).later_ghosts > 0);
    wanted.clone().for_each(|v| offsets[v] = owned.parts(v).earlier.into());
    counts_to_starts(&mut offsets, 0);
    let (len, lists) = (offsets[graph.n_owned] as usize, &owned.lists);
    let mut ids = memory::zeroed(len)?;
    let ranges = row_ranges(&offsets);
    let spans = edge_ranges(&offsets, &ranges);
    let tasks = ranges.iter().zip(with_parts(&spans, &mut ids));
    threads.map(tasks.filter(|(_, (span, _))| !span.is_empty()), |(range, (span, ids))| {
        for v in range.clone().filter(|&v| offsets[v] < offsets[v + 1]) {
            let [earlier, _] = owned.spans(v);
            for (id, &place) in
                ids[offsets[v] as usize - span.start..].iter_mut().zip(&lists.vertices[earlier])
            {
                *id = graph.ids[at_place[place as usize] as usize];
            }
        }
        Ok(())
    })?;
    let mut ways = Vec::new();
    if !lists.ways.is_empty() {
        memory::reserve_exact(&mut ways, len)?;
        for [earlier, _] in wanted.map(|v| owned.spans(v)) {
            ways.extend_from_slice(&lists.ways[earlier]);
        }
    }
    Ok((offsets, ids, ways))
}

/// Earlier neighbours are mostly a few hubs, so the last answers are worth remembering.
fn find_places(graph: &Graph, threads: &Threads, ids: &[u64], places: &[u32]) -> Result<Vec<u32>> {
    const BITS: u32 = 16;
    let mut found = memory::zeroed(ids.len())?;
    let (len, scratch) = (threads.task_len(ids.len()), Scratch::<Vec<[u64; 2]>>::default());
    threads.map(ids.chunks(len).zip(found.chunks_mut(len)), |(ids, found)| {
        scratch.with(|recent| {
            // An id and one more than its place, or zeros.
            let recent = memory::scratch(recent, 1 << BITS)?;
            for (&id, place) in ids.iter().zip(found) {
                let answer = &mut recent[hash(id, BITS)];
                if answer[0] != id || answer[1] == 0 {
                    let place = graph.find(id).map_or(places.len() as u32, |v| places[v]);
                    *answer = [id, u64::from(place) + 1];
                }
                *place = (answer[1] - 1) as u32;
            }
            Ok(())
        })
    })?;
    Ok(found)
}

/// The transpose of the owned vertices' earlier neighbours that are ghosts.
fn later_than_ghosts(
    graph: &Graph,
    owned: &OwnedLists,
    at_place: &[u32],
) -> Result<Lists<'static>> {
    let (n, lists) = (graph.n_owned, &owned.lists);
    let rows = || owned.boundary.iter().map(|&v| (v, owned.spans(v as usize)));
    let ghost_at = |e: usize| (at_place[lists.vertices[e] as usize] as usize).checked_sub(n);
    let mut offsets = memory::zeroed(graph.ghost_owners.len() + 1)?;
    for (_, [earlier, _]) in rows() {
        earlier.filter_map(ghost_at).for_each(|ghost| offsets[ghost + 1] += 1);
    }
    let len = offsets.iter().sum::<u64>() as usize;
    counts_to_starts(&mut offsets, 0);
    let mut vertices = memory::zeroed(len)?;
    let mut ways = memory::zeroed(if lists.ways.is_empty() { 0 } else { len })?;
    for (v, [earlier, _]) in rows() {
        for (e, ghost) in earlier.filter_map(|e| Some((e, ghost_at(e)?))) {
            let to = offsets[ghost + 1] as usize;
            offsets[ghost + 1] += 1;
            vertices[to] = v;
            if let Some(ways) = ways.get_mut(to) {
                *ways = lists.ways[e];
            }
        }
    }
    Ok(Lists { offsets: offsets.into(), vertices, ways })
}
