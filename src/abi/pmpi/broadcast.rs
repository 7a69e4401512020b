//! `MPI_Bcast` and `MPI_Barrier`.
//!
//! MPI lets a broadcast's ranks give more room than the root sends, so only the root knows the
//! length. It goes first, in a message whose size all ranks know, and which also carries short data.

use std::ffi::{c_int, c_void};

use super::graphcomm_detail_next;
use super::serve::{Checked, OrPass, Ready, serve, succeeded};
use super::sides::{deliver, takeable_bytes};
use crate::abi::collectives::chosen::{graphcomm_barrier, graphcomm_bcast};
use crate::abi::pointers;
use crate::error::{Result, ensure};
use crate::memory::Loan;
use crate::mpi::{BYTE, Datatype, ElementsMut, MPI_Comm, MPI_Datatype, Tolerance};
use crate::preload::{Collective, Reason, Shape};

const LENGTH_BYTES: usize = size_of::<u64>();
/// With the length, this fits a slot of a ring.
const BYTES_WITH_LENGTH: usize = 40;
/// The first message has room for a length that keeps coming, up to where a second costs little.
const MOST_BYTES_WITH_LENGTH: usize = 1 << 10;

struct Broadcast<'a> {
    buffer: *mut c_void,
    elements: ElementsMut<'a>,
    root: c_int,
}

impl Broadcast<'_> {
    #[inline(always)]
    fn share(&self, on: Ready, bytes: &mut [u8]) -> Result<()> {
        let (data, len) = (bytes.as_mut_ptr().cast(), bytes.len() as c_int);
        // SAFETY: the bytes are ours, and fewer than 2 GiB.
        succeeded(unsafe { graphcomm_bcast(data, len, BYTE, self.root, on.comm.raw()) })
    }

    fn deliver(&mut self, on: Ready, bytes: &[u8]) -> Result<()> {
        let (len, room, root) = (bytes.len(), self.elements.packed_len(), self.root);
        deliver(&on.context.comm, bytes, self.elements.slice_mut(0..self.elements.count()))?;
        ensure!(
            len <= room,
            Truncate,
            "rank {root} sent {len} bytes, but there is room for {room}"
        );
        let is_accepted = len == room || !Tolerance::of_this_mpi().refuses_short_broadcast;
        ensure!(is_accepted, Other, "rank {root} sent {len} bytes, but {room} were expected");
        Ok(())
    }
}

impl Checked for Broadcast<'_> {
    #[inline(always)]
    fn shape(&self) -> Shape {
        Shape::unknown(Collective::Bcast)
    }

    #[inline(always)]
    fn take(&mut self, on: Ready) -> Result<OrPass<()>> {
        let (room, is_root) = (self.elements.packed_len(), on.account.rank == self.root as usize);
        let likely = on.account.broadcasts.repeated().filter(|&it| it <= MOST_BYTES_WITH_LENGTH);
        let mut first = [0; LENGTH_BYTES + MOST_BYTES_WITH_LENGTH];
        let first = &mut first[..LENGTH_BYTES + likely.unwrap_or(0).max(BYTES_WITH_LENGTH)];
        if is_root {
            first[..LENGTH_BYTES].copy_from_slice(&(room as u64).to_ne_bytes());
            if let Some(data) = first[LENGTH_BYTES..].get_mut(..room) {
                self.elements.as_elements().pack(&on.context.comm, data)?;
            }
        }
        self.share(on, first)?;
        let (len, data) = first.split_first_chunk().expect("it begins with the length");
        let len = u64::from_ne_bytes(*len) as usize;
        on.account.broadcasts.note(len);
        if let Some(data) = data.get(..len) {
            return if is_root { Ok(Ok(())) } else { self.deliver(on, data).map(Ok) };
        }
        if len > c_int::MAX as usize {
            return Ok(Err(Reason::TooLong));
        }
        if let Err(reason) = on.account.require_gain(Collective::Bcast, Some(len), on.context) {
            return Ok(Err(reason));
        }
        if len != room {
            let mut bytes = Loan::new(len)?;
            self.share(on, &mut bytes)?;
            return self.deliver(on, &bytes).map(Ok);
        }
        let (count, datatype) = (self.elements.count() as c_int, self.elements.datatype().raw());
        // SAFETY: these are the program's own arguments.
        succeeded(unsafe {
            graphcomm_bcast(self.buffer, count, datatype, self.root, on.comm.raw())
        })
        .map(Ok)
    }
}

/// # Safety
/// As for the exports below.
#[inline(always)]
unsafe fn broadcast(
    next: *const graphcomm_detail_next,
    buffer: *mut c_void,
    count: i64,
    datatype: MPI_Datatype,
    root: c_int,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: the handles are null or valid, and the buffer is null or holds the elements.
    unsafe {
        serve(
            next,
            Collective::Bcast,
            comm,
            #[inline(always)]
            move |account| {
                let (count, datatype) =
                    (pointers::count("count", count)?, Datatype::from_raw(datatype)?);
                if takeable_bytes(count, datatype.size) == Err(Reason::Empty) {
                    return Err(Reason::Empty);
                }
                usize::try_from(root)
                    .ok()
                    .filter(|&root| root < account.size)
                    .ok_or(Reason::Arguments)?;
                Ok(Broadcast { buffer, elements: ElementsMut::new(buffer, count, datatype)?, root })
            },
        )
    }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Bcast` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_bcast(
    next: *const graphcomm_detail_next,
    buffer: *mut c_void,
    count: c_int,
    datatype: MPI_Datatype,
    root: c_int,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: MPI asks the same of the arguments.
    unsafe { broadcast(next, buffer, count.into(), datatype, root, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Bcast_c` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_bcast_c(
    next: *const graphcomm_detail_next,
    buffer: *mut c_void,
    count: i64,
    datatype: MPI_Datatype,
    root: c_int,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: MPI asks the same of the arguments.
    unsafe { broadcast(next, buffer, count, datatype, root, comm) }
}

struct Barrier;

impl Checked for Barrier {
    #[inline(always)]
    fn shape(&self) -> Shape {
        Shape::of_all(Collective::Barrier, 0)
    }

    #[inline(always)]
    fn take(&mut self, on: Ready) -> Result<OrPass<()>> {
        // SAFETY: the communicator is valid.
        succeeded(unsafe { graphcomm_barrier(on.comm.raw()) }).map(Ok)
    }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Barrier` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_barrier(
    next: *const graphcomm_detail_next,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: MPI asks the same of the arguments.
    unsafe { serve(next, Collective::Barrier, comm, |_| Ok(Barrier)) }
}
