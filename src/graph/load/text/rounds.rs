//! Parses the text of all ranks in rounds. After each they compare notes, so that a fault stops the
//! job early.

use super::assignment::Assignment;
use super::dealt::{self, Dealing, TEXT_PER_BATCH};
use super::job::Job;
use super::progress::Progress;
use super::stretch::Stretch;
use crate::error::{Error, Result};
use crate::formats::{Edges, Fault, Tally};
use crate::graph::distribute::redistribute::round_len;
use crate::graph::names::Interning;
use crate::memory;

const BYTES_PER_ROUND: u64 = 8 << 20;
/// Names travel after each round, which therefore has about as many edges as one of the build.
const BYTES_PER_NAMED_EDGE: u64 = 16;
const NO_RANK: u64 = u64::MAX;

/// Collective. Fills `edges`, and gives the tally of all parts.
pub fn read(
    job: &mut Job,
    edges: &mut Edges,
    names: Option<&mut Interning>,
    progress: &mut Progress,
) -> Result<Tally> {
    let (context, parts) = (job.context, job.parts);
    let sizes: Vec<_> = parts.list.iter().map(|part| part.size).collect();
    let assignment = Assignment::of(&sizes, context.size(), context.rank());
    let mut stretch = begin(job, &assignment)?;
    let group = assignment.group;
    let dealing = (group.len() > 1 && !stretch.is_cut()).then(|| {
        let batch = Edges::new(job.header.has_weights, job.request.byte_limit);
        Dealing::new(context, group.clone(), batch)
    });
    let mut rounds = Rounds { stretch: &mut stretch, dealing, edges, names };
    let fault = rounds.run(job, progress)?;
    let dealing = rounds.dealing;

    let has_failed = context.allreduce(u8::from(fault.is_some()), Ord::max)? > 0;
    let tallies = context.allgather::<[u64; 6]>(stretch.tally().into())?;
    let sum = |ranks: std::ops::Range<usize>| {
        tallies[ranks].iter().map(|&it| it.into()).fold(Tally::default(), Tally::then)
    };
    let of_part = if group.len() > 1 { sum(group.clone()) } else { stretch.latest_tally() };
    let outcome = stretch.finish(sum(group.start..context.rank()), fault, edges).and_then(|()| {
        if job.request.is_part && !has_failed { stretch.check_part(of_part) } else { Ok(()) }
    });
    context.agree(outcome.map_err(|fault| parts.blame(stretch.parts.start, fault)))?;
    if !job.request.is_listed {
        let share = dealt::into_share(context, dealing, std::mem::take(&mut edges.ends));
        edges.ends = share.map_err(|error| parts.name_in(error))?;
    }
    Ok(sum(0..context.size()))
}

/// Collective.
fn begin(job: &mut Job, assignment: &Assignment) -> Result<Stretch> {
    let (context, parts) = (job.context, job.parts);
    let blame = |fault| parts.blame(assignment.parts.start, fault);
    let stretch = context.agree(Stretch::begin(job, assignment).map_err(blame))?;
    if !parts.are_several() {
        return Ok(stretch);
    }
    let marks = context.allgather([stretch.body_offset(), stretch.is_cut().into()])?;
    context.agree(match marks[assignment.group.start] == marks[context.rank()] {
        true => Ok(stretch),
        false => Err(blame(Fault::of_file("the header is not the same on every rank"))),
    })
}

/// Runs a `step` over about so many `bytes` of text. The readers take the room for names for
/// granted, and a decoder may use up the headroom.
fn within_memory(
    edges: &mut Edges,
    bytes: u64,
    has_names: bool,
    step: impl FnOnce(&mut Edges) -> std::result::Result<bool, Fault>,
) -> std::result::Result<bool, Fault> {
    const LONGEST_OVERSHOOT: usize = 2 << 20;
    let fault = |error: Error| Fault::of_file(error.to_string());
    if has_names {
        let bytes = bytes as usize + LONGEST_OVERSHOOT;
        memory::reserve_exact(&mut edges.names.bytes, bytes).map_err(fault)?;
        memory::reserve_exact(&mut edges.names.ends, bytes / 2).map_err(fault)?;
    }
    let is_busy = step(edges)?;
    memory::require_headroom().map(|()| is_busy).map_err(fault)
}

struct Rounds<'a, 'c, 'n> {
    stretch: &'a mut Stretch,
    dealing: Option<Dealing<'c>>,
    edges: &'a mut Edges,
    names: Option<&'a mut Interning<'n>>,
}

impl Rounds<'_, '_, '_> {
    /// Collective. Ranks after the first that fails give up; those before it may yet find an earlier fault.
    fn run(&mut self, job: &mut Job, progress: &mut Progress) -> Result<Option<Fault>> {
        let Self { stretch, dealing, edges, names } = self;
        let (context, rank) = (job.context, job.context.rank() as u64);
        let bytes = match (&dealing, &names) {
            (Some(_), _) => TEXT_PER_BATCH,
            (None, Some(_)) => {
                BYTES_PER_ROUND.min(round_len(context) as u64 * BYTES_PER_NAMED_EDGE)
            }
            (None, None) => BYTES_PER_ROUND,
        };
        let parses = dealing.as_ref().is_none_or(Dealing::is_reader);
        // A reader also gives up when a rank that it deals to has failed.
        let last_needed = dealing.as_ref().map_or(rank, |it| it.group.end as u64 - 1);
        let (mut is_busy, mut fault) = (parses, None);
        loop {
            let edges_before = edges.ends.len();
            if is_busy {
                let room = match dealing {
                    Some(dealing) => dealing.room(edges),
                    None => edges,
                };
                let step = within_memory(room, bytes, names.is_some(), |room| {
                    stretch.advance(job, bytes, room)
                });
                (is_busy, fault) = (step == Ok(true), step.err());
            }
            if let Some(dealing) = dealing {
                fault = fault.or(dealing.announce(edges)?);
            }
            let rank_if = |condition| if condition { rank } else { NO_RANK };
            let read = if parses { stretch.bytes_read() } else { 0 };
            let mine = [rank_if(fault.is_some()), rank_if(is_busy), stretch.tally().edges, read];
            let [first_failed, first_busy, count, read] = context.allreduce(mine, |a, b| {
                [a[0].min(b[0]), a[1].min(b[1]), a[2] + b[2], a[3] + b[3]]
            })?;
            is_busy &= first_failed > last_needed;
            fault = fault.filter(|_| rank == first_failed);
            if let Some(dealing) = dealing {
                dealing.hand_over(edges, first_failed > last_needed)?;
            }
            if let Some(names) = names.as_mut().filter(|_| first_failed == NO_RANK) {
                let (list, ends) = (&edges.names, &mut edges.ends[edges_before..]);
                let sent = names.add(list.ends.len(), |at| list.get(at as u64), ends);
                sent.map_err(|error| job.parts.name_in(error))?;
            }
            edges.names.clear();
            if first_busy >= first_failed {
                return Ok(fault);
            }
            progress.show(count, read, job.parts.size());
        }
    }
}
