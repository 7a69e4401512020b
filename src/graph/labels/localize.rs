//! Gives HPCGraph's rows local indices, with the ghosts and the map that go with them.

use super::map::Map;
use super::relabel::Labels;
use crate::comm::Context;
use crate::error::{Result, ensure};
use crate::graph::distribute::part_file::PartFile;
use crate::graph::distribute::repartition::rank_of;
use crate::graph::{Need, Owners, Threads};
use crate::memory;

/// Who knows the owner of an id. With a context, the work is collective.
#[derive(Clone, Copy)]
pub enum Ownership<'a> {
    Blocks(&'a Context, &'a Owners),
    File(&'a Context, &'a PartFile),
    /// By id.
    Array(&'a [i32]),
}

pub struct Localization<'a> {
    pub threads: &'a Threads,
    pub rank: usize,
    pub ranks: usize,
    pub vertices: u64,
    pub ownership: Ownership<'a>,
}

pub struct Localized {
    pub ghost_ids: Vec<u64>,
    pub ghost_owners: Vec<u64>,
    pub map: Map,
}

/// The offsets and the edges of each direction, out-edges first.
type Directions<'a> = [(&'a [u64], &'a mut [u64]); 2];

impl Localization<'_> {
    pub fn run(&self, owned_ids: &[u64], rows: Directions) -> Result<Localized> {
        let Self { threads, vertices, .. } = *self;
        let labels =
            Labels::busiest_ghosts_first(threads, vertices, owned_ids, [rows[0].1, rows[1].1])?;
        let ghost_owners = self.owners_of(&labels.ghost_ids)?;
        self.rewrite(&labels, rows)?;

        let ghost_ids = { labels }.ghost_ids;
        let require = |need: Need| match self.ownership {
            Ownership::Blocks(context, _) | Ownership::File(context, _) => need.require(context),
            Ownership::Array(_) => need.require_alone(),
        };
        let map = Map::of_graph(threads, vertices, owned_ids, &ghost_ids, require)?;
        Ok(Localized { ghost_ids, ghost_owners, map })
    }

    fn owners_of(&self, ghost_ids: &[u64]) -> Result<Vec<u64>> {
        let filed = match self.ownership {
            Ownership::File(context, parts) => parts.owners_of(context, ghost_ids)?,
            _ => Vec::new(),
        };
        let mut owners = memory::with_capacity(ghost_ids.len())?;
        for (ghost, &id) in ghost_ids.iter().enumerate() {
            let owner = match self.ownership {
                Ownership::Blocks(_, owners) => owners.of(id),
                Ownership::File(..) => filed[ghost] as usize,
                Ownership::Array(owners) => rank_of(owners[id as usize], self.ranks, id)?,
            };
            ensure!(owner != self.rank, Rank, "vertex {id} is given to this rank, which lacks it");
            owners.push(owner as u64);
        }
        Ok(owners)
    }

    fn rewrite(&self, labels: &Labels, rows: Directions) -> Result<()> {
        for (offsets, edges) in rows {
            let covered = offsets.last().map_or(0, |last| last.wrapping_sub(offsets[0]));
            let agrees = offsets.is_sorted() && covered == edges.len() as u64;
            ensure!(agrees, Arg, "a degree list disagrees with its edge count");
            self.threads.map(edges.chunks_mut(self.threads.task_len(edges.len())), |ids| {
                labels.apply(ids);
                Ok(())
            })?;
        }
        Ok(())
    }
}
