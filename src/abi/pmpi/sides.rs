//! The buffers of a call, as the program describes them.

use std::ffi::{c_int, c_void};
use std::ops::Range;

use super::serve::OrPass;
use crate::abi::pointers::{array, count};
use crate::abi::sides::{BlockArguments, varied};
use crate::error::{Result, ensure};
use crate::memory::{self, Loan};
use crate::mpi::{
    BYTE, Datatype, Elements, ElementsMut, MPI_Datatype, Peers, Placement, PrivateComm,
};
use crate::preload::Reason;

/// The bytes of so many elements of this size, if such a call can be taken. The count then fits an
/// `int`.
#[inline]
pub(super) fn takeable_bytes(count: usize, size: usize) -> OrPass<usize> {
    match count.saturating_mul(size) {
        0 => Err(Reason::Empty),
        // One element could be more than `MPI_Pack` takes.
        bytes if bytes > c_int::MAX as usize => Err(Reason::TooLong),
        bytes => Ok(bytes),
    }
}

/// Puts `packed` at the start of `room`, as a receive does, and drops what does not fit.
pub(super) fn deliver(comm: &PrivateComm, packed: &[u8], mut room: ElementsMut) -> Result<()> {
    let (packed, size) = (&packed[..packed.len().min(room.packed_len())], room.datatype().size);
    if packed.is_empty() {
        return Ok(());
    }
    let whole = packed.len() / size;
    let (packed, rest) = packed.split_at(whole * size);
    room.slice_mut(0..whole).unpack(comm, packed)?;
    if rest.is_empty() {
        return Ok(());
    }
    let (mut last, mut element) = (room.slice_mut(whole..whole + 1), Loan::new(size)?);
    last.as_elements().pack(comm, &mut element)?;
    element[..rest.len()].copy_from_slice(rest);
    last.unpack(comm, &element)
}

/// The counts and displacements of a side, unchecked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Counts {
    Uniform(i64),
    Varied(*const c_int, *const c_int),
    Large(*const i64, *const isize),
}

impl Counts {
    /// # Safety
    /// Each array is null, or has `slots` entries for `'a`.
    #[inline(always)]
    pub unsafe fn placement<'a>(self, slots: usize) -> Result<Placement<'a>> {
        // SAFETY: the same terms.
        unsafe {
            match self {
                Self::Uniform(each) => Ok(Placement::Uniform(count("count", each)?)),
                Self::Varied(counts, places) => {
                    varied(("counts", counts), ("displs", places), slots)
                }
                Self::Large(counts, places) => {
                    let counts = array("counts", counts, slots)?;
                    ensure!(counts.iter().all(|&count| count >= 0), Count, "a count is negative");
                    Ok(Placement::Large { counts, displacements: array("displs", places, slots)? })
                }
            }
        }
    }

    /// The same number, or the same array.
    pub fn is_same_as(self, other: Self) -> bool {
        match (self, other) {
            (Self::Varied(ours, _), Self::Varied(theirs, _)) => ours == theirs,
            (Self::Large(ours, _), Self::Large(theirs, _)) => ours == theirs,
            _ => self == other,
        }
    }
}

/// A buffer with its counts and datatype, unchecked.
#[derive(Clone, Copy)]
pub(super) struct Described(pub *const c_void, pub Counts, pub MPI_Datatype);

/// A buffer with a block for each slot.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub base: *const c_void,
    pub placement: Placement<'a>,
    pub datatype: Datatype,
    pub peers: Peers<'a>,
}

impl<'a> Side<'a> {
    /// # Safety
    /// The arguments are as MPI requires, for `'a`, except that anything may be null.
    #[inline(always)]
    pub unsafe fn new(
        Described(base, counts, datatype): Described,
        peers: Peers<'a>,
    ) -> Result<Self> {
        let slots = peers.count();
        // SAFETY: each array is null or has an entry for each slot.
        let placement = unsafe { counts.placement(slots) }?;
        // SAFETY: the handles are null or valid.
        let datatype = match unsafe { Datatype::from_raw(datatype) } {
            // MPICH lets a side that has no elements go without a datatype.
            Err(_) if (0..slots).all(|slot| placement.place(slot).1 == 0) => {
                // SAFETY: a predefined datatype.
                unsafe { Datatype::from_raw(BYTE) }?
            }
            datatype => datatype?,
        };
        Ok(Self { base, placement, datatype, peers })
    }

