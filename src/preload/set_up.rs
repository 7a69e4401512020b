//! How the ranks of a communicator agree to take its calls.
//!
//! Two things must not happen. A rank that bypasses us must not meet one of our collectives, and no
//! rank may wait for another where plain MPI would not have. So the ranks start a non-blocking vote,
//! pass a call that synchronises them anyway, and only then wait for the vote. Every rank that has
//! the library has voted by then. If all have, the blocking calls of the set-up are safe.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::devices::may_use_device_memory;
use super::{Collective, NAMES, Reason, lifecycle};
use crate::comm::Context;
use crate::diagnostics;
use crate::error::Result;
use crate::mpi::{Comm, abort_job, is_of_known_family};
use crate::settings::Environment;
use crate::stderr;
use crate::topology::Topology;

/// Trust ends when a process has freed this many communicators before their set-up had paid off.
const MOST_WASTED: usize = 8;
/// Each takes shared memory, and perhaps one of the 2,048 communicators that MPICH has.
const MOST_AT_ONCE: usize = 64;
/// How long a vote may take once every rank has been in the same call.
const PATIENCE: Duration = Duration::from_secs(20);

// A ballot has a bit for each chosen call, and these. The vote keeps the bits that every rank has.
const EVERY_CALL: u64 = (1 << NAMES.len()) - 1;
const HOST_MEMORY_ONLY: u64 = 1 << 16;
const HAS_ROOM: u64 = 1 << 17;
const HAS_TRUST: u64 = 1 << 18;
const NO_PROFILE: u64 = 1 << 19;
const NOT_DUPLICATING: u64 = 1 << 20;
const ONE_CALL_AT_A_TIME: u64 = 1 << 21;
const EDGES_ARE_DISTINCT: u64 = 1 << 22;
const AVOIDS_LOSSES: u64 = 1 << 23;

static SET_UP_NOW: AtomicUsize = AtomicUsize::new(0);
static WASTED: AtomicUsize = AtomicUsize::new(0);
static BYPASSED: AtomicU64 = AtomicU64::new(0);
static JOB_MAY_USE_DEVICE_MEMORY: AtomicBool = AtomicBool::new(false);
/// Every rank of the job has voted. Without threads, all learn it before their next vote together.
static JOB_HAS_VOTED: AtomicBool = AtomicBool::new(false);
/// Learnt in the same way. A rank's count of calls is then no guide to when the others vote.
static JOB_IS_BYPASSED: AtomicBool = AtomicBool::new(false);
/// Learnt in the same way, from any communicator that has every rank. It spares the later votes.
static JOB_HAS_LOST_TRUST: AtomicBool = AtomicBool::new(false);

#[inline]
pub(super) fn job_has_lost_trust() -> bool {
    JOB_HAS_LOST_TRUST.load(Relaxed)
}

/// `names` stands for the functions that another tool keeps from us in this process.
pub fn note_bypassed(names: u64) {
    BYPASSED.store(names, Relaxed);
}

pub(super) fn note_freed(was_wasted: bool) {
    SET_UP_NOW.fetch_sub(1, Relaxed);
    WASTED.fetch_add(usize::from(was_wasted), Relaxed);
}

/// The bits that every rank's ballot had.
#[derive(Clone, Copy)]
pub(super) struct Agreement(u64);

impl Agreement {
    #[inline(always)]
    fn has(self, bits: u64) -> bool {
        self.0 & bits == bits
    }

    #[inline(always)]
    pub fn admits(self, call: Collective) -> std::result::Result<(), Reason> {
        if !self.has(HOST_MEMORY_ONLY) {
            Err(Reason::DeviceMemory)
        } else if !self.has(1 << call as u32) {
            Err(Reason::NotChosen)
        } else if call.is_among_neighbors() && !self.has(EDGES_ARE_DISTINCT) {
            Err(Reason::Topology)
        } else {
            Ok(())
        }
    }

    pub fn takes_losses(self) -> bool {
        !self.has(AVOIDS_LOSSES)
    }
}

pub(super) enum Outcome {
    /// Not until the communicator has earned it.
    Distrusted,
    Postponed,
    Final(std::result::Result<Agreement, Reason>),
}

/// Which call of its communicator brings the set-up.
#[derive(Clone, Copy, Hash)]
pub struct SetUp {
    pub(super) call: Collective,
    pub(super) calls: usize,
    pub(super) is_on_trust: bool,
}

