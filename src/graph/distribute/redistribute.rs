//! Sends each edge to the owner of one of its ends.
//!
//! The edges go in rounds small enough for the cache, so the only large arrays are the one read
//! and the one filled.

use bytemuck::{Pod, cast_slice};

use super::shuffle::{post_runs, runs, runs_mut, trade_counts};
use crate::comm::Context;
use crate::error::Result;
use crate::graph::budget::Need;
use crate::graph::rows::buckets::streamed;
use crate::graph::{Edge, End, Owners, Threads, unknown_vertex};
use crate::link::Piece;
use crate::memory::{self, FewCursors, prefetch_beyond};

/// A round has enough edges for a worthwhile message to each rank, within these bounds.
const EDGES_PER_MESSAGE: usize = 1 << 12;
const EDGES_PER_ROUND: std::ops::RangeInclusive<usize> = 1 << 14..=1 << 22;

/// How many edges a rank sends in one round.
pub(in crate::graph) fn round_len(context: &Context) -> usize {
    (EDGES_PER_MESSAGE * context.size()).clamp(*EDGES_PER_ROUND.start(), *EDGES_PER_ROUND.end())
}

/// Collective. Sends each rank its run of `stage`, and shows `consume` the pieces that arrive, with
/// their source. Those of one source come in order, and may end within a record. A
/// failure may be this rank's alone, and the round ends on all ranks even so.
pub(in crate::graph) fn trade_round<Record: Pod>(
    context: &Context,
    stage: &[Record],
    counts: &[u64],
    mut consume: impl FnMut(usize, Piece),
) -> Result<()> {
    post_runs(context, runs(stage, counts))?.read(|source, piece| {
        consume(source, piece);
        Ok(())
    })
}

/// An edge's counter or cursor in memory often waits for that of the edge before it. So a round is
/// cut into this many lanes, which have their own and advance together. [`FewCursors`] need one.
const LANES: usize = 4;

/// For each rank, the edges of each lane of a round.
type LaneCounts = Vec<[u32; LANES]>;

/// Shows `visit` each edge and its lane. The last lane also has what is left over.
#[inline(always)]
fn in_lanes(edges: &[Edge], mut visit: impl FnMut(usize, &Edge)) {
    let len = edges.len() / LANES;
    let lanes: [_; LANES] = std::array::from_fn(|lane| &edges[lane * len..][..len]);
    for at in 0..len {
        for (lane, edges) in lanes.iter().enumerate() {
            prefetch_beyond(&edges[at]);
            visit(lane, &edges[at]);
        }
    }
    edges[LANES * len..].iter().for_each(|edge| visit(LANES - 1, edge));
}

fn total(lanes: &[u32; LANES]) -> u64 {
    lanes.iter().sum::<u32>().into()
}

/// An id on the wire.
trait WireId: Pod + Into<u64> + Send + Sync {
    fn narrow(id: u64) -> Self;
}

impl WireId for u32 {
    fn narrow(id: u64) -> Self {
        id as u32
    }
}

impl WireId for u64 {
    fn narrow(id: u64) -> Self {
        id
    }
}

pub struct Redistribution<'a> {
    pub context: &'a Context,
    pub threads: &'a Threads,
    pub owners: &'a Owners,
    pub end: End,
}

