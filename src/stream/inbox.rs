//! Takes bundles from the rings and from MPI, and hands their runs to handlers or passes them on.
//!
//! Handlers send, so the outbox is never locked while one runs.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::bundle::{Run, Stamp, runs};
use super::engine::Sender;
use super::limits::{Hop, LONGEST_BUNDLE};
use super::outbox::{Channel, Outbox, Transfer, WAVE_LABEL};
use super::wave::{self, Wave};
use crate::error::Result;
use crate::link::shared::Inbound;
use crate::memory;
use crate::schedule::Layout;

const RECEIVES_A_CHANNEL: usize = 4;
/// How many bundles may be arriving in pieces at once.
const MOST_IN_PIECES: usize = 16;
/// So that one busy peer cannot keep a rank from the others, or from its own sends.
const MOST_RECORDS_A_TURN: usize = 16;

/// Gets the rank that sent a run, and its records.
type Handler = Box<dyn Fn(usize, *const u8, usize) + Send>;

/// What a stream does with the runs that reach it.
pub struct Receiver {
    pub record_size: usize,
    /// Whether the handler gets a copy that it may write to, aligned to 16.
    pub writes: bool,
    pub handler: Handler,
}

struct Ring {
    inbound: Inbound,
    hop: Hop,
    pieces: Vec<u8>,
}

/// A channel's receives in the order that they were posted, which keeps each sender's order.
#[derive(Default)]
struct Receives {
    first: u64,
    messages: VecDeque<Option<Vec<u8>>>,
}

pub struct Inbox {
    pub dispatch: Dispatch,
    pub wave: Wave,
    rings: Vec<Ring>,
    in_pieces: usize,
    receives: [Receives; 3],
}

pub struct Dispatch {
    pub receivers: FxHashMap<u32, Receiver>,
    /// How many runs ever arrived.
    pub runs: i64,
    /// Whether one was sent in a wave that this rank has yet to join.
    pub spoils_wave: bool,
    /// The runs since the last drain whose stream was freed here, and those that found no memory.
    pub orphans: i64,
    pub dropped: i64,
    rank: usize,
    scratch: Vec<u8>,
}

impl Inbox {
    pub fn new(layout: &Layout, rings: Vec<(usize, Inbound)>, outbox: &mut Outbox) -> Result<Self> {
        let ring = |(peer, inbound)| Ring {
            inbound,
            hop: Hop::between(layout, peer, layout.rank),
            pieces: Vec::new(),
        };
        let mut inbox = Self {
            dispatch: Dispatch {
                receivers: FxHashMap::default(),
                runs: 0,
                spoils_wave: false,
                orphans: 0,
                dropped: 0,
                rank: layout.rank,
                // Room to align the longest record to its own length.
                scratch: memory::zeroed(2 * LONGEST_BUNDLE)?,
            },
            wave: Wave::new(layout),
            rings: rings.into_iter().map(ring).collect(),
            in_pieces: 0,
            receives: Default::default(),
        };
        if inbox.rings.len() + 1 < layout.size {
            let first = (!layout.grid.is_flat()).then_some((Channel::FirstHops, LONGEST_BUNDLE));
            let others =
                [(Channel::LastHops, LONGEST_BUNDLE), (Channel::Waves, wave::MESSAGE_BYTES)];
            for (channel, room) in first.into_iter().chain(others) {
                for _ in 0..RECEIVES_A_CHANNEL {
                    inbox.post(channel, memory::with_capacity(room)?, outbox)?;
                }
            }
        }
        Ok(inbox)
    }

    pub fn has_rings(&self) -> bool {
        !self.rings.is_empty()
    }

    fn post(&mut self, channel: Channel, buffer: Vec<u8>, outbox: &mut Outbox) -> Result<()> {
        let Receives { first, messages } = &mut self.receives[channel as usize];
        let key = Transfer::Receive(channel, *first + messages.len() as u64);
        outbox.transfers.receive(key, outbox.tag(channel), buffer)?;
        messages.push_back(None);
        Ok(())
    }

    /// Takes note of one transfer that MPI has finished, and says whether there was one.
    pub fn ask_mpi(&mut self, outbox: &mut Outbox, blocks: bool) -> Result<bool> {
        match outbox.transfers.complete(blocks)? {
            Some((Transfer::Send(link), message)) => outbox.note_sent(link, message),
            Some((Transfer::Receive(channel, number), message)) => {
                let Receives { first, messages } = &mut self.receives[channel as usize];
                messages[(number - *first) as usize] = Some(message);
            }
            None => return Ok(false),
        }
        Ok(true)
    }

