//! A program's names, as Arrow lays them out.

use super::records::LENGTH_LIMIT;
use crate::error::{Result, ensure};

/// None is empty or too long.
#[derive(Clone, Copy)]
pub struct NameArray<'a> {
    start: &'a [i64],
    bytes: &'a [u8],
}

impl<'a> NameArray<'a> {
    /// `start` has one more offset than there are names, or none. Only if they are good is `bytes`
    /// asked for so many.
    pub fn new(start: &'a [i64], bytes: impl FnOnce(usize) -> Result<&'a [u8]>) -> Result<Self> {
        for (at, ends) in start.windows(2).enumerate() {
            let (from, to) = (ends[0], ends[1]);
            ensure!(0 <= from && from <= to, Arg, "name {at} would reach from byte {from} to {to}");
            ensure!(from < to, Arg, "name {at} is empty");
            let length = to - from;
            ensure!(
                length < LENGTH_LIMIT as i64,
                Arg,
                "name {at} has {length} bytes, and must have under 1 MiB"
            );
        }
        Ok(Self { start, bytes: bytes(start.last().map_or(0, |&end| end as usize))? })
    }

    pub fn len(&self) -> usize {
        self.start.len().saturating_sub(1)
    }

    pub fn byte_len(&self) -> usize {
        self.bytes.len() - self.start.first().map_or(0, |&first| first as usize)
    }

    #[inline]
    pub fn get(&self, at: usize) -> &'a [u8] {
        &self.bytes[self.start[at] as usize..self.start[at + 1] as usize]
    }
}
