//! Stands between graphcomm and the user's callbacks, to tell their error codes from MPI's classes.
//!
//! graphcomm spreads a callback's result to every rank. We negate it, as no class is negative.

use std::ffi::{c_int, c_void};

use crate::error::{Error, Result, graphcomm, petsc};
use crate::ffi::{self, MPI_Comm, MPI_Request, PetscErrorCode};

pub struct Callbacks {
    send: ffi::graphcomm_two_sided_send,
    receive: ffi::graphcomm_two_sided_receive,
    context: *mut c_void,
    result: PetscErrorCode,
}

impl Callbacks {
    pub fn new(
        send: ffi::graphcomm_two_sided_send,
        receive: ffi::graphcomm_two_sided_receive,
        context: *mut c_void,
    ) -> Self {
        Self { send, receive, context, result: 0 }
    }

    /// `exchange` calls graphcomm with [`send`], [`receive`] and the state that it is given.
    pub fn run(mut self, exchange: impl FnOnce(*mut c_void) -> c_int) -> Result<()> {
        let class = exchange((&raw mut self).cast());
        petsc(self.result)?;
        if class < 0 {
            return Err(Error::new(-class, c"A two-sided callback failed on another rank"));
        }
        graphcomm(class)
    }

    fn note(&mut self, result: Option<PetscErrorCode>) -> c_int {
        self.result = result.unwrap_or(0);
        -self.result.saturating_abs()
    }
}

pub unsafe extern "C" fn send(
    comm: MPI_Comm,
    tags: *const c_int,
    index: c_int,
    rank: c_int,
    record: *mut c_void,
    requests: *mut MPI_Request,
    state: *mut c_void,
) -> c_int {
    // SAFETY: `run` made the state, and the user's callback takes the same arguments.
    unsafe {
        let user = &mut *state.cast::<Callbacks>();
        user.note(
            user.send.map(|send| send(comm, tags, index, rank, record, requests, user.context)),
        )
    }
}

pub unsafe extern "C" fn receive(
    comm: MPI_Comm,
    tags: *const c_int,
    rank: c_int,
    record: *mut c_void,
    requests: *mut MPI_Request,
    state: *mut c_void,
) -> c_int {
    // SAFETY: as in `send`.
    unsafe {
        let user = &mut *state.cast::<Callbacks>();
        user.note(
            user.receive.map(|receive| receive(comm, tags, rank, record, requests, user.context)),
        )
    }
}
