//! `MPI_Allgather` and `MPI_Allgatherv`.
//!
//! MPI first copies a rank's own data to its block. So that data may be shorter than the block, or
//! lie in the buffer that receives. Then it is copied here too, and the gather is done in place.

use std::ffi::{c_int, c_void};

use super::graphcomm_detail_next;
use super::serve::{Checked, OrPass, Ready, serve_usual, succeeded};
use super::sides::{Counts, Described, Side, Staged, deliver, takeable_bytes};
use super::usual::UsualGather;
use crate::abi::collectives::chosen::graphcomm_allgather;
use crate::collectives::allgatherv;
use crate::error::Result;
use crate::mpi::{
    Blocks, BlocksMut, Datatype, Elements, IN_PLACE, MPI_Comm, MPI_Datatype, Peers, Placement,
    Tolerance, is_in_place,
};
use crate::preload::{Account, Collective, Reason, Shape};

/// `count` is that of one block of an allgather, or of all blocks of an allgatherv.
#[inline(always)]
pub(super) fn gather_shape(
    call: Collective,
    count: usize,
    datatype: &Datatype,
    has_empty_block: bool,
) -> OrPass<Shape> {
    let shape = Shape::of_all(call, takeable_bytes(count, datatype.size)?);
    Ok(Shape { synchronises: !has_empty_block, ..shape })
}

#[inline(always)]
pub(super) fn take_allgatherv(
    on: Ready,
    shape: Shape,
    own: Option<Elements>,
    all: &mut BlocksMut,
) -> Result<OrPass<()>> {
    on.enter(shape.call, &[("bytes", shape.bytes.unwrap_or(0) as i64)])?;
    allgatherv(on.context, own, all).map(Ok)
}

struct Gather<'a> {
    shape: Shape,
    /// It has one slot.
    own: Option<Side<'a>>,
    all: Side<'a>,
}

impl Gather<'_> {
    /// # Safety
    /// The arguments are as MPI requires, except that anything may be null.
    #[inline(always)]
    unsafe fn check(
        call: Collective,
        send: Described,
        receive: Described,
        account: &Account,
    ) -> OrPass<Self> {
        // SAFETY: each side is null or holds its blocks until the call returns.
        let (all, own) = unsafe {
            let own = (!is_in_place(send.0)).then(|| Side::new(send, Peers::All(1)));
            (Side::new(receive, Peers::All(account.size))?, own.transpose()?)
        };
        let shape = match all.placement {
            Placement::Uniform(count) => gather_shape(call, count, &all.datatype, false)?,
            _ => {
                let counts = (0..account.size).map(|rank| all.count(rank));
                let total = counts.clone().fold(0, usize::saturating_add);
                gather_shape(call, total, &all.datatype, counts.min() == Some(0))?
            }
        };
        if let Some(own) = own {
            // MPI then returns at once.
            if own.bytes(0) == 0 && call == Collective::Allgather {
                return Err(Reason::Empty);
            }
            let is_aliased =
                own.base == all.address(account.rank) && send.2 == receive.2 && own.bytes(0) > 0;
            if own.bytes(0) > all.bytes(account.rank)
                || (is_aliased && Tolerance::of_this_mpi().refuses_any_alias)
            {
                return Err(Reason::Arguments);
            }
        }
        Ok(Self { shape, own, all })
    }
}

impl Checked for Gather<'_> {
    #[inline]
    fn shape(&self) -> Shape {
        self.shape
    }

    #[inline]
    fn take(&mut self, on: Ready) -> Result<OrPass<()>> {
        let (all, rank, private) = (&self.all, on.account.rank, &on.context.comm);
        let mut own = self.own.as_ref().filter(|own| own.bytes(0) > 0);
        if let Some(own) = own.take_if(|own| own.bytes(0) < all.bytes(rank) || own.may_overlap(all))
        {
            let staged = Staged::of(private, own)?;
            // SAFETY: the side receives, and what it may overlap has been copied.
            deliver(private, &staged.bytes, unsafe { all.block_mut(rank) }?)?;
        }
        let Placement::Uniform(count) = all.placement else {
            // SAFETY: the side receives, and `own` lies apart from it.
            let mut blocks = unsafe {
                BlocksMut::new(Blocks::new(all.base, all.placement, &all.datatype, all.peers)?)
            };
            let own = own.map(|own| own.block(0)).transpose()?;
            return take_allgatherv(on, self.shape, own, &mut blocks);
        };
        let (recvbuf, recvtype, comm) = (all.base.cast_mut(), all.datatype.raw(), on.comm.raw());
        let (sendbuf, sendcount, sendtype) = own.map_or((IN_PLACE, 0, recvtype), |own| {
            (own.base, own.count(0) as c_int, own.datatype.raw())
        });
        // SAFETY: these are the program's own arguments.
        let code = unsafe {
            graphcomm_allgather(
                sendbuf,
                sendcount,
                sendtype,
                recvbuf,
                count as c_int,
                recvtype,
                comm,
            )
        };
        succeeded(code).map(Ok)
    }
}

/// # Safety
/// As for the exports below.
#[inline(always)]
unsafe fn gather(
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
            move |account| UsualGather::of(call, send, receive, account),
            move |account| Gather::check(call, send, receive, account),
        )
    }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Allgather` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_allgather(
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
    unsafe { gather(next, Collective::Allgather, send, receive, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Allgather_c` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_allgather_c(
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
    unsafe { gather(next, Collective::Allgather, send, receive, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Allgatherv` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_allgatherv(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    sendcount: c_int,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcounts: *const c_int,
    displs: *const c_int,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    let send = Described(sendbuf, Counts::Uniform(sendcount.into()), sendtype);
    let receive = Described(recvbuf, Counts::Varied(recvcounts, displs), recvtype);
    // SAFETY: MPI asks the same of the arguments.
    unsafe { gather(next, Collective::Allgatherv, send, receive, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Allgatherv_c` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_allgatherv_c(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    sendcount: i64,
    sendtype: MPI_Datatype,
    recvbuf: *mut c_void,
    recvcounts: *const i64,
    displs: *const isize,
    recvtype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    let send = Described(sendbuf, Counts::Uniform(sendcount), sendtype);
    let receive = Described(recvbuf, Counts::Large(recvcounts, displs), recvtype);
    // SAFETY: MPI asks the same of the arguments.
    unsafe { gather(next, Collective::Allgatherv, send, receive, comm) }
}
