//! The library's allocator: `malloc`, so that vectors can cross the ABI, with huge pages.

use std::alloc::{GlobalAlloc, Layout};
use std::ffi::c_void;

const HUGE_PAGE: usize = 2 << 20;
/// Below this, rounding up to huge pages would waste too large a share.
const LARGE: usize = 2 * HUGE_PAGE;
/// Room for `malloc`'s own header within the rounded size.
const HEADER: usize = 64;
const MALLOC_ALIGNMENT: usize = align_of::<libc::max_align_t>();

struct Malloc;

#[global_allocator]
static ALLOCATOR: Malloc = Malloc;

/// Runs `allocate` with a size of at least `size`, and asks for huge pages under a large block.
/// A small one that fails gets a second try.
fn obtain(size: usize, allocate: impl Fn(usize) -> *mut c_void) -> *mut u8 {
    if size < LARGE {
        let block = allocate(size);
        if !block.is_null() {
            return block.cast();
        }
        super::spare::release_for(size);
        return allocate(size).cast();
    }
    // Linux aligns a mapping to huge pages when its length is a multiple of them.
    let size = (size + HEADER).next_multiple_of(HUGE_PAGE) - HEADER;
    let block = allocate(size);
    if !block.is_null() {
        // Advice on part of a mapping would split it, and `realloc` could then only copy.
        let lead = block.addr() % super::page_size();
        // SAFETY: the advice changes no content, and may fail without harm.
        unsafe { libc::madvise(block.wrapping_byte_sub(lead), lead + size, libc::MADV_HUGEPAGE) };
    }
    block.cast()
}

// SAFETY: every block comes from the C allocator with at least the size and alignment asked for.
unsafe impl GlobalAlloc for Malloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: both calls accept any size, and a layout's alignment is a power of two.
        obtain(layout.size(), |size| unsafe {
            if layout.align() <= MALLOC_ALIGNMENT {
                libc::malloc(size)
            } else {
                libc::memalign(layout.align(), size)
            }
        })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if layout.align() > MALLOC_ALIGNMENT {
            // SAFETY: the caller's contract; on Linux such a block is also released by `free`.
            return unsafe { std::alloc::System.alloc_zeroed(layout) };
        }
        // SAFETY: `calloc` accepts any size.
        obtain(layout.size(), |size| unsafe { libc::calloc(size, 1) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if layout.align() > MALLOC_ALIGNMENT {
            // SAFETY: as in `alloc_zeroed`.
            return unsafe { std::alloc::System.realloc(block, layout, new_size) };
        }
        // SAFETY: the block came from the C allocator.
        obtain(new_size, |size| unsafe { libc::realloc(block.cast(), size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: the block came from the C allocator.
        unsafe { libc::free(block.cast()) }
    }
}
