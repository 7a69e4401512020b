//! MPI's argument lists, checked and handed to the core. Every front shares these.
//!
//! Inlining is forced here and below: moving the descriptors costs more than a short message.

use std::ffi::{c_int, c_void};

use crate::abi::boundary::Call;
use crate::abi::pointers;
use crate::collectives::{self, Allgather, Order, Rooting, Tree};
use crate::comm::Context;
use crate::error::{Class, Result, ensure};
use crate::mpi::{Comm, Datatype, Elements, ElementsMut, MPI_Comm, MPI_Datatype, MPI_Op};
use crate::mpi::{Op, is_in_place};
use crate::reduction::Reduction;

#[inline]
pub(crate) fn root_among(size: usize, root: c_int) -> Result<usize> {
    let outside = || format!("root is {root}, but the ranks are 0 to {}", size - 1);
    let rank = usize::try_from(root).ok().filter(|&rank| rank < size);
    rank.ok_or_else(|| Class::Root.because(outside()))
}

/// What a broadcast and a reduce have in common, checked.
pub(crate) struct Rooted {
    pub comm: Comm,
    pub rank: usize,
    pub size: usize,
    pub root: usize,
    pub count: usize,
    pub datatype: Datatype,
}

impl Rooted {
    /// # Safety
    /// The handles are null or valid.
    #[inline(always)]
    pub unsafe fn new(
        count: c_int,
        datatype: MPI_Datatype,
        root: c_int,
        comm: MPI_Comm,
    ) -> Result<Self> {
        // SAFETY: the caller's contract.
        let (comm, datatype) = unsafe { (Comm::from_raw(comm)?, Datatype::from_raw(datatype)?) };
        let (rank, size) = Context::rank_and_size(&comm)?;
        let root = root_among(size, root)?;
        Ok(Self { comm, rank, size, root, count: pointers::count("count", count)?, datatype })
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.count.saturating_mul(self.datatype.size)
    }

    #[inline]
    fn enter(&self, call: Call, tree: Option<&Tree>) -> Result<&Context> {
        let tree = tree.map_or(-1, |tree| tree.fingerprint() as i64);
        let agreed = [("root", self.root as i64), ("bytes", self.bytes() as i64), ("tree", tree)];
        Ok(call.context(&self.comm, &agreed)?)
    }

    /// Without a tree, the best one serves.
    ///
    /// # Safety
    /// As for `MPI_Bcast`.
    #[inline(always)]
    pub unsafe fn broadcast(
        &self,
        call: Call,
        tree: Option<&Tree>,
        order: Order,
        buffer: *mut c_void,
    ) -> Result<()> {
        // SAFETY: the caller's contract.
        let buffer = unsafe { ElementsMut::new(buffer, self.count, self.datatype) }?;
        collectives::broadcast(
            self.enter(call, tree)?,
            Rooting { root: self.root, tree, order },
            buffer,
        )
    }

    /// # Safety
    /// `op` is null or valid.
    #[inline(always)]
    pub unsafe fn reduction(&self, op: MPI_Op) -> Result<Reduction> {
        // SAFETY: the caller's contract.
        Reduction::new(unsafe { Op::from_raw(op) }?, &self.datatype)
    }

    /// # Safety
    /// As for `MPI_Reduce`.
    #[inline(always)]
    pub unsafe fn reduce(
        &self,
        call: Call,
        (tree, order): (Option<&Tree>, Order),
        reduction: &Reduction,
        sendbuf: *const c_void,
        recvbuf: *mut c_void,
    ) -> Result<()> {
        // SAFETY: the caller's contract.
        let own = || unsafe { Elements::new(sendbuf, self.count, self.datatype) };
        // SAFETY: the caller's contract; only the root gets here.
        let results = || unsafe { ElementsMut::new(recvbuf, self.count, self.datatype) };
        let (own, results) = match self.rank == self.root {
            false => (Some(own()?), None),
            true if is_in_place(sendbuf) || sendbuf == recvbuf => (None, Some(results()?)),
            true => (Some(own()?), Some(results()?)),
        };
        let rooting = Rooting { root: self.root, tree, order };
        collectives::reduce(self.enter(call, tree)?, rooting, reduction, own, results)
    }
}

/// A buffer with its count and datatype, unchecked.
pub(crate) type Described = (*const c_void, c_int, MPI_Datatype);

/// `choose` gets the bytes in one block.
///
/// # Safety
/// As for `MPI_Allgather`.
#[inline(always)]
pub(crate) unsafe fn allgather(
    call: Call,
    (sendbuf, sendcount, sendtype): Described,
    (recvbuf, recvcount, recvtype): Described,
    comm: MPI_Comm,
    choose: impl FnOnce(&Context, usize) -> Allgather,
) -> Result<()> {
    // SAFETY: the caller's contract.
    let (comm, datatype) = unsafe { (Comm::from_raw(comm)?, Datatype::from_raw(recvtype)?) };
    let count = pointers::count("the receive count", recvcount)?;
    let (rank, size) = Context::rank_and_size(&comm)?;
    // SAFETY: the caller's contract.
    let all = unsafe { ElementsMut::new(recvbuf.cast_mut(), count * size, datatype) }?;
    let bytes = count * datatype.size;

    let mut own = None;
    if !is_in_place(sendbuf) {
        let sendcount = pointers::count("the send count", sendcount)?;
        let is_same_type = sendtype == recvtype;
        // SAFETY: the caller's contract.
        let sent = unsafe {
            let sendtype = if is_same_type { datatype } else { Datatype::from_raw(sendtype)? };
            Elements::new(sendbuf, sendcount, sendtype)?
        };
        let len = sent.packed_len();
        ensure!(len == bytes, Truncate, "{len} bytes are sent, but a block received has {bytes}");
        // Callers of the original, which has no `MPI_IN_PLACE`, point at their own block instead.
        let own_block = (rank * count) as isize * datatype.extent;
        let is_own_block = sendbuf == recvbuf.wrapping_byte_offset(own_block)
            && (is_same_type || (datatype.dense && sent.datatype().dense));
        own = (!is_own_block).then_some(sent);
    }
    let context = call.context(&comm, &[("bytes", bytes as i64)])?;
    collectives::allgather(context, choose(context, bytes), own, all, count)
}
