//! How ranks agree that a discovery is sound: one word from each, which must all be equal.

use crate::comm::Context;
use crate::error::{Class, Error, Result, ensure};

pub type Vote = i64;

/// The vote of a rank whose own arguments are wrong.
pub const FAILED: Vote = -1;

#[inline]
pub fn unanimous(left: Vote, right: Vote) -> Vote {
    if left == right { left } else { FAILED }
}

/// What must be the same on every rank.
#[derive(Clone, Copy)]
pub struct Terms {
    pub record_len: usize,
    pub tag_count: usize,
}

impl Terms {
    /// Never negative. Terms that differ share a vote only if a record has 4 GiB or more.
    #[inline]
    pub(super) fn vote(self) -> Vote {
        self.record_len as Vote ^ ((self.tag_count as Vote) << 32)
    }
}

/// Collective, after a vote that was lost. Gives every rank the same error.
#[cold]
pub fn explain(context: &Context, terms: Terms, outcome: Result<()>) -> Error {
    agree_naming_rank(context, outcome)
        .and_then(|()| require_same(context, "bytes in a record", terms.record_len))
        .and_then(|()| require_same(context, "tags", terms.tag_count))
        .err()
        .unwrap_or_else(|| Class::Other.because("the ranks are in different collective calls"))
}

/// Collective. Gives every rank the error of the lowest that has one, and says which that is.
pub fn agree_naming_rank(context: &Context, outcome: Result<()>) -> Result<()> {
    context.agree(outcome.map_err(|error| error.within(format_args!("rank {}", context.rank()))))
}

fn require_same(context: &Context, what: &str, mine: usize) -> Result<()> {
    let [least, most] = context.allreduce([mine; 2], |a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    ensure!(least == most, Count, "the number of {what} differs among ranks: {least} to {most}");
    Ok(())
}
