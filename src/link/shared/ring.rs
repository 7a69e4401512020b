//! A queue of labelled records from one process to another, written and read in place.
//!
//! The memory starts zeroed and holds a count of released records, a ring of slots, and an arena.
//! A slot announces one record and carries it if it is short, so that such a record costs one
//! cache miss. Longer ones lie in the arena, each in one piece.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};

use super::LEAST_BYTES_STREAMED;

const MOST_SLOTS: usize = 64;
const LINE: usize = 64;
/// Beyond this, a reader's own look-ahead takes over.
const MOST_BYTES_FETCHED: usize = 1 << 10;

const HEADER_BYTES: usize = 2 * LINE;
// In the header: the consumer's count, and the core that the producer last ran on, plus one.
const RELEASED: usize = 0;
const CORE: usize = LINE;

// Within a slot. The first word is the record's number plus one, and is written last.
const MESSAGE: usize = 8;
const TOTAL: usize = 16;
const PLACE: usize = 24;
const INLINE: usize = 32;

/// The memory under a ring. The model checker supplies one of its own.
pub trait Medium {
    fn len(&self) -> usize;
    fn load(&self, offset: usize, order: Ordering) -> u64;
    fn store(&self, offset: usize, value: u64, order: Ordering);
    /// Hints that the cache line at `offset` will soon be written.
    fn claim(&self, _offset: usize) {}
    /// Hints that it will soon be read.
    fn fetch(&self, _offset: usize) {}
    /// # Safety
    /// Nobody else reads or writes the range meanwhile.
    unsafe fn write<R>(&self, range: Range<usize>, fill: impl FnOnce(&mut [u8]) -> R) -> R;
    /// # Safety
    /// Nobody writes the range meanwhile.
    unsafe fn read<R>(&self, range: Range<usize>, look: impl FnOnce(&[u8]) -> R) -> R;
}

/// Which message a record is part of, and that message's length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    pub number: u64,
    pub total: usize,
}

/// The slots of a ring: a power of two of them, in at most a quarter of its memory.
#[derive(Clone, Copy)]
struct Slots {
    count: u64,
    bytes: usize,
}

impl Slots {
    fn of(medium: &impl Medium) -> Self {
        let bytes = slot_bytes(medium.len());
        Self { count: 1 << (medium.len() / 4 / bytes).clamp(1, MOST_SLOTS).ilog2(), bytes }
    }

    #[inline(always)]
    fn offset(self, number: u64) -> usize {
        HEADER_BYTES + self.bytes * (number & (self.count - 1)) as usize
    }

    /// Where the arena starts.
    #[inline(always)]
    fn end(self) -> usize {
        HEADER_BYTES + self.bytes * self.count as usize
    }
}

/// Whole pairs of cache lines, as processors fetch those together.
const fn slot_bytes(ring_bytes: usize) -> usize {
    if ring_bytes < 128 << 10 { 128 } else { 640 }
}

/// The memory of a ring that has every slot, and an arena of this capacity.
pub const fn footprint(capacity: usize) -> usize {
    HEADER_BYTES + slot_bytes(capacity) * MOST_SLOTS + capacity
}

/// Shows the cache lines of some bytes, but for the first.
#[inline(always)]
fn for_each_further_line(start: usize, len: usize, visit: impl Fn(usize)) {
    let mut line = (start | (LINE - 1)) + 1;
    while line < start + len {
        visit(line);
        line += LINE;
    }
}

pub struct Producer<M> {
    medium: M,
    slots: Slots,
    pushed: u64,
    /// As last read: the consumer's cache line is fetched only when room runs out.
    released: u64,
    /// The unreleased records in the arena, oldest first: each one's number, and where it starts.
    parts: VecDeque<(u64, usize)>,
    /// Where the newest ends.
    head: usize,
}

impl<M: Medium> Producer<M> {
    /// The medium has under 4 GiB, in whole cache lines.
    pub fn new(medium: M) -> Self {
        let slots = Slots::of(&medium);
        let parts = VecDeque::with_capacity(slots.count as usize);
        Self { medium, slots, pushed: 0, released: 0, parts, head: 0 }
    }

