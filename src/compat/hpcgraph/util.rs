//! HPCGraph's `util` module.

use std::cmp::Reverse;
use std::ffi::c_char;

use super::job::{self, untraced};
use crate::abi::pointers::{array, count, non_null, object, text};
use crate::error::{Class, Result};
use crate::memory;

/// # Safety
/// `message` is null or a C string.
unsafe fn throw(sender: &str, message: *const c_char) -> ! {
    // SAFETY: the caller's contract.
    let message = unsafe { text("message", message) }.unwrap_or_default();
    job::end(&[sender.as_bytes(), b"Error: ", message].concat())
}

/// Prints the message to stderr, and ends the job with status 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_throw_err(message: *const c_char) {
    // SAFETY: the caller passes a C string.
    unsafe { throw("", message) }
}

/// `throw_err`, naming a rank.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_throw_err_task(message: *const c_char, task: i32) {
    // SAFETY: the caller passes a C string.
    unsafe { throw(&format!("Task {task} "), message) }
}

/// `throw_err`, naming a rank and a thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_throw_err_thread(
    message: *const c_char,
    task: i32,
    thread: i32,
) {
    // SAFETY: the caller passes a C string.
    unsafe { throw(&format!("Task {task} Thread {thread} "), message) }
}

/// Sorts entries `first` to `last`, inclusive, of both arrays by `keys`, descending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_quicksort_dec(
    keys: *mut u64,
    values: *mut u64,
    first: i64,
    last: i64,
) {
    untraced("quicksort_dec", || {
        if last <= first {
            return Ok(());
        }
        let (first, len) = (count("first", first)?, last.abs_diff(first) as usize + 1);
        // SAFETY: the caller passes two arrays that reach `last`. Other threads may be sorting other
        // ranges of them, so only this one is borrowed; and they may be one array, so only to read.
        unsafe {
            let (keys, values) =
                (non_null("keys", keys)?.add(first), non_null("values", values)?.add(first));
            let pairs = array("keys", keys, len)?.iter().zip(array("values", values, len)?);
            let mut pairs = memory::collect(pairs.map(|(&key, &value)| (key, value)))?;
            pairs.sort_unstable_by_key(|&(key, _)| Reverse(key));
            for (at, (key, value)) in pairs.into_iter().enumerate() {
                keys.add(at).write(key);
                values.add(at).write(value);
            }
        }
        Ok(())
    });
}

/// Parses a list such as "1,5,16" into a `malloc`ed array, from index `*count` on, and adds the
/// number of items to `*count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_str_to_array(
    list: *const c_char,
    count: *mut u64,
) -> *mut u64 {
    untraced("str_to_array", || {
        // SAFETY: the caller passes a C string and a count.
        let (list, count) = unsafe { (text("list", list)?, object("count", count)?) };
        let mut numbers = memory::zeroed(*count as usize)?;
        for item in String::from_utf8_lossy(list).split(',').map(str::trim) {
            if !item.is_empty() {
                numbers.push(parse_id(item)?);
            }
        }
        *count = numbers.len() as u64;
        memory::into_malloced(numbers)
    })
}

fn parse_id(item: &str) -> Result<u64> {
    item.parse().map_err(|_| {
        Class::Arg.because(format!("the item {item:?} is not a whole number from 0 to 2^64 - 1"))
    })
}