    #[inline]
    pub fn arguments(&self) -> BlockArguments<'a> {
        BlockArguments(self.base, self.placement, self.datatype.raw())
    }

    /// None for `MPI_PROC_NULL`.
    #[inline]
    pub fn count(&self, slot: usize) -> usize {
        self.peers.rank(slot).map_or(0, |_| self.placement.place(slot).1)
    }

    #[inline]
    pub fn bytes(&self, slot: usize) -> usize {
        self.count(slot).saturating_mul(self.datatype.size)
    }

    #[inline]
    pub fn address(&self, slot: usize) -> *const c_void {
        self.base
            .wrapping_byte_offset(self.placement.place(slot).0.wrapping_mul(self.datatype.extent))
    }

    pub fn block(&self, slot: usize) -> Result<Elements<'_>> {
        // SAFETY: `new` was promised that the block is readable.
        unsafe { Elements::new(self.address(slot), self.count(slot), self.datatype) }
    }

    /// # Safety
    /// This is the side that receives, and nothing else uses the block meanwhile.
    pub unsafe fn block_mut(&self, slot: usize) -> Result<ElementsMut<'_>> {
        // SAFETY: the block lies in a buffer that MPI may write, and has no other user.
        unsafe { ElementsMut::new(self.address(slot).cast_mut(), self.count(slot), self.datatype) }
    }

    /// The addresses from its lowest byte of data to its highest.
    #[inline]
    fn span(&self) -> Range<i128> {
        let used =
            (0..self.peers.count()).map(|slot| (self.placement.place(slot).0, self.count(slot)));
        let (first, end) = match self.placement {
            Placement::Uniform(each) => (0, each as i128 * self.peers.count() as i128),
            _ => used.filter(|block| block.1 > 0).fold(
                (i128::MAX, i128::MIN),
                |(first, end), (at, count)| {
                    (first.min(at as i128), end.max(at as i128 + count as i128))
                },
            ),
        };
        if first >= end {
            return 0..0;
        }
        let [one, other] = [first, end - 1].map(|index| index * self.datatype.extent as i128);
        let origin = self.base.addr() as i128 + self.datatype.true_lower_bound as i128;
        origin + one.min(other)..origin + one.max(other) + self.datatype.true_extent as i128
    }

    /// Whether receiving into one may overwrite what the other has yet to send.
    #[inline]
    pub fn may_overlap(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.span(), other.span());
        ours.start < theirs.end && theirs.start < ours.end
    }
}

/// A side's blocks, packed one after the other.
pub(super) struct Staged {
    pub bytes: Loan,
    counts: Vec<i64>,
    displacements: Vec<isize>,
}

impl Staged {
    pub fn of(comm: &PrivateComm, side: &Side) -> Result<Self> {
        let slots = 0..side.peers.count();
        let mut displacements = memory::with_capacity(slots.len())?;
        let len = slots.clone().fold(0usize, |end, slot| {
            displacements.push(end as isize);
            end.saturating_add(side.bytes(slot))
        });
        let counts = memory::collect(slots.clone().map(|slot| side.bytes(slot) as i64))?;
        let mut staged = Self { bytes: Loan::new(len)?, counts, displacements };
        for slot in slots.filter(|&slot| side.bytes(slot) > 0) {
            let place = staged.place(slot);
            side.block(slot)?.pack(comm, &mut staged.bytes[place])?;
        }
        Ok(staged)
    }

    pub fn place(&self, slot: usize) -> Range<usize> {
        let start = self.displacements[slot] as usize;
        start..start + self.counts[slot] as usize
    }

    pub fn arguments(&mut self) -> BlockArguments<'_> {
        let placement =
            Placement::Large { counts: &self.counts, displacements: &self.displacements };
        BlockArguments(self.bytes.as_mut_ptr().cast_const().cast(), placement, BYTE)
    }

    /// # Safety
    /// As for [`Side::block_mut`].
    pub unsafe fn unpack(&self, comm: &PrivateComm, side: &Side) -> Result<()> {
        (0..self.counts.len()).filter(|&slot| self.counts[slot] > 0).try_for_each(|slot| {
            // SAFETY: the side receives, and each block is written once.
            unsafe { side.block_mut(slot) }?.unpack(comm, &self.bytes[self.place(slot)])
        })
    }
}
