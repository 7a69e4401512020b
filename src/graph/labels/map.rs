//! HPCGraph's hash map. Its probe sequence is fixed, as compiled programs carry it inline.

use crate::error::{Class, Result};
use crate::graph::Threads;
use crate::graph::budget::Need;
use crate::graph::distribute::ownership::leading_block;
use crate::memory;

pub const EMPTY: u64 = u64::MAX;
const MULTIPLIER: u64 = 2_654_435_761;
/// Indexing by id takes at most this many slots for each vertex that a rank sees.
const MOST_SLOTS_PER_KEY: u64 = 4;

/// A key and its value.
pub type Pair = [u64; 2];

#[inline]
pub fn home_slot(capacity: usize, hashing: bool, key: u64) -> usize {
    if !hashing {
        return key as usize;
    }
    let mixed = key.wrapping_mul(MULTIPLIER) as usize;
    mixed.checked_rem(capacity).unwrap_or(0)
}

/// The slot that holds `key`, or the empty one where it would go.
#[inline]
pub fn find(pairs: &[Pair], hashing: bool, key: u64) -> Option<usize> {
    if pairs.get(key as usize).is_some_and(|pair| pair[0] == key) {
        return Some(key as usize);
    }
    let home = home_slot(pairs.len(), hashing, key);
    let suits = |&slot: &usize| pairs[slot][0] == key || pairs[slot][0] == EMPTY;
    (home < pairs.len()).then(|| (home..pairs.len()).chain(0..home).find(suits))?
}

/// Stores the pair, and returns its slot and whether the key is new.
#[inline]
pub fn insert(pairs: &mut [Pair], hashing: bool, [key, value]: Pair) -> Result<(usize, bool)> {
    let capacity = pairs.len();
    let slot = find(pairs, hashing, key).ok_or_else(|| {
        Class::Arg.because(format!("a map of capacity {capacity} has no room for the key {key}"))
    })?;
    Ok((slot, std::mem::replace(&mut pairs[slot], [key, value])[0] == EMPTY))
}

pub struct Map {
    pub pairs: Vec<Pair>,
    pub hashing: bool,
    /// The keys that are listed, and twice the slot of each. Both have room for every slot.
    pub listed_keys: Vec<u64>,
    pub listed_places: Vec<u64>,
}

impl Map {
    fn with_pairs(pairs: Vec<Pair>, hashing: bool) -> Result<Self> {
        let room = || memory::with_capacity(pairs.len());
        Ok(Self { listed_keys: room()?, listed_places: room()?, pairs, hashing })
    }

    pub fn empty(capacity: usize) -> Result<Self> {
        Self::with_pairs(memory::collect(std::iter::repeat_n([EMPTY; 2], capacity))?, true)
    }

    pub fn identity(threads: &Threads, capacity: usize) -> Result<Self> {
        Self::with_pairs(threads.tabulate(capacity, |key| [key as u64; 2])?, false)
    }

    /// From global ids to local indices, with the ghosts listed. It is always hashed and has an empty
    /// slot, because HPCGraph's own inline probe checks no bound, and any object may carry that.
    pub fn of_graph(
        threads: &Threads,
        vertices: u64,
        owned_ids: &[u64],
        ghost_ids: &[u64],
        require: impl FnOnce(Need) -> Result<()>,
    ) -> Result<Self> {
        let keys = owned_ids.len() + ghost_ids.len();
        let is_dense = vertices <= keys as u64 * MOST_SLOTS_PER_KEY;
        let by_id = is_dense.then(|| neutral_capacity_above(vertices)).flatten();
        let (capacity, scatters) =
            (by_id.unwrap_or_else(|| prime_above(2 * keys)), by_id.is_none());
        let bytes = 3 * size_of_val(owned_ids) + capacity * size_of::<Pair>();
        require(Need { bytes: bytes as u64, count: keys as u64, things: "vertices" })?;
        // Where slots are ids, a block of owned ones is written along with the empty slots.
        let block = if scatters { 0..0 } else { leading_block(owned_ids) };
        let pair = |id| if block.contains(&id) { [id, id - block.start] } else { [EMPTY; 2] };
        let mut map = Self::with_pairs(threads.tabulate(capacity, |id| pair(id as u64))?, true)?;
        for (index, &id) in (0..).zip(owned_ids).skip((block.end - block.start) as usize) {
            insert(&mut map.pairs, scatters, [id, index])?;
        }
        for (index, &id) in (owned_ids.len() as u64..).zip(ghost_ids) {
            let (slot, _) = insert(&mut map.pairs, scatters, [id, index])?;
            map.list(id, slot);
        }
        Ok(map)
    }

    pub fn list(&mut self, key: u64, slot: usize) {
        self.listed_keys.push(key);
        self.listed_places.push(2 * slot as u64);
    }
}

/// Modulo a divisor of `MULTIPLIER - 1` the multiplier is 1, so each key below such a capacity is
/// hashed to itself, and neighbouring ids share cache lines.
fn neutral_capacity_above(floor: u64) -> Option<usize> {
    const FACTORS: [u64; 10] = [2, 2, 2, 2, 3, 5, 17, 31, 31, 677];
    let product = |chosen: u32| -> u64 {
        (0..).zip(FACTORS).filter(|(bit, _)| chosen >> bit & 1 == 1).map(|it| it.1).product()
    };
    debug_assert_eq!(product(u32::MAX), MULTIPLIER - 1);
    (0..1 << FACTORS.len()).map(product).filter(|&it| it > floor).min().map(|it| it as usize)
}

/// A prime capacity spreads ids of any stride.
fn prime_above(floor: usize) -> usize {
    let is_prime = |&number: &usize| (2..=number.isqrt()).all(|factor| number % factor != 0);
    (floor + 2..).find(is_prime).expect("there is no largest prime")
}

/// The key with the largest value. `pick` is told how many have it, and says which to take.
pub fn best_key(
    pairs: impl Iterator<Item = Pair> + Clone,
    pick: impl FnOnce(usize) -> usize,
) -> u64 {
    let (mut best, mut ties) = (0, 0);
    for [_, value] in pairs.clone() {
        ties = if value > best { 1 } else { ties + usize::from(value == best) };
        best = best.max(value);
    }
    let mut tied = pairs.filter(|pair| pair[1] == best).map(|pair| pair[0]);
    (ties > 0).then(|| tied.nth(pick(ties))).flatten().unwrap_or(EMPTY)
}
