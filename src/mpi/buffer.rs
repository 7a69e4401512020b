//! Message buffers that are used again and again.

use super::message::Anchored;
use crate::error::Result;
use crate::memory;

/// Bytes from a [`Pool`], with whatever content their last use left.
pub struct Buffer {
    bytes: Vec<u8>,
    len: usize,
}

impl Buffer {
    pub fn shortened(self, len: usize) -> Self {
        Self { len: len.min(self.len), ..self }
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl AsMut<[u8]> for Buffer {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.len]
    }
}

// SAFETY: the bytes are on the heap.
unsafe impl Anchored for Buffer {}

/// A message's bytes: the caller's own, or a pool's.
pub enum Bytes<B> {
    Lent(B),
    Pooled(Buffer),
}

impl<B: AsRef<[u8]>> AsRef<[u8]> for Bytes<B> {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Lent(bytes) => bytes.as_ref(),
            Self::Pooled(buffer) => buffer.as_ref(),
        }
    }
}

impl<B: AsMut<[u8]>> AsMut<[u8]> for Bytes<B> {
    fn as_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Lent(bytes) => bytes.as_mut(),
            Self::Pooled(buffer) => buffer.as_mut(),
        }
    }
}

// SAFETY: both kinds are anchored.
unsafe impl<B: Anchored> Anchored for Bytes<B> {}

#[derive(Default)]
pub struct Pool {
    spare: Vec<Vec<u8>>,
    /// Each buffer grows to this at once, so that the pool is soon warm.
    longest: usize,
}

impl Pool {
    /// Announces that buffers of this length may be asked for.
    #[inline]
    pub fn foresee(&mut self, len: usize) {
        self.longest = self.longest.max(len);
    }

    #[inline]
    pub fn take(&mut self, len: usize) -> Result<Buffer> {
        self.foresee(len);
        let mut bytes = self.spare.pop().unwrap_or_default();
        memory::scratch(&mut bytes, self.longest)?;
        Ok(Buffer { bytes, len })
    }

    #[inline]
    pub fn give(&mut self, buffer: Buffer) {
        self.spare.push(buffer.bytes);
    }
}
