//! Builds a [`Graph`] from edges that lie anywhere.

mod assembly;
mod balance;
mod combining;
mod contraction;
mod dispatch;
mod file;
mod input;
mod migration;
mod named;
mod numbering;

use std::sync::Arc;

use super::distribute::redistribute::{round_len, trade_round};
use super::{Adjacency, Graph, Incoming, Merge, Need, Owners, Threads, Tidying};
use crate::comm::Context;
use crate::error::Result;
use crate::halo::Plan;
use crate::memory;
use assembly::Assembly;
use dispatch::{Dispatch, RowOf};
use input::Departure;
use numbering::{IdsByNumber, Numbering};

pub use contraction::contract;
pub use file::from_file;
pub use input::{EdgeSupply, Input};
pub use migration::repartition;
pub use named::from_names;

/// Ids serve as numbers while a rank's range is at most this much longer than the most vertices
/// that an even share of the input could name.
const SPARE_NUMBERS: u64 = 1 << 10;

/// Fewer edges, on all ranks together, are a few megabytes however often they repeat. Their sums
/// keep the rounding that the conformance suites of earlier releases compare bit for bit.
const LEAST_EDGES_FOR_EXACT_SUMS: u64 = 1 << 18;

#[derive(Clone, Copy)]
pub struct Options {
    pub is_undirected: bool,
    pub has_in_edges: bool,
    pub drops_loops: bool,
    pub tidying: Tidying,
}

/// Collective, with the same options on every rank. A failure is the same on all.
pub fn build(
    context: &Arc<Context>,
    threads: &Threads,
    mut input: Input,
    mut options: Options,
) -> Result<(Graph, Plan<'static>)> {
    if let Some(merge) = &mut options.tidying.merge {
        combine_in_advance(context, &mut input, options.is_undirected, merge)?;
    }
    let mine = [input.edges.len(), input.vertices.len(), input.weights.is_some().into()];
    let [edges, vertices, weighted] =
        context.allreduce(mine.map(|it| it as u64), |a, b| std::array::from_fn(|i| a[i] + b[i]))?;
    let (row_of, incoming) = match options {
        _ if input.is_symmetric => (RowOf::Source, Incoming::AsOutgoing),
        Options { is_undirected: true, .. } => (RowOf::Both, Incoming::AsOutgoing),
        Options { has_in_edges: true, .. } => (RowOf::Source, Incoming::Rows(RowOf::Target)),
        _ => (RowOf::Source, Incoming::Absent),
    };
    let counts_targets = row_of == RowOf::Both || incoming.rows().is_some();
    let load = (edges << u8::from(counts_targets)) + vertices;
    let balance = balance::balance(context, &input, load, counts_targets)?;
    let homes =
        Owners::new(u64::MAX, balance.blocks.iter().cloned()).expect("the blocks cover all");

    let ranks = context.size() as u64;
    let longest = 2 * (edges + vertices) / ranks + SPARE_NUMBERS;
    let numbering = match Numbering::shifted(&balance, context.rank(), longest) {
        Some(numbering) => numbering,
        None => Numbering::of_sparse(context, threads, &homes, &mut input)?,
    };
    let entries = (edges << u8::from(counts_targets)) / ranks;
    let words = (entries << u8::from(weighted > 0)) + numbering.rows() as u64;
    Need { bytes: words * size_of::<u64>() as u64, count: entries, things: "edges" }
        .require(context)?;
    let dispatch = |row_of| {
        let expected = (edges << u8::from(row_of == RowOf::Both)) / ranks;
        Ok(Dispatch::new(context, &numbering, row_of, weighted > 0, expected as usize))
    };
    let sending = Sending { context, threads, numbering: &numbering, options };
    let (outgoing, incoming, is_vertex) =
        sending.run(input, dispatch(row_of)?, incoming.try_map(dispatch)?)?;
    Assembly {
        context,
        threads,
        numbering,
        outgoing,
        incoming,
        is_vertex,
        homes,
        needs_directory: false,
        is_simple: options.drops_loops && options.tidying.merge.is_some(),
    }
    .finish()
}

