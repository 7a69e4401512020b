//! The all-to-all exchanges, among all ranks or among neighbours.
//!
//! MPI lets a block be shorter than its room, and Open MPI lets one buffer be both sides.

use std::ffi::{c_int, c_void};

use super::graphcomm_detail_next;
use super::serve::{Checked, Next, OrPass, Ready, serve_usual, tolerate_short};
use super::sides::{Counts, Described, Side, Staged, takeable_bytes};
use super::usual::UsualExchange;
use crate::abi::boundary::Call;
use crate::abi::sides::BlockArguments;
use crate::abi::{exchanges, neighbors};
use crate::error::Result;
use crate::mpi::{
    Comm, IS_OPEN_MPI, MPI_Comm, MPI_Datatype, Peers, Placement, Tolerance, is_in_place,
};
use crate::preload::{Account, Collective, Reason, Shape};
use crate::topology::Topology;

struct Exchange<'a> {
    shape: Shape,
    topology: Option<&'a Topology>,
    /// `None` in place.
    send: Option<Side<'a>>,
    receive: Side<'a>,
}

impl<'a> Exchange<'a> {
    /// # Safety
    /// The arguments are as MPI requires, except that anything may be null.
    #[inline(always)]
    unsafe fn among_all(
        call: Collective,
        sent: Described,
        received: Described,
        account: &Account,
    ) -> OrPass<Self> {
        let (rank, peers) = (account.rank, Peers::All(account.size));
        // SAFETY: each side is null or holds a block for each rank until the call returns.
        let (receive, send) = unsafe {
            let send = (!is_in_place(sent.0)).then(|| Side::new(sent, peers));
            (Side::new(received, peers)?, send.transpose()?)
        };
        let shape = match receive.placement {
            Placement::Uniform(count) => {
                Shape::of_all(call, takeable_bytes(count, receive.datatype.size)?)
            }
            _ => Shape::unknown(call),
        };
        if let Some(send) = send {
            let is_aliased = sent.0 == received.0
                && !sent.0.is_null()
                && sent.1.is_same_as(received.1)
                && sent.2 == received.2;
            let is_unequal = IS_OPEN_MPI && send.bytes(rank) != receive.bytes(rank);
            if (is_aliased && Tolerance::of_this_mpi().refuses_any_alias)
                || (is_unequal && Tolerance::of_this_mpi().refuses_aliased_reduce)
            {
                return Err(Reason::Arguments);
            }
        }
        Ok(Self { shape, topology: None, send, receive })
    }

    /// # Safety
    /// As for [`Self::among_all`].
    #[inline(always)]
    unsafe fn among_neighbors(
        call: Collective,
        sent: Described,
        received: Described,
        comm: &'a Comm,
    ) -> OrPass<Self> {
        let topology = Topology::of(comm)?;
        let (destinations, sources) =
            (&topology.neighbors.destinations, &topology.neighbors.sources);
        // SAFETY: each side is null or holds a block for each neighbour until the call returns.
        let (send, receive) = unsafe {
            (
                Side::new(sent, Peers::Listed(&destinations.ranks))?,
                Side::new(received, Peers::Listed(&sources.ranks))?,
            )
        };
        Ok(Self {
            shape: Shape::unknown(call),
            topology: Some(topology),
            send: Some(send),
            receive,
        })
    }

    /// # Safety
    /// The sides have this exchange's slots, and do not overlap.
    #[inline]
    unsafe fn run(
        &self,
        on: Ready,
        send: Option<BlockArguments>,
        receive: BlockArguments,
    ) -> Result<()> {
        let call = Call { name: self.shape.call.name() };
        // SAFETY: the blocks received are writable, and apart from those sent.
        let outcome = unsafe {
            match (self.topology, send) {
                (Some(topology), Some(send)) => {
                    neighbors::alltoall::exchange(call, on.comm, topology, send, receive)
                }
                (_, send) => {
                    exchanges::alltoall::exchange(call, on.comm, on.account.size, send, receive)
                }
            }
        };
        tolerate_short(outcome)
    }
}

impl Checked for Exchange<'_> {
    #[inline]
    fn shape(&self) -> Shape {
        self.shape
    }

    #[inline]
    fn take(&mut self, on: Ready) -> Result<OrPass<()>> {
        let (receive, private) = (&self.receive, &on.context.comm);
        // To look at every block would cost more than it is worth, unless the buffers are one.
        let is_uniform = matches!(receive.placement, Placement::Uniform(_));
        let mut copy = match &self.send {
            Some(send)
                if (is_uniform || send.base == receive.base) && send.may_overlap(receive) =>
            {
                Some(Staged::of(private, send)?)
            }
            _ => None,
        };
        let send = copy.as_mut().map(Staged::arguments).or(self.send.as_ref().map(Side::arguments));
        if receive.datatype.dense {
            // SAFETY: a side that overlaps has been copied.
            return unsafe { self.run(on, send, receive.arguments()) }.map(Ok);
        }
        // What no message reaches must stay as it is, so the rooms begin with their old content.
        let mut rooms = Staged::of(private, receive)?;
        // SAFETY: the rooms are ours, and then the side that receives is no longer read.
        unsafe {
            self.run(on, send, rooms.arguments())?;
            rooms.unpack(private, receive).map(Ok)
        }
    }
}

