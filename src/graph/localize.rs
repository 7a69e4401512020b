//! Rewrites a rank's rows with local indices, and notes destinations while they are in the cache.

use super::Threads;
use super::destinations::Table;
use super::relabel::Labels;
use crate::error::{Class, Result, ensure};

const ROWS_PER_TASK: usize = 512;

pub struct Localization<'a> {
    pub threads: &'a Threads,
    pub labels: &'a Labels,
    pub ghost_owners: &'a [u64],
}

impl Localization<'_> {
    /// Takes the offsets and edges of each direction, out-edges first.
    pub fn run(
        &self,
        rows: [(&[u64], &mut [u64]); 2],
        mut table: Option<&mut Table>,
    ) -> Result<()> {
        for (direction, (offsets, mut edges)) in rows.into_iter().enumerate() {
            let owned = offsets.len().saturating_sub(1);
            let disorder = || Class::Arg.because("a degree list disagrees with its edge count");
            let mut parts = table.as_mut().map(|table| table.parts(direction, ROWS_PER_TASK));
            let mut tasks = Vec::new();
            for first in (0..owned).step_by(ROWS_PER_TASK) {
                let offsets = &offsets[first..=owned.min(first + ROWS_PER_TASK)];
                let len = offsets[offsets.len() - 1].wrapping_sub(offsets[0]) as usize;
                let edges = edges.split_off_mut(..len).ok_or_else(disorder)?;
                tasks.push((offsets, edges, parts.as_mut().and_then(Iterator::next)));
            }
            ensure!(edges.is_empty(), Arg, "{}", disorder());
            self.threads.map(tasks, |(offsets, edges, part)| {
                if let (true, Some(part)) = (self.labels.apply(edges), part) {
                    let place = |offset: u64| (offset - offsets[0]) as usize;
                    let rows = offsets.windows(2).map(|row| &edges[place(row[0])..place(row[1])]);
                    part.fill(rows, owned, self.ghost_owners);
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
