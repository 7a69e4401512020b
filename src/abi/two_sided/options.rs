//! The options of a call, and results in memory from the allocator that they name.

use std::ffi::{c_int, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;
use std::slice;

use crate::comm::Context;
use crate::error::{Class, Result, ensure};
use crate::mpi::Comm;
use crate::settings::Discovery;
use crate::two_sided::Named;

/// `GRAPHCOMM_TWO_SIDED` if it is set, and otherwise the sparse exchange.
pub const GRAPHCOMM_TWO_SIDED_DEFAULT: c_int = 0;
/// Ranks sum an array with an entry for each rank, and so learn how many messages to expect.
pub const GRAPHCOMM_TWO_SIDED_ALLREDUCE: c_int = 1;
/// Synchronous sends, then a non-blocking barrier. Nothing is sized by the number of ranks.
pub const GRAPHCOMM_TWO_SIDED_IBARRIER: c_int = 2;
/// As `GRAPHCOMM_TWO_SIDED_ALLREDUCE`, but each rank gets only its own sum.
pub const GRAPHCOMM_TWO_SIDED_REDSCATTER: c_int = 3;

/// Options for one call. Set `size`; zero is the default of every other field.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct graphcomm_two_sided_options {
    /// `sizeof(graphcomm_two_sided_options)`, which lets later versions add fields.
    pub size: usize,
    /// A `GRAPHCOMM_TWO_SIDED_*` value, the same on every rank.
    pub algorithm: c_int,
    /// Provides each result in place of `malloc`, aligned as by `malloc`, or returns NULL.
    /// `bytes` is never 0.
    pub allocate: Option<unsafe extern "C" fn(bytes: usize, state: *mut c_void) -> *mut c_void>,
    /// Takes back a block that the call does not return after all. Set both functions or neither.
    pub release: Option<unsafe extern "C" fn(block: *mut c_void, state: *mut c_void)>,
    /// Passed to both.
    pub state: *mut c_void,
}

pub(super) type CallerOptions = graphcomm_two_sided_options;

const DEFAULTS: CallerOptions = CallerOptions {
    size: size_of::<CallerOptions>(),
    algorithm: GRAPHCOMM_TWO_SIDED_DEFAULT,
    allocate: None,
    release: None,
    state: null_mut(),
};

/// The options to go on with, and whether they are sound. A rank whose options are not must still
/// meet the others, in their algorithm if it can tell which that is.
///
/// # Safety
/// `pointer` is null, or holds as many bytes as its first field says, and functions that do as
/// their comments say.
#[inline]
pub(super) unsafe fn read(pointer: *const CallerOptions) -> (Vouched, Result<()>) {
    if pointer.is_null() {
        return (Vouched(DEFAULTS), Ok(()));
    }
    // SAFETY: the caller's contract.
    let size = unsafe { pointer.cast::<usize>().read() };
    let Some(extra) = size.checked_sub(DEFAULTS.size) else {
        let cause = format!("options->size is {size}; set it to the size of the struct");
        return (Vouched(DEFAULTS), Err(Class::Arg.because(cause)));
    };
    // SAFETY: the caller's contract.
    let (options, unknown) =
        unsafe { (*pointer, slice::from_raw_parts(pointer.add(1).cast(), extra)) };
    (Vouched(options), options.check(unknown))
}

impl CallerOptions {
    fn check(&self, unknown_fields: &[u8]) -> Result<()> {
        let is_understood = unknown_fields.iter().all(|&byte| byte == 0);
        ensure!(is_understood, Arg, "the options set a field that this version does not have");
        let is_known = self.named().is_some() || self.algorithm == GRAPHCOMM_TWO_SIDED_DEFAULT;
        ensure!(is_known, Arg, "options->algorithm is unknown: {}", self.algorithm);
        let is_paired = self.allocate.is_some() == self.release.is_some();
        ensure!(is_paired, Arg, "the options set only one of allocate and release");
        Ok(())
    }

    /// Collective. The algorithm that these options or the environment name, made ready.
    #[inline]
    pub(super) fn discovery(&self, context: &Context, comm: &Comm) -> Result<Option<Named>> {
        let named = self.named().or(context.settings.discovery);
        named.map(|algorithm| Ok(Named { algorithm, unshared: context.unshare(comm)? })).transpose()
    }

    #[inline]
    fn named(&self) -> Option<Discovery> {
        match self.algorithm {
            GRAPHCOMM_TWO_SIDED_ALLREDUCE => Some(Discovery::Allreduce),
            GRAPHCOMM_TWO_SIDED_IBARRIER => Some(Discovery::Ibarrier),
            GRAPHCOMM_TWO_SIDED_REDSCATTER => Some(Discovery::ReduceScatter),
            _ => None,
        }
    }
}

/// Options from [`read`], whose functions are therefore the caller's to vouch for.
pub(super) struct Vouched(CallerOptions);

impl std::ops::Deref for Vouched {
    type Target = CallerOptions;

    fn deref(&self) -> &CallerOptions {
        &self.0
    }
}

impl Vouched {
    /// Our vectors come from `malloc`, so only another allocator needs a copy.
    #[inline]
    pub(super) fn block<T: Copy>(&self, items: Vec<T>) -> Result<Output<'_, T>> {
        let bytes = size_of_val(&items[..]);
        let start = match self.allocate {
            _ if bytes == 0 => null_mut(),
            None => items.leak().as_mut_ptr(),
            // SAFETY: the function gives null, or aligned room for that many bytes.
            Some(allocate) => unsafe {
                let start = allocate(bytes, self.state).cast::<T>();
                ensure!(!start.is_null(), NoMem, "options->allocate refused {bytes} bytes");
                start.copy_from_nonoverlapping(items.as_ptr(), items.len());
                start
            },
        };
        Ok(Output { start, options: self })
    }
}

/// A result, released again unless it is handed over. An empty one is null.
pub(super) struct Output<'o, T> {
    start: *mut T,
    options: &'o CallerOptions,
}

impl<T> Output<'_, T> {
    pub fn start(&self) -> *mut T {
        self.start
    }

    /// Stores it in `place` for the caller to free. With a null place it is discarded.
    ///
    /// # Safety
    /// `place` is null or writable.
    #[inline]
    pub unsafe fn hand_over(self, place: *mut *mut T) {
        if !place.is_null() {
            // SAFETY: the caller's contract.
            unsafe { place.write(ManuallyDrop::new(self).start) };
        }
    }
}

impl<T> Drop for Output<'_, T> {
    fn drop(&mut self) {
        // SAFETY: the block is ours, and goes back to where it came from.
        unsafe {
            match self.options.release {
                _ if self.start.is_null() => {}
                None => libc::free(self.start.cast()),
                Some(release) => release(self.start.cast(), self.options.state),
            }
        }
    }
}

/// Empties an output, unless it is null itself.
///
/// # Safety
/// `place` is null or writable.
pub(super) unsafe fn clear<T: Default>(place: *mut T) {
    if !place.is_null() {
        // SAFETY: the caller's contract.
        unsafe { place.write(T::default()) };
    }
}
