//! Numbers the names that come home, in the order in which they first do.
//!
//! The table soon outgrows the cache, so it is our own: a slot, and then the name that it points
//! to, can be fetched ahead of their use.

use super::records::{record_len, records, spread};
use crate::error::{Result, ensure};
use crate::memory::{self, prefetch};

const BATCH: usize = 1 << 8;
/// The low bits of a slot say where an entry is. The rest are from its key, to spare most looks at others.
const OFFSET_BITS: u32 = 40;
const OFFSET_MASK: u64 = (1 << OFFSET_BITS) - 1;

#[derive(Default)]
pub struct Table {
    /// Zero where empty. Their number is a power of two.
    slots: Vec<u64>,
    /// For each name, its number and then its record.
    entries: Vec<u64>,
    count: usize,
}

impl Table {
    /// Appends the number of each record in `words` to `numbers`.
    pub fn number(&mut self, words: &[u64], numbers: &mut Vec<u32>) -> Result<()> {
        let (mut records, mut batch) = (records(words).peekable(), Vec::with_capacity(BATCH));
        memory::reserve(&mut self.entries, words.len() * 3 / 2)?;
        memory::reserve(numbers, words.len() / 2)?;
        while records.peek().is_some() {
            self.make_room()?;
            batch.clear();
            batch.extend(records.by_ref().take(BATCH).map(|record| {
                let (slot, tag) = self.place_of(record[0]);
                prefetch(&self.slots, slot);
                (record, slot, tag)
            }));
            for (record, slot, tag) in &mut batch {
                *slot = self.candidate(*slot, *tag);
                let offset = (self.slots[*slot] & OFFSET_MASK) as usize;
                prefetch(&self.entries, offset.wrapping_sub(1));
                prefetch(&self.entries, offset + record.len() - 1);
            }
            numbers
                .extend(batch.iter().map(|&(record, slot, tag)| self.number_of(record, slot, tag)));
        }
        Ok(())
    }

    /// Each name's number and record.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (usize, &[u64])> {
        let mut offset = 1;
        (0..self.count).map(move |number| {
            let record = &self.entries[offset..][..record_len(self.entries[offset])];
            offset += record.len() + 1;
            (number, record)
        })
    }

    /// Frees what only [`Self::number`] needs.
    pub fn close(&mut self) {
        self.slots = Vec::new();
    }

    /// The first slot to try, and the high bits that the right one has.
    #[inline(always)]
    fn place_of(&self, key: u64) -> (usize, u64) {
        // The keys of one home have their highest bits in common.
        let hash = spread(key);
        ((hash >> self.slots.len().leading_zeros() >> 1) as usize, hash << OFFSET_BITS)
    }

    /// From `slot` on, the first that is empty or has the `tag`.
    #[inline(always)]
    fn candidate(&self, mut slot: usize, tag: u64) -> usize {
        while self.slots[slot] != 0 && self.slots[slot] & !OFFSET_MASK != tag {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    #[inline(always)]
    fn number_of(&mut self, record: &[u64], mut slot: usize, tag: u64) -> u32 {
        while self.slots[slot] != 0 {
            let offset = (self.slots[slot] & OFFSET_MASK) as usize;
            // Equal keys give equal lengths.
            if record.iter().zip(&self.entries[offset..]).all(|(one, other)| one == other) {
                return self.entries[offset - 1] as u32;
            }
            slot = self.candidate((slot + 1) & (self.slots.len() - 1), tag);
        }
        self.entries.push(self.count as u64);
        self.slots[slot] = tag | self.entries.len() as u64;
        self.entries.extend_from_slice(record);
        self.count += 1;
        (self.count - 1) as u32
    }

    /// For one more batch. Keeps half of the slots empty.
    fn make_room(&mut self) -> Result<()> {
        let needed = self.count + BATCH;
        if self.slots.len() >= 2 * needed {
            return Ok(());
        }
        ensure!(needed <= 1 << 31, Count, "a rank would keep over 2^31 names: use more ranks");
        self.slots = Vec::new();
        self.slots = memory::zeroed((2 * needed).next_power_of_two())?;
        let mut offset = 1;
        while let Some(&key) = self.entries.get(offset) {
            let (mut slot, tag) = self.place_of(key);
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (self.slots.len() - 1);
            }
            self.slots[slot] = tag | offset as u64;
            offset += record_len(key) + 1;
        }
        Ok(())
    }
}
