//! The one way in: no panic gets past it, and every error becomes a class and a text.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::comm::Context;
use crate::diagnostics::{self, profile};
use crate::error::{Class, Error, Result};
use crate::mpi::{Comm, SUCCESS, error_code};
use crate::stderr;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// An exported function that is running.
#[derive(Clone, Copy)]
pub struct Call {
    pub name: &'static str,
}

impl Call {
    /// Enters the collective part of the call. `agreed` names the arguments that must be the same
    /// on every rank. Check purely local arguments first: this may wait for the other ranks.
    #[inline(always)]
    pub fn context<'c>(self, comm: &'c Comm, agreed: &[(&str, i64)]) -> Result<&'c Arc<Context>> {
        let context = Context::of(comm)?;
        self.enter(comm, context, agreed).map(|()| context)
    }

    /// [`Self::context`], for a caller that has it already.
    #[inline(always)]
    pub fn enter(self, comm: &Comm, context: &Arc<Context>, agreed: &[(&str, i64)]) -> Result<()> {
        diagnostics::enter(comm, context, self.name, agreed).inspect_err(|it| show(context, it))
    }

    /// [`Self::context`] for a call on an object, whose communicator the program may have freed.
    pub fn resume(self, context: &Context, agreed: &[(&str, i64)]) -> Result<()> {
        diagnostics::resume(context, self.name, agreed).inspect_err(|it| show(context, it))
    }
}

/// Programs seldom look at return codes, and whoever asked for checks wants to know.
#[cold]
fn show(context: &Context, error: &Error) {
    if error.class() == Class::Mismatch && context.rank() == 0 {
        stderr::print(error);
    }
}

/// Runs the body of an exported function.
#[inline(always)]
pub fn guard<T>(name: &'static str, body: impl FnOnce(Call) -> Result<T>) -> Result<T> {
    shield(
        name,
        #[inline(always)]
        || {
            profile::measure(
                name,
                #[inline(always)]
                || body(Call { name }),
            )
        },
    )
}

/// The part of [`guard`] that even per-vertex calls can afford. An error's text starts with the
/// function's name.
#[inline(always)]
pub fn shield<T>(name: &'static str, body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body))
        .unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            Err(Class::Intern.because(format!("internal error: {text}")))
        })
        .map_err(|error| remember(name, error))
}

/// [`guard`] for the functions that return an MPI error class.
#[inline(always)]
pub fn call(name: &'static str, body: impl FnOnce(Call) -> Result<()>) -> c_int {
    guard(name, body).map_or_else(|error| error_code(error.class()), |()| SUCCESS)
}

/// Keeps a call's general case, and the values that only it needs, out of its usual one.
#[inline(never)]
pub fn out_of_line<T>(body: impl FnOnce() -> T) -> T {
    body()
}

#[cold]
fn remember(name: &str, error: Error) -> Error {
    let error = error.within(name);
    let text = CString::new(error.to_string().replace('\0', "\\0")).unwrap_or_default();
    // A call from a destructor may come after the thread's own storage is gone.
    let _ = LAST_ERROR.try_with(|last| last.replace(text));
    error
}

pub fn last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
