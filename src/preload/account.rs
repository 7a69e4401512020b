//! What we remember of each communicator. It changes alike on all its ranks.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::set_up::{self, Agreement, Outcome, SetUp};
use super::{Collective, Reason, Rounding, Shape, beats_mpi, lifecycle};
use crate::comm::Context;
use crate::mpi::{Attribute, Comm, abort_job};
use crate::stderr;

/// A communicator's credit counts what its calls would have saved, in short calls.
const BYTES_WORTH_A_CALL: usize = 4 << 10;
/// A communicator that is freed just after it has earned its set-up loses about a tenth by it.
const CREDIT_OF_A_SET_UP: usize = 16 << 10;
/// Most communicators that get this many calls get many more, so they are set up on trust.
const CALLS_FOR_TRUST: usize = 8;
/// Fewer do before a reduction that, once passed, stays passed: a solver's first dot product.
const CALLS_FOR_LAST_CHANCE: usize = 3;

static WORLD: OnceLock<Account> = OnceLock::new();
static ACCOUNTS: Attribute<Account> = Attribute::new();

pub struct Account {
    pub rank: usize,
    pub size: usize,
    pub broadcasts: Lengths,
    verdict: OnceLock<Result<Agreement, Reason>>,
    credit: AtomicUsize,
    waiting: Waiting,
    /// For allreduce and reduce, and for sums and other operations: bit b says that MPI has rounded
    /// a reduction of 2^b up to 2^(b+1) bytes, so all such stay with it.
    rounded_by_mpi: [[AtomicUsize; 2]; 2],
}

/// MPI allows a communicator one collective call at a time, so plain loads and stores do. A lock
/// would add a tenth to a short call that is passed.
#[derive(Default)]
struct Waiting {
    calls: AtomicUsize,
    /// The ranks put the set-up off until so many calls have come.
    not_before: AtomicUsize,
    was_distrusted: AtomicBool,
    is_voting: AtomicBool,
}

/// The last two lengths of some call, which every rank has learnt.
#[derive(Default)]
pub struct Lengths([AtomicUsize; 2]);

impl Lengths {
    #[inline(always)]
    pub fn note(&self, len: usize) {
        self.0[1].store(self.0[0].load(Relaxed), Relaxed);
        self.0[0].store(len, Relaxed);
    }

    #[inline(always)]
    pub fn repeated(&self) -> Option<usize> {
        Some(self.0[0].load(Relaxed)).filter(|&last| last == self.0[1].load(Relaxed))
    }
}

pub enum Decision<'c> {
    Take(&'c Arc<Context>),
    Pass(Reason),
    /// The call is to be passed through [`Account::set_up`].
    SetUp(SetUp),
}

impl Account {
    /// Fails if no call on the communicator can be taken.
    #[inline(always)]
    pub fn of(comm: &Comm) -> Result<&Self, Reason> {
        let account = if comm.is_world() {
            match WORLD.get() {
                Some(account) => account,
                None => Self::open_world(comm)?,
            }
        } else if lifecycle::is_being_freed(comm) {
            return Err(Reason::Ending);
        } else {
            ACCOUNTS.get(comm)?.map_or_else(|| Self::open(comm), Ok)?
        };
        match account.verdict.get() {
            Some(&Err(reason)) => Err(reason),
            _ => Ok(account),
        }
    }

    #[cold]
    fn open_world(comm: &Comm) -> Result<&Self, Reason> {
        Self::new(comm).map(|new| WORLD.get_or_init(|| new))
    }

    #[cold]
    fn open(comm: &Comm) -> Result<&Self, Reason> {
        if lifecycle::is_finalizing() {
            return Err(Reason::Ending);
        }
        lifecycle::note_finished(comm.raw());
        ACCOUNTS.set(comm, Self::new(comm)?).map_err(|error| {
            // To pass the call on would leave this rank out of step with the others.
            stderr::print(error);
            abort_job()
        })
    }

    #[cold]
    fn new(comm: &Comm) -> Result<Self, Reason> {
        let account = Self {
            rank: comm.rank()?,
            size: comm.size()?,
            broadcasts: Lengths::default(),
            verdict: OnceLock::new(),
            credit: AtomicUsize::new(0),
            waiting: Waiting::default(),
            rounded_by_mpi: Default::default(),
        };
        if comm.require_intra().is_err() {
            account.refuse(Reason::Intercommunicator);
        } else if account.size == 1 {
            account.refuse(Reason::OneRank);
        }
        Ok(account)
    }

    /// Passes all its calls from now on, unless it is already set up.
    pub(super) fn refuse(&self, reason: Reason) {
        let _ = self.verdict.set(Err(reason));
    }

