//! What we keep beside each graph that we relabelled, found again without a lock.
//!
//! Programs copy, refill and reuse their structs, and one that they fill themselves may hold no more
//! than a call reads. So a graph is known by its arrays, and only by those that the call would scan.
//! Addresses come back after `free`: whenever one of our own new arrays has a recorded address, that
//! record is void, and a sample of the edges guards against the program's new arrays.

use std::ptr::null_mut;
use std::slice::from_raw_parts;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

use super::structs::{dist_graph_t, fast_map};
use crate::abi::pointers::array;
use crate::error::Result;
use crate::graph::traversal::destinations::{Reach, Table};

/// Graphs beyond this many get no table.
const SLOTS: usize = 256;
/// No array has these addresses.
const VACANT: usize = 1;
const BUSY: usize = 2;

struct Slot {
    /// The address of the map's pairs. The entry lives as long as they do.
    pairs: AtomicUsize,
    /// The address of the out-edges, while the table may be used.
    edges: AtomicUsize,
    entry: AtomicPtr<Entry>,
}

static REGISTRY: [Slot; SLOTS] = [const {
    Slot {
        pairs: AtomicUsize::new(VACANT),
        edges: AtomicUsize::new(VACANT),
        entry: AtomicPtr::new(null_mut()),
    }
}; SLOTS];
/// The slots from here on have never been used.
static USED: AtomicUsize = AtomicUsize::new(0);

#[inline]
fn slots() -> &'static [Slot] {
    &REGISTRY[..USED.load(Relaxed)]
}

struct Entry {
    owned: u64,
    directions: [Fingerprint; 2],
    ghost_ids: usize,
    ghost_owners: usize,
    table: Option<Table>,
}

/// Of the rows in one direction.
#[derive(Default)]
struct Fingerprint {
    addresses: [usize; 2],
    len: u64,
    sample: Sample,
}

/// Not an array: comparing two of those goes through the stack, and stalls every per-vertex call.
#[derive(Default, PartialEq)]
struct Sample {
    first: u64,
    middle: u64,
    last: u64,
}

impl Sample {
    #[inline(always)]
    fn of(edges: &[u64]) -> Self {
        let Some(&last) = edges.last() else { return Self::default() };
        Self { first: edges[0], middle: edges[edges.len() / 2], last }
    }
}

impl Fingerprint {
    /// # Safety
    /// These are the arrays of `owned` rows.
    unsafe fn of(offsets: *mut u64, edges: *mut u64, owned: u64) -> Result<Self> {
        if owned == 0 {
            return Ok(Self::default());
        }
        // SAFETY: the caller's contract.
        unsafe {
            let len = *offsets.add(owned as usize);
            let sample = Sample::of(array("an edge list", edges, len as usize)?);
            Ok(Self { addresses: [offsets.addr(), edges.addr()], len, sample })
        }
    }

    /// # Safety
    /// These are the arrays of `owned` rows, at least one.
    #[inline(always)]
    unsafe fn matches(&self, offsets: *mut u64, edges: *mut u64, owned: u64) -> bool {
        // SAFETY: the caller's contract; `of` has checked this address and length.
        unsafe {
            self.addresses == [offsets.addr(), edges.addr()]
                && self.len == *offsets.add(owned as usize)
                && (self.len == 0
                    || self.sample == Sample::of(from_raw_parts(edges, self.len as usize)))
        }
    }
}

/// # Safety
/// `g` is relabelled.
pub unsafe fn register(g: &dist_graph_t, table: Option<Table>) -> Result<()> {
    retire(g.out_edges);
    // SAFETY: the caller's contract.
    let directions = unsafe {
        [
            Fingerprint::of(g.out_degree_list, g.out_edges, g.n_local)?,
            Fingerprint::of(g.in_degree_list, g.in_edges, g.n_local)?,
        ]
    };
    let (ghost_ids, ghost_owners) = (g.ghost_unmap.addr(), g.ghost_tasks.addr());
    let claim = |slot: &Slot| slot.pairs.compare_exchange(VACANT, BUSY, Acquire, Relaxed).is_ok();
    if let Some(index) = REGISTRY.iter().position(claim) {
        let entry = Entry { owned: g.n_local, directions, ghost_ids, ghost_owners, table };
        let slot = &REGISTRY[index];
        slot.entry.store(Box::into_raw(Box::new(entry)), Relaxed);
        slot.edges.store(g.out_edges.addr(), Release);
        slot.pairs.store(g.map.arr.addr(), Release);
        USED.fetch_max(index + 1, Relaxed);
    }
    Ok(())
}

/// The table of a graph that is still as we left it.
///
/// # Safety
/// `g` owns a vertex, has the rows that `reach` follows, and is not being cleared.
#[inline(always)]
pub unsafe fn find(g: &dist_graph_t, reach: Reach) -> Option<&Table> {
    let slot = slots().iter().find(|slot| slot.edges.load(Acquire) == g.out_edges.addr())?;
    // SAFETY: the caller's contract; only clearing this graph's map frees the entry.
    unsafe {
        let Entry { owned, directions: [outgoing, incoming], ghost_owners, table, .. } =
            &*slot.entry.load(Relaxed);
        let table = table.as_ref()?;
        let is_unchanged = *owned == g.n_local
            && outgoing.matches(g.out_degree_list, g.out_edges, g.n_local)
            && (reach == Reach::Out || incoming.matches(g.in_degree_list, g.in_edges, g.n_local))
            && (matches!(table, Table::Empty) || *ghost_owners == g.ghost_tasks.addr());
        is_unchanged.then_some(table)
    }
}

/// Whether we made the graph's ghost arrays, whatever else the program has changed since.
///
/// # Safety
/// The graph's map is initialised, and is not being cleared.
pub unsafe fn has_our_ghost_arrays(g: &dist_graph_t) -> bool {
    slots().iter().find(|slot| slot.pairs.load(Acquire) == g.map.arr.addr()).is_some_and(|slot| {
        // SAFETY: the caller's contract; only clearing this map frees the entry.
        let entry = unsafe { &*slot.entry.load(Relaxed) };
        (entry.ghost_ids, entry.ghost_owners) == (g.ghost_unmap.addr(), g.ghost_tasks.addr())
    })
}

/// Stops the use of any table for out-edges at this address.
pub fn retire(edges: *mut u64) {
    for slot in slots() {
        let _ = slot.edges.compare_exchange(edges.addr(), VACANT, Relaxed, Relaxed);
    }
}

/// Frees the entry that goes with a map, if it has one.
///
/// # Safety
/// No other thread is using a graph with this map.
pub unsafe fn release(map: &fast_map) {
    let pairs = map.arr.addr();
    for slot in slots().iter().filter(|slot| slot.pairs.load(Relaxed) == pairs) {
        if slot.pairs.compare_exchange(pairs, BUSY, Acquire, Relaxed).is_ok() {
            slot.edges.store(VACANT, Relaxed);
            // SAFETY: `register` made the box, and the exchange above makes it ours alone.
            drop(unsafe { Box::from_raw(slot.entry.swap(null_mut(), Relaxed)) });
            slot.pairs.store(VACANT, Release);
        }
    }
}
