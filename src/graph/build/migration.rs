//! Builds a second graph whose vertices have other owners.

use super::assembly::Assembly;
use super::dispatch::{Dispatch, RowOf};
use super::input::Departure;
use super::numbering::Numbering;
use crate::error::Result;
use crate::graph::distribute::redistribute::round_len;
use crate::graph::distribute::repartition::rank_of;
use crate::graph::{Adjacency, Graph, Threads, Tidying};
use crate::halo::Plan;
use crate::memory::{self, Bytes};

/// Collective. `new_owners` has a rank for each owned vertex. Each row keeps its order.
pub fn repartition(
    graph: &Graph,
    threads: &Threads,
    new_owners: &[i32],
) -> Result<(Graph, Plan<'static>)> {
    let (context, (owned_ids, ghost_ids)) = (&graph.context, graph.ids.split_at(graph.n_owned));
    let mut moves = new_owners.iter().zip(owned_ids);
    context
        .agree(moves.try_for_each(|(&owner, &id)| rank_of(owner, context.size(), id).map(drop)))?;
    let (numbering, mut numbers) =
        Numbering::listed(context, owned_ids, |at, _| new_owners[at] as usize)?;

    let (owned, owner_of) = (Bytes::of(&numbers), |at, _| graph.ghost_owners[at] as usize);
    let of_ghosts = graph.ask_owners(owned, size_of::<u64>(), ghost_ids, owner_of)?;
    context.agree(memory::reserve_exact(&mut numbers, ghost_ids.len()))?;
    numbers.extend(of_ghosts.as_chunks().0.iter().map(|&bytes| u64::from_ne_bytes(bytes)));

    let send = |rows| send_rows(graph, threads, &numbering, &numbers, rows);
    let (outgoing, incoming) = (send(&graph.outgoing)?, graph.incoming.as_ref().try_map(send)?);
    let is_vertex = context.agree(memory::collect(std::iter::repeat_n(true, numbering.rows())))?;
    let homes = graph.homes.clone();
    let (mut moved, plan) = Assembly {
        context,
        threads,
        numbering,
        outgoing,
        incoming,
        is_vertex,
        homes,
        needs_directory: true,
        is_simple: graph.is_simple,
    }
    .finish()?;
    moved.name_from(graph.names.as_ref().map(|names| names.directory.clone()))?;
    Ok((moved, plan))
}

/// Collective. `numbers` has the new number of each local index.
fn send_rows(
    graph: &Graph,
    threads: &Threads,
    numbering: &Numbering,
    numbers: &[u64],
    rows: &Adjacency<u32>,
) -> Result<Adjacency> {
    let (context, len) = (&*graph.context, rows.edges.len());
    let (round_len, expected) = (round_len(context), graph.edges as usize / context.size());
    let mut dispatch =
        Dispatch::new(context, numbering, RowOf::Source, rows.weights.is_some(), expected);
    let round = Departure::new(round_len.min(len), rows.weights.is_some());
    let (mut round, mut row) = (context.agree(round)?, 0);
    for number in 0..context.allreduce(len.div_ceil(round_len), usize::max)? {
        let part = len.min(number * round_len)..len.min((number + 1) * round_len);
        round.edges.clear();
        round.edges.extend(part.clone().map(|at| {
            while rows.offsets[row + 1] <= at as u64 {
                row += 1;
            }
            [numbers[row], numbers[rows.edges[at] as usize]]
        }));
        round.weights.clear();
        round.weights.extend_from_slice(rows.weights.as_ref().map_or(&[], |all| &all[part]));
        dispatch.send(&round);
    }
    context.agree(dispatch.into_rows(threads, Tidying::default()))
}
