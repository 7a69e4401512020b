//! The kernels' communication: a graph's halo plan and its collectives, on slices of numbers.

use std::cell::Cell;

use bytemuck::Pod;

use crate::comm::Context;
use crate::error::Result;
use crate::graph::Graph;
use crate::halo::{Lists, Operation, Plan, Starts};
use crate::memory::{self, Bytes};
use crate::mpi::{Elements, ElementsMut, Scalar, ScalarOp};
use crate::reduction::Reduction;

/// Every method is collective. An argument `values` has an item for each local index.
pub struct Exchange<'a> {
    context: &'a Context,
    plan: &'a mut Plan<'static>,
}

impl<'a> Exchange<'a> {
    pub fn new(graph: &'a Graph, plan: &'a mut Plan<'static>) -> Self {
        Self { context: &graph.context, plan }
    }

    /// Succeeds only if every rank did.
    pub fn agree<T>(&self, outcome: Result<T>) -> Result<T> {
        self.context.agree(outcome)
    }

    pub fn allreduce<T: Pod>(&self, value: T, fold: impl Fn(T, T) -> T) -> Result<T> {
        self.context.allreduce(value, fold)
    }

    pub fn any(&self, mine: bool) -> Result<bool> {
        Ok(self.allreduce(u8::from(mine), Ord::max)? > 0)
    }

    /// [`Self::agree`] and [`Self::allreduce`] in the messages of one, unless a rank has failed.
    #[inline]
    pub fn reduce_outcomes<const N: usize>(
        &self,
        outcome: Result<[f64; N]>,
        fold: impl Fn([f64; N], [f64; N]) -> [f64; N],
    ) -> Result<[f64; N]> {
        let has_failed = |values: &[f64; N]| values[0].is_nan();
        let failure = [f64::NAN; N];
        let all = self.allreduce(*outcome.as_ref().unwrap_or(&failure), |a, b| {
            if has_failed(&a) || has_failed(&b) { failure } else { fold(a, b) }
        })?;
        if has_failed(&all) {
            self.agree(outcome)?;
        }
        Ok(all)
    }

    /// The sums of numbers that each rank has either found or failed to find.
    #[inline]
    pub fn sum_outcomes<const N: usize>(&self, outcome: Result<[f64; N]>) -> Result<[f64; N]> {
        self.reduce_outcomes(outcome, |a, b| std::array::from_fn(|i| a[i] + b[i]))
    }

    /// Sets each ghost to its owner's value.
    pub fn update<T: Scalar>(&mut self, values: &mut [T]) -> Result<()> {
        let (owned, ghosts) = values.split_at_mut(self.plan.n_owned);
        self.update_from(owned, ghosts)
    }

    pub fn update_from<T: Scalar>(&mut self, owned: &[T], ghosts: &mut [T]) -> Result<()> {
        self.run(None, owned, ghosts, None).map(drop)
    }

    /// Folds each ghost into its owner's value.
    pub fn reduce<T: Scalar>(&mut self, op: ScalarOp, values: &mut [T]) -> Result<()> {
        let (owned, ghosts) = values.split_at_mut(self.plan.n_owned);
        self.reduce_into(op, ghosts, owned)
    }

    pub fn reduce_into<T: Scalar>(
        &mut self,
        op: ScalarOp,
        ghosts: &[T],
        owned: &mut [T],
    ) -> Result<()> {
        self.run(Some(op), ghosts, owned, None).map(drop)
    }

    /// Updates only the ghosts of the listed owned vertices. Lists the ghosts that this writes in
    /// `written`, which has room for all and counts them from 0, and gives their number.
    pub fn update_listed<T: Scalar>(
        &mut self,
        values: &mut [T],
        listed: &mut [i64],
        written: &mut [i64],
    ) -> Result<usize> {
        let (owned, ghosts) = values.split_at_mut(self.plan.n_owned);
        self.run(None, owned, ghosts, Some([listed, written]))
    }

