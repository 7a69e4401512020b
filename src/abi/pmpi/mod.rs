//! The servers that `libgraphcomm_pmpi` calls. Programs must not use these.
//!
//! Each has the arguments of its MPI function behind a `next`, and either does the call or passes it
//! on. A call that MPI would refuse is passed, so that MPI reports it. One that the standard forbids
//! but MPI lets through cannot be, as the other ranks do not know of it: it is made right here.

mod broadcast;
mod exchanges;
mod gathers;
mod reductions;
mod serve;
mod sides;
mod usual;
mod watched;

use std::ffi::c_int;

/// The function that the program would have reached without graphcomm, with its arguments.
#[repr(C)]
#[allow(non_camel_case_types)]
pub struct graphcomm_detail_next {
    /// Makes that call.
    pub pass: extern "C" fn(next: *const graphcomm_detail_next) -> c_int,
}

/// `names` stands for the functions that another tool keeps from graphcomm in this process.
#[unsafe(no_mangle)]
pub extern "C" fn graphcomm_detail_note_bypassed(names: u64) {
    crate::preload::note_bypassed(names);
}
