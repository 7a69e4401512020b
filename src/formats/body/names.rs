//! Names as they are read, before each is given its id.

use std::ops::Range;

/// Names end to end, repeats too.
#[derive(Debug, Default, PartialEq)]
pub struct NameList {
    pub bytes: Vec<u8>,
    /// Where each name ends in `bytes`.
    pub ends: Vec<u64>,
}

impl NameList {
    /// Gives the name's index.
    #[inline]
    pub fn push(&mut self, name: &[u8]) -> u64 {
        self.bytes.extend_from_slice(name);
        self.ends.push(self.bytes.len() as u64);
        self.ends.len() as u64 - 1
    }

    /// [`Self::push`] of a part of `text`. To copy a fixed length is quicker than to copy no more.
    #[inline(always)]
    pub fn push_from(&mut self, text: &[u8], name: Range<usize>) -> u64 {
        let window = text[name.start..].first_chunk::<32>().filter(|it| name.len() <= it.len());
        let Some(window) = window else { return self.push(&text[name]) };
        let end = self.bytes.len() + name.len();
        self.bytes.extend_from_slice(window);
        self.bytes.truncate(end);
        self.ends.push(end as u64);
        self.ends.len() as u64 - 1
    }

    #[inline]
    pub fn get(&self, index: u64) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.bytes[start as usize..self.ends[index as usize] as usize]
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}
