//! Arrays that threads write together in one step, and that are plain numbers in the next.

use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

pub trait HasAtomic: Sized {
    type Atomic;
    fn as_atomics(items: &mut [Self]) -> &[Self::Atomic];
}

macro_rules! atomics {
    ($($plain:ty: $atomic:ty),+) => {$(
        impl HasAtomic for $plain {
            type Atomic = $atomic;

            #[inline]
            fn as_atomics(items: &mut [Self]) -> &[$atomic] {
                const { assert!(align_of::<$plain>() == align_of::<$atomic>()) };
                // SAFETY: the two types have one layout, and the borrow keeps plain accesses out.
                unsafe { std::slice::from_raw_parts(items.as_mut_ptr().cast(), items.len()) }
            }
        }
    )+};
}
atomics!(u8: AtomicU8, u32: AtomicU32, u64: AtomicU64);

#[inline]
pub fn as_atomics<T: HasAtomic>(items: &mut [T]) -> &[T::Atomic] {
    T::as_atomics(items)
}
