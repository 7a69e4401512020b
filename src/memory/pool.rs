//! Message buffers that are used again and again.

use std::ops::{Deref, DerefMut};

use crate::error::Result;

/// Most buffers have this capacity, and are found without any arithmetic.
const USUAL: usize = 8 << 10;

/// Bytes from a [`Pool`], with whatever content their last use left.
pub struct Buffer {
    bytes: Box<[u8]>,
    len: usize,
}

impl Buffer {
    #[inline]
    pub fn shortened(self, len: usize) -> Self {
        Self { len: len.min(self.len), ..self }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.len]
    }
}

/// Buffers have a power of two as their capacity. What is never written takes no memory.
pub struct Pool {
    usual: Vec<Box<[u8]>>,
    /// By the logarithm of the capacity.
    larger: Vec<Vec<Box<[u8]>>>,
    /// How many more bytes may lie spare in larger buffers. The usual ones are all kept.
    allowance: usize,
}

impl Pool {
    pub fn keeping(most_bytes: usize) -> Self {
        Self { usual: Vec::new(), larger: Vec::new(), allowance: most_bytes }
    }

    #[inline(always)]
    pub fn take(&mut self, len: usize) -> Result<Buffer> {
        let bytes = match (len <= USUAL).then(|| self.usual.pop()).flatten() {
            Some(bytes) => bytes,
            None => self.find(len)?,
        };
        Ok(Buffer { bytes, len })
    }

    #[inline(never)]
    fn find(&mut self, len: usize) -> Result<Box<[u8]>> {
        let capacity = len.max(USUAL).checked_next_power_of_two().unwrap_or(usize::MAX);
        match self.larger.get_mut(capacity.ilog2() as usize).and_then(Vec::pop) {
            Some(bytes) => {
                self.allowance += capacity;
                Ok(bytes)
            }
            None => super::working(capacity).map(Vec::into_boxed_slice),
        }
    }

    #[inline(always)]
    pub fn give(&mut self, Buffer { bytes, .. }: Buffer) {
        if bytes.len() == USUAL { self.usual.push(bytes) } else { self.shelve(bytes) }
    }

    #[inline(never)]
    fn shelve(&mut self, bytes: Box<[u8]>) {
        let Some(allowance) = self.allowance.checked_sub(bytes.len()) else { return };
        self.allowance = allowance;
        let class = bytes.len().ilog2() as usize;
        if self.larger.len() <= class {
            self.larger.resize_with(class + 1, Vec::new);
        }
        self.larger[class].push(bytes);
    }
}
