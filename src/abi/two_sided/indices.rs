//! The index redistribution, for either width.

use std::ffi::c_int;

use super::options::{self, CallerOptions, clear};
use crate::abi::boundary;
use crate::abi::pointers::{array, count, optional_array, output};
use crate::error::Result;
use crate::mpi::{Comm, MPI_Comm, SUCCESS};
use crate::two_sided::indices::{Entries, Index, redistribute};

pub(super) struct IndexArguments<I> {
    pub comm: MPI_Comm,
    pub n: i64,
    pub toranks: *const I,
    pub indices: *const I,
    pub nrows: *mut i64,
    pub rows: *mut *mut I,
    pub options: *const CallerOptions,
}

impl<I: Index> IndexArguments<I> {
    /// # Safety
    /// The pointers are as `graphcomm_redistribute_indices64` asks.
    pub unsafe fn run(&self, name: &'static str) -> c_int {
        // SAFETY: the caller's contract; `entries` refuses a null `nrows`.
        unsafe {
            let code = boundary::call(name, |call| {
                let (comm, (options, soundness)) =
                    (Comm::from_raw(self.comm)?, options::read(self.options));
                let entries = soundness.and_then(|()| self.entries());
                let context =
                    call.context(&comm, &[("the algorithm", options.algorithm.into())])?;
                let rows = redistribute(context, options.discovery(context, &comm)?, entries)?;
                self.nrows.write(rows.len() as i64);
                options.block(rows)?.hand_over(self.rows);
                Ok(())
            });
            if code != SUCCESS {
                clear(self.nrows);
                clear(self.rows);
            }
            code
        }
    }

    /// # Safety
    /// As for `run`.
    unsafe fn entries(&self) -> Result<Entries<'_, I>> {
        let len = count("n", self.n)?;
        // SAFETY: the caller's contract.
        unsafe {
            output("nrows", self.nrows)?;
            let targets = array("toranks", self.toranks, len)?;
            Ok(Entries { targets, indices: optional_array(self.indices, len) })
        }
    }
}
