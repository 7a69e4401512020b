//! The messages that a caller's callbacks start once every rank knows its sources.

use super::named::until_consensus;
use super::verdict::agree_naming_rank;
use crate::comm::Context;
use crate::error::Result;
use crate::link::Waiter;
use crate::mpi::{PrivateComm, Tag, UserRequests};

/// Collective. If any rank's callbacks failed, all give up their requests, which might never
/// complete, and fail. A rank that failed keeps its own error.
pub fn agree(
    context: &Context,
    tags: &[Tag],
    mut requests: [&mut UserRequests; 2],
    outcome: Result<()>,
) -> Result<()> {
    let agreed = agree_naming_rank(context, outcome.clone());
    if agreed.is_err() {
        abandon(context, tags, &mut requests)?;
    }
    outcome.and(agreed)
}

/// Completes every request, even after one has failed.
pub fn wait(context: &Context, requests: [&mut UserRequests; 2]) -> Result<()> {
    let mut outcome = Ok(());
    for requests in requests {
        let mut waiter = Waiter::default();
        loop {
            match requests.test() {
                Ok(true) => break,
                Ok(false) => context.pause(&mut waiter)?,
                Err(error) => outcome = outcome.and(Err(error)),
            }
        }
    }
    outcome
}

/// MPI can cancel receives but not sends, so the sends are taken and thrown away.
#[cold]
fn abandon(context: &Context, tags: &[Tag], requests: &mut [&mut UserRequests]) -> Result<()> {
    requests.iter_mut().for_each(|requests| requests.cancel());
    let is_done = || Ok(requests.iter_mut().all(|requests| requests.test().unwrap_or(false)));
    until_consensus(context, is_done, || discard_one(&context.unshared().comm, tags))
}

fn discard_one(comm: &PrivateComm, tags: &[Tag]) -> Result<bool> {
    for &tag in tags {
        if let Some(arrival) = comm.probe(None, tag)? {
            comm.discard(arrival.source, tag, arrival.len)?;
            return Ok(true);
        }
    }
    Ok(false)
}
