//! What the streams of one communicator share, and the two loops that drive it: the wait of a
//! send, and the drain.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use try_lock::{Locked, TryLock};

use super::inbox::{Inbox, Receiver};
use super::lanes::{Lane, Lanes};
use super::limits::{RING_BYTES_EACH, RING_BYTES_IN_ALL};
use super::outbox::Outbox;
use super::wave::Sums;
use crate::comm::{Context, StreamTags};
use crate::error::{Class, Result, ensure};
use crate::link::Waiter;
use crate::mpi::{Attribute, Comm, after_last_call};
use crate::stderr;

/// A sender looks at what has arrived each time that it has flushed about this much.
const WORK_BETWEEN_TURNS: usize = 8 << 10;
/// The last of a wave's sums counts the ranks that lost runs: one cause in each half.
const HALF_BITS: u32 = 32;

static OF_COMMUNICATOR: Attribute<Arc<Engine>> = Attribute::new();
/// Streams may outlive their communicator, and MPI too.
static ALL: Mutex<Vec<Weak<Engine>>> = Mutex::new(Vec::new());

pub struct Engine {
    /// Locked throughout a turn, so a call that finds it locked comes from a handler.
    inbox: TryLock<Inbox>,
    sender: Sender,
    context: Arc<Context>,
    /// Ids are never used again, so a record cannot reach a later stream.
    next_id: AtomicU32,
    has_sent: AtomicBool,
}

pub struct Sender(TryLock<Outgoing>);

pub struct Outgoing {
    lanes: Lanes,
    pub outbox: Outbox,
}

impl Sender {
    pub fn lock(&self) -> Result<Locked<'_, Outgoing>> {
        let busy = || Class::Other.because("another thread is using this communicator's streams");
        self.0.try_lock().ok_or_else(busy)
    }
}

impl Outgoing {
    /// Sends off all records, and says whether that may have made work for this rank.
    fn flush(&mut self, keeps_last_hops: bool) -> Result<bool> {
        let had_open_lanes = self.lanes.flush_all(&mut self.outbox)?;
        self.outbox.close_all(keeps_last_hops)?;
        Ok(had_open_lanes || !self.outbox.own.is_empty())
    }
}

fn live() -> Vec<Arc<Engine>> {
    ALL.lock().iter().filter_map(Weak::upgrade).collect()
}

/// Whether this rank has sent on any of a communicator's streams since the last drain.
pub fn has_undrained(context: &Context) -> bool {
    live().iter().any(|it| std::ptr::eq(&*it.context, context) && it.has_sent.load(Relaxed))
}

