//! Compares the collective call that each rank is making.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Class, Result};
use crate::mpi::{Comm, on_finalize};
use crate::stderr;
use crate::transport::Context;

/// A rank that is in one of MPI's own calls cannot be asked, so a long wait is worth a line.
const LONG_WAIT: Duration = Duration::from_secs(10);

/// A call with its arguments, as text padded with zeros.
type Description = [u8; 128];

/// Collective. Fails on every rank unless all are making the same call.
#[cold]
pub fn confirm(
    comm: &Comm,
    context: &Arc<Context>,
    name: &str,
    agreed: &[(&str, i64)],
) -> Result<()> {
    static WATCHES_FINALIZE: AtomicBool = AtomicBool::new(false);
    if comm == Comm::world()? && !WATCHES_FINALIZE.swap(true, Ordering::Relaxed) {
        let world = Arc::clone(context);
        // Stays to contradict each further call, until the other ranks finalize too.
        on_finalize(move || while let Ok(Some(_)) = disagreement(&world, "MPI_Finalize()") {})?;
    }
    let arguments: Vec<_> = agreed.iter().map(|(name, value)| format!("{name}={value}")).collect();
    match disagreement(context, &format!("{name}({})", arguments.join(", ")))? {
        Some(text) => Err(Class::Mismatch.because(text)),
        None => Ok(()),
    }
}

fn disagreement(context: &Context, call: &str) -> Result<Option<String>> {
    let mine: Description = std::array::from_fn(|i| call.as_bytes().get(i).copied().unwrap_or(0));
    let mut all = vec![mine; context.size()];
    let mut gather = context.comm.start_allgather(&mine, &mut all)?;
    let mut deadline = Some(Instant::now() + LONG_WAIT);
    while !gather.test()? {
        if deadline.take_if(|deadline| *deadline < Instant::now()).is_some() {
            let rank = context.rank();
            stderr::print(format_args!(
                "rank {rank} has waited {LONG_WAIT:?} in {call} for the others"
            ));
        }
        std::thread::yield_now();
    }
    let all = gather.wait()?;
    let text = |rank: usize| String::from_utf8_lossy(&all[rank]).replace('\0', "");
    Ok(all.iter().position(|call| *call != all[0]).map(|rank| {
        format!(
            "mismatched calls: rank {rank} called {}, but rank 0 called {}",
            text(rank),
            text(0)
        )
    }))
}
