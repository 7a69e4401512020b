//! The usual exchanges and gathers: of one predefined datatype, between buffers that lie apart, and
//! with as much room as is sent.
//!
//! The full checks take as long as a short call does. These give the same [`Shape`] and send the
//! same messages, so a rank need not know which of the two its peers went through.

use std::ffi::{c_int, c_void};

use super::gathers::{gather_shape, take_allgatherv};
use super::serve::{Checked, OrPass, Ready, succeeded, tolerate_short};
use super::sides::{Counts, Described};
use crate::abi::collectives::chosen::graphcomm_allgather;
use crate::abi::sides::{BlockArguments, usual};
use crate::collectives::alltoall_dense;
use crate::error::Result;
use crate::mpi::{
    Blocks, BlocksMut, Comm, Datatype, Elements, Peers, Placement, ReceiveBlocks, SendBlocks,
    is_in_place,
};
use crate::preload::{Account, Collective, Shape};
use crate::topology::Topology;

pub(super) struct UsualExchange<'a> {
    shape: Shape,
    topology: Option<&'a Topology>,
    send: SendBlocks<'a>,
    receive: ReceiveBlocks<'a>,
}

/// # Safety
/// The arguments are as MPI requires for so many slots, except that anything may be null.
#[inline(always)]
unsafe fn both_sides<'a>(
    sent: Described,
    received: Described,
    slots: [usize; 2],
) -> Option<(SendBlocks<'a>, ReceiveBlocks<'a>)> {
    // SAFETY: the same terms.
    let (send, receive) = unsafe {
        let send = BlockArguments(sent.0, sent.1.placement(slots[0]).ok()?, sent.2);
        let receive = BlockArguments(received.0, received.1.placement(slots[1]).ok()?, received.2);
        usual(&send, &receive, slots)?
    };
    if let Counts::Uniform(_) = sent.1 {
        let len = send.uniform_len().max(receive.uniform_len());
        (sent.0.addr().abs_diff(received.0.addr()) >= len).then_some(())?;
    }
    Some((send, receive))
}

impl<'a> UsualExchange<'a> {
    /// # Safety
    /// The arguments are as MPI requires, except that anything may be null.
    #[inline(always)]
    pub unsafe fn among_all(
        call: Collective,
        sent: Described,
        received: Described,
        account: &Account,
    ) -> Option<Self> {
        // SAFETY: each side is null or holds a block for each rank until the call returns.
        let (send, receive) = unsafe { both_sides(sent, received, [account.size; 2]) }?;
        let bytes = receive.len(account.rank);
        (bytes == send.len(account.rank)).then_some(())?;
        let shape = match received.1 {
            Counts::Uniform(_) if !(1..=c_int::MAX as usize).contains(&bytes) => return None,
            Counts::Uniform(_) => Shape::of_all(call, bytes),
            _ => Shape::unknown(call),
        };
        Some(Self { shape, topology: None, send, receive })
    }

    /// # Safety
    /// As for [`Self::among_all`].
    #[inline(always)]
    pub unsafe fn among_neighbors(
        call: Collective,
        sent: Described,
        received: Described,
        comm: &'a Comm,
    ) -> Option<Self> {
        let topology = Topology::of(comm).ok()?;
        let neighbors = &topology.neighbors;
        let slots = [neighbors.destinations.ranks.len(), neighbors.sources.ranks.len()];
        // SAFETY: each side is null or holds a block for each neighbour until the call returns.
        let (send, receive) = unsafe { both_sides(sent, received, slots) }?;
        Some(Self { shape: Shape::unknown(call), topology: Some(topology), send, receive })
    }
}

impl Checked for UsualExchange<'_> {
    #[inline(always)]
    fn shape(&self) -> Shape {
        self.shape
    }

    #[inline(always)]
    fn take(&mut self, on: Ready) -> Result<OrPass<()>> {
        on.enter(self.shape.call, &[])?;
        tolerate_short(match self.topology {
            Some(topology) => topology.exchange_dense(on.context, &self.send, &mut self.receive),
            None => alltoall_dense(on.context, &self.send, &mut self.receive),
        })
        .map(Ok)
    }
}

pub(super) struct UsualGather<'a> {
    shape: Shape,
    datatype: &'static Datatype,
    /// It may be `MPI_IN_PLACE`.
    sendbuf: *const c_void,
    recvbuf: *const c_void,
    placement: Placement<'a>,
}

impl UsualGather<'_> {
    /// # Safety
    /// The arguments are as MPI requires, except that anything may be null.
    #[inline(always)]
    pub unsafe fn of(
        call: Collective,
        Described(sendbuf, sendcount, sendtype): Described,
        Described(recvbuf, counts, recvtype): Described,
        account: &Account,
    ) -> Option<Self> {
        let datatype = Datatype::predefined(recvtype).filter(|datatype| datatype.dense)?;
        // SAFETY: each array is null or has an entry for each rank.
        let placement = unsafe { counts.placement(account.size) }.ok()?;
        let (shape, span) = match placement {
            Placement::Uniform(count) => {
                let shape = gather_shape(call, count, datatype, false).ok()?;
                (shape, 0..(count * account.size) as isize)
            }
            Placement::Varied { counts, displacements } => {
                let (mut total, mut least, mut span) = (0, c_int::MAX, 0..0);
                for (&count, &at) in counts.iter().zip(displacements) {
                    (total, least) = (total + count as usize, least.min(count));
                    span = span.start.min(at as isize)..span.end.max(at as isize + count as isize);
                }
                (gather_shape(call, total, datatype, least == 0).ok()?, span)
            }
            Placement::Large { .. } => return None,
        };
        if !is_in_place(sendbuf) {
            let (count, size) = (placement.place(account.rank).1 as isize, datatype.size as isize);
            let start = sendbuf.addr().wrapping_sub(recvbuf.addr()) as isize;
            let is_apart = start >= span.end * size || start <= (span.start - count) * size;
            let is_alike = sendtype == recvtype && sendcount == Counts::Uniform(count as i64);
            (is_apart && is_alike && !sendbuf.is_null()).then_some(())?;
        }
        let gather = Self { shape, datatype, sendbuf, recvbuf, placement };
        (!recvbuf.is_null() && !is_in_place(recvbuf)).then_some(gather)
    }
}

impl Checked for UsualGather<'_> {
    #[inline(always)]
    fn shape(&self) -> Shape {
        self.shape
    }

    #[inline(always)]
    fn take(&mut self, on: Ready) -> Result<OrPass<()>> {
        let Self { shape, datatype, sendbuf, recvbuf, placement } = *self;
        let count = placement.place(on.account.rank).1;
        if let Placement::Uniform(_) = placement {
            let (count, raw, comm) = (count as c_int, datatype.raw(), on.comm.raw());
            // SAFETY: these are the program's own arguments.
            let code = unsafe {
                graphcomm_allgather(sendbuf, count, raw, recvbuf.cast_mut(), count, raw, comm)
            };
            return succeeded(code).map(Ok);
        }
        // SAFETY: the buffers hold these elements, and `of` found them apart.
        let (own, mut all) = unsafe {
            let own = (!is_in_place(sendbuf)).then(|| Elements::new(sendbuf, count, *datatype));
            let all = Blocks::new(recvbuf, placement, datatype, Peers::All(on.account.size))?;
            (own.transpose()?, BlocksMut::new(all))
        };
        take_allgatherv(on, shape, own, &mut all)
    }
}
