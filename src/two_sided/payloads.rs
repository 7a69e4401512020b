//! The messages that a caller's callbacks start once every rank knows its sources.

use super::anonymous::until_consensus;
use super::verdict::agree_naming_rank;
use crate::error::Result;
use crate::memory;
use crate::mpi::{PrivateComm, Tag, UserRequests};
use crate::transport::{Context, Waiter};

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
        abandon(&context.comm, tags, &mut requests)?;
    }
    outcome.and(agreed)
}

/// Completes every request, even after one has failed.
pub fn wait(comm: &PrivateComm, requests: [&mut UserRequests; 2]) -> Result<()> {
    let mut outcome = Ok(());
    for requests in requests {
        let mut waiter = Waiter::default();
        loop {
            match requests.test() {
                Ok(true) => break,
                Ok(false) => waiter.pause(comm)?,
                Err(error) => outcome = outcome.and(Err(error)),
            }
        }
    }
    outcome
}

/// MPI can cancel receives but not sends, so the sends are taken and thrown away.
#[cold]
fn abandon(comm: &PrivateComm, tags: &[Tag], requests: &mut [&mut UserRequests]) -> Result<()> {
    requests.iter_mut().for_each(|requests| requests.cancel());
    let is_done = || Ok(requests.iter_mut().all(|requests| requests.test().unwrap_or(false)));
    until_consensus(comm, is_done, || discard_one(comm, tags))
}

fn discard_one(comm: &PrivateComm, tags: &[Tag]) -> Result<bool> {
    for &tag in tags {
        if let Some(arrival) = comm.probe(None, tag)? {
            comm.start_receive(arrival.source, tag, memory::zeroed(arrival.len)?)?.wait()?;
            return Ok(true);
        }
    }
    Ok(false)
}
