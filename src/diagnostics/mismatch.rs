//! Compares the collective call that each rank is making.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::comm::Context;
use crate::error::{Class, Result};
use crate::mpi::{Comm, on_finalize};

/// A rank, big-endian so that these sort by it, and its call as text padded with zeros.
type Entry = [u8; 4 + 128];
const NOBODY: Entry = [u8::MAX; 4 + 128];

/// The lowest rank's entry, and that of the lowest rank which contradicts it.
type Comparison = [Entry; 2];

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
    compare(context, name, agreed)
}

/// Collective. [`confirm`] after a context's first call.
#[cold]
pub fn compare(context: &Context, name: &str, agreed: &[(&str, i64)]) -> Result<()> {
    let arguments: Vec<_> = agreed.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let mut call = format!("{name}({})", arguments.join(", "));
    let mut undrained = None;
    if crate::stream::has_undrained(context) {
        call = format!("{call} before it drained");
        // Said at once, as the others may be waiting for this rank in a send or a drain.
        let text = undrained.insert(format!("rank {} called {call}", context.rank()));
        crate::stderr::print(text);
    }
    match disagreement(context, &call)? {
        Some(text) => Err(Class::Mismatch.because(text)),
        None => undrained.map_or(Ok(()), |text| Err(Class::Other.because(text))),
    }
}

fn disagreement(context: &Context, call: &str) -> Result<Option<String>> {
    let text = call.bytes().chain(std::iter::repeat(0));
    let mut bytes = (context.rank() as u32).to_be_bytes().into_iter().chain(text);
    let mine: Entry = std::array::from_fn(|_| bytes.next().unwrap_or(0));
    let [first, other] = context.watching(call, || context.allreduce([mine, NOBODY], merge))?;
    let text = |entry: &Entry| String::from_utf8_lossy(&entry[4..]).replace('\0', "");
    Ok((other != NOBODY).then(|| {
        let rank = u32::from_be_bytes([other[0], other[1], other[2], other[3]]);
        format!(
            "mismatched calls: rank {rank} called {}, but rank 0 called {}",
            text(&other),
            text(&first)
        )
    }))
}

fn merge(left: Comparison, right: Comparison) -> Comparison {
    let first = left[0].min(right[0]);
    let others = left.into_iter().chain(right).filter(|other| other[4..] != first[4..]);
    [first, others.min().unwrap_or(NOBODY)]
}
