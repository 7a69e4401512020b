//! The buffers that sends append to: one for each stream and rank that is in use.
//!
//! A lane is *open* from a send until it is flushed for a drain. One that is closed shows no room,
//! so the first send of a phase comes here, and a drain need not look at every rank's lane.

use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::bundle::Run;
use super::limits::{FIRST_LANE_BYTES, LANE_BYTES_IN_ALL, LANE_BYTES_TO_GROW};
use super::outbox::Outbox;
use crate::error::{Result, ensure};
use crate::memory;

/// Where the next record goes, and where the room ends, as the header's inline send sees them.
pub type Lane = [AtomicPtr<u8>; 2];

/// What it costs to keep track of a buffer.
const OVERHEAD_BYTES: usize = 64;

struct Table {
    lanes: Arc<Vec<Lane>>,
    buffers: FxHashMap<usize, Vec<u8>>,
    has_sent: bool,
    bytes_sent: u64,
}

#[derive(Default)]
pub struct Lanes {
    tables: FxHashMap<u32, Table>,
    /// Each open lane's stream and rank.
    open: Vec<(u32, usize)>,
    bytes: usize,
}

fn charge(len: usize) -> usize {
    if len == 0 { 0 } else { len + OVERHEAD_BYTES }
}

impl Table {
    /// How many of a lane's bytes are used, and how many free. `None` if it is closed.
    fn fill(&self, to: usize) -> Option<(usize, usize)> {
        let [next, end] = self.lanes[to].each_ref().map(|it| it.load(Relaxed).addr());
        (end != 0).then(|| (self.buffers[&to].len() - (end - next), end - next))
    }

    /// Hands an open lane's records to the outbox, and leaves the lane empty.
    fn flush(&mut self, stream: u32, to: usize, outbox: &mut Outbox) -> Result<()> {
        let Some((used @ 1.., _)) = self.fill(to) else { return Ok(()) };
        let from = outbox.rank();
        outbox.add(Run { stream, from, to, records: &self.buffers[&to][..used] })?;
        self.bytes_sent += if to == from { 0 } else { used as u64 };
        self.show(to, 0);
        Ok(())
    }

    fn show(&mut self, to: usize, used: usize) {
        let buffer = self.buffers.get_mut(&to).expect("an open lane has a buffer");
        let (room, [next, end]) = (buffer[used..].as_mut_ptr_range(), &self.lanes[to]);
        next.store(room.start, Relaxed);
        end.store(room.end, Relaxed);
    }
}

impl Lanes {
    pub fn add(&mut self, stream: u32, lanes: Arc<Vec<Lane>>) {
        let table = Table { lanes, buffers: <_>::default(), has_sent: false, bytes_sent: 0 };
        self.tables.insert(stream, table);
    }

    pub fn remove(&mut self, stream: u32) -> Result<()> {
        let table = self.table(stream);
        ensure!(!table.has_sent, Other, "this rank has sent on the stream since the last drain");
        self.bytes -= table.buffers.values().map(|it| charge(it.len())).sum::<usize>();
        self.tables.remove(&stream);
        Ok(())
    }

    fn table(&mut self, stream: u32) -> &mut Table {
        self.tables.get_mut(&stream).expect("the stream is not closed")
    }

    /// See [`super::Stream::send`].
    pub fn append(
        &mut self,
        (stream, to): (u32, usize),
        room: usize,
        outbox: &mut Outbox,
        append: impl FnOnce(&mut [u8], usize) -> usize,
    ) -> Result<()> {
        let used = match self.table(stream).fill(to) {
            Some((used, free)) if free >= room => used,
            _ => self.make_room(stream, to, room, outbox).map(|()| 0)?,
        };
        let table = self.table(stream);
        let used = append(table.buffers.get_mut(&to).expect("the lane is open"), used);
        table.show(to, used);
        table.has_sent = true;
        Ok(())
    }

    /// Leaves the lane open and empty. One that has filled up gets a longer buffer.
    fn make_room(
        &mut self,
        stream: u32,
        to: usize,
        room: usize,
        outbox: &mut Outbox,
    ) -> Result<()> {
        let total = self.bytes;
        let table = self.table(stream);
        let mut is_open = table.fill(to).is_some();
        table.flush(stream, to, outbox)?;
        let mut old = table.buffers.get(&to).map_or(0, Vec::len);
        let grown = (4 * old).min(outbox.limits.lane);
        let grows = is_open && total + grown <= LANE_BYTES_TO_GROW + old;
        let len = old.max(room).max(if grows { grown } else { FIRST_LANE_BYTES });
        if len > old {
            if total + charge(len) - charge(old) > LANE_BYTES_IN_ALL {
                self.flush_all(outbox)?;
                self.tables.values_mut().for_each(|table| table.buffers = <_>::default());
                (self.bytes, old, is_open) = (0, 0, false);
            }
            let buffer = memory::blank(len)?;
            self.table(stream).buffers.insert(to, buffer);
            self.bytes += charge(len) - charge(old);
        }
        if !is_open {
            self.open.push((stream, to));
        }
        self.table(stream).show(to, 0);
        Ok(())
    }

    /// Flushes and closes every lane, and says whether any was open.
    pub fn flush_all(&mut self, outbox: &mut Outbox) -> Result<bool> {
        let had_open = !self.open.is_empty();
        while let Some(&(stream, to)) = self.open.last() {
            let table = self.table(stream);
            table.flush(stream, to, outbox)?;
            table.lanes[to].iter().for_each(|it| it.store(null_mut(), Relaxed));
            self.open.pop();
        }
        Ok(had_open)
    }

    pub fn note_drain(&mut self) {
        self.tables.values_mut().for_each(|table| table.has_sent = false);
    }

    pub fn take_bytes_sent(&mut self, stream: u32) -> u64 {
        std::mem::take(&mut self.table(stream).bytes_sent)
    }
}
