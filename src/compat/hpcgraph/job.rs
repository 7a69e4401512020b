//! How a legacy call runs: on the world, traced on request, and fatal when it fails.

use std::ffi::c_int;
use std::fmt::Display;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{checks, program};
use crate::abi::boundary;
use crate::comm::Context;
use crate::diagnostics;
use crate::error::{Error, Result};
use crate::mpi::{Comm, abort_job};
use crate::stderr;

/// How long a failed rank waits for the one that reports to end the job.
const PATIENCE: Duration = Duration::from_secs(10);
/// Before the first collective call the ranks cannot ask each other, so rank 0 goes first.
const HEAD_START: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub struct World {
    pub rank: usize,
    pub size: usize,
}

/// Asks MPI once, so that any thread may call this, also after `MPI_Finalize`.
#[inline]
pub fn world() -> Result<World> {
    static WORLD: OnceLock<World> = OnceLock::new();
    #[cold]
    fn ask() -> Result<World> {
        static ASKING: Mutex<()> = Mutex::new(());
        let _alone = ASKING.lock();
        let comm = Comm::world()?;
        let world = World { rank: comm.rank()?, size: comm.size()? };
        checks::follow_environment()?;
        Ok(*WORLD.get_or_init(|| world))
    }
    WORLD.get().map_or_else(ask, |world| Ok(*world))
}

fn rank_for_messages() -> usize {
    Comm::world().and_then(Comm::rank).or(world().map(|world| world.rank)).unwrap_or(0)
}

/// A call that is too frequent to trace.
#[inline]
pub fn untraced<T>(name: &'static str, body: impl FnOnce() -> Result<T>) -> T {
    boundary::shield(name, body).unwrap_or_else(|error| fail(&error))
}

#[inline]
pub fn local<T>(name: &'static str, body: impl FnOnce() -> Result<T>) -> T {
    let trace = |event| {
        if program::is_debugging() {
            say(format_args!("{name}() {event}"));
        }
    };
    trace("start");
    let result = boundary::guard(name, |_| body()).unwrap_or_else(|error| fail(&error));
    trace("success");
    result
}

#[inline]
pub fn collective<T>(name: &'static str, body: impl FnOnce(&Context) -> Result<T>) -> T {
    local(name, || {
        world()?;
        let comm = Comm::world()?;
        let context = Context::of(comm)?;
        diagnostics::enter(comm, context, name, &[])?;
        checks::follow(&context.settings);
        body(context)
    })
}

/// Runs a build step. Under `verbose`, prints what it says of itself and its time.
pub fn timed(step: impl FnOnce() -> Result<String>) -> Result<c_int> {
    let start = Instant::now();
    let summary = step()?;
    if program::is_verbose() {
        say(format_args!("{summary} {:9.6} (s)", start.elapsed().as_secs_f64()));
    }
    Ok(0)
}

/// Prints through C's `stdout`, to stay in order with the program's own lines.
#[cold]
pub fn say(text: impl Display) {
    let line = format!("Task {} {text}\n", rank_for_messages());
    // SAFETY: the format reads exactly the line's bytes.
    unsafe { libc::printf(c"%.*s".as_ptr(), line.len() as c_int, line.as_ptr()) };
}

/// Ends the job with one message, however many ranks and threads fail.
#[cold]
fn fail(error: &Error) -> ! {
    static FAILING: Mutex<()> = Mutex::new(());
    let _alone = FAILING.lock();
    let context = Comm::world().and_then(Context::existing).ok().flatten();
    match context.map(|context| context.is_first_to_report()) {
        Some(Ok(false)) => std::thread::sleep(PATIENCE),
        None if rank_for_messages() != 0 => std::thread::sleep(HEAD_START),
        _ => {}
    }
    end(format!("Task {} Error: {error}", rank_for_messages()).as_bytes())
}

/// Prints the line to stderr, and ends every rank with status 1.
pub fn end(line: &[u8]) -> ! {
    // SAFETY: null means every open stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    stderr::write_line(line);
    abort_job()
}
