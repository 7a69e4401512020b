//! Packing and unpacking elements that a list of indices picks.

use std::ops::Range;
use std::ptr;

use super::{Datatype, Elements, ElementsMut, Measures, PrivateComm};
use crate::error::Result;
use crate::memory::{self, Picked};

/// An element up to this wide can hold each byte's own offset, so packing one shows its layout.
const MOST_BYTES_TRACED: usize = 256;

/// Bytes that are adjacent both in an element and in its packed form.
struct Run {
    in_element: isize,
    in_packed: usize,
    len: usize,
}

impl Datatype {
    /// Shows each run to `copy`, unless the type is too wide to trace.
    #[inline]
    fn for_each_run(&self, comm: &PrivateComm, mut copy: impl FnMut(Run)) -> Result<Option<()>> {
        if self.dense || self.size == 0 {
            copy(Run { in_element: 0, in_packed: 0, len: self.size });
            return Ok(Some(()));
        }
        if self.size.max(self.true_extent) > MOST_BYTES_TRACED {
            return Ok(None);
        }
        let tracer: [u8; MOST_BYTES_TRACED] = std::array::from_fn(|offset| offset as u8);
        let offsets = &mut [0; MOST_BYTES_TRACED][..self.size];
        let base = tracer.as_ptr().wrapping_offset(-self.true_lower_bound);
        // SAFETY: the data of an element at `base` lies within the tracer.
        unsafe { Elements::new(base.cast(), 1, *self) }?.pack(comm, offsets)?;
        let mut in_packed = 0;
        for run in offsets.chunk_by(|a, b| a.checked_add(1) == Some(*b)) {
            let in_element = self.true_lower_bound + isize::from(run[0]);
            copy(Run { in_element, in_packed, len: run.len() });
            in_packed += run.len();
        }
        Ok(Some(()))
    }
}

impl Elements<'_> {
    /// Brings small elements into the cache. Those beyond the array are ignored.
    #[inline]
    pub fn fetch(&self, range: Range<usize>) {
        if let extent @ 1..=8 = self.datatype().extent as usize {
            let lines = (range.start * extent..range.end.min(self.count()) * extent).step_by(64);
            lines.for_each(|offset| memory::prefetch_at(self.base().wrapping_add(offset)));
        }
    }

    /// Packs the elements at `indices`, in that order.
    #[inline(always)]
    pub fn gather(&self, comm: &PrivateComm, indices: &[u32], packed: &mut [u8]) -> Result<()> {
        assert!(packed.len() == indices.len() * self.datatype().size);
        // SAFETY: the elements are readable, and `packed` has room for each.
        if unsafe { copy_few::<true>(self, indices, packed.as_mut_ptr()) } {
            memory::freeze(packed.as_mut_ptr());
            return Ok(());
        }
        self.gather_many(comm, indices, packed)
    }

    #[inline(never)]
    fn gather_many(&self, comm: &PrivateComm, indices: &[u32], packed: &mut [u8]) -> Result<()> {
        let (size, to) = (self.datatype().size, packed.as_mut_ptr());
        // SAFETY: the elements are readable, and `packed` has room for each.
        let copy = |run| unsafe { copy_run::<true>(self, run, indices, to) };
        if self.datatype().for_each_run(comm, copy)?.is_some() {
            memory::freeze(to);
            return Ok(());
        }
        indices.iter().zip(packed.chunks_mut(size)).try_for_each(|(&index, packed)| {
            self.slice(index as usize..index as usize + 1).pack(comm, packed)
        })
    }
}

impl ElementsMut<'_> {
    /// Unpacks into the elements at `indices`. Where an index repeats, the last value stays.
    #[inline(always)]
    pub fn scatter(&mut self, comm: &PrivateComm, indices: &[u32], packed: &[u8]) -> Result<()> {
        assert!(packed.len() == indices.len() * self.datatype().size);
        // SAFETY: the elements are writable, and `packed` holds each and is only read.
        match unsafe { copy_few::<false>(&self.0, indices, packed.as_ptr().cast_mut()) } {
            true => Ok(()),
            false => self.scatter_many(comm, indices, packed),
        }
    }

    #[inline(never)]
    fn scatter_many(&mut self, comm: &PrivateComm, indices: &[u32], packed: &[u8]) -> Result<()> {
        let size = self.datatype().size;
        let (elements, from) = (self.as_elements(), packed.as_ptr().cast_mut());
        // SAFETY: the elements are writable, and `packed` holds each and is only read.
        let copy = |run| unsafe { copy_run::<false>(&elements, run, indices, from) };
        if self.datatype().for_each_run(comm, copy)?.is_some() {
            return Ok(());
        }
        indices.iter().zip(packed.chunks(size)).try_for_each(|(&index, packed)| {
            self.slice_mut(index as usize..index as usize + 1).unpack(comm, packed)
        })
    }
}

/// Copies picked words, and says so, if they are too few to repay any look-ahead.
///
/// # Safety
/// As for [`copy_run`].
#[inline(always)]
unsafe fn copy_few<const PACK: bool>(
    elements: &Elements,
    indices: &[u32],
    packed: *mut u8,
) -> bool {
    const WORD: usize = 8;
    let is_few =
        indices.len() <= 16 && elements.datatype().dense && elements.datatype().size == WORD;
    for (position, &index) in indices.iter().enumerate().take_while(|_| is_few) {
        assert!((index as usize) < elements.count());
        let element = elements.base().wrapping_add(index as usize * WORD);
        let packed = packed.wrapping_add(position * WORD);
        let (from, to) = if PACK { (element, packed) } else { (packed, element) };
        // SAFETY: the element was checked, and has its place in the packed form.
        unsafe { ptr::copy_nonoverlapping(from, to, WORD) };
    }
    is_few
}

/// Copies one run of each picked element, with a loop of its own for each common length.
///
/// # Safety
/// `packed` spans one packed element for each index, and the side copied to is writable.
unsafe fn copy_run<const PACK: bool>(
    elements: &Elements,
    run: Run,
    indices: &[u32],
    packed: *mut u8,
) {
    let (count, Measures { size, extent, .. }) = (elements.count(), **elements.datatype());
    let base = elements.base().wrapping_offset(run.in_element);
    let packed = packed.wrapping_add(run.in_packed);
    macro_rules! copy {
        ($len:expr, $size:expr, $extent:expr) => {
            memory::for_each_index(
                Picked { base, count, stride: $extent },
                indices,
                packed,
                $size,
                |position, index| {
                    assert!(index < count);
                    let element = base.wrapping_offset(index as isize * $extent);
                    let packed = packed.wrapping_add(position * $size);
                    let (from, to) = if PACK { (element, packed) } else { (packed, element) };
                    // SAFETY: the run lies within a checked element, and within its packed form.
                    unsafe { ptr::copy_nonoverlapping(from, to, $len) };
                },
            )
        };
    }
    match (run.len, size, extent) {
        (0, ..) => {}
        (4, 4, 4) => copy!(4, 4, 4),
        (8, 8, 8) => copy!(8, 8, 8),
        (1, ..) => copy!(1, size, extent),
        (2, ..) => copy!(2, size, extent),
        (4, ..) => copy!(4, size, extent),
        (8, ..) => copy!(8, size, extent),
        (12, ..) => copy!(12, size, extent),
        (16, ..) => copy!(16, size, extent),
        (24, ..) => copy!(24, size, extent),
        (32, ..) => copy!(32, size, extent),
        (len, ..) => copy!(len, size, extent),
    }
}