impl SetUp {
    pub(super) fn around<T>(self, comm: &Comm, pass: impl FnOnce() -> T) -> (T, Outcome) {
        // Spawned processes may lack the library, and a session may end before the world does.
        if !comm.is_of_world().unwrap_or(false) {
            return (pass(), Outcome::Final(Err(Reason::Foreign)));
        }
        if JOB_IS_BYPASSED.load(Relaxed) {
            return (pass(), Outcome::Final(Err(Reason::Bypassed)));
        }
        // All ranks' marks are equal if the ones and the zeros both survive the vote.
        let mark =
            BuildHasherDefault::<DefaultHasher>::new().hash_one((self, BYPASSED.load(Relaxed)));
        let poll = ballot(comm, self.is_on_trust)
            .and_then(|ballot| comm.start_poll([ballot, mark, !mark], !JOB_HAS_VOTED.load(Relaxed)))
            .unwrap_or_else(|error| end_job(error));
        let passed = pass();
        let seconds = std::env::var("GRAPHCOMM_TEST_PATIENCE").ok().and_then(|it| it.parse().ok());
        let patience = seconds.map_or(PATIENCE, Duration::from_secs);
        // Low ranks give up first, so that few print the message.
        let delay = Duration::from_millis(500) * (comm.rank().unwrap_or(0) + 1).ilog2();
        let outcome = match poll.finish(patience + delay).unwrap_or_else(|error| end_job(error)) {
            Some([agreed, ones, zeros]) if [ones, !zeros] == [mark; 2] => {
                self.conclude(comm, Agreement(agreed))
            }
            Some([agreed, ..]) => {
                let is_known_to_all = comm.is_world() && Agreement(agreed).has(ONE_CALL_AT_A_TIME);
                JOB_IS_BYPASSED.fetch_or(is_known_to_all, Relaxed);
                Outcome::Final(Err(Reason::Bypassed))
            }
            // MPI's non-blocking collectives are now out of step, so the program cannot go on.
            None => end_job(format_args!(
                "a rank made this {} without libgraphcomm_pmpi. Every rank needs the library and \
                 the same profilers, and GRAPHCOMM_PMPI=none must be set on all ranks or on none. \
                 Or the ranks started a non-blocking collective on different sides of this call.",
                self.call.name()
            )),
        };
        (passed, outcome)
    }

    fn conclude(self, comm: &Comm, agreed: Agreement) -> Outcome {
        JOB_MAY_USE_DEVICE_MEMORY.fetch_or(!agreed.has(HOST_MEMORY_ONLY), Relaxed);
        JOB_HAS_VOTED.fetch_or(comm.is_world() && agreed.has(ONE_CALL_AT_A_TIME), Relaxed);
        let has_every_rank = comm.size().ok() == Comm::world().and_then(Comm::size).ok();
        let is_known_to_all = has_every_rank && agreed.has(ONE_CALL_AT_A_TIME);
        JOB_HAS_LOST_TRUST.fetch_or(is_known_to_all && !agreed.has(HAS_TRUST), Relaxed);
        let refusal = if !agreed.has(HOST_MEMORY_ONLY) {
            Some(Reason::DeviceMemory)
        } else {
            (agreed.0 & EVERY_CALL == 0).then_some(Reason::NotChosen)
        };
        // The ranks need a set-up to print one profile, even if it has only passed calls.
        match refusal.filter(|_| !comm.is_world() || agreed.has(NO_PROFILE)) {
            Some(reason) => Outcome::Final(Err(reason)),
            None if !agreed.has(NOT_DUPLICATING) => Outcome::Postponed,
            None if self.is_on_trust && !agreed.has(HAS_TRUST | HAS_ROOM) => Outcome::Distrusted,
            None if !comm.is_world() && !agreed.has(HAS_ROOM) => {
                Outcome::Final(Err(Reason::NoRoom))
            }
            // If MPI has no communicator left for us, that is no error of the program's.
            None => Outcome::Final(
                comm.quietly(|| prepare(comm, agreed)).unwrap_or_else(|error| end_job(error)),
            ),
        }
    }
}

fn end_job(cause: impl std::fmt::Display) -> ! {
    stderr::print(cause);
    abort_job()
}

