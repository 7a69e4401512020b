//! Blocks without gaps, as the bytes of each slot.

use std::ffi::c_void;

use super::{Datatype, Placement, is_in_place};
use crate::memory::Bytes;

pub type SendBlocks<'a> = DenseBlocks<'a, false>;
pub type ReceiveBlocks<'a> = DenseBlocks<'a, true>;

pub struct DenseBlocks<'a, const IS_WRITABLE: bool> {
    base: *mut u8,
    element_bytes: usize,
    placement: Placement<'a>,
    count: usize,
}

impl<'a, const IS_WRITABLE: bool> DenseBlocks<'a, IS_WRITABLE> {
    /// # Safety
    /// Each of the `count` slots that is ever asked for has its block, which is lent for `'a`.
    /// Writable blocks do not overlap.
    #[inline(always)]
    pub(super) unsafe fn new(
        base: *const c_void,
        element_bytes: usize,
        placement: Placement<'a>,
        count: usize,
    ) -> Self {
        assert!(placement.has_slots(count));
        // Blocks at a null address are empty, and so may be anywhere.
        let (base, element_bytes) = match base.is_null() {
            true => (std::ptr::dangling_mut(), 0),
            false => (base.cast_mut().cast(), element_bytes),
        };
        Self { base, element_bytes, placement, count }
    }

    /// The usual blocks, which need no more checks: of a predefined datatype without gaps, at an
    /// ordinary address, and with counts that an `int` holds.
    ///
    /// # Safety
    /// `base` is null, `MPI_IN_PLACE`, or has the blocks that `new` needs.
    #[inline(always)]
    pub unsafe fn usual(
        base: *const c_void,
        placement: Placement<'a>,
        datatype: &'static Datatype,
        count: usize,
    ) -> Option<Self> {
        let is_usual =
            datatype.dense && !base.is_null() && !is_in_place(base) && placement.is_small(count);
        // SAFETY: the address is that of the blocks.
        is_usual.then(|| unsafe { Self::new(base, datatype.size, placement, count) })
    }

    #[inline(always)]
    pub fn len(&self, slot: usize) -> usize {
        self.memory(slot).1
    }

    /// The bytes of all blocks, if each is as long as the first.
    #[inline(always)]
    pub fn uniform_len(&self) -> usize {
        if self.count == 0 { 0 } else { self.count * self.len(0) }
    }

    #[inline(always)]
    fn memory(&self, slot: usize) -> (*mut u8, usize) {
        assert!(slot < self.count);
        let (at, count) = match self.placement {
            // SAFETY: `new` has checked that the arrays have every slot.
            Placement::Varied { counts, displacements } => unsafe {
                (*displacements.get_unchecked(slot) as isize, *counts.get_unchecked(slot) as usize)
            },
            other => other.place(slot),
        };
        (
            self.base.wrapping_offset(at.wrapping_mul(self.element_bytes as isize)),
            count * self.element_bytes,
        )
    }
}

impl<'a> SendBlocks<'a> {
    /// The same bytes in every slot.
    #[inline]
    pub fn repeated<const SLOTS: usize>(bytes: &'a Bytes) -> Self {
        let placement = Placement::Varied { counts: &[1; SLOTS], displacements: &[0; SLOTS] };
        // SAFETY: each block is one element, which is `bytes`.
        unsafe { Self::new(bytes.as_ptr().cast(), bytes.len(), placement, SLOTS) }
    }

    #[inline(always)]
    pub fn bytes(&self, slot: usize) -> &'a Bytes {
        let (start, len) = self.memory(slot);
        // SAFETY: `new`'s caller vouched for the block.
        unsafe { Bytes::from_raw(start, len) }
    }
}

impl<'a> ReceiveBlocks<'a> {
    /// Blocks of these lengths, each of which starts where the last ends.
    pub fn end_to_end(bytes: &'a mut Bytes, lens: &'a [i64], starts: &'a [isize]) -> Self {
        let next = |end: isize, (&start, &len)| {
            end.checked_add_unsigned(usize::try_from(len).ok()?).filter(|_| start == end)
        };
        assert_eq!(starts.iter().zip(lens).try_fold(0, next), Some(bytes.len() as isize));
        let placement = Placement::Large { counts: lens, displacements: starts };
        // SAFETY: the blocks tile the bytes, as was just checked.
        unsafe { Self::new(bytes.as_mut_ptr().cast(), 1, placement, lens.len().min(starts.len())) }
    }

    pub fn shared(self) -> SendBlocks<'a> {
        // SAFETY: the same blocks, which are now only read.
        unsafe {
            DenseBlocks::new(self.base.cast(), self.element_bytes, self.placement, self.count)
        }
    }

    /// # Safety
    /// No other room of this slot is in use.
    #[inline(always)]
    #[allow(clippy::mut_from_ref, reason = "the slots are disjoint")]
    pub unsafe fn room(&self, slot: usize) -> &mut Bytes {
        let (start, len) = self.memory(slot);
        // SAFETY: `new`'s caller vouched for the block, and this caller for its only use.
        unsafe { Bytes::from_raw_mut(start, len) }
    }

    /// Every slot's room, in order.
    pub fn rooms(&mut self) -> impl Iterator<Item = &mut Bytes> {
        // SAFETY: each slot comes once.
        (0..self.count).map(|slot| unsafe { self.room(slot) })
    }
}
