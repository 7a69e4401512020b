//! A queue of labelled records from one process to another, written and read in place.
//!
//! The memory starts zeroed and holds a count of released records, a ring of slots, and an arena.
//! A slot announces one record and carries it if it is short, so that such a record costs one
//! cache miss. Longer ones lie in the arena, each in one piece.

use std::ops::Range;
use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};

/// Two cache lines, as processors fetch them in pairs.
const SLOT_BYTES: usize = 128;
pub(super) const SLOTS: u64 = u64::BITS as u64;
const RELEASED: usize = 0;
const ARENA: usize = SLOT_BYTES * (1 + SLOTS as usize);
const LINE: usize = 64;
/// Longer records hide the wait for their cache lines by themselves.
const MOST_BYTES_CLAIMED: usize = 2048;

// Within a slot. The first word is the record's number plus one, and is written last.
const LABEL: usize = 8;
const START: usize = 16;
const LEN: usize = 24;
const INLINE: usize = 32;

/// The memory under a ring. The model checker supplies one of its own.
pub trait Medium {
    fn len(&self) -> usize;
    fn load(&self, offset: usize, order: Ordering) -> u64;
    fn store(&self, offset: usize, value: u64, order: Ordering);
    /// Hints that the cache line at `offset` will soon be written.
    fn claim(&self, _offset: usize) {}
    /// # Safety
    /// Nobody else reads or writes the range meanwhile.
    unsafe fn write<R>(&self, range: Range<usize>, fill: impl FnOnce(&mut [u8]) -> R) -> R;
    /// # Safety
    /// Nobody writes the range meanwhile.
    unsafe fn read<R>(&self, range: Range<usize>, look: impl FnOnce(&[u8]) -> R) -> R;
}

/// The bytes of a ring whose arena has this capacity.
pub fn footprint(capacity: usize) -> usize {
    ARENA + capacity.next_multiple_of(LINE)
}

fn slot_of(number: u64) -> usize {
    SLOT_BYTES * (1 + (number % SLOTS) as usize)
}

pub struct Producer<M> {
    medium: M,
    pushed: u64,
    /// As last read: the consumer's cache line is fetched only when room runs out.
    released: u64,
    /// The part of the arena that each slot's record has, and the end of the newest such part.
    parts: Box<[Range<usize>; SLOTS as usize]>,
    head: usize,
    /// No unreleased record before this one has a part of the arena.
    oldest_in_arena: u64,
}

impl<M: Medium> Producer<M> {
    pub fn new(medium: M) -> Self {
        let parts = Box::new([const { 0..0 }; SLOTS as usize]);
        Self { medium, pushed: 0, released: 0, parts, head: 0, oldest_in_arena: 0 }
    }

    /// The longest record, which fits once all earlier ones are released.
    pub fn capacity(&self) -> usize {
        self.medium.len() - ARENA
    }

    /// Lets `fill` write a record of `len` bytes, aligned to 32, unless there is no room yet.
    #[inline]
    pub fn push<R>(
        &mut self,
        label: u64,
        len: usize,
        fill: impl FnOnce(&mut [u8]) -> R,
    ) -> Option<R> {
        let part = self.find_room(len).or_else(|| {
            self.released = self.medium.load(RELEASED, Acquire);
            self.find_room(len)
        })?;
        let slot = slot_of(self.pushed);
        let mut start = slot + INLINE;
        if !part.is_empty() {
            start = ARENA + part.start;
            self.head = part.end;
        }
        self.parts[(self.pushed % SLOTS) as usize] = part;
        // SAFETY: the consumer has released whatever lay here, and has not heard of this record.
        let result = unsafe { self.medium.write(start..start + len, fill) };
        self.pushed += 1;
        crate::traffic::count(len);
        self.medium.store(slot + LABEL, label, Relaxed);
        self.medium.store(slot + START, start as u64, Relaxed);
        self.medium.store(slot + LEN, len as u64, Relaxed);
        self.medium.store(slot, self.pushed, Release);
        self.claim_ahead(len);
        Some(result)
    }

    /// Takes lines back from the consumer early, for more records like the last. The next slot is
    /// left alone, as the consumer is watching it.
    #[inline]
    fn claim_ahead(&mut self, len: usize) {
        self.medium.claim(slot_of(self.pushed + 1));
        if (SLOT_BYTES - INLINE + 1..=MOST_BYTES_CLAIMED).contains(&len) {
            let part = self.find_room(len).unwrap_or_default();
            part.step_by(LINE).for_each(|line| self.medium.claim(ARENA + line));
        }
    }

    /// The part of the arena for the next record, which is empty if the slot can carry it.
    #[inline]
    fn find_room(&mut self, len: usize) -> Option<Range<usize>> {
        if self.pushed - self.released == SLOTS {
            return None;
        }
        if len <= SLOT_BYTES - INLINE {
            return Some(0..0);
        }
        let (len, head, capacity) = (len.next_multiple_of(LINE), self.head, self.capacity());
        let within = |start: usize, end: usize| (start + len <= end).then_some(start..start + len);
        match self.tail() {
            None => within(0, capacity),
            Some(tail) if tail < head => within(head, capacity).or(within(0, tail)),
            Some(tail) => within(head, tail),
        }
    }

    /// Where the oldest unreleased record in the arena starts.
    #[inline]
    fn tail(&mut self) -> Option<usize> {
        self.oldest_in_arena = self.oldest_in_arena.max(self.released);
        while self.oldest_in_arena < self.pushed {
            let part = &self.parts[(self.oldest_in_arena % SLOTS) as usize];
            if !part.is_empty() {
                return Some(part.start);
            }
            self.oldest_in_arena += 1;
        }
        None
    }
}

/// A record that has arrived. It keeps its room until the consumer that gave it out consumes it.
#[must_use]
pub struct Record {
    pub label: u64,
    number: u64,
    bytes: Range<usize>,
}

pub struct Consumer<M> {
    medium: M,
    taken: u64,
    released: u64,
    /// Bit i: record `released + i` is consumed, but an older one is not.
    consumed: u64,
}

impl<M: Medium> Consumer<M> {
    pub fn new(medium: M) -> Self {
        Self { medium, taken: 0, released: 0, consumed: 0 }
    }

    /// The next record, if it has arrived.
    #[inline]
    pub fn take(&mut self) -> Option<Record> {
        let (number, slot) = (self.taken, slot_of(self.taken));
        if self.medium.load(slot, Acquire) != number + 1 {
            return None;
        }
        self.taken += 1;
        let field = |offset| self.medium.load(slot + offset, Relaxed);
        let start = field(START) as usize;
        Some(Record { label: field(LABEL), number, bytes: start..start + field(LEN) as usize })
    }

    /// Shows a record to `look`, and gives its room back. Records may be consumed in any order.
    #[inline]
    pub fn consume<R>(&mut self, record: Record, look: impl FnOnce(&[u8]) -> R) -> R {
        // SAFETY: the producer published the record, and leaves it alone until it is released.
        let result = unsafe { self.medium.read(record.bytes, look) };
        self.consumed |= 1 << (record.number - self.released);
        let oldest = self.consumed.trailing_ones();
        if oldest > 0 {
            self.consumed = self.consumed.unbounded_shr(oldest);
            self.released += u64::from(oldest);
            self.medium.store(RELEASED, self.released, Release);
        }
        result
    }
}
