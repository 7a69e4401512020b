//! Communicators of our own.

use std::ffi::c_int;
use std::sync::{Arc, OnceLock};

use mpi_sys as ffi;
use parking_lot::Mutex;

use super::lifetime::{after_last_call, has_ended};
use super::{Comm, Group, check};
use crate::error::Result;

/// Those that are not yet freed. A plan may outlive MPI, which would then never get its own back.
static LIVE: Mutex<Vec<Comm>> = Mutex::new(Vec::new());

fn free(mut comm: Comm) {
    if !has_ended() {
        // SAFETY: we made it, and it has just left `LIVE`.
        unsafe { ffi::MPI_Comm_free(&mut comm.0) };
    }
}

struct OwnedComm(Comm);

impl OwnedComm {
    fn create(make: impl FnOnce(*mut ffi::MPI_Comm) -> c_int) -> Result<Self> {
        static HOOK: OnceLock<Result<()>> = OnceLock::new();
        let free_all = || {
            let live = std::mem::take(&mut *LIVE.lock());
            live.into_iter().for_each(free);
        };
        HOOK.get_or_init(|| after_last_call(free_all)).clone()?;
        // SAFETY: a constant.
        let mut raw = unsafe { ffi::RSMPI_COMM_NULL };
        check(make(&mut raw))?;
        LIVE.lock().push(Comm(raw));
        let owned = Self(Comm(raw));
        // SAFETY: the communicator was just made.
        check(unsafe { ffi::MPI_Comm_set_errhandler(raw, ffi::RSMPI_ERRORS_RETURN) })?;
        Ok(owned)
    }
}

impl Drop for OwnedComm {
    fn drop(&mut self) {
        let own = LIVE.lock().extract_if(.., |comm| *comm == self.0).next();
        own.into_iter().for_each(free);
    }
}

/// A communicator whose errors are returned. The last clone frees it.
#[derive(Clone)]
pub struct PrivateComm {
    owned: Arc<OwnedComm>,
    pub rank: usize,
    pub size: usize,
    /// The most bytes that we describe to MPI with one `int`.
    pub message_limit: usize,
}

impl PrivateComm {
    /// Collective. It has the ranks of `original`, but unlike a duplicate none of its attributes.
    pub fn like(original: &Comm) -> Result<Self> {
        // Open MPI makes one communicator at a time in each process. A thread that began before
        // all ranks were here would hold up the thread that they are waiting for.
        original.all_agree(true)?;
        let group = Group::of(original)?;
        // SAFETY: both handles are valid.
        let owned =
            OwnedComm::create(|raw| unsafe { ffi::MPI_Comm_create(original.0, group.0, raw) })?;
        let (rank, size) = (owned.0.rank()?, owned.0.size()?);
        Ok(Self { owned: Arc::new(owned), rank, size, message_limit: c_int::MAX as usize })
    }

    /// Collective. [`Self::like`], for the program's own calls: it has the error handler of
    /// `original`, as a duplicate would.
    pub fn for_program(original: &Comm) -> Result<Self> {
        let comm = Self::like(original)?;
        // SAFETY: both communicators are valid, and we give back the reference that we took.
        unsafe {
            let mut handler = ffi::RSMPI_ERRORS_RETURN;
            check(ffi::MPI_Comm_get_errhandler(original.0, &mut handler))?;
            check(ffi::MPI_Comm_set_errhandler(comm.raw(), handler))?;
            check(ffi::MPI_Errhandler_free(&mut handler))?;
        }
        Ok(comm)
    }

    pub fn with_message_limit(mut self, limit: usize) -> Self {
        self.message_limit = limit;
        self
    }

    #[inline]
    pub fn raw(&self) -> ffi::MPI_Comm {
        self.owned.0.raw()
    }

    pub fn group(&self) -> Result<Group> {
        Group::of(&self.owned.0)
    }

    /// Collective. For each rank, the rank that stands for its node.
    pub fn node_names(&self) -> Result<Vec<c_int>> {
        let comm = &self.owned.0;
        // As in `like`.
        comm.all_agree(true)?;
        // SAFETY: the communicator is valid.
        let node = OwnedComm::create(|raw| unsafe {
            let (shared, info) = (ffi::RSMPI_COMM_TYPE_SHARED, ffi::RSMPI_INFO_NULL);
            ffi::MPI_Comm_split_type(comm.raw(), shared, 0, info, raw)
        })?;
        comm.gather_ints(Group::of(&node.0)?.first_within(&self.group()?)?)
    }
}
