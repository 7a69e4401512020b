//! The way of every call: check, decide, and take or pass.

use std::cell::Cell;
use std::ffi::{CStr, c_int};
use std::sync::Arc;

use super::graphcomm_detail_next;
use crate::abi::boundary::{Call, last_error, out_of_line, shield};
use crate::comm::Context;
use crate::diagnostics::profile;
use crate::error::{Class, Error, Result};
use crate::mpi::{Comm, MPI_Comm, SUCCESS, error_code};
use crate::preload::{self, Account, Collective, Decision, Reason, SetUp, Shape};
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
    pub context: &'c Arc<Context>,
}

impl Ready<'_> {
    /// Enters the collective part of a call that no exported function of ours serves.
    #[inline(always)]
    pub fn enter(self, call: Collective, agreed: &[(&str, i64)]) -> Result<()> {
        Call { name: call.name() }.enter(self.comm, self.context, agreed)
    }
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
#[inline(always)]
pub(super) fn succeeded(code: c_int) -> Result<()> {
    if code == SUCCESS { Ok(()) } else { Err(last_failure(code)) }
}

#[cold]
fn last_failure(code: c_int) -> Error {
    // SAFETY: it is a C string until this thread's next error.
    let text = unsafe { CStr::from_ptr(last_error()) }.to_string_lossy();
    Class::Code(code).because(text.split_once(": ").map_or(&*text, |parts| parts.1))
}

/// MPI lets a block be shorter than its room.
#[inline(always)]
pub(super) fn tolerate_short(outcome: Result<()>) -> Result<()> {
    outcome.or_else(|error| if error.class() == Class::Short { Ok(()) } else { Err(error) })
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
    // SAFETY: the same terms.
    unsafe {
        serve_with(
            next,
            call,
            comm,
            #[inline(always)]
            |running| running.run(check(running.account)),
        )
    }
}

/// [`serve`], where `usual` spares most calls the full `check`.
///
/// # Safety
/// As for [`serve`].
#[inline(always)]
pub(super) unsafe fn serve_usual<U: Checked, C: Checked>(
    next: *const graphcomm_detail_next,
    call: Collective,
    comm: MPI_Comm,
    usual: impl FnOnce(&Account) -> Option<U>,
    check: impl FnOnce(&Account) -> OrPass<C>,
) -> c_int {
    // SAFETY: the same terms.
    unsafe {
        serve_with(
            next,
            call,
            comm,
            #[inline(always)]
            |running| match usual(running.account) {
                Some(checked) => running.run(Ok(checked)),
                None => out_of_line(move || running.run(check(running.account))),
            },
        )
    }
}

/// # Safety
/// As for [`serve`].
#[inline(always)]
unsafe fn serve_with(
    next: *const graphcomm_detail_next,
    call: Collective,
    comm: MPI_Comm,
    run: impl FnOnce(Running) -> Result<OrPass<()>>,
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
    let passed = Cell::new(None);
    let outcome = shield(
        call.name(),
        #[inline(always)]
        || {
            let Ok(comm) = &comm else { return Ok(Err(Reason::Arguments)) };
            match Account::of(comm) {
                Ok(account) => run(Running { next, comm, account, passed: &passed }),
                Err(reason) => Ok(Err(reason)),
            }
        },
    );
    let code = match &outcome {
        Ok(Ok(())) => SUCCESS,
        Ok(Err(_)) => passed.get().unwrap_or_else(|| next.pass()),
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

/// A call on a communicator that may take it.
#[derive(Clone, Copy)]
struct Running<'c> {
    next: Next,
    comm: &'c Comm,
    account: &'c Account,
    /// Gets the code of MPI's own call, if that was made.
    passed: &'c Cell<Option<c_int>>,
}

impl Running<'_> {
    #[inline(always)]
    fn run(self, checked: OrPass<impl Checked>) -> Result<OrPass<()>> {
        let Self { comm, account, .. } = self;
        let mut checked = match checked {
            Ok(checked) => checked,
            Err(reason) => return Ok(Err(reason)),
        };
        match account.decide(comm, checked.shape()) {
            Decision::Take(context) => checked.take(Ready { comm, account, context }),
            Decision::Pass(reason) => Ok(Err(reason)),
            Decision::SetUp(set_up) => {
                let mut moved = checked;
                self.set_up(set_up, &mut moved)
            }
        }
    }

    /// If MPI's rounding stood, every later reduction like this one would have to be passed. So
    /// such a call is made again once the communicator is set up.
    #[cold]
    fn set_up(self, set_up: SetUp, checked: &mut dyn Checked) -> Result<OrPass<()>> {
        let (Self { next, comm, account, passed }, shape) = (self, checked.shape());
        let can_repeat = checked.keep_input()?;
        let (code, verdict) = account.set_up(comm, set_up, || next.pass());
        passed.set(Some(code));
        let repeats = if can_repeat && code == SUCCESS { Ok(()) } else { Err(Reason::SettingUp) };
        match verdict.and(repeats).and_then(|()| account.admit(comm, shape)) {
            Ok(context) => checked.take(Ready { comm, account, context }),
            Err(reason) => {
                account.note_passed(shape);
                Ok(Err(reason))
            }
        }
    }
}
