//! From the caller's flags, one for each element, to the entries that each peer must get.
//!
//! The work follows the number of flags set, plus a glance at each 64 that some peer cares about.

use super::indices::Indices;
use crate::error::{Result, ensure};
use crate::memory;

const BATCH_BLOCKS: usize = 512;

/// Shows the position of each set bit, ascending.
#[inline]
pub fn for_each_bit(words: impl IntoIterator<Item = u64>, mut visit: impl FnMut(usize)) {
    words.into_iter().enumerate().for_each(|(index, mut word)| {
        while word != 0 {
            visit(index * 64 + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    });
}

/// 64 adjacent elements, of which at least one is listed.
struct Block {
    first: usize,
    listed: u64,
    /// How many listed elements come before the block.
    before: usize,
}

/// The inverse of one side's index lists.
pub struct Selector {
    blocks: Vec<Block>,
    /// The k-th listed element's entries are the bits `entries[starts[k]..starts[k + 1]]`.
    starts: Vec<u32>,
    entries: Vec<u32>,
    /// One bit for each entry of each list. List i has the words `words[i]..words[i + 1]`.
    bits: Vec<u64>,
    words: Vec<usize>,
    /// Room for the k of each flagged element in a few blocks.
    batch: Vec<u32>,
}

impl Selector {
    pub fn new(lists: &[Indices]) -> Result<Self> {
        let mut words = vec![0];
        words.extend(lists.iter().scan(0, |end, list| {
            *end += list.len().div_ceil(64);
            Some(*end)
        }));
        let bits = memory::zeroed(words[lists.len()])?;
        ensure!(
            bits.len() < 1 << 26,
            Count,
            "changed-only exchanges take under 2^32 entries a rank"
        );

        let mut pairs = memory::with_capacity(lists.iter().map(Indices::len).sum())?;
        for (list, word) in lists.iter().zip(&words) {
            pairs.extend(list.iter().zip(*word as u32 * 64..));
        }
        pairs.sort_unstable_by_key(|pair| pair.0);
        let entries = memory::collect(pairs.iter().map(|pair| pair.1))?;

        let (mut blocks, mut starts) = (Vec::new(), memory::with_capacity(pairs.len() + 1)?);
        let mut end = 0;
        starts.push(end);
        for in_block in pairs.chunk_by(|a, b| a.0 / 64 == b.0 / 64) {
            let mut block =
                Block { first: in_block[0].0 / 64 * 64, listed: 0, before: starts.len() - 1 };
            for of_element in in_block.chunk_by(|a, b| a.0 == b.0) {
                block.listed |= 1 << (of_element[0].0 % 64);
                end += of_element.len() as u32;
                starts.push(end);
            }
            memory::reserve(&mut blocks, 1)?;
            blocks.push(block);
        }
        let batch = Vec::with_capacity(pairs.len().min(BATCH_BLOCKS * 64));
        Ok(Self { blocks, starts, entries, bits, words, batch })
    }

    /// Selects the entries of the elements whose flag is set, and no others.
    pub fn select(&mut self, flags: &[u8]) {
        self.bits.fill(0);
        // Three short loops, so that the cache misses of each overlap.
        for blocks in self.blocks.chunks(BATCH_BLOCKS) {
            self.batch.clear();
            for block in blocks {
                memory::prefetch(flags, block.first + 1024);
                let marked = memory::nonzero_bits(&flags[block.first..]) & block.listed;
                for_each_bit([marked], |bit| {
                    let k =
                        block.before + (block.listed & !(u64::MAX << bit)).count_ones() as usize;
                    memory::prefetch(&self.starts, k);
                    self.batch.push(k as u32);
                });
            }
            for &k in &self.batch {
                memory::prefetch(&self.entries, self.starts[k as usize] as usize);
            }
            for k in self.batch.iter().map(|&k| k as usize) {
                for &entry in &self.entries[self.starts[k] as usize..self.starts[k + 1] as usize] {
                    self.bits[entry as usize / 64] |= 1 << (entry % 64);
                }
            }
        }
    }

    /// One bit for each entry of a list.
    pub fn selected(&self, list: usize) -> &[u64] {
        &self.bits[self.words[list]..self.words[list + 1]]
    }
}