    /// Gives every link a turn, and says whether anything moved.
    pub fn turn(&mut self, sender: &Sender) -> Result<bool> {
        let mut moved = false;
        let (stamp, own) = {
            let outbox = &mut sender.lock()?.outbox;
            while self.ask_mpi(outbox, false)? {
                moved = true;
            }
            moved |= outbox.advance()?;
            (outbox.stamp, outbox.own.len())
        };
        for _ in 0..own {
            let bundle = sender.lock()?.outbox.own.pop_front().expect("only this takes them");
            self.dispatch.bundle(&bundle, stamp, sender);
            sender.lock()?.outbox.release(Hop::Last, bundle);
            moved = true;
        }
        for index in 0..self.rings.len() {
            for _ in 0..MOST_RECORDS_A_TURN {
                if !self.read_ring(index, stamp, sender)? {
                    break;
                }
                moved = true;
            }
        }
        for channel in [Channel::LastHops, Channel::FirstHops, Channel::Waves] {
            while self.read_message(channel, stamp, sender)? {
                moved = true;
            }
        }
        Ok(moved)
    }

    fn read_ring(&mut self, index: usize, now: Stamp, sender: &Sender) -> Result<bool> {
        let Ring { inbound, hop, pieces } = &mut self.rings[index];
        let Some(record) = inbound.peek() else { return Ok(false) };
        if record.label.number == WAVE_LABEL {
            inbound.consume(record, |message| self.wave.note(message));
            return Ok(true);
        }
        if pieces.is_empty() {
            if record.label.number != now.phase() || !sender.lock()?.outbox.accepts(*hop) {
                return Ok(false);
            }
            if record.len == record.label.total {
                inbound.consume(record, |bundle| self.dispatch.bundle(bundle, now, sender));
                return Ok(true);
            }
            if self.in_pieces == MOST_IN_PIECES {
                return Ok(false);
            }
            *pieces = memory::with_capacity(record.label.total)?;
            self.in_pieces += 1;
        }
        inbound.consume(record, |piece| pieces.extend_from_slice(piece));
        if pieces.len() == record.label.total {
            self.in_pieces -= 1;
            self.dispatch.bundle(&std::mem::take(pieces), now, sender);
        }
        Ok(true)
    }

    fn read_message(&mut self, channel: Channel, now: Stamp, sender: &Sender) -> Result<bool> {
        let receives = &mut self.receives[channel as usize];
        let Some(Some(message)) = receives.messages.front() else { return Ok(false) };
        if channel == Channel::Waves {
            self.wave.note(message);
        } else {
            // Once a bundle of the next phase has come, none of this phase can be behind it.
            let is_early = runs(message).next().is_some_and(|run| run.1.phase() != now.phase());
            let hop = if channel == Channel::FirstHops { Hop::First } else { Hop::Last };
            if is_early || !sender.lock()?.outbox.accepts(hop) {
                return Ok(false);
            }
            self.dispatch.bundle(message, now, sender);
        }
        let buffer = receives.messages.pop_front().flatten().expect("it was just read");
        receives.first += 1;
        self.post(channel, buffer, &mut sender.lock()?.outbox).map(|()| true)
    }
}

impl Dispatch {
    fn bundle(&mut self, bundle: &[u8], now: Stamp, sender: &Sender) {
        for (run, stamp) in runs(bundle) {
            self.runs += 1;
            self.spoils_wave |= stamp == now.after_wave();
            if run.to == self.rank {
                self.handle(run);
            } else if sender.lock().and_then(|mut it| it.outbox.add(run)).is_err() {
                self.dropped += 1;
            }
        }
    }

    fn handle(&mut self, Run { stream, from, records, .. }: Run) {
        let Some(receiver) = self.receivers.get(&stream) else {
            self.orphans += 1;
            return;
        };
        // A type's alignment divides its size.
        let alignment = 1 << receiver.record_size.trailing_zeros();
        let mut start = records.as_ptr();
        if receiver.writes || !start.addr().is_multiple_of(alignment) {
            let skipped = self.scratch.as_ptr().addr().wrapping_neg() % alignment.max(16);
            let copy = &mut self.scratch[skipped..][..records.len()];
            copy.copy_from_slice(records);
            start = copy.as_mut_ptr();
        }
        (receiver.handler)(from, start, records.len());
    }
}
