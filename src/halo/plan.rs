//! A plan, and the life of its exchanges from beginning to end.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ffi::c_int;
use std::sync::Arc;

use super::build::{Mirroring, Mirrors};
use super::changes::Marks;
use super::channels::Channels;
use super::exchange::{Exchange, Packing};
use super::form::Pace;
use super::listed::Lists;
use super::operation::Operation;
use crate::comm::Context;
use crate::diagnostics;
use crate::error::{Class, Error, Result, ensure};
use crate::memory::{Buffer, Pool};
use crate::mpi::{KeptDatatype, Request};

struct InFlight<'a> {
    number: u64,
    /// Its source is no longer used.
    operation: Operation<'a>,
    /// Where to say whether any rank changed anything, and the reduction that finds it out.
    any_changed: Option<(&'a Cell<c_int>, Request<Buffer>)>,
    /// What the target is unpacked with, if the caller may free the original meanwhile.
    _datatype: Option<KeptDatatype>,
}

/// `'a` is how long the callers' buffers are lent for.
pub struct Plan<'a> {
    pub n_owned: usize,
    pub n_ghost: usize,
    in_flight: VecDeque<InFlight<'a>>,
    /// Or the failure that left the ranks out of step.
    channels: Result<Channels>,
    packing: Packing,
    flags: Pool,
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
            channels: Ok(Channels::open(context, &layout)?),
            packing: Packing::new(context, layout.clone()),
            flags: Pool::keeping(usize::MAX),
            layout,
            context: context.clone(),
        })
    }

    pub fn require_idle(&self) -> Result<()> {
        let count = self.in_flight.len();
        ensure!(count == 0, Request, "the plan has exchanges in flight ({count}); end them first");
        Ok(())
    }

    pub fn run(&mut self, mut operation: Operation<'a>) -> Result<()> {
        let question = question_of(&operation);
        let received = self.exchange(&mut operation)?;
        if let Some((answer, mine)) = question {
            diagnostics::resume(&self.context, "an exchange with any_changed", &[])?;
            answer.set(self.context.allreduce(c_int::from(mine), Ord::max)?);
        }
        received
    }

    /// A blocking exchange alone. The inner error is a wrong message, after which the ranks are still in step.
    #[inline(never)]
    pub fn exchange(&mut self, operation: &mut Operation) -> Result<Result<()>> {
        self.prepare(operation)?;
        self.keeping_in_step(
            #[inline(always)]
            |channels, packing| {
                let form = operation.form(Pace::Blocking);
                channels.run(form, &mut Exchange::new(packing, operation, Pace::Blocking))
            },
        )
    }

    /// Exchanges the listed elements, and sums each rank's `pending`, if given. A rank whose lists
    /// are at fault takes part without them, so that no peer waits, and the sum tells the others.
    pub fn run_listed(
        &mut self,
        operation: Operation<'a>,
        lists: Result<Lists<'a>>,
        pending: Option<i64>,
    ) -> Result<Option<i64>> {
        let is_reduce = operation.reduction.is_some();
        let lists =
            lists.and_then(|lists| self.packing.check_list(&lists, is_reduce).map(|()| lists));
        let marks = Some(Marks::Lists(lists.as_ref().copied().unwrap_or_default()));
        let mut operation = Operation { marks, ..operation };
        let outcome =
            lists.and(self.exchange(&mut operation)?).and(self.packing.finish_list(&operation));
        let Some(pending) = pending else { return outcome.map(|()| None) };
        diagnostics::resume(&self.context, "an exchange with a total", &[])?;
        let add = |a: [i64; 2], b: [i64; 2]| [a[0].wrapping_add(b[0]), a[1] + b[1]];
        let [total, faults] = self.context.allreduce([pending, outcome.is_err().into()], add)?;
        if faults > 0 {
            let rank = self.context.rank();
            self.context.agree(outcome.map_err(|it| it.within(format_args!("rank {rank}"))))?;
        }
        Ok(Some(total))
    }

    /// Returns the number to give to `end`, until which it keeps `datatype`.
    pub fn begin(
        &mut self,
        mut operation: Operation<'a>,
        datatype: Option<KeptDatatype>,
    ) -> Result<u32> {
        let (question, direction) =
            (question_of(&operation), operation.form(Pace::Split).direction);
        self.prepare(&operation)?;
        let number = self.keeping_in_step(|channels, packing| {
            channels.begin(direction, &mut Exchange::new(packing, &mut operation, Pace::Split))
        })?;
        let any_changed = question.map(|(answer, mine)| {
            let mut flag = self.flags.take(1)?;
            flag[0] = u8::from(mine);
            Ok((answer, self.context.unshared().comm.start_any(flag)?))
        });
        let any_changed = any_changed.transpose().map_err(|error| self.give_up(error))?;
        self.in_flight.push_back(InFlight { number, operation, any_changed, _datatype: datatype });
        Ok(number as u32)
    }

    pub fn end(&mut self, number: u32) -> Result<()> {
        let position = self.in_flight.iter().position(|it| it.number as u32 == number);
        let found = position.and_then(|position| self.in_flight.remove(position));
        let InFlight { number, mut operation, any_changed, _datatype } =
            found.ok_or_else(|| Class::Request.because("the request has already ended"))?;
        let received = self.keeping_in_step(|channels, packing| {
            channels.end(number, &mut Exchange::new(packing, &mut operation, Pace::Split))
        });
        if let Some((answer, reduction)) = any_changed {
            let flag = reduction.wait()?;
            answer.set(flag[0].into());
            self.flags.give(flag);
        }
        received?
    }

    #[inline(always)]
    fn prepare(&mut self, operation: &Operation) -> Result<()> {
        self.packing.prepare(self.channels.as_mut().map_err(|failure| failure.clone())?, operation)
    }

    /// Runs something whose failure leaves the ranks out of step.
    #[inline(always)]
    pub(super) fn keeping_in_step<T>(
        &mut self,
        body: impl FnOnce(&mut Channels, &mut Packing) -> Result<T>,
    ) -> Result<T> {
        let channels = self.channels.as_mut().map_err(|failure| failure.clone())?;
        body(channels, &mut self.packing).map_err(|error| self.give_up(error))
    }

    #[cold]
    fn give_up(&mut self, error: Error) -> Error {
        let failure = error.clone().within("the plan can only be freed since an earlier failure");
        if let Ok(channels) = std::mem::replace(&mut self.channels, Err(failure)) {
            channels.abandon();
        }
        error
    }
}

/// Where to say whether any rank changed anything, and this rank's answer.
#[inline(always)]
fn question_of<'a>(operation: &Operation<'a>) -> Option<(&'a Cell<c_int>, bool)> {
    let Marks::Flags(flags) = operation.marks? else { return None };
    Some((flags.any_changed?, flags.has_any()))
}