/// Collective. May change `merge` to one that allows it.
fn combine_in_advance(
    context: &Context,
    input: &mut Input,
    is_undirected: bool,
    merge: &mut Merge,
) -> Result<()> {
    let mine = [input.edges.len() as u64, input.weights.is_some().into()];
    let [edges, weighted] = context.allreduce(mine, |a, b| [a[0] + b[0], a[1] + b[1]])?;
    if weighted > 0 && matches!(merge, Merge::Sum) {
        if edges < LEAST_EDGES_FOR_EXACT_SUMS {
            return Ok(());
        }
        *merge = Merge::ExactSum;
    }
    let is_undirected = is_undirected && !input.is_symmetric;
    context.agree(combining::combine(input, is_undirected, (weighted > 0).then_some(*merge)))
}

struct Sending<'a> {
    context: &'a Context,
    threads: &'a Threads,
    numbering: &'a Numbering,
    options: Options,
}

impl Sending<'_> {
    /// Collective. The rows, and which numbers of the block are vertices without their help.
    fn run<'d>(
        &self,
        mut input: Input,
        mut outgoing: Dispatch<'d>,
        mut incoming: Incoming<Dispatch<'d>>,
    ) -> Result<(Adjacency, Incoming<Adjacency>, Vec<bool>)> {
        let Self { context, threads, numbering, options } = *self;
        let (base, has_holes) = match numbering.ids {
            IdsByNumber::Shifted(base) => (base, true),
            IdsByNumber::Listed(_) => (0, false),
        };
        let round_len = round_len(context);
        let room = || {
            let [edges, vertices] = [input.edges.len(), input.vertices.len()];
            let loops = if options.drops_loops { edges } else { 0 };
            Ok((
                memory::collect(std::iter::repeat_n(!has_holes, numbering.rows()))?,
                Departure::new(round_len.min(edges), input.weights.is_some())?,
                memory::with_capacity(round_len.min(loops.max(vertices)))?,
            ))
        };
        let (mut is_vertex, mut round, mut named) = context.agree(room())?;
        let mine = [input.edges.len(), input.vertices.len()].map(|len| len.div_ceil(round_len));
        let [edge_rounds, vertex_rounds] =
            context.allreduce(mine, |a, b| [a[0].max(b[0]), a[1].max(b[1])])?;

        // A failure waits for the last round, so that the ranks stay in step.
        let mut announced = Ok(());
        for _ in 0..edge_rounds {
            input.take_round(round_len, base, &mut round);
            if options.drops_loops {
                round.drop_loops(|number| named.push(number));
                announced = announced.and(self.announce(&mut named, &mut is_vertex));
            }
            outgoing.send(&round);
            if let Incoming::Rows(incoming) = &mut incoming {
                incoming.send(&round);
            }
        }
        let mut listed = input.vertices.chunks(round_len);
        for _ in 0..vertex_rounds {
            named.extend(listed.next().unwrap_or_default().iter().map(|id| id - base));
            announced = announced.and(self.announce(&mut named, &mut is_vertex));
        }
        drop((input, round));

        let into_rows = |dispatch: Dispatch| dispatch.into_rows(threads, options.tidying);
        context.agree(
            announced
                .and_then(|()| into_rows(outgoing))
                .and_then(|rows| Ok((rows, incoming.try_map(into_rows)?, is_vertex))),
        )
    }

    /// Collective. Tells their owners that these numbers are vertices, and empties the list.
    fn announce(&self, numbers: &mut Vec<u64>, is_vertex: &mut [bool]) -> Result<()> {
        let Numbering { owners, block, .. } = self.numbering;
        let mut counts = vec![0; self.context.size()];
        numbers.sort_unstable();
        numbers.dedup();
        numbers.iter().for_each(|&number| counts[owners.of(number)] += 1);
        let traded = trade_round(self.context, numbers, &counts, |_, piece| {
            let arrived = piece.bytes.as_chunks().0.iter().map(|&bytes| u64::from_ne_bytes(bytes));
            arrived.for_each(|number| is_vertex[(number - block.start) as usize] = true);
        });
        numbers.clear();
        traded
    }
}
