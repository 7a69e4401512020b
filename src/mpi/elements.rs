//! The user's buffers: a run of elements of some datatype, and its packed form.

use std::ffi::{c_int, c_void};
use std::marker::PhantomData;
use std::ops::Range;

use mpi_sys as ffi;

use super::message::Length;
use super::{Datatype, PrivateComm, check, shim};
use crate::error::{Result, ensure};
use crate::memory::Bytes;

pub fn is_in_place(buffer: *const c_void) -> bool {
    buffer == shim::IN_PLACE
}

impl Datatype {
    /// Finds out early what packing would, so that all ranks fail before any starts to wait.
    #[inline]
    pub fn require_packable(&self, comm: &PrivateComm) -> Result<()> {
        if self.dense {
            return Ok(());
        }
        self.require_int_size()?;
        self.require_committed(comm)
    }

    fn require_int_size(&self) -> Result<()> {
        ensure!(self.size <= c_int::MAX as usize, Type, "one element with gaps exceeds 2 GiB");
        Ok(())
    }

    pub fn require_committed(&self, comm: &PrivateComm) -> Result<()> {
        let mut byte = 0u8;
        let nowhere = (&raw mut byte).cast();
        // SAFETY: no element is read or written.
        check(unsafe { ffi::MPI_Pack(nowhere, 0, self.raw(), nowhere, 0, &mut 0, comm.raw()) })
    }
}

/// Elements that we may read.
#[derive(Clone, Copy)]
pub struct Elements<'a> {
    base: *mut u8,
    count: usize,
    datatype: Datatype,
    memory: PhantomData<&'a Bytes>,
}

impl<'a> Elements<'a> {
    /// # Safety
    /// `base` is null, `MPI_IN_PLACE`, or holds `count` elements that stay readable for `'a`.
    #[inline(always)]
    pub unsafe fn new(base: *const c_void, count: usize, datatype: Datatype) -> Result<Self> {
        Self::check_buffer(base, count, &datatype)?;
        // SAFETY: the caller's contract, and the check.
        Ok(unsafe { Self::unchecked(base, count, datatype) })
    }

    /// [`Self::new`] for a predefined datatype, unless anything needs a closer look.
    ///
    /// # Safety
    /// As for [`Self::new`].
    #[inline(always)]
    pub unsafe fn usual(
        base: *const c_void,
        count: usize,
        datatype: &'static Datatype,
    ) -> Option<Self> {
        let is_usual = count >> 48 == 0 && !base.is_null() && !is_in_place(base);
        // SAFETY: the address is that of the elements.
        is_usual.then(|| unsafe { Self::unchecked(base, count, *datatype) })
    }

    /// Whether `base` can be the address of `count` elements.
    #[inline]
    pub(super) fn check_buffer(
        base: *const c_void,
        count: usize,
        datatype: &Datatype,
    ) -> Result<()> {
        let widest = datatype.size.max(datatype.extent.unsigned_abs());
        let fits = count.checked_mul(widest).is_some_and(|bytes| bytes <= isize::MAX as usize);
        ensure!(fits, Count, "{count} elements exceed the address space");
        let is_empty = count * datatype.size == 0;
        // Null is also `MPI_BOTTOM`, for types that hold absolute addresses.
        let is_missing = base.is_null() && datatype.true_lower_bound == 0;
        ensure!(is_empty || !is_missing, Buffer, "a buffer is null");
        ensure!(is_empty || !is_in_place(base), Buffer, "MPI_IN_PLACE is not allowed here");
        Ok(())
    }

    /// # Safety
    /// `base` holds `count` elements that stay readable for `'a`.
    #[inline]
    pub(super) unsafe fn unchecked(base: *const c_void, count: usize, datatype: Datatype) -> Self {
        Self { base: base.cast_mut().cast(), count, datatype, memory: PhantomData }
    }

    pub(super) fn base(&self) -> *mut u8 {
        self.base
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn datatype(&self) -> &Datatype {
        &self.datatype
    }

    pub fn packed_len(&self) -> usize {
        self.count * self.datatype.size
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.count);
        let base = self.base.wrapping_offset(range.start as isize * self.datatype.extent);
        Self { base, count: range.len(), ..*self }
    }

