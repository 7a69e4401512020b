//! How to pass the time until a peer acts, where we cannot block in MPI.

use std::time::{Duration, Instant};

use super::near::Near;
use crate::error::Result;
use crate::mpi::PrivateComm;
use crate::stderr;
use crate::transport::tags::Tags;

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
pub(super) struct Patience {
    shown_core: Option<usize>,
    shares_core: bool,
    pauses: u32,
    /// The call to name after a long wait.
    pub watched: Option<String>,
}

impl Patience {
    /// MPI's own waits neither yield nor report.
    #[inline]
    pub fn may_block(&self) -> bool {
        !self.shares_core && self.watched.is_none()
    }

    /// How often to look for a peer's answer before doing anything else.
    #[inline]
    pub fn spins(&self) -> u32 {
        if self.shares_core { 1 } else { SPINS }
    }

    pub fn look_around(&mut self, near: &[Near]) {
        if near.is_empty() {
            return;
        }
        let core = rustix::thread::sched_getcpu();
        if self.shown_core.replace(core) != Some(core) {
            near.iter().for_each(|near| near.rings.outbound.show_core(core));
        }
        self.shares_core = near.iter().any(|near| near.rings.inbound.producer_is_on(core));
    }
}

/// One wait.
#[derive(Default)]
pub struct Waiter {
    spins: u32,
    since: Option<Instant>,
    is_overdue: bool,
    has_reported: bool,
}

impl Waiter {
    #[inline]
    pub fn is_spinning(&self) -> bool {
        self.spins < SPINS
    }

    #[inline]
    pub(super) fn pause(
        &mut self,
        comm: &PrivateComm,
        tags: Tags,
        patience: &mut Patience,
        near: &[Near],
    ) -> Result<()> {
        if self.is_spinning() {
            self.spins += if patience.shares_core { SPINS / 4 } else { 1 };
            std::hint::spin_loop();
            return Ok(());
        }
        self.linger(comm, tags, patience, near)
    }

    #[inline(never)]
    fn linger(
        &mut self,
        comm: &PrivateComm,
        tags: Tags,
        patience: &mut Patience,
        near: &[Near],
    ) -> Result<()> {
        // The peer may be stuck until a message of the user's own gets through.
        comm.probe(Some(comm.rank), tags.head())?;
        patience.pauses = (patience.pauses + 1) % PAUSES_BETWEEN_LOOKS;
        // On a busy machine that many pauses can take seconds, which would delay a report.
        if patience.pauses == 0 || patience.watched.is_some() {
            patience.look_around(near);
            let waited = self.since.get_or_insert_with(Instant::now).elapsed();
            self.is_overdue = waited > LONGEST_SPIN;
            if let Some(call) = patience.watched.as_ref().filter(|_| waited > LONG_WAIT)
                && !std::mem::replace(&mut self.has_reported, true)
            {
                let rank = comm.rank;
                stderr::print(format_args!(
                    "rank {rank} has waited {LONG_WAIT:?} in {call} for the others"
                ));
            }
        }
        if patience.shares_core || self.is_overdue || near.is_empty() {
            std::thread::yield_now();
        }
        Ok(())
    }
}
