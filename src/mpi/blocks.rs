//! A user's buffer that holds one block of elements for each neighbour.

use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};

use super::{Datatype, Elements, ElementsMut};
use crate::error::{Class, Result};

/// Where each slot's block is, in elements.
#[derive(Clone, Copy)]
pub enum Layout<'a> {
    /// Blocks of this many elements, one after the other.
    Uniform(usize),
    /// No count is negative. A displacement may be.
    Varied { counts: &'a [c_int], displacements: &'a [c_int] },
}

impl Layout<'_> {
    #[inline]
    fn place(self, slot: usize) -> (isize, usize) {
        match self {
            Self::Uniform(count) => ((slot * count) as isize, count),
            Self::Varied { counts, displacements } => {
                (displacements[slot] as isize, counts[slot] as usize)
            }
        }
    }
}

/// Blocks that we may read. A slot whose rank is `MPI_PROC_NULL` has none.
pub struct Blocks<'a> {
    base: *const c_void,
    layout: Layout<'a>,
    datatype: &'a Datatype,
    ranks: &'a [c_int],
}

impl<'a> Blocks<'a> {
    /// # Safety
    /// `base` is null, `MPI_IN_PLACE`, or holds those blocks, which stay readable for `'a`.
    #[inline]
    pub unsafe fn new(
        base: *const c_void,
        layout: Layout<'a>,
        datatype: &'a Datatype,
        ranks: &'a [c_int],
    ) -> Result<Self> {
        let used = (0..ranks.len()).filter(|&slot| ranks[slot] >= 0).map(|slot| layout.place(slot));
        let ends = used.filter(|place| place.1 > 0).map(|(at, count)| at.unsigned_abs() + count);
        Elements::check_buffer(base, ends.max().unwrap_or(0), datatype)?;
        Ok(Self { base, layout, datatype, ranks })
    }

    pub fn is_dense(&self) -> bool {
        self.datatype.dense
    }

    /// Catches an attempt to exchange in place: one array, with the same first block on each side.
    #[inline]
    pub fn coincides_with(&self, other: &Self) -> bool {
        let first = |blocks: &Self| {
            let mut bytes = blocks.iter().filter_map(|(_, block)| block.as_bytes());
            bytes.find(|bytes| !bytes.is_empty()).map(<[u8]>::as_ptr)
        };
        self.base == other.base && first(self).is_some_and(|start| Some(start) == first(other))
    }

    /// The packed length of all blocks together. They may overlap, so it can exceed any buffer.
    pub fn packed_len(&self) -> Result<usize> {
        let sum = self.iter().try_fold(0, |sum, (_, block)| block.packed_len().checked_add(sum));
        sum.ok_or_else(|| Class::Count.because("the blocks exceed the address space"))
    }

    /// Each block with its rank, in the order of the slots.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (usize, Elements<'_>)> {
        (0..self.ranks.len()).filter_map(|slot| self.get(slot))
    }

    /// As [`Self::iter`], for a dense datatype.
    #[inline]
    pub fn bytes(&self) -> impl Iterator<Item = (usize, &[u8])> {
        assert!(self.is_dense());
        let blocks = (0..self.ranks.len()).filter_map(|slot| self.memory(slot));
        // SAFETY: dense elements fill exactly this range.
        blocks.map(|(rank, bytes)| (rank, unsafe { &*bytes }))
    }

    /// A slot's rank, and its block's address and count.
    #[inline]
    fn locate(&self, slot: usize) -> Option<(usize, *const c_void, usize)> {
        // `MPI_PROC_NULL` is the one negative rank.
        let rank = usize::try_from(self.ranks[slot]).ok()?;
        let (at, count) = self.layout.place(slot);
        Some((rank, self.base.wrapping_byte_offset(at.wrapping_mul(self.datatype.extent)), count))
    }

    #[inline]
    fn memory(&self, slot: usize) -> Option<(usize, *mut [u8])> {
        let (rank, address, count) = self.locate(slot)?;
        let start = NonNull::new(address.cast_mut().cast()).unwrap_or(NonNull::dangling());
        Some((rank, ptr::slice_from_raw_parts_mut(start.as_ptr(), count * self.datatype.size)))
    }

    #[inline]
    fn get(&self, slot: usize) -> Option<(usize, Elements<'_>)> {
        let (rank, address, count) = self.locate(slot)?;
        // SAFETY: `new` checked the buffer, and its caller vouched for this block.
        Some((rank, unsafe { Elements::unchecked(address, count, *self.datatype) }))
    }
}

/// Blocks that we may write.
pub struct BlocksMut<'a>(Blocks<'a>);

impl<'a> BlocksMut<'a> {
    /// # Safety
    /// For `'a` each block's data is writable, and neither another block nor anything else uses it.
    #[inline]
    pub unsafe fn new(blocks: Blocks<'a>) -> Self {
        Self(blocks)
    }

    pub fn as_blocks(&self) -> &Blocks<'a> {
        &self.0
    }

    /// Each block with its rank: slots 0, 1, 2, 3, ..., or with `swap_pairs` 1, 0, 3, 2, ...
    #[inline]
    pub fn iter_mut(&mut self, swap_pairs: bool) -> impl Iterator<Item = (usize, ElementsMut<'_>)> {
        let blocks = self.slots(swap_pairs).filter_map(|slot| self.0.get(slot));
        blocks.map(|(rank, block)| (rank, ElementsMut(block)))
    }

    /// As [`Self::iter_mut`], for a dense datatype.
    #[inline]
    pub fn bytes_mut(&mut self, swap_pairs: bool) -> impl Iterator<Item = (usize, &mut [u8])> {
        assert!(self.0.is_dense());
        let blocks = self.slots(swap_pairs).filter_map(|slot| self.0.memory(slot));
        // SAFETY: dense elements fill exactly this range, which is ours alone.
        blocks.map(|(rank, bytes)| (rank, unsafe { &mut *bytes }))
    }

    /// No slot comes twice, so each block has one writer.
    #[inline]
    fn slots(&self, swap_pairs: bool) -> impl Iterator<Item = usize> + use<> {
        (0..self.0.ranks.len()).map(move |slot| slot ^ usize::from(swap_pairs))
    }
}
