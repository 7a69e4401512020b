//! What `GRAPHCOMM_CHECK` and `GRAPHCOMM_PROFILE` add to every call.

mod mismatch;
pub mod profile;
mod report;

use std::sync::Arc;

use crate::comm::Context;
use crate::error::Result;
use crate::mpi::Comm;

/// Starts the collective part of the call `name`. `agreed` are the arguments that must be the same
/// on every rank.
#[inline(always)]
pub fn enter(
    comm: &Comm,
    context: &Arc<Context>,
    name: &str,
    agreed: &[(&str, i64)],
) -> Result<()> {
    if let Some(output) = &context.settings.profile {
        profile::join(context, output)?;
    }
    if context.settings.check {
        mismatch::confirm(comm, context, name, agreed)?;
    }
    Ok(())
}

/// [`enter`] for a call on an object that an earlier call made with this context.
pub fn resume(context: &Context, name: &str, agreed: &[(&str, i64)]) -> Result<()> {
    if context.settings.check { mismatch::compare(context, name, agreed) } else { Ok(()) }
}
