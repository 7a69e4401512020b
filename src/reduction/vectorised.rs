//! Element-wise loops over packed bytes, with the widest vectors that the processor has.

use bytemuck::{Pod, bytes_of, pod_read_unaligned as read};

use super::Visitor;

/// `total = total op other`.
pub(super) struct Fold<'a> {
    pub total: &'a mut [u8],
    pub other: &'a [u8],
}

/// `result = left op right`.
pub(super) struct Combine<'a> {
    pub left: &'a [u8],
    pub right: &'a [u8],
    pub result: &'a mut [u8],
}

impl Visitor for Fold<'_> {
    type Output = ();

    fn visit<T: Pod>(self, combine: impl Fn(T, T) -> T + Copy) {
        assert_eq!(self.total.len(), self.other.len());
        widest(
            #[inline(always)]
            move || {
                let others = self.other.chunks_exact(size_of::<T>());
                for (total, other) in self.total.chunks_exact_mut(size_of::<T>()).zip(others) {
                    total.copy_from_slice(bytes_of(&combine(read(total), read(other))));
                }
            },
        );
    }
}

impl Visitor for Combine<'_> {
    type Output = ();

    fn visit<T: Pod>(self, combine: impl Fn(T, T) -> T + Copy) {
        assert!(self.left.len() == self.result.len() && self.right.len() == self.result.len());
        widest(
            #[inline(always)]
            move || {
                let size = size_of::<T>();
                let operands = self.left.chunks_exact(size).zip(self.right.chunks_exact(size));
                for (result, (left, right)) in self.result.chunks_exact_mut(size).zip(operands) {
                    result.copy_from_slice(bytes_of(&combine(read(left), read(right))));
                }
            },
        );
    }
}

/// Compiles `body` for the baseline and for AVX2, and runs the better.
#[inline]
fn widest(body: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(body: impl FnOnce()) {
            body();
        }
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2(body) };
    }
    body();
}
