//! A plan, and the life of its exchanges from beginning to end.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ffi::c_int;
use std::sync::Arc;

use super::build::{Mirroring, Mirrors};
use super::changes::Marks;
use super::listed::Lists;
use super::operation::Operation;
use super::traffic::{Delivery, Traffic};
use crate::error::{Class, Error, Result, ensure};
use crate::memory::{Buffer, Pool};
use crate::mpi::{KeptDatatype, Request};
use crate::transport::Context;

struct InFlight<'a> {
    number: u64,
    delivery: Delivery<'a>,
    /// Where the verdict goes, and the vote that finds it.
    any_changed: Option<(&'a Cell<c_int>, Request<Buffer>)>,
    /// What the delivery unpacks with, if the caller may free the original meanwhile.
    _datatype: Option<KeptDatatype>,
}

/// `'a` is how long the callers' buffers are lent for.
pub struct Plan<'a> {
    pub n_owned: usize,
    pub n_ghost: usize,
    in_flight: VecDeque<InFlight<'a>>,
    /// Or the failure that left the ranks out of step.
    traffic: Result<Traffic>,
    ballots: Pool,
    pub(super) layout: Arc<Mirroring>,
    pub(super) context: Arc<Context>,
}

impl<'a> Plan<'a> {
    /// Collective, on a context that has its unshared communicator. An error on any rank, given or
    /// found, is returned on all.
    pub fn new(context: &Arc<Context>, mirrors: Result<Mirrors>) -> Result<Self> {
        let layout = Arc::new(Mirroring::agree(context, mirrors)?);
        Ok(Self {
            n_owned: layout.owned.len,
            n_ghost: layout.ghosts.len,
            in_flight: VecDeque::new(),
            traffic: Ok(Traffic::open(context, layout.clone())?),
            ballots: Pool::keeping(usize::MAX),
            layout,
            context: context.clone(),
        })
    }

    pub fn require_idle(&self) -> Result<()> {
        let count = self.in_flight.len();
        ensure!(count == 0, Request, "the plan has exchanges in flight ({count}); end them first");
        Ok(())
    }

    #[inline]
    pub fn run(&mut self, operation: Operation<'a>) -> Result<()> {
        let question = question_of(&operation);
        self.traffic()?.prepare(&operation)?;
        let received = self.keeping_in_step(|traffic| traffic.run(operation))?;
        if let Some((verdict, mine)) = question {
            verdict.set(self.context.allreduce(c_int::from(mine), Ord::max)?);
        }
        received
    }

    /// Exchanges the listed elements, and sums each rank's `pending`, if given. A rank whose lists
    /// are at fault takes part without them, so that no peer waits, and the sum tells the others.
    pub fn run_listed(
        &mut self,
        operation: Operation<'a>,
        lists: Result<Lists<'a>>,
        pending: Option<i64>,
    ) -> Result<Option<i64>> {
        let (traffic, is_reduce) = (self.traffic()?, operation.reduction.is_some());
        let lists = lists.and_then(|lists| traffic.check_list(&lists, is_reduce).map(|()| lists));
        let marks = Some(Marks::Lists(lists.as_ref().copied().unwrap_or_default()));
        let operation = Operation { marks, ..operation };
        traffic.prepare(&operation)?;
        let outcome = lists.and(self.keeping_in_step(|traffic| traffic.run(operation))?);
        let Some(pending) = pending else { return outcome.map(|()| None) };
        let add = |a: [i64; 2], b: [i64; 2]| [a[0].wrapping_add(b[0]), a[1] + b[1]];
        let [total, faults] = self.context.allreduce([pending, outcome.is_err().into()], add)?;
        if faults > 0 {
            let rank = self.context.rank();
            self.context.agree(outcome.map_err(|it| it.within(format_args!("rank {rank}"))))?;
        }
        Ok(Some(total))
    }

    /// See [`Traffic::round`].
    pub(super) fn round(
        &mut self,
        lens: &[usize],
        fill: impl FnMut(usize, &mut [u8]) -> Result<()>,
        consume: impl FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<()> {
        self.keeping_in_step(|traffic| traffic.round(lens, fill, consume))?
    }

    /// Returns the number to give to `end`, until which it keeps `datatype`.
    pub fn begin(
        &mut self,
        operation: Operation<'a>,
        datatype: Option<KeptDatatype>,
    ) -> Result<u32> {
        let question = question_of(&operation);
        self.traffic()?.prepare(&operation)?;
        let (number, delivery) = self.keeping_in_step(|traffic| traffic.begin(operation))?;
        let any_changed = question.map(|(verdict, mine)| {
            let mut ballot = self.ballots.take(1)?;
            ballot[0] = u8::from(mine);
            Ok((verdict, self.context.unshared().start_vote(ballot)?))
        });
        let any_changed = any_changed.transpose().map_err(|error| self.give_up(error))?;
        self.in_flight.push_back(InFlight { number, delivery, any_changed, _datatype: datatype });
        Ok(number as u32)
    }

    pub fn end(&mut self, number: u32) -> Result<()> {
        let position = self.in_flight.iter().position(|it| it.number as u32 == number);
        let found = position.and_then(|position| self.in_flight.remove(position));
        let InFlight { number, delivery, any_changed, _datatype } =
            found.ok_or_else(|| Class::Request.because("the request has already ended"))?;
        let received =
            self.keeping_in_step(|traffic| traffic.end(number, delivery)).and_then(|it| it);
        if let Some((verdict, vote)) = any_changed {
            let ballot = vote.wait()?;
            verdict.set(ballot[0].into());
            self.ballots.give(ballot);
        }
        received
    }

    #[inline]
    fn traffic(&mut self) -> Result<&mut Traffic> {
        self.traffic.as_mut().map_err(|failure| failure.clone())
    }

    /// Runs something whose failure leaves the ranks out of step.
    #[inline]
    fn keeping_in_step<T>(&mut self, body: impl FnOnce(&mut Traffic) -> Result<T>) -> Result<T> {
        body(self.traffic()?).map_err(|error| self.give_up(error))
    }

    #[cold]
    fn give_up(&mut self, error: Error) -> Error {
        let failure = error.clone().within("the plan can only be freed since an earlier failure");
        if let Ok(traffic) = std::mem::replace(&mut self.traffic, Err(failure)) {
            traffic.abandon();
        }
        error
    }
}

/// Where to say whether any rank changed anything, and this rank's answer.
#[inline]
fn question_of<'a>(operation: &Operation<'a>) -> Option<(&'a Cell<c_int>, bool)> {
    let Marks::Flags(flags) = operation.marks? else { return None };
    Some((flags.any_changed?, flags.has_any()))
}
