//! C's pointers and counts as checked Rust values. `name` is the parameter, for the error.

use std::mem::MaybeUninit;
use std::slice;

use crate::error::{Class, Error, Result};

fn null(name: &str) -> Error {
    Class::Arg.because(format!("{name} is null"))
}

#[inline]
pub fn count(name: &str, value: impl Into<i64>) -> Result<usize> {
    let value = value.into();
    usize::try_from(value).map_err(|_| Class::Count.because(format!("{name} is negative: {value}")))
}

/// # Safety
/// `pointer` is null, or valid and ours alone for `'a`.
#[inline]
pub unsafe fn object<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut T> {
    // SAFETY: the caller's contract.
    unsafe { pointer.as_mut() }.ok_or_else(|| null(name))
}

/// A place for a result, which may hold anything so far.
///
/// # Safety
/// As for [`object`].
#[inline]
pub unsafe fn output<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut MaybeUninit<T>> {
    // SAFETY: the caller's contract.
    unsafe { object(name, pointer.cast()) }
}

/// An empty array may be null.
///
/// # Safety
/// `pointer` is null, or holds `len` items that nobody writes for `'a`.
#[inline]
pub unsafe fn array<'a, T>(name: &str, pointer: *const T, len: usize) -> Result<&'a [T]> {
    match len {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(null(name)),
        // SAFETY: the caller's contract.
        _ => Ok(unsafe { slice::from_raw_parts(pointer, len) }),
    }
}

/// An empty array may be null.
///
/// # Safety
/// `pointer` is null, or holds `len` items that are ours alone for `'a`.
#[inline]
pub unsafe fn array_mut<'a, T>(name: &str, pointer: *mut T, len: usize) -> Result<&'a mut [T]> {
    match len {
        0 => Ok(&mut []),
        _ if pointer.is_null() => Err(null(name)),
        // SAFETY: the caller's contract.
        _ => Ok(unsafe { slice::from_raw_parts_mut(pointer, len) }),
    }
}