/// # Safety
/// As for the exports below.
#[inline(always)]
unsafe fn among_all(
    next: *const graphcomm_detail_next,
    call: Collective,
    send: Described,
    receive: Described,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: `next` is the loader's record of this call, whose arguments these are.
    unsafe {
        serve_usual(
            next,
            call,
            comm,
            #[inline(always)]
            move |account| UsualExchange::among_all(call, send, receive, account),
            move |account| Exchange::among_all(call, send, receive, account),
        )
    }
}

/// # Safety
/// As for the exports below.
#[inline(always)]
unsafe fn among_neighbors(
    next: *const graphcomm_detail_next,
    call: Collective,
    send: Described,
    receive: Described,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: `next` is the loader's record of this call, and the handle is null or valid.
    unsafe {
        let Ok(own) = Comm::from_raw(comm) else { return Next::new(next).pass() };
        let own = &own;
        serve_usual(
            next,
            call,
            comm,
            #[inline(always)]
            move |_| UsualExchange::among_neighbors(call, send, receive, own),
            move |_| Exchange::among_neighbors(call, send, receive, own),
        )
    }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Alltoall` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_alltoall(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    sendcount: c_int,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcount: c_int,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    let send = Described(sendbuf, Counts::Uniform(sendcount.into()), sendtype);
    let receive = Described(recvbuf, Counts::Uniform(recvcount.into()), recvtype);
    // SAFETY: MPI asks the same of the arguments.
    unsafe { among_all(next, Collective::Alltoall, send, receive, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Alltoall_c` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_alltoall_c(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    sendcount: i64,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcount: i64,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    let send = Described(sendbuf, Counts::Uniform(sendcount), sendtype);
    let receive = Described(recvbuf, Counts::Uniform(recvcount), recvtype);
    // SAFETY: MPI asks the same of the arguments.
    unsafe { among_all(next, Collective::Alltoall, send, receive, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Alltoallv` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_alltoallv(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    sendcounts: *const c_int,
    sdispls: *const c_int,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcounts: *const c_int,
    rdispls: *const c_int,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    let send = Described(sendbuf, Counts::Varied(sendcounts, sdispls), sendtype);
    let receive = Described(recvbuf, Counts::Varied(recvcounts, rdispls), recvtype);
    // SAFETY: MPI asks the same of the arguments.
    unsafe { among_all(next, Collective::Alltoallv, send, receive, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Alltoallv_c` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_alltoallv_c(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    sendcounts: *const i64,
    sdispls: *const isize,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcounts: *const i64,
    rdispls: *const isize,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    let send = Described(sendbuf, Counts::Large(sendcounts, sdispls), sendtype);
    let receive = Described(recvbuf, Counts::Large(recvcounts, rdispls), recvtype);
    // SAFETY: MPI asks the same of the arguments.
    unsafe { among_all(next, Collective::Alltoallv, send, receive, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Neighbor_alltoall` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_neighbor_alltoall(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    sendcount: c_int,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcount: c_int,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    let send = Described(sendbuf, Counts::Uniform(sendcount.into()), sendtype);
    let receive = Described(recvbuf, Counts::Uniform(recvcount.into()), recvtype);
    // SAFETY: MPI asks the same of the arguments.
    unsafe { among_neighbors(next, Collective::NeighborAlltoall, send, receive, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Neighbor_alltoall_c` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_neighbor_alltoall_c(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    sendcount: i64,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcount: i64,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    let send = Described(sendbuf, Counts::Uniform(sendcount), sendtype);
    let receive = Described(recvbuf, Counts::Uniform(recvcount), recvtype);
    // SAFETY: MPI asks the same of the arguments.
    unsafe { among_neighbors(next, Collective::NeighborAlltoall, send, receive, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Neighbor_alltoallv` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_neighbor_alltoallv(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    sendcounts: *const c_int,
    sdispls: *const c_int,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcounts: *const c_int,
    rdispls: *const c_int,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    let send = Described(sendbuf, Counts::Varied(sendcounts, sdispls), sendtype);
    let receive = Described(recvbuf, Counts::Varied(recvcounts, rdispls), recvtype);
    // SAFETY: MPI asks the same of the arguments.
    unsafe { among_neighbors(next, Collective::NeighborAlltoallv, send, receive, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Neighbor_alltoallv_c` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_neighbor_alltoallv_c(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    sendcounts: *const i64,
    sdispls: *const isize,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcounts: *const i64,
    rdispls: *const isize,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    let send = Described(sendbuf, Counts::Large(sendcounts, sdispls), sendtype);
    let receive = Described(recvbuf, Counts::Large(recvcounts, rdispls), recvtype);
    // SAFETY: MPI asks the same of the arguments.
    unsafe { among_neighbors(next, Collective::NeighborAlltoallv, send, receive, comm) }
}
