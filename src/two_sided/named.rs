//! The algorithms that a user can name. They receive from any source, and differ in how a rank
//! learns when to stop.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use super::Arrivals;
use super::verdict::{FAILED, Vote};
use crate::comm::{Context, Unshared};
use crate::error::{Error, Result};
use crate::link::Waiter;
use crate::memory::{self, Bytes};
use crate::mpi::{PrivateComm, Probed, Request, SendMode, Tag};
use crate::settings::Discovery;

/// An algorithm, with the communicator that it runs on.
pub struct Named {
    pub algorithm: Discovery,
    pub unshared: Arc<Unshared>,
}

/// `None` if the vote is lost. It is counted while the messages move, so it adds no round trip.
pub fn discover<T: Pod>(
    context: &Context,
    Named { algorithm, unshared }: Named,
    vote: Vote,
    messages: &[(usize, &Bytes)],
) -> Result<Option<Arrivals<T>>> {
    let comm = &unshared.comm;
    let mut inbox = Inbox::new(context, comm, unshared.tag_supply.lock().next_discovery());
    let sends = messages.iter().map(|&(rank, items)| match algorithm {
        Discovery::Ibarrier => comm.start_send(SendMode::Synchronous, rank, inbox.tag, items),
        _ => comm.start_send(SendMode::Standard, rank, inbox.tag, items),
    });
    let mut sends = sends.collect::<Result<Vec<_>>>()?;
    let mut extremes = [vote, !vote];
    let reduction = comm.start_maxima(&mut extremes)?;
    match algorithm {
        Discovery::Allreduce => {
            let count = comm.start_sums(&mut marks(comm, messages))?.wait()?[comm.rank];
            inbox.receive_counted(count as usize)?;
        }
        Discovery::ReduceScatter => {
            let count = *comm.start_own_sum(&marks(comm, messages), &mut 0)?.wait()?;
            inbox.receive_counted(count as usize)?;
        }
        Discovery::Ibarrier => {
            until_consensus(context, || all_done(&mut sends), || inbox.receive())?
        }
    }
    sends.into_iter().try_for_each(|send| send.wait().map(drop))?;
    let is_won = *reduction.wait()? == [vote, !vote] && vote != FAILED;
    is_won.then(|| inbox.into_arrivals()).transpose()
}

fn marks(comm: &PrivateComm, messages: &[(usize, &Bytes)]) -> Vec<i32> {
    let mut marks = vec![0; comm.size];
    messages.iter().for_each(|&(rank, _)| marks[rank] += 1);
    marks
}

/// Drops completed sends from the end, so that each turn costs one test however many remain.
fn all_done(sends: &mut Vec<Request<&Bytes>>) -> Result<bool> {
    while let Some(last) = sends.last_mut() {
        if !last.test()? {
            return Ok(false);
        }
        sends.pop();
    }
    Ok(true)
}

/// Keeps receiving until every rank has said that it `is_done`. `receive` says if anything came.
pub(super) fn until_consensus(
    context: &Context,
    is_done: impl FnMut() -> Result<bool>,
    mut receive: impl FnMut() -> Result<bool>,
) -> Result<()> {
    receive_until(context, is_done, &mut receive)?;
    let mut barrier = context.unshared().comm.start_barrier()?;
    receive_until(context, || barrier.test(), &mut receive)
}

fn receive_until(
    context: &Context,
    mut may_stop: impl FnMut() -> Result<bool>,
    mut receive: impl FnMut() -> Result<bool>,
) -> Result<()> {
    let mut waiter = Waiter::default();
    loop {
        if receive()? {
            waiter.restart();
        } else if may_stop()? {
            return Ok(());
        } else {
            context.pause(&mut waiter)?;
        }
    }
}

/// Messages in the order in which they came.
struct Inbox<'c, T> {
    context: &'c Context,
    comm: &'c PrivateComm,
    tag: Tag,
    places: Vec<(usize, Range<usize>)>,
    items: Vec<T>,
    /// Kept for the end, so that no sender is left waiting.
    failure: Option<Error>,
}

impl<'c, T: Pod> Inbox<'c, T> {
    fn new(context: &'c Context, comm: &'c PrivateComm, tag: Tag) -> Self {
        Self { context, comm, tag, places: Vec::new(), items: Vec::new(), failure: None }
    }

    /// Takes one message if there is one, and says whether there was.
    fn receive(&mut self) -> Result<bool> {
        let Some(Probed { source, len }) = self.comm.probe(None, self.tag)? else {
            return Ok(false);
        };
        let count = len.div_ceil(size_of::<T>());
        if let Err(error) = memory::reserve(&mut self.items, count) {
            self.failure = Some(error);
            self.places.push((source, 0..0));
            return self.comm.discard(source, self.tag, len).map(|()| true);
        }
        let start = self.items.len();
        self.items.resize(start + count, T::zeroed());
        let room = Bytes::of_mut(&mut self.items[start..]);
        self.comm.start_receive(source, self.tag, room)?.wait()?;
        self.places.push((source, start..self.items.len()));
        Ok(true)
    }

    fn receive_counted(&mut self, count: usize) -> Result<()> {
        let mut waiter = Waiter::default();
        while self.places.len() < count {
            if !self.receive()? {
                self.context.pause(&mut waiter)?;
            }
        }
        Ok(())
    }

    fn into_arrivals(self) -> Result<Arrivals<T>> {
        let Self { mut places, mut items, failure, .. } = self;
        failure.map_or(Ok(()), Err)?;
        if !places.is_sorted_by_key(|place| place.0) {
            places.sort_unstable_by_key(|place| place.0);
            let mut sorted = memory::with_capacity(items.len())?;
            places.iter().for_each(|(_, place)| sorted.extend_from_slice(&items[place.clone()]));
            items = sorted;
        }
        let sources = places.iter().map(|(source, place)| (*source, place.len())).collect();
        Ok(Arrivals { sources, items })
    }
}