fn ballot(comm: &Comm, is_on_trust: bool) -> Result<u64> {
    let has_trust = WASTED.load(Relaxed) < MOST_WASTED;
    let is_serial = !Comm::allows_concurrent_calls()?;
    // This ballot alone decides the vote, and the other facts take as long as a hundred calls.
    if is_on_trust && !has_trust {
        return Ok(!HAS_TRUST & if is_serial { u64::MAX } else { !ONE_CALL_AT_A_TIME });
    }
    let environment = Environment::of_this_process();
    let decides = comm.rank()? == 0;
    let is_set = |name| decides && environment.text(name).is_some_and(|value| value != "0");
    let facts = [
        (HOST_MEMORY_ONLY, !JOB_MAY_USE_DEVICE_MEMORY.load(Relaxed) && !may_use_device_memory()),
        (HAS_ROOM, SET_UP_NOW.load(Relaxed) < MOST_AT_ONCE),
        (HAS_TRUST, has_trust),
        (NO_PROFILE, !is_set("GRAPHCOMM_PROFILE")),
        (NOT_DUPLICATING, !lifecycle::may_be_duplicating()),
        (ONE_CALL_AT_A_TIME, is_serial),
        (EDGES_ARE_DISTINCT, has_distinct_edges(comm)),
        (AVOIDS_LOSSES, !is_set("GRAPHCOMM_TEST_TAKE_ALL")),
    ];
    let list = environment.text("GRAPHCOMM_PMPI").filter(|_| decides);
    let calls = list.map_or(EVERY_CALL, chosen_calls);
    Ok(facts.into_iter().fold(calls, |bits, (bit, holds)| if holds { bits | bit } else { bits }))
}

/// MPIs pair the blocks of an edge that is listed twice in different ways.
fn has_distinct_edges(comm: &Comm) -> bool {
    // SimGrid ends the job if it is asked for a topology.
    let Some(Ok(topology)) = is_of_known_family().then(|| Topology::of(comm)) else { return false };
    let mut sources = topology.neighbors.sources.ranks.clone();
    sources.sort_unstable();
    sources.windows(2).all(|pair| pair[0] < 0 || pair[0] != pair[1])
}

/// An unknown name gets one warning, and chooses nothing.
fn chosen_calls(list: &str) -> u64 {
    let own = NAMES.iter().zip(0..).map(|([name, ..], bit)| (name[4..].to_lowercase(), 1 << bit));
    let choices = Vec::from_iter(own.chain([("all".into(), EVERY_CALL), ("none".into(), 0)]));
    let mut chosen = 0;
    for word in list.split([',', ' ']).filter(|word| !word.is_empty()) {
        let name = word.to_lowercase();
        let name = name.strip_prefix("mpi_").unwrap_or(&name);
        let Some((_, calls)) = choices.iter().find(|choice| choice.0 == name) else {
            static WARNING: Once = Once::new();
            let known = Vec::from_iter(choices.iter().map(|choice| choice.0.as_str())).join(" ");
            let text =
                format!("GRAPHCOMM_PMPI has {word:?}, so nothing is taken over; use: {known}");
            WARNING.call_once(|| stderr::print(text));
            return 0;
        };
        chosen |= calls;
    }
    chosen
}

/// Collective. Does all that a first taken call would otherwise have to wait for.
fn prepare(comm: &Comm, agreed: Agreement) -> std::result::Result<Agreement, Reason> {
    let context = Context::of(comm);
    let is_ready = comm.all_agree(context.is_ok()).unwrap_or(false);
    let context = match context {
        Ok(context) if is_ready => context,
        failure => {
            static WARNING: Once = Once::new();
            let cause =
                failure.err().map_or("another rank failed".into(), |error| error.to_string());
            if comm.rank()? == 0 {
                WARNING
                    .call_once(|| stderr::print(format!("a communicator is left to MPI: {cause}")));
            }
            return Err(Reason::Failed);
        }
    };
    diagnostics::enter(comm, context, "set-up", &[]).map_err(|_| Reason::Failed)?;
    SET_UP_NOW.fetch_add(1, Relaxed);
    // All ranks hear at once of a topology that graphcomm refuses. MPI may make something of it.
    let is_served = agreed.has(EDGES_ARE_DISTINCT)
        && Topology::of(comm).and_then(|topology| topology.prepare(context)).is_ok();
    Ok(Agreement(if is_served { agreed.0 } else { agreed.0 & !EDGES_ARE_DISTINCT }))
}
