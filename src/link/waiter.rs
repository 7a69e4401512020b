//! How to pass the time until a peer acts, where we cannot block in MPI.

use std::time::{Duration, Instant};

use super::links::{Links, Way};
use crate::error::Result;
use crate::memory::Bytes;
use crate::mpi::Request;
use crate::stderr;

/// A few microseconds: longer than a peer that is running needs to answer.
const SPINS: u32 = 100;
/// Ranks move between cores, so we look again after this many further pauses.
const PAUSES_BETWEEN_LOOKS: u32 = 256;
/// Longer than a time slice: by now a thread that we do not know of may need this core.
const LONGEST_SPIN: Duration = Duration::from_millis(5);
/// A rank that is in one of MPI's own calls cannot be asked, so a long wait is worth a line.
const LONG_WAIT: Duration = Duration::from_secs(10);

/// Yielding helps a peer that needs this core. Any other program would keep it for a whole time
/// slice, which is thousands of small exchanges.
#[derive(Default)]
pub(super) struct Policy {
    shown_core: Option<usize>,
    shares_core: bool,
    pauses: u32,
    /// The call to name after a long wait.
    watched: Option<String>,
    /// MPI's own waits neither yield nor report.
    pub must_poll: bool,
}

impl Policy {
    pub fn watch(&mut self, call: Option<String>) {
        self.watched = call;
        self.must_poll = self.shares_core || self.is_watched();
    }

    pub fn is_watched(&self) -> bool {
        self.watched.is_some()
    }

    /// How often to look for a peer's answer before doing anything else.
    #[inline(always)]
    pub fn spins(&self) -> u32 {
        if self.shares_core { 1 } else { SPINS }
    }
}

/// One wait.
#[derive(Default)]
pub struct Waiter {
    spins: u32,
    since: Option<Instant>,
    is_overdue: bool,
    has_reported: bool,
    /// A receive that nothing matches. Testing it makes MPI progress everything; under Open MPI's
    /// PSM2 a probe would not move the user's non-blocking collectives.
    idle: Option<Request<&'static mut Bytes>>,
}

impl Waiter {
    #[inline]
    pub(super) fn is_spinning(&self) -> bool {
        self.spins < SPINS
    }

    /// Something has moved, so the next wait may be short.
    #[inline]
    pub fn restart(&mut self) {
        (self.spins, self.since, self.is_overdue) = (0, None, false);
    }
}

impl Links {
    /// Lets a little time pass.
    #[inline]
    pub fn pause(&mut self, waiter: &mut Waiter) -> Result<()> {
        if waiter.is_spinning() {
            waiter.spins += if self.waiting.shares_core { SPINS / 4 } else { 1 };
            std::hint::spin_loop();
            return Ok(());
        }
        self.pause_longer(waiter)
    }

    #[inline(never)]
    fn pause_longer(&mut self, waiter: &mut Waiter) -> Result<()> {
        // The peer may be stuck until a message of the user's own gets through.
        let rank = self.comm.rank;
        match &mut waiter.idle {
            Some(idle) => _ = idle.test()?,
            none => {
                *none = Some(self.comm.start_receive(rank, self.tags.head(), <_>::default())?)
            }
        }
        self.waiting.pauses = (self.waiting.pauses + 1) % PAUSES_BETWEEN_LOOKS;
        // On a busy machine that many pauses can take seconds, which would delay a report.
        if self.waiting.pauses == 0 || self.waiting.is_watched() {
            self.look_for_shared_core();
            let waited = waiter.since.get_or_insert_with(Instant::now).elapsed();
            waiter.is_overdue = waited > LONGEST_SPIN;
            if let Some(call) = self.waiting.watched.as_ref().filter(|_| waited > LONG_WAIT)
                && !std::mem::replace(&mut waiter.has_reported, true)
            {
                stderr::print(format_args!(
                    "rank {rank} has waited {LONG_WAIT:?} in {call} for the others"
                ));
            }
        }
        if self.waiting.shares_core || waiter.is_overdue || self.near.is_empty() {
            std::thread::yield_now();
        }
        Ok(())
    }

    pub(super) fn look_for_shared_core(&mut self) {
        if self.near.is_empty() {
            return;
        }
        let mut rings = self.near.iter().filter_map(|&id| match &self.links[id as usize].way {
            Way::Rings(link) => Some(&link.rings),
            _ => None,
        });
        let (core, policy) = (rustix::thread::sched_getcpu(), &mut self.waiting);
        if policy.shown_core.replace(core) != Some(core) {
            rings.clone().for_each(|rings| rings.outbound.show_core(core));
        }
        policy.shares_core = rings.any(|rings| rings.inbound.producer_is_on(core));
        policy.must_poll = policy.shares_core || policy.is_watched();
    }
}
