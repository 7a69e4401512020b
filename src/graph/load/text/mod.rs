//! Loads text, whose syntax is the business of `formats`.
//!
//! Every rank reads the header of the first part with an edge (`job`), and is given files of its
//! own or a place in a group that shares one (`assignment`). A group cuts plain text into ranges of
//! bytes (`stretch`); other text its first rank reads and deals out (`dealt`).

mod assignment;
mod dealt;
mod job;
mod progress;
mod rounds;
mod stretch;

use super::parts::Parts;
use super::source::Source;
use crate::comm::Context;
use crate::error::{Error, Result};
use crate::formats::{Demands, Edges, Fault, Outcome};
use crate::graph::budget::Need;
use crate::graph::names::{Interning, NameDirectory};

use job::Job;
use progress::Progress;

pub use progress::Reporter;

/// All but the edges and the names is the same on every rank.
pub struct Share {
    pub edges: Edges,
    pub names: Option<NameDirectory>,
    pub declared_vertices: Option<u64>,
    pub largest_id: u64,
    pub is_symmetric: bool,
}

/// Collective. `source` is the first of the parts.
pub fn read_share(
    context: &Context,
    parts: &Parts,
    source: Source,
    request: Demands,
    reporter: Option<Reporter>,
) -> Result<Share> {
    let reporter = reporter.filter(|_| context.rank() == 0);
    let request = Demands { is_part: parts.are_several(), ..request };
    let job = Job::begin(context, parts, source.clone(), request)?;
    let second_reading = job.header.second_reading;
    finish(job, reporter).or_else(|first: Error| {
        let Some(meaning) = second_reading else { return Err(first) };
        let again =
            Job::begin(context, parts, source, Demands { is_second_reading: true, ..request });
        again.and_then(|job| finish(job, reporter)).map_err(|second| {
            if second.to_string() == first.to_string() {
                return first;
            }
            first.class().because(format_args!("{first}. Read {meaning}: {second}"))
        })
    })
}

/// Collective.
fn finish(mut job: Job, reporter: Option<Reporter>) -> Result<Share> {
    let (context, parts) = (job.context, job.parts);
    let mut progress = Progress::new(parts.path, reporter);
    let mut edges = Edges::new(job.header.has_weights, job.request.byte_limit);
    let mut names = job.request.reads_names.then(|| Interning::new(context)).transpose()?;
    let total = rounds::read(&mut job, &mut edges, names.as_mut(), &mut progress)?;
    let names = names.map(|names| names.finish(&mut edges.ends)).transpose();
    let names = names.map_err(|error| parts.name_in(error))?;

    let body = &job.header.body;
    let is_balanced = body.needs_balance(total) && context.sum(edges.imbalance())? == 0;
    let concluded = body.conclude(total, is_balanced).and_then(|outcome| {
        outcome.mirror.map_or(Ok(()), |sign| edges.mirror(sign)).map_err(Fault::of_file)?;
        Ok(outcome)
    });
    let Outcome { declared_vertices, is_symmetric, .. } =
        context.agree(concluded.map_err(|fault| parts.blame_all(fault)))?;
    edges.shrink_to_fit();
    Need::to_build(edges.ends.len()).require(context).map_err(|it| parts.name_in(it))?;
    Ok(Share { edges, names, declared_vertices, largest_id: total.largest_id, is_symmetric })
}