    /// Books a call whose arguments are right.
    #[inline(always)]
    pub fn decide<'c>(&self, comm: &'c Comm, shape: Shape) -> Decision<'c> {
        let credit = self.credit.load(Relaxed);
        if credit < CREDIT_OF_A_SET_UP {
            self.credit.store(credit + self.worth(shape), Relaxed);
        }
        match self.verdict.get() {
            None => self.decide_while_waiting(comm, shape),
            Some(_) => self.admit(comm, shape).map_or_else(Decision::Pass, Decision::Take),
        }
    }

    #[inline(always)]
    fn worth(&self, shape: Shape) -> usize {
        use Collective::{Allgather, Alltoall, Alltoallv};
        let has_block_for_each = matches!(shape.call, Allgather | Alltoall | Alltoallv);
        (1 + shape.bytes.unwrap_or(0) / BYTES_WORTH_A_CALL)
            * if has_block_for_each { self.size - 1 } else { 1 }
    }

    /// Whether a communicator that no longer waits takes such a call.
    #[inline(always)]
    pub fn admit<'c>(&self, comm: &'c Comm, shape: Shape) -> Result<&'c Arc<Context>, Reason> {
        let agreement = self.verdict.get().copied().unwrap_or(Err(Reason::TooFewCalls))?;
        agreement.admits(shape.call)?;
        if self.rounding_bit(shape).is_some_and(|(bits, bit)| bits.load(Relaxed) & bit != 0) {
            return Err(Reason::Rounding);
        }
        // `MPI_Finalize` may have deleted it.
        let context = Context::existing(comm)?.ok_or(Reason::Ending)?;
        self.require_gain(shape.call, shape.bytes, context).map(|()| context)
    }

    #[inline(always)]
    pub fn require_gain(
        &self,
        call: Collective,
        bytes: Option<usize>,
        context: &Context,
    ) -> Result<(), Reason> {
        let takes_losses = || matches!(self.verdict.get(), Some(Ok(it)) if it.takes_losses());
        if beats_mpi(&context.layout, call, bytes) || takes_losses() {
            Ok(())
        } else {
            Err(Reason::Slower)
        }
    }

    #[inline(always)]
    fn rounding_bit(&self, shape: Shape) -> Option<(&AtomicUsize, usize)> {
        let bytes = shape.bytes.filter(|_| shape.rounding != Rounding::None)?;
        let of_call = &self.rounded_by_mpi[usize::from(shape.call == Collective::Reduce)];
        Some((
            &of_call[usize::from(shape.rounding == Rounding::OfSum)],
            1 << bytes.checked_ilog2()?,
        ))
    }

    /// Equal reductions give equal bits throughout a run, so those like this one stay with MPI.
    #[inline(always)]
    pub fn note_passed(&self, shape: Shape) {
        if let Some((bits, bit)) = self.rounding_bit(shape) {
            bits.store(bits.load(Relaxed) | bit, Relaxed);
        }
    }

    #[inline(always)]
    fn decide_while_waiting(&self, comm: &Comm, shape: Shape) -> Decision<'static> {
        let set_up = self.consider_set_up(comm, shape);
        set_up.inspect_err(|_| self.note_passed(shape)).map_or_else(Decision::Pass, Decision::SetUp)
    }

    #[inline(always)]
    fn consider_set_up(&self, comm: &Comm, shape: Shape) -> Result<SetUp, Reason> {
        let waiting = &self.waiting;
        // A tool may make calls of its own within the one that is being passed.
        if waiting.is_voting.load(Relaxed) {
            return Err(Reason::TooFewCalls);
        }
        if lifecycle::is_finalizing() {
            return Err(Reason::Ending);
        }
        let calls = waiting.calls.load(Relaxed) + 1;
        waiting.calls.store(calls, Relaxed);
        let has_earned_it = calls > 1 && self.credit.load(Relaxed) >= CREDIT_OF_A_SET_UP;
        let is_due = has_earned_it || comm.is_world();
        let rounds = shape.rounding != Rounding::None;
        let is_trusted = !waiting.was_distrusted.load(Relaxed)
            && !set_up::job_has_lost_trust()
            && calls >= if rounds { CALLS_FOR_LAST_CHANCE } else { CALLS_FOR_TRUST };
        if !is_due && !is_trusted {
            Err(Reason::TooFewCalls)
        } else if calls < waiting.not_before.load(Relaxed) {
            Err(Reason::Duplicating)
        } else if !shape.synchronises {
            Err(Reason::NotSynchronised)
        } else {
            waiting.is_voting.store(true, Relaxed);
            Ok(SetUp { call: shape.call, calls, is_on_trust: !is_due })
        }
    }

    /// Collective. Runs `pass`, which makes MPI's own call, and sets the communicator up around it.
    #[cold]
    pub fn set_up<T>(
        &self,
        comm: &Comm,
        set_up: SetUp,
        pass: impl FnOnce() -> T,
    ) -> (T, Result<(), Reason>) {
        let (passed, outcome) = set_up.around(comm, pass);
        let waiting = &self.waiting;
        waiting.is_voting.store(false, Relaxed);
        let verdict = match outcome {
            Outcome::Distrusted => {
                waiting.was_distrusted.store(true, Relaxed);
                Err(Reason::TooFewCalls)
            }
            Outcome::Postponed => {
                waiting.not_before.store(2 * set_up.calls, Relaxed);
                Err(Reason::Duplicating)
            }
            Outcome::Final(verdict) => self.verdict.get_or_init(|| verdict).map(drop),
        };
        (passed, verdict)
    }
}

impl Drop for Account {
    fn drop(&mut self) {
        if let Some(Ok(_)) = self.verdict.get() {
            set_up::note_freed(*self.credit.get_mut() < CREDIT_OF_A_SET_UP);
        }
    }
}