impl Engine {
    /// Collective the first time. It then lasts as long as the communicator or any of its streams.
    pub fn of<'c>(comm: &'c Comm, context: &Arc<Context>) -> Result<&'c Arc<Self>> {
        static HOOK: OnceLock<Result<()>> = OnceLock::new();
        if let Some(engine) = OF_COMMUNICATOR.get(comm)? {
            return Ok(engine);
        }
        let mut outbox = Outbox::new(context.clone(), StreamTags::agree(context, comm)?);
        let mut inbound = Vec::new();
        for (peer, rings) in context.connect_node(RING_BYTES_EACH, RING_BYTES_IN_ALL)? {
            outbox.adopt(peer, rings.outbound, rings.copier);
            inbound.push((peer, rings.inbound));
        }
        let inbox = context.agree(Inbox::new(&context.layout, inbound, &mut outbox))?;
        let engine = Arc::new(Self {
            inbox: TryLock::new(inbox),
            sender: Sender(TryLock::new(Outgoing { lanes: Lanes::default(), outbox })),
            context: context.clone(),
            next_id: AtomicU32::new(0),
            has_sent: AtomicBool::new(false),
        });
        HOOK.get_or_init(|| after_last_call(|| live().iter().for_each(|it| it.stop()))).clone()?;
        let mut all = ALL.lock();
        all.retain(|it| it.strong_count() > 0);
        all.push(Arc::downgrade(&engine));
        drop(all);
        OF_COMMUNICATOR.set(comm, engine)
    }

    /// MPI is ending, and must not be left with our receives.
    fn stop(&self) {
        if self.context.settings.check && self.has_sent.load(Relaxed) {
            let rank = self.context.rank();
            stderr::print(format_args!("rank {rank} called MPI_Finalize() before it drained"));
        }
        if let Ok(mut outgoing) = self.sender.lock() {
            outgoing.outbox.transfers.abandon();
        }
    }

    fn outside_handlers(&self) -> Result<Locked<'_, Inbox>> {
        self.inbox.try_lock().ok_or_else(|| Class::Other.because("a handler may only send"))
    }

    pub fn add(&self, receiver: Receiver, lanes: Arc<Vec<Lane>>) -> Result<u32> {
        let id = self.next_id.fetch_add(1, Relaxed);
        self.outside_handlers()?.dispatch.receivers.insert(id, receiver);
        self.sender.lock()?.lanes.add(id, lanes);
        Ok(id)
    }

    pub fn remove(&self, stream: u32) -> Result<()> {
        let mut inbox = self.outside_handlers()?;
        self.sender.lock()?.lanes.remove(stream)?;
        inbox.dispatch.receivers.remove(&stream);
        Ok(())
    }

    pub fn take_bytes_sent(&self, stream: u32) -> Result<u64> {
        Ok(self.sender.lock()?.lanes.take_bytes_sent(stream))
    }

    pub fn send(
        &self,
        stream: u32,
        to: usize,
        room: usize,
        append: impl FnOnce(&mut [u8], usize) -> usize,
    ) -> Result<()> {
        let is_due = {
            let Outgoing { lanes, outbox } = &mut *self.sender.lock()?;
            lanes.append((stream, to), room, outbox, append)?;
            outbox.work >= WORK_BETWEEN_TURNS || outbox.is_full()
        };
        self.has_sent.store(true, Relaxed);
        match is_due.then(|| self.inbox.try_lock()).flatten() {
            Some(mut inbox) => self.watching("a stream's send", || self.await_room(&mut inbox)),
            None => Ok(()),
        }
    }

    fn await_room(&self, inbox: &mut Inbox) -> Result<()> {
        let mut waiter = Waiter::default();
        loop {
            let moved = inbox.turn(&self.sender)?;
            let outbox = &mut self.sender.lock()?.outbox;
            if !outbox.is_full() {
                outbox.work = 0;
                return Ok(());
            }
            self.pause(moved, inbox, outbox, &mut waiter)?;
        }
    }

    pub fn drain(&self, pending: &dyn Fn() -> i64) -> Result<i64> {
        let inbox = &mut *self.outside_handlers()?;
        let [_, _, total, losses] = self.watching("a drain", || self.run_waves(inbox, pending))?;
        let Outgoing { lanes, outbox } = &mut *self.sender.lock()?;
        outbox.stamp = outbox.stamp.after_drain();
        lanes.note_drain();
        self.has_sent.store(false, Relaxed);
        (inbox.dispatch.orphans, inbox.dispatch.dropped) = (0, 0);
        ensure!(losses >> HALF_BITS == 0, NoMem, "a rank had no memory for records that it relays");
        ensure!(losses == 0, Other, "records were sent to a rank that had freed their stream");
        Ok(total)
    }

    /// Works until a wave shows that nothing is left, and gives that wave's sums.
    fn run_waves(&self, inbox: &mut Inbox, pending: &dyn Fn() -> i64) -> Result<Sums> {
        let mut waiter = Waiter::default();
        // Until the first wave is over, more runs will come that can share a relay's bundles.
        let mut keeps_last_hops = !self.context.layout.grid.is_flat();
        let mut last = None;
        self.sender.lock()?.flush(keeps_last_hops)?;
        loop {
            let mut moved = inbox.turn(&self.sender)?;
            let mut outgoing = self.sender.lock()?;
            // While there is work, lanes are left to fill, and a wave would be in vain.
            if !moved && last.is_none() {
                moved = outgoing.flush(keeps_last_hops)?;
                if !moved && !inbox.wave.is_running() && !outgoing.outbox.has_queues() {
                    Self::join_wave(inbox, &mut outgoing.outbox, pending());
                }
            }
            match inbox.wave.advance(&mut outgoing.outbox)? {
                Some(sums @ [0, 0, ..]) => last = Some(sums),
                Some(_) => (moved, keeps_last_hops) = (true, false),
                None => {}
            }
            // Other ranks still need this one's last messages of the wave.
            if let Some(sums) = last.filter(|_| outgoing.outbox.is_empty()) {
                return Ok(sums);
            }
            self.pause(moved, inbox, &mut outgoing.outbox, &mut waiter)?;
        }
    }

    fn join_wave(inbox: &mut Inbox, outbox: &mut Outbox, pending: i64) {
        let seen = &mut inbox.dispatch;
        let spoils = std::mem::take(&mut seen.spoils_wave).into();
        let losses = seen.dropped.min(1) << HALF_BITS | seen.orphans.min(1);
        inbox.wave.join([outbox.runs - seen.runs, spoils, pending, losses]);
        outbox.stamp = outbox.stamp.after_wave();
    }

    /// Unless something has moved, lets time pass: in MPI, if nothing can come any other way.
    fn pause(
        &self,
        moved: bool,
        inbox: &mut Inbox,
        outbox: &mut Outbox,
        waiter: &mut Waiter,
    ) -> Result<()> {
        if moved {
            waiter.restart();
            Ok(())
        } else if inbox.has_rings() || self.context.settings.check {
            self.context.pause(waiter)
        } else {
            inbox.ask_mpi(outbox, true).map(drop)
        }
    }

    fn watching<T>(&self, call: &str, body: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.context.settings.check { self.context.watching(call, body) } else { body() }
    }
}
