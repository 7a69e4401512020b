//! Blocks without gaps, as the bytes of each slot.

use std::ffi::c_void;
use std::ptr::NonNull;

use super::Placement;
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
        Self { base: base.cast_mut().cast(), element_bytes, placement, count }
    }

    #[inline(always)]
    fn memory(&self, slot: usize) -> (*mut u8, usize) {
        assert!(slot < self.count);
        let (at, count) = self.placement.place(slot);
        let start = self.base.wrapping_offset(at.wrapping_mul(self.element_bytes as isize));
        (NonNull::new(start).unwrap_or(NonNull::dangling()).as_ptr(), count * self.element_bytes)
    }
}

impl<'a> SendBlocks<'a> {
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
