//! Numbers the names that come home, in the order in which they first do.
//!
//! The table soon outgrows the cache, so it is our own: a slot can then be fetched ahead of its
//! use. It holds a short name itself, which spares a second wait for memory.

use super::records::{length_in, record_len, records};
use crate::error::{Result, ensure};
use crate::memory::{self, prefetch};

const AHEAD: usize = 24;
const INLINE_WORDS: usize = 3;

/// A tag in the high half of the first word, and a number in its low half. The rest is the name or,
/// if that is too long, where its record is. All is zero in an empty slot.
type Slot = [u64; 1 + INLINE_WORDS];

pub struct Table {
    homes: u64,
    /// A power of two of slots, after the few words that align them with the cache's lines.
    words: Vec<u64>,
    /// The record of each name, by number.
    records: Vec<u64>,
    count: usize,
}

impl Table {
    /// For one of so many homes.
    pub fn new(homes: usize) -> Self {
        Self { homes: homes as u64, words: Vec::new(), records: Vec::new(), count: 0 }
    }

    /// Appends the number of each record in `words` to `numbers`.
    pub fn number(&mut self, words: &[u64], numbers: &mut Vec<u32>) -> Result<()> {
        let most = words.len() / 2;
        memory::reserve(&mut self.records, words.len())?;
        memory::reserve(numbers, most)?;
        // They come in the order of their slots, so a table that grew meanwhile would be crowded.
        self.make_room(most)?;
        let (slots, homes, known) = (slots_in(&mut self.words), self.homes, &mut self.records);
        let mut coming = records(words).skip(AHEAD);
        for record in records(words) {
            if let Some(later) = coming.next() {
                let at = first_slot(later[0], homes, slots.len());
                prefetch(slots, at);
                prefetch(slots, at + 1);
            }
            let slot = slot_for(slots, homes, known, record);
            if slot[0] == 0 {
                *slot = filled(record, self.count, known.len());
                known.extend_from_slice(record);
                self.count += 1;
            }
            numbers.push(slot[0] as u32);
        }
        Ok(())
    }

    /// The number of names, and their records by number.
    pub fn into_records(self) -> (usize, Vec<u64>) {
        (self.count, self.records)
    }

    /// For so many more names. Keeps a third of the slots empty.
    fn make_room(&mut self, more: usize) -> Result<()> {
        let needed = (self.count + more) * 3 / 2;
        if slots_in(&mut self.words).len() >= needed {
            return Ok(());
        }
        ensure!(
            self.count + more < 1 << 31,
            Count,
            "a rank would keep over 2^31 names: use more ranks"
        );
        self.words = Vec::new();
        self.words = memory::zeroed(needed.next_power_of_two() * SLOT_WORDS + LINE_WORDS)?;
        let (slots, mut offset) = (slots_in(&mut self.words), 0);
        let mut coming = records(&self.records).skip(AHEAD);
        for (number, record) in records(&self.records).enumerate() {
            coming
                .next()
                .inspect(|later| prefetch(slots, first_slot(later[0], self.homes, slots.len())));
            *slot_for(slots, self.homes, &self.records, record) = filled(record, number, offset);
            offset += record.len();
        }
        Ok(())
    }
}

const SLOT_WORDS: usize = 1 + INLINE_WORDS;
const LINE_WORDS: usize = 8;

fn slots_in(words: &mut [u64]) -> &mut [Slot] {
    let Some(len) = words.len().checked_sub(LINE_WORDS) else { return &mut [] };
    let skipped = words.as_ptr().addr().wrapping_neg() / size_of::<u64>() % LINE_WORDS;
    words[skipped..][..len].as_chunks_mut().0
}

/// The key's place within its home's part of all keys.
#[inline(always)]
fn first_slot(key: u64, homes: u64, slots: usize) -> usize {
    (key.wrapping_mul(homes) >> slots.leading_zeros() >> 1) as usize
}

/// The low half of the key. That has the name's length, so it is not zero.
#[inline(always)]
fn tag(record: &[u64]) -> u64 {
    record[0] << 32
}

#[inline(always)]
fn inline_name(record: &[u64]) -> Option<[u64; INLINE_WORDS]> {
    let fits = length_in(record[0]) <= INLINE_WORDS * size_of::<u64>();
    fits.then(|| std::array::from_fn(|at| record.get(1 + at).copied().unwrap_or(0)))
}

fn filled(record: &[u64], number: usize, offset: usize) -> Slot {
    let [a, b, c] = inline_name(record).unwrap_or([offset as u64, 0, 0]);
    [tag(record) | number as u64, a, b, c]
}

/// The slot that holds `record`, or the empty one where it would go.
#[inline(always)]
fn slot_for<'s>(slots: &'s mut [Slot], homes: u64, known: &[u64], record: &[u64]) -> &'s mut Slot {
    let (mut at, name) = (first_slot(record[0], homes, slots.len()), inline_name(record));
    let holds = |&[first, a, b, c]: &Slot| {
        first >> 32 << 32 == tag(record)
            && match name {
                Some(name) => (name[0] ^ a) | (name[1] ^ b) | (name[2] ^ c) == 0,
                None => known[a as usize..][..record_len(record[0])] == *record,
            }
    };
    while !holds(&slots[at]) && slots[at][0] != 0 {
        at = (at + 1) & (slots.len() - 1);
    }
    &mut slots[at]
}
