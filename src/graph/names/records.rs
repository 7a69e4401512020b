//! Names on their way to their homes.
//!
//! A name travels as a *record* of 64-bit words: its key, and then its bytes, padded with zeros.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::comm::Context;
use crate::error::Result;
use crate::graph::distribute::shuffle::{PerRank, counts_in, post_runs, runs};
use crate::memory::{self, Bytes};

const WORD: usize = size_of::<u64>();
const LENGTH_BITS: u32 = 20;
/// A name is shorter. So is any that fits on a line with another.
pub const LENGTH_LIMIT: usize = 1 << LENGTH_BITS;
const HASH_BITS: u32 = u64::BITS - LENGTH_BITS;
/// A name that was among about so many before it is not sent again, or a hub's home would be flooded.
const RECENT: usize = 1 << 10;
/// Names are sent in the order of at least so many parts of the keys. A home then visits its table
/// one stretch at a time, and finds the pages of a stretch in its TLB.
const LEAST_PARTS: usize = 64;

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
fn spread(word: u64) -> u64 {
    (word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Which of so many equal parts of all keys this one is in. A home is such a part.
#[inline]
fn part_of(key: u64, parts: usize) -> usize {
    ((u128::from(key) * parts as u128) >> 64) as usize
}

#[inline]
pub fn length_in(key: u64) -> usize {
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
    /// For each name that was given, its place among the records that this rank sent. It may be
    /// longer than that.
    pub places: Vec<usize>,
    keys: Vec<u64>,
    outgoing: Vec<u64>,
    incoming: Vec<u64>,
    /// The number of records that this rank sent.
    pub sent: usize,
    /// The words from each rank.
    received: PerRank<u64>,
}

/// So many names, or a place among them, in records and in words.
#[derive(Clone, Copy, Default)]
struct Extent {
    names: usize,
    words: usize,
}

impl Extent {
    /// Gives what it was before.
    #[inline(always)]
    fn grow(&mut self, names: usize, words: usize) -> Self {
        std::mem::replace(self, Self { names: self.names + names, words: self.words + words })
    }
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
        let sending =
            context.agree(so_far.and_then(|()| self.pack(context.size(), keys, count, name)))?;
        let arrived = post_runs(context, runs(&self.outgoing, &sending))?;
        self.received = counts_in::<u64>(&arrived, context.size());
        let room = memory::scratch(&mut self.incoming, arrived.total_len() / WORD);
        context.agree(arrived.place_in_order(room.map(Bytes::of_mut)))
    }

    /// The records that have arrived from each rank.
    pub fn arrived(&self) -> impl Iterator<Item = &[u64]> {
        runs(&self.incoming, &self.received)
    }

    /// A counting sort by parts. Gives the number of words for each rank.
    fn pack<'a>(
        &mut self,
        ranks: usize,
        keys: Keys,
        count: usize,
        name: impl Fn(usize) -> &'a [u8],
    ) -> Result<PerRank<u64>> {
        // No key is this, as no name is empty.
        const REPEATED: u64 = 0;
        let parts_each = LEAST_PARTS.div_ceil(ranks);
        let parts = parts_each * ranks;
        let key_of = memory::scratch(&mut self.keys, count)?;
        let places = memory::scratch(&mut self.places, count)?;
        // In a loop of their own, the hashes do not wait for one another.
        key_of.iter_mut().enumerate().for_each(|(at, key)| *key = keys.of(name(at)));

        let (mut extents, mut recent) = (vec![Extent::default(); parts], [(0, 0); RECENT]);
        for (at, key) in key_of.iter_mut().enumerate() {
            let earlier = &mut recent[(*key >> LENGTH_BITS) as usize % RECENT];
            if earlier.0 == *key && name(earlier.1) == name(at) {
                (*key, places[at]) = (REPEATED, earlier.1);
            } else {
                *earlier = (*key, at);
                extents[part_of(*key, parts)].grow(1, record_len(*key));
            }
        }
        let words_in = |home: &[Extent]| home.iter().map(|part| part.words as u64).sum();
        let sending = extents.chunks(parts_each).map(words_in).collect();
        let mut all = Extent::default();
        extents.iter_mut().for_each(|part| *part = all.grow(part.names, part.words));
        self.sent = all.names;

        if self.outgoing.len() < all.words {
            // The next round may be a little longer.
            memory::scratch(&mut self.outgoing, all.words + all.words / 8)?;
        }
        let outgoing = &mut self.outgoing[..];
        for (at, &key) in key_of.iter().enumerate() {
            if key == REPEATED {
                places[at] = places[places[at]];
                continue;
            }
            let place = extents[part_of(key, parts)].grow(1, record_len(key));
            places[at] = place.names;
            let record = &mut outgoing[place.words..][..record_len(key)];
            record[0] = key;
            fill(&mut record[1..], name(at));
        }
        Ok(sending)
    }
}

/// Copies a name word by word, since a call of `memcpy` would cost more than most names do.
#[inline(always)]
fn fill(words: &mut [u64], name: &[u8]) {
    match (words, name.first_chunk(), name.last_chunk()) {
        ([first, second], Some(&head), Some(&tail)) => {
            *first = u64::from_ne_bytes(head);
            *second = (u64::from_le_bytes(tail) >> (8 * (2 * WORD - name.len()))).to_le();
        }
        (words, _, last) => {
            let (whole, rest) = name.as_chunks::<WORD>();
            words.iter_mut().zip(whole).for_each(|(word, &it)| *word = u64::from_ne_bytes(it));
            let Some(word) = words.get_mut(whole.len()) else { return };
            let tail = match last {
                Some(&last) => u64::from_le_bytes(last) >> (8 * (WORD - rest.len())),
                None => rest.iter().rev().fold(0, |tail, &byte| tail << 8 | u64::from(byte)),
            };
            *word = tail.to_le();
        }
    }
}
