//! Cuts a pass over the rows into tasks for the thread pool.

use std::ops::Range;

use parking_lot::Mutex;

use crate::error::Result;

/// Rows plus edges. A task then takes about a hundred times as long as handing it out.
const TASK_SIZE: u64 = 1 << 15;

/// Ranges of rows that take about equally long. They do not depend on the number of threads, so
/// neither does a sum that is taken task by task.
pub fn row_ranges(offsets: &[u64]) -> Vec<Range<usize>> {
    let (rows, mut ranges, mut first) = (offsets.len() - 1, Vec::new(), 0);
    while first < rows {
        let size_up_to = |end: usize| offsets[end] - offsets[first] + (end - first) as u64;
        let (mut low, mut high) = (first + 1, rows.min(first + TASK_SIZE as usize));
        while low < high {
            let middle = low.midpoint(high);
            if size_up_to(middle) < TASK_SIZE { low = middle + 1 } else { high = middle }
        }
        ranges.push(first..low);
        first = low;
    }
    ranges
}

/// The edges of each range of rows.
pub fn edge_ranges(offsets: &[u64], ranges: &[Range<usize>]) -> Vec<Range<usize>> {
    ranges.iter().map(|rows| offsets[rows.start] as usize..offsets[rows.end] as usize).collect()
}

/// Each range with its part of `items`. The ranges lie end to end, from 0.
pub fn with_parts<'a, T>(
    ranges: &'a [Range<usize>],
    mut items: &'a mut [T],
) -> impl Iterator<Item = (Range<usize>, &'a mut [T])> {
    let mut part = move |len| items.split_off_mut(..len).expect("the ranges lie within the items");
    ranges.iter().map(move |range| (range.clone(), part(range.len())))
}

/// Working memory that tasks borrow. There are never more copies than threads.
pub struct Scratch<S>(Mutex<Vec<S>>);

impl<S> Default for Scratch<S> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<S: Default> Scratch<S> {
    /// The memory is as the last task that succeeded has left it.
    pub fn with<R>(&self, work: impl FnOnce(&mut S) -> Result<R>) -> Result<R> {
        let mut memory = self.take();
        let result = work(&mut memory)?;
        self.give(memory);
        Ok(result)
    }

    pub fn take(&self) -> S {
        self.0.lock().pop().unwrap_or_default()
    }

    pub fn give(&self, memory: S) {
        self.0.lock().push(memory);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hub_ends_its_range_and_empty_rows_count_too() {
        let size = TASK_SIZE as usize;
        assert!(row_ranges(&[0]).is_empty());
        assert_eq!(row_ranges(&[0, 1, 1 + 3 * TASK_SIZE, 2 + 3 * TASK_SIZE]), [0..2, 2..3]);
        assert_eq!(row_ranges(&vec![0; size + 6]), [0..size, size..size + 5]);
    }
}
