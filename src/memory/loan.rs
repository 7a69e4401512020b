//! Working memory that a thread reuses from call to call.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut, Range};

use crate::error::Result;

const ALIGNMENT: usize = 64;
/// A larger buffer goes back to the system.
const MOST_BYTES_KEPT: usize = (2 << 20) + ALIGNMENT;

thread_local! {
    static SPARE: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

/// Bytes of any content, aligned to a cache line. The default is empty and costs nothing.
#[derive(Default)]
pub struct Loan {
    buffer: Vec<u8>,
    range: Range<usize>,
}

impl Loan {
    #[inline]
    pub fn new(len: usize) -> Result<Self> {
        if len == 0 {
            return Ok(Self::default());
        }
        let spare = SPARE.try_with(|spare| spare.borrow_mut().pop()).ok().flatten();
        let room = len.saturating_add(ALIGNMENT);
        let buffer =
            spare.filter(|it| it.len() >= room).map_or_else(|| super::working(room), Ok)?;
        let start = buffer.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        Ok(Self { buffer, range: start..start + len })
    }
}

impl Drop for Loan {
    #[inline(always)]
    fn drop(&mut self) {
        if !self.buffer.is_empty() {
            give_back(std::mem::take(&mut self.buffer));
        }
    }
}

#[inline(never)]
fn give_back(buffer: Vec<u8>) {
    if buffer.len() <= MOST_BYTES_KEPT {
        // A call from a destructor may come after the thread's own storage is gone.
        let _ = SPARE.try_with(|spare| spare.borrow_mut().push(buffer));
    }
}

impl Deref for Loan {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }
}

impl DerefMut for Loan {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.buffer[self.range.clone()]
    }
}
