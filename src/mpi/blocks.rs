//! A user's buffer that holds one block of elements for each peer.

use std::ffi::{c_int, c_void};

use super::dense_blocks::DenseBlocks;
use super::{Datatype, Elements, ElementsMut, PrivateComm, ReceiveBlocks, SendBlocks, is_in_place};
use crate::error::{Class, Result};
use crate::memory::Bytes;

/// Where each slot's block is, in elements.
#[derive(Clone, Copy)]
pub enum Placement<'a> {
    /// Blocks of this many elements, one after the other.
    Uniform(usize),
    /// No count is negative. A displacement may be.
    Varied { counts: &'a [c_int], displacements: &'a [c_int] },
    /// The same, from MPI's large-count functions.
    Large { counts: &'a [i64], displacements: &'a [isize] },
}

impl Placement<'_> {
    /// Whether so many slots stay within the address space, with elements of under 1 GiB.
    #[inline(always)]
    pub(super) fn is_small(self, slots: usize) -> bool {
        match self {
            Self::Uniform(count) => count.saturating_mul(slots) < 1 << 32,
            Self::Varied { .. } => true,
            Self::Large { .. } => false,
        }
    }

    #[inline(always)]
    pub(super) fn has_slots(self, slots: usize) -> bool {
        match self {
            Self::Uniform(_) => true,
            Self::Varied { counts, displacements } => {
                slots <= counts.len() && slots <= displacements.len()
            }
            Self::Large { counts, displacements } => {
                slots <= counts.len() && slots <= displacements.len()
            }
        }
    }

    /// A slot's displacement and count.
    #[inline(always)]
    pub fn place(self, slot: usize) -> (isize, usize) {
        match self {
            Self::Uniform(count) => ((slot * count) as isize, count),
            Self::Varied { counts, displacements } => {
                (displacements[slot] as isize, counts[slot] as usize)
            }
            Self::Large { counts, displacements } => (displacements[slot], counts[slot] as usize),
        }
    }
}

/// Whom each slot is for.
#[derive(Clone, Copy)]
pub enum Peers<'a> {
    Listed(&'a [c_int]),
    /// Every one of this many ranks.
    All(usize),
}

impl Peers<'_> {
    #[inline]
    pub fn count(self) -> usize {
        match self {
            Self::Listed(ranks) => ranks.len(),
            Self::All(size) => size,
        }
    }

    #[inline]
    pub fn rank(self, slot: usize) -> Option<usize> {
        match self {
            // `MPI_PROC_NULL` is the one negative rank.
            Self::Listed(ranks) => usize::try_from(ranks[slot]).ok(),
            Self::All(_) => Some(slot),
        }
    }
}

/// Blocks that we may read. A slot whose rank is `MPI_PROC_NULL` has none.
pub struct Blocks<'a> {
    base: *const c_void,
    placement: Placement<'a>,
    datatype: &'a Datatype,
    peers: Peers<'a>,
}

impl<'a> Blocks<'a> {
    /// # Safety
    /// `base` is null, `MPI_IN_PLACE`, or holds those blocks, which stay readable for `'a`.
    #[inline(always)]
    pub unsafe fn new(
        base: *const c_void,
        placement: Placement<'a>,
        datatype: &'a Datatype,
        peers: Peers<'a>,
    ) -> Result<Self> {
        let blocks = Self { base, placement, datatype, peers };
        let is_small = (datatype.size | datatype.extent.unsigned_abs()) < 1 << 30
            && placement.is_small(peers.count());
        if !is_small || base.is_null() || is_in_place(base) {
            blocks.check_buffer()?;
        }
        Ok(blocks)
    }

    #[cold]
    fn check_buffer(&self) -> Result<()> {
        let used = self.slots().map(|(slot, _)| self.placement.place(slot));
        let ends = used.filter(|place| place.1 > 0).map(|(at, count)| at.unsigned_abs() + count);
        Elements::check_buffer(self.base, ends.max().unwrap_or(0), self.datatype)
    }

    /// How many slots there are, with a block or without.
    pub fn count(&self) -> usize {
        self.peers.count()
    }

