//! Moves vertices, with their edges, to new owners.

use super::shuffle::{runs_mut, shuffle};
use crate::comm::Context;
use crate::error::{Class, Result};
use crate::graph::{Adjacency, Rows, View};
use crate::memory;

/// A rank's new part, with global ids in its edges. Vertices come by sender, in its order.
pub struct Part {
    pub owned_ids: Vec<u64>,
    pub outgoing: Adjacency,
    pub incoming: Adjacency,
}

/// `owner` as a rank, for the vertex `id`.
pub fn rank_of(owner: i32, ranks: usize, id: u64) -> Result<usize> {
    usize::try_from(owner).ok().filter(|&rank| rank < ranks).ok_or_else(|| {
        Class::Rank.because(format!("vertex {id} is given to rank {owner}, of {ranks} ranks"))
    })
}

/// Collective. `new_owners` has an entry for each vertex that this rank owns now.
pub fn repartition(context: &Context, graph: &View, new_owners: &[i32]) -> Result<Part> {
    for (&owner, &id) in new_owners.iter().zip(graph.owned_ids) {
        rank_of(owner, context.size(), id)?;
    }
    let migration = Migration { context, graph, new_owners };
    Ok(Part {
        owned_ids: migration.send(|vertex| [Ok(graph.owned_ids[vertex])].into_iter())?,
        outgoing: migration.send_rows(graph.outgoing)?,
        incoming: migration.send_rows(graph.incoming)?,
    })
}

struct Migration<'a> {
    context: &'a Context,
    graph: &'a View<'a>,
    new_owners: &'a [i32],
}

impl Migration<'_> {
    fn send_rows(&self, rows: Rows) -> Result<Adjacency> {
        let degrees = self.send(|vertex| [Ok(rows.of(vertex).len() as u64)].into_iter())?;
        let mut offsets = memory::zeroed(degrees.len() + 1)?;
        for (vertex, degree) in degrees.into_iter().enumerate() {
            offsets[vertex + 1] = offsets[vertex] + degree;
        }
        let ids = |vertex| rows.of(vertex).iter().map(|&index| self.graph.global_id(index));
        Ok(Adjacency { offsets, edges: self.send(ids)?, weights: None })
    }

    /// Sends each vertex's words to its new owner.
    fn send<Words: ExactSizeIterator<Item = Result<u64>>>(
        &self,
        words_of: impl Fn(usize) -> Words,
    ) -> Result<Vec<u64>> {
        let moves = self.new_owners.iter().map(|&owner| owner as usize).enumerate();
        let mut counts = vec![0; self.context.size()];
        moves.clone().for_each(|(vertex, rank)| counts[rank] += words_of(vertex).len() as u64);
        let mut outgoing = memory::zeroed(counts.iter().sum::<u64>() as usize)?;
        let mut places: Vec<_> = runs_mut(&mut outgoing, &counts).map(<[_]>::iter_mut).collect();
        for (vertex, rank) in moves {
            for (word, place) in words_of(vertex).zip(&mut places[rank]) {
                *place = word?;
            }
        }
        shuffle(self.context, &outgoing, &counts)
    }
}
