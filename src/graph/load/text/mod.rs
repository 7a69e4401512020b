//! Loads a text file, whose syntax is the business of `formats`.

mod dealt;
mod progress;
mod shares;

use std::io::Seek;

use super::source::Source;
use crate::comm::Context;
use crate::error::{Error, Result};
use crate::formats::{self, Demands, Edges, Fault, Outcome, Reader, Text};
use crate::graph::budget::{Need, even_share};
use crate::stderr;

use progress::Progress;

pub use progress::Reporter;

/// All but the edges is the same on every rank.
pub struct Share {
    pub edges: Edges,
    pub declared_vertices: Option<u64>,
    pub largest_id: u64,
    pub is_symmetric: bool,
}

/// Collective.
pub fn read_share(
    context: &Context,
    source: &Source,
    text: Text,
    request: Demands,
    reporter: Option<Reporter>,
) -> Result<Share> {
    let reporter = reporter.filter(|_| context.rank() == 0);
    let reading = Reading { context, source, text, request, reporter };
    let start = reading.begin()?;
    let second_reading = start.header().second_reading;
    reading.finish(start).or_else(|first: Error| {
        let Some(meaning) = second_reading else { return Err(first) };
        let again = Reading { request: Demands { is_second_reading: true, ..request }, ..reading };
        again.begin().and_then(|start| again.finish(start)).map_err(|second| {
            if second.to_string() == first.to_string() {
                return first;
            }
            first.class().because(format_args!("{first}. Read {meaning}: {second}"))
        })
    })
}

struct Reading<'a> {
    context: &'a Context,
    source: &'a Source<'a>,
    text: Text,
    request: Demands,
    reporter: Option<Reporter>,
}

impl<'a> Reading<'a> {
    /// Collective. Every rank reads the header.
    fn begin(&self) -> Result<Reader<'a>> {
        let mut file = &self.source.file;
        let rewound = file.rewind().map_err(Fault::from);
        let start =
            self.agree(rewound.and_then(|()| formats::begin(file, self.text, &self.request)))?;
        let marks = (start.offset(), start.header().second_reading);
        self.source.require_same(
            self.context,
            marks,
            "the header is not the same on every rank",
        )?;
        Ok(start)
    }

    /// Collective.
    fn finish(&self, mut start: Reader) -> Result<Share> {
        let Self { context, source, request, .. } = *self;
        let mut progress = Progress::new(source.path, self.reporter);
        let mut edges = Edges::new(request.wants_weights, even_share(context));
        let total = if self.text.plain_from.is_some() {
            shares::read(context, source, &start, &mut edges, &mut progress)?
        } else {
            let (total, lengths) =
                dealt::read(context, source, &mut start, &mut edges, &mut progress)?;
            if !request.is_listed {
                edges.ends = dealt::into_shares(context, source, edges.ends, &lengths)?;
            }
            total
        };
        let header = start.header();
        let imbalance = context.sum(if header.checks_balance { edges.imbalance() } else { 0 })?;
        let concluded = header.body.conclude(total, imbalance == 0).and_then(|outcome| {
            outcome.mirror.map_or(Ok(()), |sign| edges.mirror(sign)).map_err(Fault::of_file)?;
            Ok(outcome)
        });
        let Outcome { declared_vertices, is_symmetric, warnings, .. } = self.agree(concluded)?;
        edges.shrink_to_fit();
        Need::to_build(edges.ends.len()).require(context).map_err(|it| source.name_in(it))?;
        for warning in warnings.into_iter().filter(|_| context.rank() == 0) {
            stderr::print(format_args!("warning: {}", warning.in_file(source.path)));
        }
        Ok(Share { edges, declared_vertices, largest_id: total.largest_id, is_symmetric })
    }

    fn agree<T>(&self, outcome: std::result::Result<T, Fault>) -> Result<T> {
        self.context.agree(outcome.map_err(|fault| self.source.blame(fault)))
    }
}
