//! Gives HPCGraph's rows local indices, with the ghosts, the map and the table that go with them.

use super::map::Map;
use super::relabel::Labels;
use crate::error::{Class, Result, ensure};
use crate::graph::distribute::part_file::PartFile;
use crate::graph::distribute::repartition::rank_of;
use crate::graph::traversal::destinations::{GhostOwners, Table, VERTICES_PER_PART};
use crate::graph::{Need, Owners, Rows, Threads};
use crate::memory;
use crate::transport::Context;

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
    pub wants_table: bool,
    /// See [`Map::of_graph`].
    pub has_unchecked_readers: bool,
}

pub struct Localized {
    pub ghost_ids: Vec<u64>,
    pub ghost_owners: Vec<u64>,
    pub map: Map,
    pub table: Option<Table>,
}

/// The offsets and the edges of each direction, out-edges first.
type Directions<'a> = [(&'a [u64], &'a mut [u64]); 2];

impl Localization<'_> {
    pub fn run(&self, owned_ids: &[u64], rows: Directions) -> Result<Localized> {
        let Self { threads, vertices, .. } = *self;
        let labels =
            Labels::busiest_ghosts_first(threads, vertices, owned_ids, [rows[0].1, rows[1].1])?;
        let ghost_owners = self.owners_of(&labels.ghost_ids)?;
        let table = || Table::new(owned_ids.len(), ghost_owners.len(), self.ranks);
        let mut table = self.wants_table.then(table).flatten();
        let owners = GhostOwners::new(owned_ids.len() as u64, &ghost_owners, table.as_ref())?;
        self.rewrite(&labels, owners, rows, table.as_mut())?;

        let ghost_ids = { labels }.ghost_ids;
        let require = |need: Need| match self.ownership {
            Ownership::Blocks(context, _) | Ownership::File(context, _) => need.require(context),
            Ownership::Array(_) => need.require_alone(),
        };
        let map = Map::of_graph(
            threads,
            vertices,
            owned_ids,
            &ghost_ids,
            self.has_unchecked_readers,
            require,
        )?;
        Ok(Localized { ghost_ids, ghost_owners, map, table })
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

    /// Notes the destinations while the rows are in the cache.
    fn rewrite(
        &self,
        labels: &Labels,
        owners: GhostOwners,
        mut rows: Directions,
        table: Option<&mut Table>,
    ) -> Result<()> {
        let disorder = || Class::Arg.because("a degree list disagrees with its edge count");
        let owned = owners.first as usize;
        let mut parts = table.map(|table| table.parts(self.ranks)).unwrap_or_default().into_iter();
        let mut tasks = Vec::new();
        for first in (0..owned).step_by(VERTICES_PER_PART) {
            let [outgoing, incoming] = rows.each_mut().map(|(offsets, edges)| {
                let offsets = &offsets[first..=owned.min(first + VERTICES_PER_PART)];
                let len = offsets[offsets.len() - 1].wrapping_sub(offsets[0]) as usize;
                Ok((offsets, edges.split_off_mut(..len).ok_or_else(disorder)?))
            });
            tasks.push(([outgoing?, incoming?], parts.next()));
        }
        ensure!(rows.iter().all(|(_, edges)| edges.is_empty()), Arg, "{}", disorder());
        let done = self.threads.map_with(tasks, |scratch, (mut rows, part): (Directions, _)| {
            let has_ghosts = rows.each_mut().map(|(_, edges)| labels.apply(edges)).contains(&true);
            let rows = rows.map(|(offsets, edges)| Rows { offsets, edges, first: offsets[0] });
            part.filter(|_| has_ghosts).map_or(Ok(()), |part| part.fill(rows, &owners, scratch))
        });
        done.map(drop)
    }
}