impl Redistribution<'_> {
    /// Collective. The edges whose `end` this rank owns: by sender, then in the sender's order.
    pub fn run(&self, edges: &[Edge]) -> Result<Vec<Edge>> {
        match (self.owners.vertices() <= 1 << 32, self.end) {
            (true, End::Source) => self.run_as::<u32, 0>(edges),
            (true, End::Target) => self.run_as::<u32, 1>(edges),
            (false, End::Source) => self.run_as::<u64, 0>(edges),
            (false, End::Target) => self.run_as::<u64, 1>(edges),
        }
    }

    /// `KEY` is the position of the end in an edge.
    fn run_as<Id: WireId, const KEY: usize>(&self, edges: &[Edge]) -> Result<Vec<Edge>> {
        let Self { context, threads, .. } = self;
        let round_len = round_len(context);
        let round_count = context.allreduce(edges.len().div_ceil(round_len), usize::max)?;
        let rounds: Vec<_> =
            edges.chunks(round_len).chain(std::iter::repeat(&[][..])).take(round_count).collect();

        let tallies = threads.map(&rounds, |edges| self.count::<KEY>(edges))?;
        let sent_to = |rank: usize| tallies.iter().map(|round| total(&round[rank])).sum();
        let sending: Vec<u64> = (0..context.size()).map(sent_to).collect();
        let receiving = trade_counts(context, &sending)?;
        let arriving = receiving.iter().sum::<u64>() as usize;
        Need::to_trade(edges.len(), arriving).require(context)?;
        let mut received: Vec<Edge> = memory::zeroed(arriving)?;

        let mut places: Vec<_> = runs_mut(&mut received, &receiving).collect();
        let mut stages = vec![Vec::<[Id; 2]>::new(); threads.count()];
        for (rounds, tallies) in rounds.chunks(stages.len()).zip(tallies.chunks(stages.len())) {
            let tasks = rounds.iter().zip(tallies).zip(&mut stages);
            let staged = threads.map(tasks, |((edges, tally), stage)| {
                let stage = memory::scratch(stage, edges.len())?;
                self.sort_by_owner::<Id, KEY>(edges, tally, stage);
                Ok((&*stage, tally.iter().map(total).collect::<Vec<_>>()))
            })?;
            for (stage, counts) in staged {
                trade_round(context, stage, &counts, |source, Piece { bytes, .. }| {
                    let ids: &[Id] = if bytes.is_empty() { &[] } else { cast_slice(bytes) };
                    let place = places[source].split_off_mut(..ids.len() / 2);
                    let place = place.expect("a rank sends what it announced").as_flattened_mut();
                    place.iter_mut().zip(ids).for_each(|(place, &id)| *place = id.into());
                })?;
            }
        }
        Ok(received)
    }

    #[inline(never)]
    fn count<const KEY: usize>(&self, edges: &[Edge]) -> Result<LaneCounts> {
        let (vertices, find) = (self.owners.vertices(), self.owners.finder());
        let (mut tally, mut largest) = (memory::zeroed::<[u32; LANES]>(self.context.size())?, 0);
        let mut owner_of = |edge: &Edge| {
            largest = largest.max(edge[0].max(edge[1]));
            find(edge[KEY])
        };
        if FewCursors::suffice(tally.len(), edges.len()) {
            let mut counts = FewCursors::default();
            streamed(edges).for_each(|edge| _ = counts.advance(owner_of(edge)));
            (0..).zip(&mut tally).for_each(|(rank, lanes)| lanes[0] = counts.get(rank) as u32);
        } else {
            in_lanes(edges, |lane, edge| tally[owner_of(edge)][lane] += 1);
        }
        if largest < vertices || edges.is_empty() {
            Ok(tally)
        } else {
            Err(unknown_vertex(largest, vertices))
        }
    }

    #[inline(never)]
    fn sort_by_owner<Id: WireId, const KEY: usize>(
        &self,
        edges: &[Edge],
        tally: &LaneCounts,
        stage: &mut [[Id; 2]],
    ) {
        if tally.iter().any(|lanes| total(lanes) == edges.len() as u64) {
            let ids = stage.as_flattened_mut().iter_mut().zip(edges.as_flattened());
            return ids.for_each(|(place, &id)| *place = Id::narrow(id));
        }
        let (find, mut cursors) = (self.owners.finder(), tally.clone());
        cursors.as_flattened_mut().iter_mut().fold(0, |at, it| at + std::mem::replace(it, at));
        if FewCursors::suffice(tally.len(), edges.len()) {
            let mut cursors = FewCursors::starting_at(cursors.iter().map(|it| it[0] as usize));
            for edge in streamed(edges) {
                stage[cursors.advance(find(edge[KEY]))] = edge.map(Id::narrow);
            }
            return;
        }
        in_lanes(edges, |lane, edge| {
            let cursor = &mut cursors[find(edge[KEY])][lane];
            let at = std::mem::replace(cursor, *cursor + 1);
            stage[at as usize] = edge.map(Id::narrow);
        });
    }
}