    /// The blocks as bytes, unless they have gaps.
    #[inline(always)]
    pub fn dense(&self) -> Option<SendBlocks<'_>> {
        self.view()
    }

    #[inline(always)]
    fn view<const IS_WRITABLE: bool>(&self) -> Option<DenseBlocks<'a, IS_WRITABLE>> {
        let (size, count) = (self.datatype.size, self.count());
        // SAFETY: `new` checked the buffer, and dense elements fill exactly these ranges.
        self.datatype
            .dense
            .then(|| unsafe { DenseBlocks::new(self.base, size, self.placement, count) })
    }

    pub fn require_packable(&self, comm: &PrivateComm) -> Result<()> {
        self.datatype.require_packable(comm)
    }

    /// Catches an attempt to exchange in place: one array, with the same first block on each side.
    #[inline]
    pub fn coincides_with(&self, other: &Self) -> bool {
        let first = |blocks: &Self| {
            let mut bytes = blocks.iter().filter_map(|(_, block)| block.as_bytes());
            bytes.find(|bytes| !bytes.is_empty()).map(Bytes::as_ptr)
        };
        self.base == other.base && first(self).is_some_and(|start| Some(start) == first(other))
    }

    /// The packed length of all blocks together. They may overlap, so it can exceed any buffer.
    pub fn packed_len(&self) -> Result<usize> {
        self.longest_and_total().map(|(_, total)| total)
    }

    /// The packed lengths of the longest block and of all together.
    #[inline]
    pub fn longest_and_total(&self) -> Result<(usize, usize)> {
        let slots = (0..self.count()).filter(|&slot| self.peers.rank(slot).is_some());
        let mut lens = slots.map(|slot| self.placement.place(slot).1 * self.datatype.size);
        lens.try_fold((0, 0), |(longest, total), len| {
            Some((len.max(longest), len.checked_add(total)?))
        })
        .ok_or_else(|| Class::Count.because("the blocks exceed the address space"))
    }

    /// Each block with its rank, in the order of the slots.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (usize, Elements<'_>)> {
        (0..self.count()).filter_map(|slot| Some((self.peers.rank(slot)?, self.block(slot))))
    }

    /// Each block with its slot.
    pub fn slots(&self) -> impl Iterator<Item = (usize, Elements<'_>)> {
        (0..self.count()).filter_map(|slot| self.peers.rank(slot).map(|_| (slot, self.block(slot))))
    }

    /// For a slot that has one.
    #[inline]
    pub fn block(&self, slot: usize) -> Elements<'_> {
        assert!(slot < self.count() && self.peers.rank(slot).is_some());
        let (at, count) = self.placement.place(slot);
        let address = self.base.wrapping_byte_offset(at.wrapping_mul(self.datatype.extent));
        // SAFETY: `new` checked the buffer, and its caller vouched for this block.
        unsafe { Elements::unchecked(address, count, *self.datatype) }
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

    /// The elements, as blocks of `count` for ranks 0, 1 and so on. `count` is not 0.
    pub fn of(elements: &'a mut ElementsMut, count: usize) -> Self {
        let (elements, placement) = (&elements.0, Placement::Uniform(count));
        let (base, peers) = (elements.base().cast(), Peers::All(elements.count() / count));
        Self(Blocks { base, placement, datatype: elements.datatype(), peers })
    }

    #[inline(always)]
    pub fn dense(&mut self) -> Option<ReceiveBlocks<'_>> {
        self.0.view()
    }

    /// Each block with its rank.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (usize, ElementsMut<'_>)> {
        self.0.iter().map(|(rank, block)| (rank, ElementsMut(block)))
    }

    /// Each block with its slot.
    pub fn slots_mut(&mut self) -> impl Iterator<Item = (usize, ElementsMut<'_>)> {
        self.0.slots().map(|(slot, block)| (slot, ElementsMut(block)))
    }

    /// The blocks of two different slots. Without a second slot, that block is empty.
    pub fn pair(
        &mut self,
        first: usize,
        second: Option<usize>,
    ) -> (ElementsMut<'_>, ElementsMut<'_>) {
        assert_ne!(Some(first), second);
        let first = self.0.block(first);
        let second = second.map_or(first.slice(0..0), |slot| self.0.block(slot));
        (ElementsMut(first), ElementsMut(second))
    }
}
