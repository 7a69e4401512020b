//! Finds an id in an ascending list, in about one step where the ids are spread evenly.

use crate::error::Result;
use crate::memory;

/// Cuts the ids' span into equal cells. It serves only the list that it was made for.
pub struct Lookup {
    first: u64,
    cell_bits: u32,
    /// Where each cell starts in the list, and where the last ends. Empty if the ids count up by one.
    starts: Vec<u32>,
}

impl Lookup {
    /// The ids ascend, and there are fewer than 2^32.
    pub fn new(ids: &[u64]) -> Result<Self> {
        const IDS_PER_CELL: u64 = 4;
        let (first, last) = (ids.first().map_or(0, |&id| id), ids.last().map_or(0, |&id| id));
        let (span, len) = (last - first, ids.len() as u64);
        if span + u64::from(span < u64::MAX) <= len.max(1) {
            return Ok(Self { first, cell_bits: 0, starts: Vec::new() });
        }
        let cell_bits = (span / len.div_ceil(IDS_PER_CELL)).max(1).ilog2();
        let mut starts = memory::zeroed((span >> cell_bits) as usize + 2)?;
        ids.iter().for_each(|id| starts[((id - first) >> cell_bits) as usize + 1] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        Ok(Self { first, cell_bits, starts })
    }

    #[inline]
    pub fn position(&self, ids: &[u64], id: u64) -> Option<usize> {
        let cell = (id.checked_sub(self.first)? >> self.cell_bits) as usize;
        if self.starts.is_empty() {
            return (cell < ids.len()).then_some(cell);
        }
        let &[start, end] = self.starts.get(cell..)?.first_chunk()?;
        Some(start as usize + ids[start as usize..end as usize].binary_search(&id).ok()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_search() {
        let top = u64::MAX;
        let squares: Vec<u64> = (0..99).map(|i| i * i).collect();
        for ids in [&[][..], &[0], &[top], &[0, top], &[5, 6, 7], &[5, 7], &squares] {
            let lookup = Lookup::new(ids).unwrap();
            for id in (0..10_000).chain([top - 1, top]) {
                assert_eq!(lookup.position(ids, id), ids.iter().position(|&it| it == id));
            }
        }
    }
}
