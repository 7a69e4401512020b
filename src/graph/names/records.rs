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
    /// For each name that was given, its place among the records that this rank sent.
    pub places: Vec<usize>,
    outboxes: Vec<Outbox>,
    incoming: Vec<u64>,
    /// The words from each rank.
    received: PerRank<u64>,
}

#[derive(Clone, Default)]
struct Outbox {
    words: Vec<u64>,
    names: usize,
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
        context.agree(so_far.and_then(|()| self.pack(context.size(), keys, count, name)))?;
        let arrived = post_runs(context, self.outboxes.iter().map(|outbox| &outbox.words[..]))?;
        self.received = counts_in::<u64>(&arrived, context.size());
        let room = memory::scratch(&mut self.incoming, arrived.total_len() / WORD);
        context.agree(arrived.place_in_order(room.map(Bytes::of_mut)))
    }

    /// The number of records that this rank sent.
    pub fn sent(&self) -> usize {
        self.outboxes.iter().map(|outbox| outbox.names).sum()
    }

    /// The records that have arrived from each rank.
    pub fn arrived(&self) -> impl Iterator<Item = &[u64]> {
        runs(&self.incoming, &self.received)
    }

    fn pack<'a>(
        &mut self,
        ranks: usize,
        keys: Keys,
        count: usize,
        name: impl Fn(usize) -> &'a [u8],
    ) -> Result<()> {
        self.outboxes.resize(ranks, Outbox::default());
        for outbox in &mut self.outboxes {
            outbox.words.clear();
            outbox.names = 0;
        }
        self.places.clear();
        memory::reserve(&mut self.places, count)?;
        // For now, a place has its home in the low bits, and its place there in the others.
        let home_bits = ranks.next_power_of_two().ilog2();
        let mut recent = [(0, 0); RECENT];
        for at in 0..count {
            let (bytes, key) = (name(at), keys.of(name(at)));
            let earlier = &mut recent[(key >> LENGTH_BITS) as usize % RECENT];
            if earlier.0 == key && name(earlier.1) == bytes {
                self.places.push(self.places[earlier.1]);
                continue;
            }
            *earlier = (key, at);
            let home = home_of(key, ranks);
            let Outbox { words, names } = &mut self.outboxes[home];
            if words.capacity() - words.len() < record_len(key) {
                memory::reserve(words, record_len(key))?;
            }
            words.push(key);
            append(words, bytes);
            self.places.push(*names << home_bits | home);
            *names += 1;
        }
        let starts =
            self.outboxes.iter().scan(0, |end, it| Some(std::mem::replace(end, *end + it.names)));
        let starts: Vec<usize> = starts.collect();
        for place in &mut self.places {
            *place = starts[*place & ((1 << home_bits) - 1)] + (*place >> home_bits);
        }
        Ok(())
    }
}

/// Copies a name word by word, since a call of `memcpy` would cost more than most names do.
#[inline(always)]
fn append(words: &mut Vec<u64>, name: &[u8]) {
    let (whole, rest) = name.as_chunks::<WORD>();
    whole.iter().for_each(|&bytes| words.push(u64::from_ne_bytes(bytes)));
    if !rest.is_empty() {
        let tail = match name.last_chunk() {
            Some(&last) => u64::from_le_bytes(last) >> (8 * (WORD - rest.len())),
            None => rest.iter().rev().fold(0, |tail, &byte| tail << 8 | u64::from(byte)),
        };
        words.push(tail.to_le());
    }
}
