//! What we keep beside each graph that we relabelled, found again without a lock.
//!
//! Programs copy, refill and reuse their structs, so an address proves nothing. A graph carries
//! a stamp in the padding of its map, and its sizes and arrays must also be the ones recorded.

use std::mem::offset_of;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64};

use super::structs::{dist_graph_t, fast_map};
use crate::graph::destinations::Table;

/// A stamp's low byte picks the slot. Graphs beyond this many get no table.
const SLOTS: usize = 256;
const STAMP_OFFSET: usize = offset_of!(fast_map, hashing) + 1;
const STAMP_BYTES: usize = size_of::<fast_map>() - STAMP_OFFSET;
const VACANT: u64 = 0;
/// Longer than any stamp: the slot is being filled or emptied.
const BUSY: u64 = u64::MAX;

struct Slot {
    stamp: AtomicU64,
    entry: AtomicPtr<Entry>,
}

static REGISTRY: [Slot; SLOTS] =
    [const { Slot { stamp: AtomicU64::new(VACANT), entry: AtomicPtr::new(null_mut()) } }; SLOTS];

pub struct Entry {
    fingerprint: [u64; 9],
    ghost_arrays: [usize; 2],
    pub destinations: Option<Table>,
}

#[inline]
fn fingerprint(g: &dist_graph_t) -> [u64; 9] {
    let address = |array: *mut u64| array.addr() as u64;
    [
        g.m_local_out,
        g.m_local_in,
        g.n_local,
        g.n_ghost,
        address(g.out_edges),
        address(g.in_edges),
        address(g.out_degree_list),
        address(g.in_degree_list),
        address(g.ghost_tasks),
    ]
}

fn ghost_arrays(g: &dist_graph_t) -> [usize; 2] {
    [g.ghost_unmap.addr(), g.ghost_tasks.addr()]
}

#[inline]
fn stamp_of(map: &fast_map) -> u64 {
    let word = std::ptr::from_ref(map).wrapping_byte_add(STAMP_OFFSET - 1).cast::<[u8; 8]>();
    // SAFETY: the bytes lie within the struct. Any value may be there, which is why it is looked
    // up before it is trusted; the read is volatile because the compiler thinks of them as padding.
    u64::from_le(unsafe { word.cast::<u64>().read_volatile() }) >> 8
}

pub fn set_stamp(map: &mut fast_map, stamp: u64) {
    let padding = std::ptr::from_mut(map).cast::<u8>().wrapping_add(STAMP_OFFSET);
    // SAFETY: the bytes lie within the struct, and belong to no field.
    unsafe { padding.copy_from(stamp.to_le_bytes().as_ptr(), STAMP_BYTES) };
}

pub fn register(g: &mut dist_graph_t, destinations: Option<Table>) {
    static GENERATION: AtomicU64 = AtomicU64::new(1);
    let claim = |slot: &Slot| slot.stamp.compare_exchange(VACANT, BUSY, Acquire, Relaxed).is_ok();
    let Some(index) = REGISTRY.iter().position(claim) else { return };
    let entry = Box::new(Entry {
        fingerprint: fingerprint(g),
        ghost_arrays: ghost_arrays(g),
        destinations,
    });
    let stamp = GENERATION.fetch_add(1, Relaxed) * SLOTS as u64 + index as u64;
    REGISTRY[index].entry.store(Box::into_raw(entry), Relaxed);
    REGISTRY[index].stamp.store(stamp, Release);
    set_stamp(&mut g.map, stamp);
}

#[inline]
fn stamped_entry(g: &dist_graph_t) -> Option<&Entry> {
    let stamp = stamp_of(&g.map);
    let slot = &REGISTRY[stamp as usize % SLOTS];
    if stamp == VACANT || slot.stamp.load(Acquire) != stamp {
        return None;
    }
    // SAFETY: only clearing this graph's map frees the entry, and the graph is in use.
    Some(unsafe { &*slot.entry.load(Relaxed) })
}

/// The entry of a graph that is still as we left it.
#[inline]
pub fn find(g: &dist_graph_t) -> Option<&Entry> {
    let entry = stamped_entry(g)?;
    let differences = entry.fingerprint.iter().zip(fingerprint(g)).map(|(then, now)| then ^ now);
    (differences.fold(0, |all, bits| all | bits) == 0).then_some(entry)
}

/// Whether we made the graph's ghost arrays, whatever else the program has changed since.
pub fn has_our_ghost_arrays(g: &dist_graph_t) -> bool {
    stamped_entry(g).is_some_and(|entry| entry.ghost_arrays == ghost_arrays(g))
}

/// Frees the entry that goes with a map, if it has one.
pub fn release(map: &mut fast_map) {
    let stamp = stamp_of(map);
    let slot = &REGISTRY[stamp as usize % SLOTS];
    if stamp != VACANT && slot.stamp.compare_exchange(stamp, BUSY, Acquire, Relaxed).is_ok() {
        // SAFETY: `register` made the box, and the exchange above makes it ours alone.
        drop(unsafe { Box::from_raw(slot.entry.swap(null_mut(), Relaxed)) });
        slot.stamp.store(VACANT, Release);
    }
    set_stamp(map, VACANT);
}