    /// Adds `values[i]` to the item of `owned` that the owner of `ids[i]` has for it.
    pub fn push_sums(
        &self,
        graph: &Graph,
        ids: &[u64],
        values: &[f64],
        owned: &mut [f64],
    ) -> Result<()> {
        let sum = Reduction::new(ScalarOp::Sum.op()?, &f64::datatype()?)?;
        let pushed = graph.push(&sum, size_of::<f64>(), ids, Bytes::of(values))?;
        pushed.fold_into(&self.context.comm, &sum, Bytes::of_mut(owned))
    }

    /// Reduces only the listed ghosts, which count from 0. Lists the owned vertices that this
    /// changes in `changed`, which has room for all, and gives their number.
    #[inline]
    pub fn reduce_listed<T: Scalar>(
        &mut self,
        op: ScalarOp,
        values: &mut [T],
        listed: &mut [i64],
        changed: &mut [i64],
    ) -> Result<usize> {
        let (owned, ghosts) = values.split_at_mut(self.plan.n_owned);
        self.run(Some(op), ghosts, owned, Some([listed, changed]))
    }

    /// Owned vertex v has the items from `starts[v]` to `starts[v + 1]`. Gives the ghosts' items in
    /// the same form.
    pub fn update_lists<T: Scalar>(
        &mut self,
        starts: &[u64],
        items: &[T],
    ) -> Result<(Vec<u64>, Vec<T>)> {
        assert!(starts.len() == self.plan.n_owned + 1);
        let (datatype, mut received) = (T::datatype()?, Vec::<T>::new());
        // SAFETY: the slice holds as many items of this datatype, and outlasts the call.
        let items = unsafe { Elements::new(items.as_ptr().cast(), items.len(), datatype) }?;
        let starts = Starts::new(bytemuck::cast_slice(starts));
        let ghost_starts = self.plan.update_runs(starts.map(|it| (it, items)), |count| {
            received = memory::zeroed(count)?;
            // SAFETY: the vector holds as many items, and is left alone until the call returns.
            unsafe { ElementsMut::new(received.as_mut_ptr().cast(), count, datatype) }
        })?;
        Ok((bytemuck::cast_vec(ghost_starts), received))
    }

    /// An update without `op`, and a reduction with it. Gives the length of the list of arrivals.
    #[inline]
    fn run<T: Scalar>(
        &mut self,
        op: Option<ScalarOp>,
        source: &[T],
        target: &mut [T],
        lists: Option<[&mut [i64]; 2]>,
    ) -> Result<usize> {
        let (owned, ghosts) = (self.plan.n_owned, self.plan.n_ghost);
        let lens = if op.is_some() { [ghosts, owned] } else { [owned, ghosts] };
        assert!([source.len(), target.len()] == lens);
        let datatype = T::datatype()?;
        let reduction = op.map(|op| Reduction::new(op.op()?, &datatype)).transpose()?;
        let count = Cell::new(0);
        // SAFETY: the slices hold as many items of this datatype. The plan asks for `'static`
        // because it keeps the buffers of a `begin`; these exchanges are over when they return.
        unsafe {
            let source = Elements::new(source.as_ptr().cast(), source.len(), datatype)?;
            let target = ElementsMut::new(target.as_mut_ptr().cast(), target.len(), datatype)?;
            let operation = Operation { source, target, reduction, marks: None };
            let Some(lists) = lists else { return self.plan.run(operation).map(|()| 0) };
            let [list, arrived] = lists.map(|list| Cell::from_mut(list).as_slice_of_cells());
            let lists = Lists { list, arrived: Some((&arrived[..lens[1]], &count)) };
            let lists = std::mem::transmute::<Lists, Lists<'static>>(lists);
            self.plan.run_listed(operation, Ok(lists), None)?;
        }
        Ok(count.get() as usize)
    }
}
