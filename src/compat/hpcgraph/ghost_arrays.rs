//! Which ghost arrays we made, and so may free unasked.
//!
//! A program that fills a graph itself need not set `ghost_unmap` and `ghost_tasks` before
//! `relabel_edges`, nor ever on one rank, so those fields may hold anything. Programs copy their
//! structs, so a graph is known here by the address of its map's pairs.

use std::collections::BTreeMap;

use parking_lot::Mutex;

use super::structs::{dist_graph_t, fast_map};

static MADE: Mutex<BTreeMap<usize, [usize; 2]>> = Mutex::new(BTreeMap::new());

fn addresses(g: &dist_graph_t) -> [usize; 2] {
    [g.ghost_unmap.addr(), g.ghost_tasks.addr()]
}

/// Once the graph has its map and its ghost arrays from us.
pub fn remember(g: &dist_graph_t) {
    MADE.lock().insert(g.map.arr.addr(), addresses(g));
}

pub fn are_ours(g: &dist_graph_t) -> bool {
    MADE.lock().get(&g.map.arr.addr()).is_some_and(|made| *made == addresses(g))
}

/// When the map's pairs go, or a new map has their address.
pub fn forget(map: &fast_map) {
    MADE.lock().remove(&map.arr.addr());
}
