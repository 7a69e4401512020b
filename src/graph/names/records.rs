//! Names on their way to their homes.
//!
//! A name travels as a *record* of 64-bit words: its key, and then its bytes, padded with zeros.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::comm::Context;
use crate::error::Result;
use crate::graph::distribute::shuffle::{PerRank, counts_in, post_runs, runs, starts};
use crate::memory::{self, Bytes};

const WORD: usize = size_of::<u64>();
const LENGTH_BITS: u32 = 20;
/// A name is shorter. So is any that fits on a line with another.
pub const LENGTH_LIMIT: usize = 1 << LENGTH_BITS;
const HASH_BITS: u32 = u64::BITS - LENGTH_BITS;
/// A name that was among about so many before it is not sent again, or a hub's home would be flooded.
const RECENT: usize = 1 << 11;

/// Makes keys: a name's hash in the high bits, and its length in the low ones.
#[derive(Clone, Copy)]
pub struct Keys {
    hash_mask: u64,
}

impl Keys {
    /// Collective.
    pub fn new(context: &Context) -> Result<Self> {
        // Tests keep only a few bits, so that hashes collide.
        let bits = context.environment_of_rank_0()?.positive("GRAPHCOMM_TEST_NAME_HASH_BITS")?;
        let bits = bits.unwrap_or(usize::MAX).min(HASH_BITS as usize);
        Ok(Self { hash_mask: !(u64::MAX >> bits) })
    }

    #[inline]
    fn of(self, name: &[u8]) -> u64 {
        let mut hasher = FxHasher::default();
        hasher.write(name);
        spread(hasher.finish()) & self.hash_mask | name.len() as u64
    }
}

/// Lets every bit have a say in the high ones.
#[inline]
pub fn spread(word: u64) -> u64 {
    (word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Homes ascend with keys.
#[inline]
fn home_of(key: u64, ranks: usize) -> usize {
    (((key >> 32) * ranks as u64) >> 32) as usize
}

#[inline]
fn length_in(key: u64) -> usize {
    key as usize % LENGTH_LIMIT
}

/// The number of words in the record that begins with `key`.
#[inline]
pub fn record_len(key: u64) -> usize {
    1 + length_in(key).div_ceil(WORD)
}

/// The name in the record that `words` begin with.
pub fn name_in(words: &[u64]) -> &[u8] {
    &bytemuck::cast_slice(&words[1..])[..length_in(words[0])]
}

pub fn records(mut words: &[u64]) -> impl Iterator<Item = &[u64]> {
    std::iter::from_fn(move || words.split_off(..record_len(*words.first()?)))
}

/// One exchange of names. Its arrays serve the next one too.
#[derive(Default)]
pub struct Exchange {
    keys: Vec<u64>,
    /// For each name that was given, its place among the records that this rank sent.
    pub places: Vec<usize>,
    outgoing: Vec<u64>,
    incoming: Vec<u64>,
    /// The words from each rank.
    received: PerRank<u64>,
}

impl Exchange {
    /// Collective. Sends `count` valid names to their homes. A failure, the one that this rank has
    /// had `so_far` too, is the same on all ranks.
    pub fn send<'a>(
        &mut self,
        context: &Context,
        keys: Keys,
        count: usize,
        name: impl Fn(usize) -> &'a [u8],
        so_far: Result<()>,
    ) -> Result<()> {
        let packed = so_far.and_then(|()| self.pack(context.size(), keys, count, name));
        let words = context.agree(packed)?;
        let arrived = post_runs(context, runs(&self.outgoing, &words))?;
        self.received = counts_in::<u64>(&arrived, context.size());
        let room = memory::scratch(&mut self.incoming, arrived.total_len() / WORD);
        context.agree(arrived.place_in_order(room.map(Bytes::of_mut)))
    }

    /// The records that have arrived from each rank.
    pub fn arrived(&self) -> impl Iterator<Item = &[u64]> {
        runs(&self.incoming, &self.received)
    }

    /// Gives the number of words for each rank.
    fn pack<'a>(
        &mut self,
        ranks: usize,
        keys: Keys,
        count: usize,
        name: impl Fn(usize) -> &'a [u8],
    ) -> Result<Vec<u64>> {
        let key_of = memory::scratch(&mut self.keys, count)?;
        let places = memory::scratch(&mut self.places, count)?;
        let (mut words, mut names, mut recent) = (vec![0; ranks], vec![0; ranks], [0; RECENT]);
        // For now, the place of a name is the index of its first occurrence.
        for at in 0..count {
            let key = keys.of(name(at));
            key_of[at] = key;
            let first = &mut recent[(key >> LENGTH_BITS) as usize % RECENT];
            if *first == at || key_of[*first] != key || name(*first) != name(at) {
                *first = at;
                words[home_of(key, ranks)] += record_len(key) as u64;
                names[home_of(key, ranks)] += 1;
            }
            places[at] = *first;
        }
        let outgoing = memory::scratch(&mut self.outgoing, words.iter().sum::<u64>() as usize)?;
        let cursors =
            starts(&words).zip(starts(&names)).map(|(word, name)| (word as usize, name as usize));
        let mut cursors: Vec<_> = cursors.collect();
        for (at, &key) in key_of.iter().enumerate() {
            if places[at] != at {
                places[at] = places[places[at]];
                continue;
            }
            let (word, place) = &mut cursors[home_of(key, ranks)];
            let record = &mut outgoing[*word..][..record_len(key)];
            record[0] = key;
            fill(&mut record[1..], name(at));
            (places[at], *word, *place) = (*place, *word + record.len(), *place + 1);
        }
        Ok(words)
    }
}

/// Copies a name word by word, since a call of `memcpy` would cost more than most names do.
#[inline(always)]
fn fill(words: &mut [u64], name: &[u8]) {
    let (whole, rest) = name.as_chunks::<WORD>();
    words.iter_mut().zip(whole).for_each(|(word, &bytes)| *word = u64::from_ne_bytes(bytes));
    if let Some(word) = words.get_mut(whole.len()) {
        let tail = match name.last_chunk() {
            Some(&last) => u64::from_le_bytes(last) >> (8 * (WORD - rest.len())),
            None => rest.iter().rev().fold(0, |tail, &byte| tail << 8 | u64::from(byte)),
        };
        *word = tail.to_le();
    }
}