    /// The packed form, where the memory already is that.
    #[inline]
    pub fn as_bytes(&self) -> Option<&'a Bytes> {
        match self.packed_len() {
            0 => Some(Default::default()),
            // SAFETY: dense elements fill exactly this range.
            len => self.datatype.dense.then(|| unsafe { Bytes::from_raw(self.base, len) }),
        }
    }

    /// `packed` has the length `packed_len`.
    #[inline]
    pub fn pack(&self, comm: &PrivateComm, packed: &mut [u8]) -> Result<()> {
        self.pack_into(comm, Bytes::of_mut(packed))
    }

    pub fn pack_into(&self, comm: &PrivateComm, packed: &mut Bytes) -> Result<()> {
        if let Some(bytes) = self.as_bytes() {
            packed.copy_from(bytes);
            return Ok(());
        }
        assert_eq!(packed.len(), self.packed_len());
        // SAFETY: each batch is readable, and `bytes` is its place in `packed`.
        self.in_batches(comm, |base, count, datatype, bytes| unsafe {
            let (to, room) = (packed[bytes.clone()].as_mut_ptr().cast(), bytes.len() as c_int);
            ffi::MPI_Pack(base, count, datatype, to, room, &mut 0, comm.raw())
        })
    }

    /// Cuts the elements so that each batch's packed length fits MPI's `int`.
    fn in_batches(
        &self,
        comm: &PrivateComm,
        mut convert: impl FnMut(*mut c_void, c_int, ffi::MPI_Datatype, Range<usize>) -> c_int,
    ) -> Result<()> {
        self.datatype.require_int_size()?;
        let size = self.datatype.size;
        let step = (comm.message_limit / size).max(1);
        (0..self.count).step_by(step).try_for_each(|first| {
            let end = self.count.min(first + step);
            let batch = self.slice(first..end);
            let (count, bytes) = (batch.count as c_int, first * size..end * size);
            if batch.base.is_null() {
                let (base, whole) = batch.off_bottom()?;
                return check(convert(base, whole.count, whole.datatype, bytes));
            }
            check(convert(batch.base.cast(), count, self.datatype.raw(), bytes))
        })
    }

    /// The same elements, described from their first byte: MPICH 4.0 does not pack at `MPI_BOTTOM`.
    #[cold]
    fn off_bottom(&self) -> Result<(*mut c_void, Length)> {
        let start = self.datatype.true_lower_bound;
        let (count, back) = (self.count as c_int, -start as ffi::MPI_Aint);
        let mut whole = Length { count: 1, datatype: shim::BYTE };
        // SAFETY: each array has the one entry announced; dropping `whole` frees the new type.
        unsafe {
            let element = self.datatype.raw();
            check(ffi::MPI_Type_create_hindexed(1, &count, &back, element, &mut whole.datatype))?;
            check(ffi::MPI_Type_commit(&mut whole.datatype))?;
        }
        Ok((self.base.wrapping_offset(start).cast(), whole))
    }
}

/// Elements that we may write.
pub struct ElementsMut<'a>(pub(super) Elements<'a>);

impl<'a> ElementsMut<'a> {
    /// # Safety
    /// As for [`Elements::new`], and nothing else uses the elements' data for `'a`.
    #[inline(always)]
    pub unsafe fn new(base: *mut c_void, count: usize, datatype: Datatype) -> Result<Self> {
        // SAFETY: the caller's contract.
        unsafe { Elements::new(base, count, datatype) }.map(Self)
    }

    /// # Safety
    /// As for [`Self::new`].
    #[inline(always)]
    pub unsafe fn usual(
        base: *mut c_void,
        count: usize,
        datatype: &'static Datatype,
    ) -> Option<Self> {
        // SAFETY: the same terms.
        unsafe { Elements::usual(base, count, datatype) }.map(Self)
    }

    pub fn count(&self) -> usize {
        self.0.count
    }

    pub fn datatype(&self) -> &Datatype {
        &self.0.datatype
    }

    pub fn packed_len(&self) -> usize {
        self.0.packed_len()
    }

    pub fn as_elements(&self) -> Elements<'_> {
        self.0
    }

    pub fn into_elements(self) -> Elements<'a> {
        self.0
    }

    pub fn slice_mut(&mut self, range: Range<usize>) -> ElementsMut<'_> {
        ElementsMut(self.0.slice(range))
    }

    /// The packed form, where the memory already is that.
    #[inline]
    pub fn as_bytes_mut(&mut self) -> Option<&mut Bytes> {
        ElementsMut(self.0).into_bytes()
    }

    /// [`Self::into_bytes`], which leaves no elements behind if it succeeds.
    #[inline(always)]
    pub fn take_bytes(&mut self) -> Option<&'a mut Bytes> {
        ElementsMut(self.0).into_bytes().inspect(|_| self.0.count = 0)
    }

    #[inline]
    pub fn into_bytes(self) -> Option<&'a mut Bytes> {
        let Elements { base, datatype, .. } = self.0;
        match self.packed_len() {
            0 => Some(Default::default()),
            // SAFETY: dense elements fill exactly this range, which is ours alone.
            len => datatype.dense.then(|| unsafe { Bytes::from_raw_mut(base, len) }),
        }
    }

    /// `packed` has the length `packed_len`. Gaps stay as they are.
    #[inline]
    pub fn unpack(&mut self, comm: &PrivateComm, packed: &[u8]) -> Result<()> {
        self.unpack_from(comm, Bytes::of(packed))
    }

    pub fn unpack_from(&mut self, comm: &PrivateComm, packed: &Bytes) -> Result<()> {
        if let Some(bytes) = self.as_bytes_mut() {
            bytes.copy_from(packed);
            return Ok(());
        }
        assert_eq!(packed.len(), self.packed_len());
        // SAFETY: each batch is writable, and `bytes` is its place in `packed`.
        self.0.in_batches(comm, |base, count, datatype, bytes| unsafe {
            let (from, len) = (packed[bytes.clone()].as_ptr().cast(), bytes.len() as c_int);
            ffi::MPI_Unpack(from, len, &mut 0, base, count, datatype, comm.raw())
        })
    }
}
