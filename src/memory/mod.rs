//! Allocation that reports failure, for everything whose size follows the input. It fails a
//! little before a capped address space is full, for the reason that `headroom` gives.

mod allocator;
mod atomics;
mod bytes;
mod cursors;
mod flags;
mod fresh;
mod headroom;
mod limit;
mod loan;
mod lookahead;
mod pool;
mod spare;

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use bytemuck::Zeroable;

use crate::error::{Class, Error, Result};

pub use atomics::as_atomics;
pub use bytes::{Bytes, freeze};
pub use cursors::FewCursors;
pub use flags::nonzero_bits;
pub use fresh::Fresh;
pub use headroom::{has_room_for, require_headroom};
pub use limit::Limits;
pub use loan::Loan;
pub use lookahead::{Picked, for_each_index, prefetch, prefetch_at, prefetch_beyond};
pub use pool::{Buffer, Pool};
pub use rustix::param::page_size;
pub use spare::keep_spare;

fn exhausted<T>(len: usize) -> Error {
    let bytes = len as u128 * size_of::<T>() as u128;
    Class::NoMem.because(format!("out of memory: cannot allocate {bytes} bytes"))
}

/// A large one costs nothing until it is touched.
pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    let items = bytemuck::try_zeroed_vec(len).ok();
    items.filter(|_| headroom::may_keep(len * size_of::<T>())).ok_or_else(|| exhausted::<T>(len))
}

/// [`zeroed`] for a hot path: `calloc` passes by the thread's cache of small blocks.
#[inline]
pub fn blank<T: Zeroable + Clone>(len: usize) -> Result<Vec<T>> {
    if len.saturating_mul(size_of::<T>()) <= 2048 {
        return collect(std::iter::repeat_n(T::zeroed(), len));
    }
    zeroed(len)
}

pub fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    reserve_exact(&mut items, capacity)?;
    Ok(items)
}

pub fn collect<T>(source: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut items = with_capacity(source.len())?;
    items.extend(source);
    Ok(items)
}

#[inline]
pub fn reserve<T>(items: &mut Vec<T>, additional: usize) -> Result<()> {
    grow(items, additional, |items| items.try_reserve(additional).is_ok())
}

#[inline]
pub fn reserve_exact<T>(items: &mut Vec<T>, additional: usize) -> Result<()> {
    grow(items, additional, |items| items.try_reserve_exact(additional).is_ok())
}

#[inline]
fn grow<T>(items: &mut Vec<T>, more: usize, attempt: impl Fn(&mut Vec<T>) -> bool) -> Result<()> {
    let before = items.capacity();
    if attempt(items) && headroom::may_keep((items.capacity() - before) * size_of::<T>()) {
        return Ok(());
    }
    items.shrink_to(before);
    Err(exhausted::<T>(items.len().saturating_add(more)))
}

/// [`reserve`] for a hash table, which the caller drops after a failure.
pub fn reserve_entries<K: Eq + Hash, V>(
    table: &mut HashMap<K, V, impl BuildHasher>,
    additional: usize,
) -> Result<()> {
    let before = table.capacity();
    let has_grown = table.try_reserve(additional).is_ok();
    if has_grown
        && headroom::may_keep(table.capacity().saturating_sub(before) * size_of::<(K, V)>())
    {
        return Ok(());
    }
    Err(exhausted::<(K, V)>(table.len().saturating_add(additional)))
}

/// The first `len` items of a reused buffer, which grows when it must and keeps no content then.
pub fn scratch<T: Zeroable>(buffer: &mut Vec<T>, len: usize) -> Result<&mut [T]> {
    if buffer.len() < len {
        *buffer = Vec::new();
        *buffer = zeroed(len)?;
    }
    Ok(&mut buffer[..len])
}

/// [`zeroed`] for the working memory of an exchange. A short buffer may use the headroom, so that
/// the ranks can still agree on an error.
fn working(len: usize) -> Result<Vec<u8>> {
    if len > 512 << 10 {
        return zeroed(len);
    }
    bytemuck::try_zeroed_vec(len).map_err(|()| exhausted::<u8>(len))
}

/// Hands a vector to C, which releases it with `free`. An empty one is not null.
pub fn into_malloced<T>(mut items: Vec<T>) -> Result<*mut T> {
    if items.capacity() == 0 {
        items = with_capacity(1)?;
    }
    Ok(items.leak().as_mut_ptr())
}

/// A zeroed array for C.
pub fn malloced<T: Zeroable>(len: usize) -> Result<*mut T> {
    into_malloced(zeroed(len)?)
}

/// Takes over an array from C.
///
/// # Safety
/// `pointer` is null with `len` 0, or comes from `malloc`, holds `len` items and has no other owner.
pub unsafe fn from_malloced<T>(pointer: *mut T, len: usize) -> Vec<T> {
    if len == 0 {
        // SAFETY: ours to free, by the contract.
        unsafe { libc::free(pointer.cast()) };
        return Vec::new();
    }
    // SAFETY: our allocator is `malloc`, and needs no more than the pointer to free or resize.
    unsafe { Vec::from_raw_parts(pointer, len, len) }
}

/// The same memory as twice as many items of half the size.
pub fn into_halves(words: Vec<u64>) -> Vec<u32> {
    let (len, capacity) = (2 * words.len(), 2 * words.capacity());
    // SAFETY: any bytes are valid, and our allocator is `malloc`, to which both alignments are
    // the same.
    unsafe { Vec::from_raw_parts(words.leak().as_mut_ptr().cast(), len, capacity) }
}
