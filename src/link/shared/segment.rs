//! POSIX shared memory that is really there: every failure shows up here, never as a signal later.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::slice;
use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::{MmapOptions, MmapRaw};
use rustix::fs::{FallocateFlags, Mode, fallocate, fstatvfs};
use rustix::process::{Resource, getrlimit};
use rustix::shm::{self, OFlags};

use super::budget::{self, Charge};
use super::ring::Medium;

pub struct Name(pub u64);

impl Name {
    fn path(&self) -> String {
        format!("/graphcomm-{:016x}", self.0)
    }

    fn open(&self, flags: OFlags) -> io::Result<OwnedFd> {
        Ok(shm::open(self.path(), OFlags::RDWR | flags, Mode::RUSR | Mode::WUSR)?)
    }
}

/// Zeroed memory that peers can open by name until this is dropped. Mappings outlive it.
pub struct Segment {
    pub name: Name,
    file: OwnedFd,
}

impl Segment {
    /// It is empty until it is allocated.
    pub fn create() -> io::Result<Self> {
        let name = Name(RandomState::new().hash_one(std::process::id()));
        Ok(Self { file: name.open(OFlags::CREATE | OFlags::EXCL)?, name })
    }

    /// The most that it may be allocated with.
    pub fn allowance(&self) -> io::Result<usize> {
        let space = fstatvfs(&self.file)?;
        // Growing past this limit would raise SIGXFSZ.
        let most = getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX);
        let bytes = |blocks: u64| blocks.saturating_mul(space.f_frsize) as usize;
        Ok(budget::allowance(bytes(space.f_blocks), bytes(space.f_bavail)).min(most as usize))
    }

    pub fn allocate(&self, len: usize) -> io::Result<()> {
        Ok(fallocate(&self.file, FallocateFlags::empty(), 0, len as u64)?)
    }

    pub fn map(&self, place: &Range<usize>) -> io::Result<Mapping> {
        Mapping::new(&self.file, place, Charge::new(place.len()))
    }
}

impl Drop for Segment {
    fn drop(&mut self) {
        // Somebody else may have removed it.
        let _ = shm::unlink(self.name.path());
    }
}

/// One ring's part of a segment.
pub struct Mapping {
    memory: MmapRaw,
    _charge: Charge,
}

impl Mapping {
    pub fn of_peer(name: &Name, place: &Range<usize>) -> io::Result<Self> {
        Self::new(&name.open(OFlags::empty())?, place, Charge::new(0))
    }

    fn new(file: &OwnedFd, place: &Range<usize>, charge: Charge) -> io::Result<Self> {
        let memory =
            MmapOptions::new().offset(place.start as u64).len(place.len()).map_raw(file)?;
        crate::memory::require_headroom().map_err(|_| io::ErrorKind::OutOfMemory)?;
        Ok(Self { memory, _charge: charge })
    }

    #[inline(always)]
    fn address(&self, range: &Range<usize>) -> *mut u8 {
        assert!(range.start <= range.end && range.end <= self.memory.len());
        self.memory.as_mut_ptr().wrapping_add(range.start)
    }

    #[inline(always)]
    fn word(&self, offset: usize) -> &AtomicU64 {
        assert!(offset.is_multiple_of(8) && offset < self.memory.len());
        // SAFETY: a mapping is whole words, so this one is in range and aligned. The ring uses its
        // words only as atomics.
        unsafe { AtomicU64::from_ptr(self.memory.as_mut_ptr().add(offset).cast()) }
    }
}

impl Medium for Mapping {
    #[inline(always)]
    fn len(&self) -> usize {
        self.memory.len()
    }

    #[inline(always)]
    fn load(&self, offset: usize, order: Ordering) -> u64 {
        self.word(offset).load(order)
    }

    #[inline(always)]
    fn store(&self, offset: usize, value: u64, order: Ordering) {
        self.word(offset).store(value, order);
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn claim(&self, offset: usize) {
        let line = self.memory.as_ptr().wrapping_add(offset);
        // SAFETY: a hint, which never faults, and does nothing on processors that lack it.
        unsafe {
            std::arch::asm!("prefetchw [{}]", in(reg) line, options(nostack, readonly, preserves_flags));
        }
    }

    #[inline(always)]
    fn fetch(&self, offset: usize) {
        crate::memory::prefetch_at(self.memory.as_ptr().wrapping_add(offset));
    }

    #[inline(always)]
    unsafe fn write<R>(&self, range: Range<usize>, fill: impl FnOnce(&mut [u8]) -> R) -> R {
        // SAFETY: in range, and ours alone by the caller's contract.
        fill(unsafe { slice::from_raw_parts_mut(self.address(&range), range.len()) })
    }

    #[inline(always)]
    unsafe fn read<R>(&self, range: Range<usize>, look: impl FnOnce(&[u8]) -> R) -> R {
        // SAFETY: in range, and not being written by the caller's contract.
        look(unsafe { slice::from_raw_parts(self.address(&range), range.len()) })
    }
}
