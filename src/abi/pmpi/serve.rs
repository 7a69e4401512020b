//! The way of every call: check, decide, and take or pass.

use std::ffi::{CStr, c_int};

use super::graphcomm_detail_next;
use crate::abi::boundary::{last_error, shield};
use crate::comm::Context;
use crate::diagnostics::profile;
use crate::error::{Class, Result};
use crate::mpi::{Comm, MPI_Comm, SUCCESS, error_code};
use crate::preload::{self, Account, Collective, Decision, Reason, Shape};
use crate::stderr;

/// A result, or why the call is passed.
pub(super) type OrPass<T> = std::result::Result<T, Reason>;

/// MPI's own call.
#[derive(Clone, Copy)]
pub(super) struct Next(*const graphcomm_detail_next);

impl Next {
    /// # Safety
    /// `next` is the loader's record of the running call.
    pub unsafe fn new(next: *const graphcomm_detail_next) -> Self {
        Self(next)
    }

    #[inline]
    pub fn pass(self) -> c_int {
        // SAFETY: `new` was promised so.
        unsafe { ((*self.0).pass)(self.0) }
    }
}

/// The communicator of a call that is taken.
#[derive(Clone, Copy)]
pub(super) struct Ready<'c> {
    pub comm: &'c Comm,
    pub account: &'c Account,
    pub context: &'c Context,
}

/// A call whose arguments are right, as far as one rank can tell.
pub(super) trait Checked {
    fn shape(&self) -> Shape;

    /// All ranks may still find that MPI should do it.
    fn take(&mut self, on: Ready) -> Result<OrPass<()>>;

    /// Says whether [`Self::take`] can follow MPI's own call, and prepares for that.
    fn keep_input(&mut self) -> Result<bool> {
        Ok(false)
    }
}

/// For what one of our exported functions returned.
#[inline]
pub(super) fn succeeded(code: c_int) -> Result<()> {
    if code == SUCCESS {
        return Ok(());
    }
    // SAFETY: it is a C string until this thread's next error.
    let text = unsafe { CStr::from_ptr(last_error()) }.to_string_lossy();
    Err(Class::Code(code).because(text.split_once(": ").map_or(&*text, |parts| parts.1)))
}

/// # Safety
/// `next` is the loader's record of the running call, and `comm` is null or valid.
#[inline(always)]
pub(super) unsafe fn serve<C: Checked>(
    next: *const graphcomm_detail_next,
    call: Collective,
    comm: MPI_Comm,
    check: impl FnOnce(&Account) -> OrPass<C>,
) -> c_int {
    // SAFETY: the loader keeps its record until the call returns.
    let next = unsafe { Next::new(next) };
    if !preload::is_available() {
        return next.pass();
    }
    let is_profiled = profile::may_be_on();
    if is_profiled {
        profile::begin_span();
    }
    // SAFETY: the handle is null or valid, and the program frees it only after the call.
    let comm = unsafe { Comm::from_raw(comm) };
    let mut passed = None;
    let outcome = shield(call.name(), || {
        let Ok(comm) = &comm else { return Ok(Err(Reason::Arguments)) };
        match Account::of(comm).and_then(|account| Ok((account, check(account)?))) {
            Ok((account, checked)) => run(next, comm, account, checked, &mut passed),
            Err(reason) => Ok(Err(reason)),
        }
    });
    let code = match &outcome {
        Ok(Ok(())) => SUCCESS,
        Ok(Err(_)) => passed.unwrap_or_else(|| next.pass()),
        Err(error) => error_code(error.class()),
    };
    if is_profiled {
        if let Ok(Err(reason)) = outcome {
            profile::note_passed(call.name(), reason.text());
        }
        profile::end_span(call.row(!matches!(outcome, Ok(Err(_)))));
    }
    if let (Err(error), Ok(comm)) = (outcome, comm) {
        // MPI's fatal handler knows neither the call nor the cause.
        comm.raise(code, || stderr::print(error));
    }
    code
}

/// `passed` gets the code of MPI's own call, if that was made.
#[inline(always)]
fn run(
    next: Next,
    comm: &Comm,
    account: &Account,
    mut checked: impl Checked,
    passed: &mut Option<c_int>,
) -> Result<OrPass<()>> {
    let shape = checked.shape();
    let context = match account.decide(comm, shape) {
        Decision::Take(context) => Ok(context),
        Decision::Pass(reason) => Err(reason),
        // If MPI's rounding stood, every later reduction like this one would have to be passed.
        Decision::SetUp(set_up) => {
            let can_repeat = checked.keep_input()?;
            let (code, verdict) = account.set_up(comm, set_up, || next.pass());
            *passed = Some(code);
            let repeats =
                if can_repeat && code == SUCCESS { Ok(()) } else { Err(Reason::SettingUp) };
            let context = verdict.and(repeats).and_then(|()| account.admit(comm, shape));
            context.inspect_err(|_| account.note_passed(shape))
        }
    };
    match context {
        Ok(context) => checked.take(Ready { comm, account, context }),
        Err(reason) => Ok(Err(reason)),
    }
}