    /// The longest record, which fits once all earlier ones are consumed.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.medium.len() - self.slots.end()
    }

    pub fn show_core(&self, core: usize) {
        self.medium.store(CORE, core as u64 + 1, Relaxed);
    }

    /// Lets `fill` write a record of `len` bytes, aligned to 32, unless there is no room yet.
    #[inline(always)]
    pub fn push<R>(
        &mut self,
        label: Label,
        len: usize,
        fill: impl FnOnce(&mut [u8]) -> R,
    ) -> Option<R> {
        if self.pushed - self.released == self.slots.count {
            self.released = self.medium.load(RELEASED, Acquire);
            (self.pushed - self.released < self.slots.count).then_some(())?;
        }
        let (slot, is_inline) = (self.slots.offset(self.pushed), len <= self.slots.bytes - INLINE);
        let start = if is_inline { slot + INLINE } else { self.take_arena(len)? };
        // SAFETY: the consumer has released whatever lay here, and has not heard of this record.
        let result = unsafe { self.medium.write(start..start + len, fill) };
        self.pushed += 1;
        crate::traffic::count(len);
        self.medium.store(slot + MESSAGE, label.number, Relaxed);
        self.medium.store(slot + TOTAL, label.total as u64, Relaxed);
        self.medium.store(slot + PLACE, (start << 32 | len) as u64, Relaxed);
        self.medium.store(slot, self.pushed, Release);
        // Lines are taken back from the consumer early, for more records like this one. The next
        // slot is left alone, as the consumer is watching it.
        let later = self.slots.offset(self.pushed + 1);
        self.medium.claim(later);
        match is_inline {
            true => for_each_further_line(later + INLINE, len, |line| self.medium.claim(line)),
            false => self.claim_arena(len),
        }
        Some(result)
    }

    /// Gives the next record its part of the arena, and says where that starts in the memory.
    #[inline(never)]
    fn take_arena(&mut self, len: usize) -> Option<usize> {
        let part = self.find_room(len).or_else(|| {
            self.released = self.medium.load(RELEASED, Acquire);
            self.find_room(len)
        })?;
        self.head = part.end;
        self.parts.push_back((self.pushed, part.start));
        Some(self.slots.end() + part.start)
    }

    /// Lines that may bypass the cache are left alone.
    #[inline(never)]
    fn claim_arena(&mut self, len: usize) {
        let part = (len < LEAST_BYTES_STREAMED).then(|| self.find_room(len)).flatten();
        part.unwrap_or_default()
            .step_by(LINE)
            .for_each(|line| self.medium.claim(self.slots.end() + line));
    }

    #[inline(always)]
    fn find_room(&mut self, len: usize) -> Option<Range<usize>> {
        let (len, head, capacity) = (len.next_multiple_of(LINE), self.head, self.capacity());
        let within = |start: usize, end: usize| (start + len <= end).then_some(start..start + len);
        while self.parts.front().is_some_and(|part| part.0 < self.released) {
            self.parts.pop_front();
        }
        match self.parts.front() {
            None => within(0, capacity),
            Some(&(_, tail)) if tail < head => within(head, capacity).or(within(0, tail)),
            Some(&(_, tail)) => within(head, tail),
        }
    }
}

/// The oldest record that has arrived and is not yet consumed.
#[derive(Clone, Copy)]
pub struct Record {
    pub label: Label,
    pub len: usize,
    start: usize,
    number: u64,
}

pub struct Consumer<M> {
    medium: M,
    slots: Slots,
    consumed: u64,
}

impl<M: Medium> Consumer<M> {
    pub fn new(medium: M) -> Self {
        Self { slots: Slots::of(&medium), medium, consumed: 0 }
    }

    /// As [`Producer::capacity`].
    pub fn capacity(&self) -> usize {
        self.medium.len() - self.slots.end()
    }

    pub fn producer_is_on(&self, core: usize) -> bool {
        self.medium.load(CORE, Relaxed) == core as u64 + 1
    }

    #[inline(always)]
    pub fn peek(&self) -> Option<Record> {
        let (number, slot) = (self.consumed, self.slots.offset(self.consumed));
        if self.medium.load(slot, Acquire) != number + 1 {
            return None;
        }
        let field = |offset| self.medium.load(slot + offset, Relaxed);
        let (label, place) =
            (Label { number: field(MESSAGE), total: field(TOTAL) as usize }, field(PLACE));
        Some(Record { label, len: place as u32 as usize, start: (place >> 32) as usize, number })
    }

    /// Asks for the rest of the next slot, if a record of this length would lie there. Done while
    /// waiting, it lets those lines travel beside the first and not after it.
    #[inline(always)]
    pub fn fetch_slot(&self, len: usize) {
        if len <= self.slots.bytes - INLINE {
            let start = self.slots.offset(self.consumed) + INLINE;
            for_each_further_line(start, len, |line| self.medium.fetch(line));
        }
    }

    /// Shows `look` the record that `peek` gave, and gives its room back.
    #[inline(always)]
    pub fn consume<R>(&mut self, record: Record, look: impl FnOnce(&[u8]) -> R) -> R {
        assert!(record.number == self.consumed);
        // A reader that parses would otherwise wait for one line after another.
        for_each_further_line(record.start, record.len.min(MOST_BYTES_FETCHED), |line| {
            self.medium.fetch(line)
        });
        // SAFETY: the producer published the record, and leaves it alone until it is released.
        let result = unsafe { self.medium.read(record.start..record.start + record.len, look) };
        self.consumed += 1;
        // Slots alone go back in fours, or a producer that is ahead would fight over the count.
        if record.start >= self.slots.end() || self.consumed & 3 & (self.slots.count - 1) == 0 {
            self.medium.store(RELEASED, self.consumed, Release);
        }
        result
    }
}
