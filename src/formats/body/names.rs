//! Names as they are read, before each is given its id.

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
