//! POSIX shared memory that is really there: every failure shows up here, never as a signal later.

use std::ffi::CString;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd};
use std::slice;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use memmap2::{MmapOptions, MmapRaw};

use super::ring::Medium;

/// The most shared memory that one process creates, for all communicators and plans together.
const BUDGET: usize = 256 << 20;
/// One segment takes at most this fraction of what is free: MPI's own files there are sparse.
const SHARE_OF_FREE_SPACE: u64 = 4;

static CREATED_BYTES: AtomicUsize = AtomicUsize::new(0);

pub struct Name(pub u64);

impl Name {
    fn path(&self) -> CString {
        CString::new(format!("/graphcomm-{:016x}", self.0)).expect("digits hold no NUL")
    }

    fn open(&self, flags: libc::c_int) -> io::Result<File> {
        // SAFETY: the path is a C string.
        match unsafe { libc::shm_open(self.path().as_ptr(), libc::O_RDWR | flags, 0o600) } {
            -1 => Err(io::Error::last_os_error()),
            // SAFETY: the descriptor is new and ours.
            descriptor => Ok(unsafe { File::from_raw_fd(descriptor) }),
        }
    }
}

/// Zeroed memory that peers can open by name until this is dropped. Mappings outlive it.
pub struct Segment {
    pub name: Name,
    file: File,
}

impl Segment {
    pub fn create(len: usize) -> io::Result<Self> {
        let name = Name(RandomState::new().hash_one(std::process::id()));
        let file = name.open(libc::O_CREAT | libc::O_EXCL)?;
        let segment = Self { name, file };
        if len as u64 > segment.room() {
            return Err(ErrorKind::StorageFull.into());
        }
        // SAFETY: the descriptor is open.
        match unsafe { libc::posix_fallocate(segment.file.as_raw_fd(), 0, len as libc::off_t) } {
            0 => Ok(segment),
            code => Err(io::Error::from_raw_os_error(code)),
        }
    }

    /// Growing past the file-size limit would raise SIGXFSZ, so that counts too.
    fn room(&self) -> u64 {
        // SAFETY: both structs are plain numbers, which the calls fill.
        let (space, file_size) = unsafe {
            let (mut space, mut file_size) = (std::mem::zeroed(), std::mem::zeroed());
            libc::fstatvfs(self.file.as_raw_fd(), &mut space);
            libc::getrlimit(libc::RLIMIT_FSIZE, &mut file_size);
            (space, file_size)
        };
        let budget = BUDGET.saturating_sub(CREATED_BYTES.load(Ordering::Relaxed)) as u64;
        let is_unlimited = space.f_blocks == 0;
        let free = if is_unlimited { u64::MAX } else { space.f_bavail * space.f_frsize };
        budget.min(free / SHARE_OF_FREE_SPACE).min(file_size.rlim_cur)
    }

    pub fn map(&self, place: &Range<usize>) -> io::Result<Mapping> {
        Mapping::new(&self.file, place, place.len())
    }
}

impl Drop for Segment {
    fn drop(&mut self) {
        // SAFETY: the path is a C string.
        unsafe { libc::shm_unlink(self.name.path().as_ptr()) };
    }
}

/// One ring's part of a segment.
pub struct Mapping {
    memory: MmapRaw,
    /// What it counts against this process's budget.
    charge: usize,
}

impl Mapping {
    pub fn of_peer(name: &Name, place: &Range<usize>) -> io::Result<Self> {
        Self::new(&name.open(0)?, place, 0)
    }

    fn new(file: &File, place: &Range<usize>, charge: usize) -> io::Result<Self> {
        let memory =
            MmapOptions::new().offset(place.start as u64).len(place.len()).map_raw(file)?;
        CREATED_BYTES.fetch_add(charge, Ordering::Relaxed);
        Ok(Self { memory, charge })
    }

    #[inline]
    fn address(&self, range: &Range<usize>) -> *mut u8 {
        assert!(range.start <= range.end && range.end <= self.memory.len());
        self.memory.as_mut_ptr().wrapping_add(range.start)
    }

    #[inline]
    fn word(&self, offset: usize) -> &AtomicU64 {
        assert!(offset.is_multiple_of(8));
        // SAFETY: in range and aligned, and the ring uses its words only as atomics.
        unsafe { AtomicU64::from_ptr(self.address(&(offset..offset + 8)).cast()) }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        CREATED_BYTES.fetch_sub(self.charge, Ordering::Relaxed);
    }
}

impl Medium for Mapping {
    fn len(&self) -> usize {
        self.memory.len()
    }

    #[inline]
    fn load(&self, offset: usize, order: Ordering) -> u64 {
        self.word(offset).load(order)
    }

    #[inline]
    fn store(&self, offset: usize, value: u64, order: Ordering) {
        self.word(offset).store(value, order);
    }

    #[cfg(target_arch = "x86_64")]
    #[inline]
    fn claim(&self, offset: usize) {
        let line = self.memory.as_ptr().wrapping_add(offset);
        // SAFETY: a hint, which never faults, and does nothing on processors that lack it.
        unsafe {
            std::arch::asm!("prefetchw [{}]", in(reg) line, options(nostack, readonly, preserves_flags));
        }
    }

    #[inline]
    unsafe fn write<R>(&self, range: Range<usize>, fill: impl FnOnce(&mut [u8]) -> R) -> R {
        // SAFETY: in range, and ours alone by the caller's contract.
        fill(unsafe { slice::from_raw_parts_mut(self.address(&range), range.len()) })
    }

    #[inline]
    unsafe fn read<R>(&self, range: Range<usize>, look: impl FnOnce(&[u8]) -> R) -> R {
        // SAFETY: in range, and not being written by the caller's contract.
        look(unsafe { slice::from_raw_parts(self.address(&range), range.len()) })
    }
}
