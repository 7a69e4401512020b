//! Gathers edges into buckets as they arrive, when nobody has counted them.
//!
//! Each bucket takes blocks from the end of one array. Afterwards the blocks swap places until each
//! bucket's lie together, so the edges are never held twice.

use super::buckets::{Buckets, Packing, WRITE_AHEAD};
use super::counting_sort::counts_to_starts;
use crate::error::Result;
use crate::memory::{self, prefetch};

/// In edges: a page of words.
const BLOCK: usize = 512;

pub struct Collector {
    packing: Packing,
    words: Vec<u64>,
    weights: Option<Vec<f64>>,
    /// Each bucket's next place. At a multiple of `BLOCK` it has no room.
    cursors: Vec<usize>,
    bucket_of_block: Vec<usize>,
}

impl Collector {
    pub fn new(packing: Packing, expected: usize, has_weights: bool) -> Result<Self> {
        let room = expected + packing.buckets * BLOCK;
        Ok(Self {
            packing,
            words: memory::with_capacity(room)?,
            weights: has_weights.then(|| memory::with_capacity(room)).transpose()?,
            cursors: vec![0; packing.buckets],
            bucket_of_block: Vec::new(),
        })
    }

    /// Takes each edge's row, its other end, and its weight, which counts if `WEIGHTED`.
    #[inline(never)]
    pub fn extend<const WEIGHTED: bool>(
        &mut self,
        mut edges: impl Iterator<Item = (usize, u64, f64)>,
    ) -> Result<()> {
        let packing = self.packing;
        let mut next = edges.next();
        while let Some((row, ..)) = next {
            let bucket = row >> packing.row_bits;
            if self.cursors[bucket].is_multiple_of(BLOCK) {
                self.cursors[bucket] = self.add_block(bucket)?;
            }
            // Until some bucket is full, the arrays stay where they are.
            let (words, cursors) = (&mut self.words[..], &mut self.cursors[..]);
            let weights = self.weights.as_deref_mut().unwrap_or_default();
            let mut at = cursors[bucket];
            while let Some((row, id, weight)) = next {
                cursors[row >> packing.row_bits] = at + 1;
                prefetch(words, at + WRITE_AHEAD);
                words[at] = packing.pack((row, id));
                if WEIGHTED {
                    prefetch(weights, at + WRITE_AHEAD);
                    weights[at] = weight;
                }
                next = edges.next();
                at = next.map_or(0, |(row, ..)| cursors[row >> packing.row_bits]);
                if at.is_multiple_of(BLOCK) {
                    break;
                }
            }
        }
        Ok(())
    }

    #[cold]
    fn add_block(&mut self, bucket: usize) -> Result<usize> {
        fn grow<T: Copy + Default>(items: &mut Vec<T>) -> Result<()> {
            if items.capacity() - items.len() < BLOCK {
                memory::reserve_exact(items, items.len() / 8 + BLOCK)?;
            }
            items.resize(items.len() + BLOCK, T::default());
            Ok(())
        }
        grow(&mut self.words)?;
        self.weights.as_mut().map_or(Ok(()), grow)?;
        memory::reserve(&mut self.bucket_of_block, 1)?;
        self.bucket_of_block.push(bucket);
        Ok(self.words.len() - BLOCK)
    }

    /// Each bucket's edges keep their order.
    pub fn into_buckets(self) -> Buckets {
        let Self { packing, mut words, mut weights, cursors, bucket_of_block: mut places } = self;
        let mut next = vec![0; packing.buckets];
        places.iter().for_each(|&bucket| next[bucket] += 1);
        counts_to_starts(&mut next, 0);
        let firsts = next.clone();
        for place in &mut places {
            next[*place] += 1;
            *place = next[*place] as usize - 1;
        }
        for block in 0..places.len() {
            while places[block] != block {
                let place = places[block];
                swap_blocks(&mut words, block, place);
                weights.iter_mut().for_each(|weights| swap_blocks(weights, block, place));
                places.swap(block, place);
            }
        }
        let extents = firsts.iter().zip(next).zip(cursors).map(|((&first, end), cursor)| {
            let unused = cursor.next_multiple_of(BLOCK) - cursor;
            first as usize * BLOCK..end as usize * BLOCK - unused
        });
        Buckets { packing, words, weights, extents: extents.collect() }
    }
}

/// `low` is below `high`.
fn swap_blocks<T>(items: &mut [T], low: usize, high: usize) {
    let (below, above) = items.split_at_mut(high * BLOCK);
    below[low * BLOCK..][..BLOCK].swap_with_slice(&mut above[..BLOCK]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::{Merge, Threads, Tidying};

    #[test]
    fn rows_equal_those_of_a_stable_sort() {
        let mut random = fastrand::Rng::with_seed(3);
        let shapes = [(0, 9, 5), (900, 50, 7), (90_001, 1 << 13, 3001), (70_000, 1 << 60, 99)];
        for (len, vertices, rows) in shapes {
            let mut edge = |i| (random.usize(..rows), random.u64(..vertices), f64::from(i));
            let edges: Vec<_> = (0..len).map(&mut edge).collect();
            for (sorts, merge) in [(false, None), (true, None), (true, Some(Merge::Min))] {
                let mut expected = edges.clone();
                expected.sort_by_key(|&(row, id, _)| (row, sorts.then_some(id)));
                expected.dedup_by(|a, b| merge.is_some() && (a.0, a.1) == (b.0, b.1));
                let start_of = |row| expected.partition_point(|edge| edge.0 < row) as u64;

                for threads in &[1, 3].map(|count| Threads::new(count, || ())) {
                    let packing = Packing::new(vertices, rows, edges.len()).unwrap();
                    let mut collector = Collector::new(packing, 10, true).unwrap();
                    collector.extend::<true>(edges.iter().copied()).unwrap();
                    let tidying = Tidying { sorts, merge };
                    let found = collector.into_buckets().into_rows(threads, tidying).unwrap();
                    assert!(found.offsets.into_iter().eq((0..=rows).map(start_of)));
                    let pairs = found.edges.into_iter().zip(found.weights.unwrap());
                    assert!(pairs.eq(expected.iter().map(|&(_, id, weight)| (id, weight))));
                }
            }
        }
    }
}
