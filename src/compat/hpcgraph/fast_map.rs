//! HPCGraph's `fast_map` module.

use std::ptr::null_mut;

use super::ghost_arrays;
use super::job::untraced;
use super::structs::fast_map;
use crate::abi::pointers::{array, array_mut, blank, free, object, shared};
use crate::error::{Result, ensure};
use crate::graph::Threads;
use crate::graph::labels::map::{self, EMPTY, Map, Pair};
use crate::memory::into_malloced;

// Every method that reads the arrays is unsafe on the same terms: the map is initialised.
impl fast_map {
    /// Makes this a map with no arrays, whatever it held.
    pub(super) fn reset(&mut self) {
        (self.arr, self.unique_keys, self.unique_indexes) = (null_mut(), null_mut(), null_mut());
        (self.capacity, self.num_unique, self.hashing) = (0, 0, true);
    }

    pub(super) fn adopt(&mut self, map: Map) -> Result<()> {
        self.reset();
        (self.capacity, self.hashing) = (map.pairs.len() as u64, map.hashing);
        self.num_unique = map.listed_keys.len() as u64;
        self.arr = into_malloced(map.pairs)?.cast();
        // A graph whose map had this address may have been freed without a word to us.
        ghost_arrays::forget(self);
        self.unique_keys = into_malloced(map.listed_keys)?;
        self.unique_indexes = into_malloced(map.listed_places)?;
        Ok(())
    }

    pub(super) unsafe fn clear(&mut self) {
        ghost_arrays::forget(self);
        // SAFETY: an initialised map's arrays are null or from `malloc`, and its use is over.
        unsafe { free([&mut self.arr, &mut self.unique_keys, &mut self.unique_indexes]) };
        self.reset();
    }

    unsafe fn pairs_mut(&mut self) -> Result<&mut [Pair]> {
        // SAFETY: `arr` holds `capacity` pairs.
        unsafe { array_mut("map->arr", self.arr.cast(), self.capacity as usize) }
    }

    unsafe fn listed_places<'a>(&self) -> Result<&'a [u64]> {
        // SAFETY: the array holds `num_unique` entries.
        unsafe { array("map->unique_indexes", self.unique_indexes, self.num_unique as usize) }
    }

    unsafe fn set(&mut self, pair: Pair) -> Result<(usize, bool)> {
        let hashing = self.hashing;
        // SAFETY: the map is initialised.
        map::insert(unsafe { self.pairs_mut() }?, hashing, pair)
    }
}

/// Whether the map has any capacity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_is_init(map: *mut fast_map) -> bool {
    // SAFETY: the caller passes a map.
    untraced("is_init", || Ok(unsafe { shared("map", map) }?.capacity > 0))
}

/// Makes a map with no capacity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_init_map_empty(map: *mut fast_map) {
    // SAFETY: the caller passes room for a map.
    untraced("init_map", || unsafe { blank("map", map) }.map(fast_map::reset));
}

/// Makes a hashed map with room for `capacity` keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_init_map(map: *mut fast_map, capacity: u64) {
    untraced("init_map", || {
        let empty = Map::empty(capacity as usize)?;
        // SAFETY: the caller passes room for a map.
        unsafe { blank("map", map) }?.adopt(empty)
    });
}

/// Makes the map that takes each key below `capacity` to itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_init_map_nohash(map: *mut fast_map, capacity: u64) {
    untraced("init_map_nohash", || {
        let mut identity = Map::identity(&Threads::default(), capacity as usize)?;
        (0..capacity).for_each(|key| identity.list(key, key as usize));
        // SAFETY: the caller passes room for a map.
        unsafe { blank("map", map) }?.adopt(identity)
    });
}

/// Frees the map's arrays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_clear_map(map: *mut fast_map) {
    // SAFETY: the caller passes an initialised map.
    untraced("clear_map", || unsafe { object("map", map).map(|map| map.clear()) });
}

/// Forgets the keys that `set_value_uq` put in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_empty_map(map: *mut fast_map) {
    // SAFETY: the caller passes an initialised map.
    untraced("empty_map", || unsafe {
        let map = object("map", map)?;
        let (places, words) = (map.listed_places()?, map.pairs_mut()?.as_flattened_mut());
        places.iter().for_each(|&place| words[place as usize] = EMPTY);
        map.num_unique = 0;
        Ok(())
    });
}

/// The slot where the search for `key` starts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_mult_hash(map: *mut fast_map, key: u64) -> u64 {
    untraced("mult_hash", || {
        // SAFETY: the caller passes an initialised map.
        let map = unsafe { shared("map", map) }?;
        Ok(map::home_slot(map.capacity as usize, map.hashing, key) as u64)
    })
}

/// The value of `key`, or `NULL_KEY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_get_value(map: *mut fast_map, key: u64) -> u64 {
    // SAFETY: the caller passes an initialised map.
    untraced("get_value", || unsafe {
        let map = shared("map", map)?;
        let pairs: &[Pair] = array("map->arr", map.arr.cast(), map.capacity as usize)?;
        let pair = map::find(pairs, map.hashing, key).map(|slot| pairs[slot]);
        Ok(pair.filter(|pair| pair[0] != EMPTY).map_or(EMPTY, |pair| pair[1]))
    })
}

/// Sets the value of `key`. A full map ends the job.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_set_value(map: *mut fast_map, key: u64, value: u64) {
    // SAFETY: the caller passes an initialised map.
    untraced("set_value", || unsafe { object("map", map)?.set([key, value]) });
}

/// Like `set_value`, and adds a new key to `unique_keys`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_set_value_uq(map: *mut fast_map, key: u64, value: u64) {
    // SAFETY: the caller passes an initialised map, whose lists have `capacity` entries.
    untraced("set_value_uq", || unsafe {
        let map = object("map", map)?;
        if let (slot, true) = map.set([key, value])? {
            ensure!(map.num_unique < map.capacity, Arg, "the map's list of keys is full");
            map.unique_keys.add(map.num_unique as usize).write(key);
            map.unique_indexes.add(map.num_unique as usize).write(2 * slot as u64);
            map.num_unique += 1;
        }
        Ok(())
    });
}

/// The unique key with the largest value, or `NULL_KEY`. One `rand()` picks among ties.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_get_max_key(map: *mut fast_map) -> u64 {
    // SAFETY: the caller passes an initialised map, and `rand` takes its own lock.
    untraced("get_max_key", || unsafe {
        let map = shared("map", map)?;
        let pairs: &[Pair] = array("map->arr", map.arr.cast(), map.capacity as usize)?;
        let listed = map.listed_places()?.iter().map(|&place| pairs[place as usize / 2]);
        Ok(map::best_key(listed, |ties| libc::rand() as usize % ties))
    })
}

/// Does nothing: every graph's map suits objects that were compiled against HPCGraph's own headers.
#[unsafe(no_mangle)]
pub extern "C" fn graphcomm_hpc_note_old_objects() {}
