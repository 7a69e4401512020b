//! The last steps of a build: finds the vertices and the ghosts, and makes the halo plan.

use std::sync::Arc;

use super::numbering::{IdsByNumber, Numbering, require_few_vertices};
use crate::comm::Context;
use crate::error::Result;
use crate::graph::distribute::inquiry::Inquiry;
use crate::graph::distributed::Directory;
use crate::graph::labels::census::Census;
use crate::graph::labels::relabel::Labels;
use crate::graph::labels::sorted_ids::Lookup;
use crate::graph::{Adjacency, Graph, Incoming, Owners, Threads};
use crate::halo::{Mirrors, Owned, Plan};
use crate::memory;

pub struct Assembly<'a> {
    pub context: &'a Arc<Context>,
    pub threads: &'a Threads,
    pub numbering: Numbering,
    /// A row for each number of the block. The edges hold numbers.
    pub outgoing: Adjacency,
    pub incoming: Incoming<Adjacency>,
    /// For each number of the block, whether it is a vertex even without an edge.
    pub is_vertex: Vec<bool>,
    pub homes: Owners,
    /// Whether vertices may be owned away from their homes.
    pub needs_directory: bool,
    pub is_simple: bool,
}

impl Assembly<'_> {
    /// Collective.
    pub fn finish(mut self) -> Result<(Graph, Plan<'static>)> {
        let (context, threads) = (self.context, self.threads);
        let Census { ids: ghosts, fits_array, .. } = context.agree(self.find_ghosts())?;
        let Self { numbering, outgoing, incoming, mut is_vertex, homes, .. } = self;
        let Numbering { owners, block, ids } = numbering;

        // Some vertices are known only from the rows of other ranks.
        let (inquiry, asked) = Inquiry::send(context, &ghosts, |_, number| owners.of(number))?;
        asked.iter().for_each(|number| is_vertex[(number - block.start) as usize] = true);
        let n_owned = is_vertex.iter().filter(|&&it| it).count();
        let list = || {
            require_few_vertices(context, n_owned + ghosts.len())?;
            let mut numbers = memory::with_capacity(n_owned + ghosts.len())?;
            numbers.extend(block.clone().zip(&is_vertex).filter_map(|(it, &is)| is.then_some(it)));
            let ghost_owners = memory::collect(ghosts.iter().map(|&it| owners.of(it) as i32))?;
            Ok((
                Labels::new(owners.vertices(), fits_array, &numbers, ghosts)?,
                numbers,
                ghost_owners,
            ))
        };
        let (labels, mut local_ids, ghost_owners) = context.agree(list())?;
        let id_of = |number: u64| match &ids {
            IdsByNumber::Shifted(base) => base + number,
            IdsByNumber::Listed(ids) => ids[(number - block.start) as usize],
        };
        let answers = memory::collect(asked.iter().map(|&it| [labels.index_of(it), id_of(it)]));
        let answers = inquiry.answer(answers, 1)?;
        local_ids.iter_mut().for_each(|number| *number = id_of(*number));
        local_ids.extend(answers.iter().map(|&[_, id]| id));
        drop((asked, ids));

        let localize = |Adjacency { mut offsets, edges, weights }| {
            if n_owned < is_vertex.len() {
                let mut is_kept = std::iter::once(&true).chain(&is_vertex);
                offsets.retain(|_| is_kept.next() == Some(&true));
                offsets.shrink_to_fit();
            }
            Ok(Adjacency { offsets, edges: labels.apply_narrowing(threads, edges)?, weights })
        };
        let (owned_ids, ghost_ids) = local_ids.split_at(n_owned);
        let rest = || {
            let rows = (localize(outgoing)?, incoming.try_map(localize)?);
            let indices = memory::collect(answers.iter().map(|&[index, _]| index))?;
            Ok((rows, indices, Lookup::new(owned_ids)?, order_by_id(ghost_ids)?))
        };
        let ((outgoing, incoming), indices, owned_lookup, ghosts_by_id) = context.agree(rest())?;
        drop((labels, answers));

        let mirrors =
            Mirrors::new(context.size(), Owned::Indexed(n_owned), &ghost_owners, &indices);
        let plan = Plan::new(context, mirrors)?;
        let directory = self.needs_directory.then(|| Directory::new(context, &homes, owned_ids));
        let graph = Graph {
            context: context.clone(),
            directory: directory.transpose()?,
            vertices: context.sum(n_owned as u64)?,
            edges: context.sum(outgoing.edges.len() as u64)?,
            n_owned,
            ids: local_ids,
            ghost_owners,
            outgoing,
            incoming,
            is_simple: self.is_simple,
            names: None,
            owned_lookup,
            ghosts_by_id,
            homes,
        };
        Ok((graph, plan))
    }

    /// Also marks each owned vertex that this rank's edges name.
    fn find_ghosts(&mut self) -> Result<Census> {
        let Self {
            numbering: Numbering { owners, block, .. }, outgoing, incoming, is_vertex, ..
        } = self;
        for rows in [Some(&*outgoing), incoming.rows()].into_iter().flatten() {
            let rows = is_vertex.iter_mut().zip(rows.offsets.windows(2));
            rows.for_each(|(is_vertex, row)| *is_vertex |= row[0] < row[1]);
        }
        // Without in-edges, a vertex that is only a target has nothing in its row.
        let may_hide = matches!(incoming, Incoming::Absent) && is_vertex.contains(&false);
        let known = if may_hide { 0..0 } else { block.clone() };
        let edges = [&outgoing.edges[..], incoming.rows().map_or(&[], |rows| &rows.edges)];
        let mut census =
            Census::take(self.threads, owners.vertices(), is_vertex.len(), &known, edges)?;
        let [start, end] =
            [block.start, block.end].map(|it| census.ids.partition_point(|&id| id < it));
        census.ids.drain(start..end).for_each(|it| is_vertex[(it - block.start) as usize] = true);
        Ok(census)
    }
}

/// Nothing if the ids ascend.
fn order_by_id(ids: &[u64]) -> Result<Vec<u32>> {
    let mut order = memory::collect(0..if ids.is_sorted() { 0 } else { ids.len() as u32 })?;
    order.sort_unstable_by_key(|&at| ids[at as usize]);
    Ok(order)
}
