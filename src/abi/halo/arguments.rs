//! What the calls that start an exchange have in common.

use std::cell::Cell;
use std::ffi::{c_int, c_void};

use super::{graphcomm_halo, graphcomm_halo_request, handles};
use crate::abi::{boundary, pointers};
use crate::error::Result;
use crate::halo::{Flags, Marks, Operation, Plan};
use crate::mpi::{
    Datatype, Elements, ElementsMut, KeptDatatype, MPI_Datatype, MPI_Op, Op, is_running,
};
use crate::reduction::Reduction;

pub(super) struct Arguments {
    halo: *mut graphcomm_halo,
    datatype: MPI_Datatype,
    op: Option<MPI_Op>,
    source: *const c_void,
    target: *mut c_void,
    marks: Option<(*const u8, *mut u8, *mut c_int)>,
}

impl Arguments {
    pub fn update(
        halo: *mut graphcomm_halo,
        datatype: MPI_Datatype,
        owned: *const c_void,
        ghosts: *mut c_void,
    ) -> Self {
        Self { halo, datatype, op: None, source: owned, target: ghosts, marks: None }
    }

    pub fn reduce(
        halo: *mut graphcomm_halo,
        datatype: MPI_Datatype,
        op: MPI_Op,
        ghosts: *const c_void,
        owned: *mut c_void,
    ) -> Self {
        Self { halo, datatype, op: Some(op), source: ghosts, target: owned, marks: None }
    }

    pub fn only(self, changed: *const u8, arrived: *mut u8, any_changed: *mut c_int) -> Self {
        Self { marks: Some((changed, arrived, any_changed)), ..self }
    }

    /// # Safety
    /// The arguments are as the exported function's comment says.
    #[inline(always)]
    pub unsafe fn run(self, name: &'static str) -> c_int {
        // SAFETY: the same terms.
        boundary::call(
            name,
            #[inline(always)]
            move |_| unsafe {
                if let Some((plan, mut operation)) = self.usual_update() {
                    return plan.exchange(&mut operation)?;
                }
                boundary::out_of_line(move || {
                    self.check(false).and_then(|(plan, operation, _)| plan.run(operation))
                })
            },
        )
    }

    /// A whole update of a predefined datatype, which needs fewer checks.
    ///
    /// # Safety
    /// As for `run`.
    #[inline(always)]
    unsafe fn usual_update<'p>(&self) -> Option<(&'p mut Plan<'static>, Operation<'static>)> {
        if self.op.is_some() || self.marks.is_some() || !is_running() {
            return None;
        }
        // SAFETY: the same terms.
        unsafe {
            let (datatype, plan) =
                (Datatype::predefined(self.datatype)?, handles::recent(self.halo)?);
            let source = Elements::usual(self.source, plan.n_owned, datatype)?;
            let target = ElementsMut::usual(self.target, plan.n_ghost, datatype)?;
            Some((plan, Operation { source, target, reduction: None, marks: None }))
        }
    }

    /// # Safety
    /// As for `run`, until the request is ended.
    pub unsafe fn begin(&self, name: &'static str, request: *mut graphcomm_halo_request) -> c_int {
        boundary::call(name, |_| {
            // SAFETY: the caller's contract.
            let request = unsafe { pointers::output("request", request) }?.write(0);
            // SAFETY: the caller's contract.
            let (plan, operation, kept) = unsafe { self.check(true) }?;
            *request = handles::request(self.halo, plan.begin(operation, kept)?);
            Ok(())
        })
    }

    /// An exchange that `outlasts_call` gets a datatype of its own for the target, if it needs one.
    ///
    /// # Safety
    /// The arrays, the operation and the kept datatype stay valid until the exchange ends, which
    /// is what `'static` stands for.
    #[inline(always)]
    pub unsafe fn check<'p>(
        &self,
        outlasts_call: bool,
    ) -> Result<(&'p mut Plan<'static>, Operation<'static>, Option<KeptDatatype>)> {
        // SAFETY: the caller's contract, throughout.
        unsafe {
            let plan = handles::plan(self.halo)?;
            let datatype = Datatype::from_raw(self.datatype)?;
            let (mut sources, mut targets, mut reduction) = (plan.n_owned, plan.n_ghost, None);
            let mut needs_mpi = !datatype.dense;
            if let Some(op) = self.op {
                let op = Op::from_raw(op)?;
                needs_mpi |= op.builtin.is_none();
                reduction = Some(Reduction::allowing_replace(op, &datatype)?);
                (sources, targets) = (targets, sources);
            }
            let source = Elements::new(self.source, sources, datatype)?;
            let kept =
                if outlasts_call && needs_mpi { KeptDatatype::new(&datatype)? } else { None };
            let datatype = kept.as_ref().map_or(Ok(datatype), |it| Datatype::from_raw(it.raw()))?;
            let target = ElementsMut::new(self.target, targets, datatype)?;
            let mut marks = None;
            if let Some((changed, arrived, any_changed)) = self.marks {
                marks = Some(Marks::Flags(Flags {
                    changed: pointers::array("changed", changed.cast(), sources)?,
                    arrived: pointers::optional_array(arrived.cast(), targets),
                    any_changed: any_changed.cast::<Cell<c_int>>().as_ref(),
                }));
            }
            Ok((plan, Operation { source, target, reduction, marks }, kept))
        }
    }
}
