//! Element-wise loops over packed bytes, with the widest vectors that the processor has.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use bytemuck::{Pod, pod_read_unaligned};

use super::Visitor;
use crate::error::Result;
use crate::memory::{self, Bytes, Loan, Picked};

/// `result = left op right`, on equally many packed bytes. The result may be where an operand is.
pub struct Operands<'a> {
    left: *const u8,
    right: *const u8,
    result: *mut u8,
    len: usize,
    memory: PhantomData<&'a mut Bytes>,
}

impl<'a> Operands<'a> {
    /// # Safety
    /// Each address has `len` bytes for `'a`, and those of the result are ours alone. They are
    /// either those of an operand, or apart from it.
    #[inline(always)]
    pub unsafe fn from_raw(left: *const u8, right: *const u8, result: *mut u8, len: usize) -> Self {
        Self { left, right, result, len, memory: PhantomData }
    }

    /// The result replaces the left operand.
    #[inline(always)]
    pub fn onto_left(left: &'a mut Bytes, right: &'a Bytes) -> Self {
        assert_eq!(left.len(), right.len());
        let result = left.as_mut_ptr();
        // SAFETY: both are borrowed, and have this length.
        unsafe { Self::from_raw(result, right.as_ptr(), result, right.len()) }
    }

    /// Sets each `T` of the result. Every rank that combines the same operands runs the same
    /// instructions, wherever its result goes, and so gets the same NaN.
    #[inline(always)]
    pub fn combine<T: Pod, const LANES: usize>(self, combine: impl Fn(T, T) -> T) {
        let (left, right, result) = (self.left.cast::<T>(), self.right.cast(), self.result.cast());
        let count = self.len / size_of::<T>();
        let rest = count - count % LANES;
        // SAFETY: each index is within the length. The ABI requires that the user has given every
        // operand a value, and a packed operand has no padding.
        unsafe {
            for first in (0..rest).step_by(LANES) {
                let lanes = |at: *const T| at.add(first).cast::<[T; LANES]>().read_unaligned();
                let (a, b) = (lanes(left), lanes(right));
                let totals: [T; LANES] = std::array::from_fn(|lane| combine(a[lane], b[lane]));
                <*mut T>::add(result, first).cast::<[T; LANES]>().write_unaligned(totals);
            }
            for index in rest..count {
                let one = |at: *const T| at.add(index).read_unaligned();
                <*mut T>::add(result, index).write_unaligned(combine(one(left), one(right)));
            }
        }
    }

    /// For an operation of the form `right = left op right`.
    pub(super) fn in_place(
        self,
        apply: impl FnOnce(&Bytes, &mut Bytes) -> Result<()>,
    ) -> Result<()> {
        let Self { mut left, right, result, len, .. } = self;
        let mut copy;
        // SAFETY: each has this length, and the result is apart from what is read beside it.
        unsafe {
            if left == result {
                copy = Loan::new(len)?;
                Bytes::from_raw(left, len).copy_to(&mut copy);
                left = copy.as_ptr();
            }
            result.copy_from(right, len);
            apply(Bytes::from_raw(left, len), Bytes::from_raw_mut(result, len))
        }
    }
}

/// The loop of one operation on one type. It takes the fields of [`Operands`].
#[derive(Clone, Copy)]
pub(super) struct Loop(unsafe fn(*const u8, *const u8, *mut u8, usize));

impl Loop {
    #[inline(always)]
    pub fn run(self, Operands { left, right, result, len, .. }: Operands) {
        // SAFETY: they come from `Operands`, and `ChooseLoop` has checked the processor.
        unsafe { self.0(left, right, result, len) }
    }
}

/// Compiles the loop for the baseline and for AVX2, and picks the better.
pub(super) struct ChooseLoop;

impl Visitor for ChooseLoop {
    type Output = Loop;

    #[inline(always)]
    fn visit<T: Pod, F: Fn(T, T) -> T + Copy>(self, _: F) -> Loop {
        #[inline(always)]
        unsafe fn baseline<T: Pod, F: Fn(T, T) -> T + Copy>(
            left: *const u8,
            right: *const u8,
            result: *mut u8,
            len: usize,
        ) {
            const { assert!(size_of::<F>() == 0) };
            // SAFETY: `visit` had a value of this type, which has no state; `run` gives the rest.
            unsafe {
                let combine: F = std::mem::zeroed();
                let operands = |len| Operands::from_raw(left, right, result, len);
                // A single value is the commonest operand, and needs no loop.
                match len == size_of::<T>() {
                    true => operands(size_of::<T>()).combine::<T, 1>(combine),
                    false => operands(len).combine::<T, 16>(combine),
                }
            }
        }
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            unsafe fn with_avx2<T: Pod, F: Fn(T, T) -> T + Copy>(
                left: *const u8,
                right: *const u8,
                result: *mut u8,
                len: usize,
            ) {
                // SAFETY: the same arguments.
                unsafe { baseline::<T, F>(left, right, result, len) }
            }
            return Loop(with_avx2::<T, F>);
        }
        Loop(baseline::<T, F>)
    }
}

pub(super) struct Scatter<'a> {
    pub indices: &'a [u32],
    pub values: &'a [u8],
    pub totals: &'a mut Bytes,
}

impl Visitor for Scatter<'_> {
    type Output = ();

    fn visit<T: Pod, F: Fn(T, T) -> T + Copy>(self, combine: F) {
        let (Self { indices, values, totals }, size) = (self, size_of::<T>());
        let array =
            Picked { base: totals.as_ptr(), count: totals.len() / size, stride: size as isize };
        memory::for_each_index(array, indices, values.as_ptr(), size, |position, index| {
            assert!(index < array.count);
            let value = pod_read_unaligned(&values[position * size..position * size + size]);
            // SAFETY: the index was checked, and the ABI requires that the element has a value.
            unsafe {
                let total = totals.as_mut_ptr().cast::<T>().add(index);
                total.write_unaligned(combine(total.read_unaligned(), value));
            }
        });
    }
}
