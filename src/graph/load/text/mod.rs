//! Loads a text file, whose syntax is the business of `formats`.

mod dealt;
mod progress;
mod shares;

use super::{Reporter, Source};
use crate::error::Result;
use crate::formats::{self, Cause, Header, Sink, Tally, Text};
use crate::graph::Edge;
use crate::graph::budget::{most_vertices, require_room_to_build};
use crate::memory;
use crate::stderr;
use crate::transport::Context;

use progress::Progress;

/// Collective. This rank's edges, and on rank 0 the number of vertices.
pub(super) fn read_share(
    context: &Context,
    source: &Source,
    text: Text,
    reporter: Option<Reporter>,
) -> Result<(Vec<Edge>, u64)> {
    let vertex_limit = context.allreduce(most_vertices(), u64::saturating_add)?;
    let reader = formats::begin(&source.file, text, vertex_limit);
    let mut reader = context.agree(reader.map_err(|fault| source.blame(fault)))?;
    let mut progress = Progress::new(source.path, reporter.filter(|_| context.rank() == 0));
    let (edges, total) = if text.plain_from.is_some() {
        shares::read(context, source, &reader, &mut progress)?
    } else {
        dealt::read(context, source, &mut reader, &mut progress)?
    };
    context.agree(require_room_to_build(edges.len()).map_err(|error| source.name_in(error)))?;
    let vertices =
        if context.rank() == 0 { conclude(source, reader.header(), total) } else { Ok(0) };
    Ok((edges, context.agree(vertices)?))
}

fn conclude(source: &Source, header: &Header, total: Tally) -> Result<u64> {
    let vertices = header.vertices(total).map_err(|fault| source.blame(fault))?;
    for warning in header.warnings(total) {
        stderr::print(format_args!("warning: {}", warning.in_file(source.path)));
    }
    Ok(vertices)
}

/// Edges of a number not known beforehand. Room that is never filled is never touched.
struct Collected {
    edges: Vec<Edge>,
    /// Linux would grant more, and kill the process for using it.
    most: usize,
}

impl Collected {
    fn new() -> Self {
        let most = memory::limit() as usize / size_of::<Edge>();
        Self { edges: Vec::new(), most }
    }

    #[cold]
    fn make_room(&mut self, more: usize) -> std::result::Result<(), Cause> {
        let needed = self.edges.len() + more;
        if needed <= self.edges.capacity() {
            return Ok(());
        }
        // Under a cap on the address space, a doubling may fail where the edges would still fit.
        let mut sizes =
            [2 * needed, needed + needed / 8].into_iter().map(|size| size.min(self.most));
        let grown = sizes.any(|size| {
            size >= needed && self.edges.try_reserve_exact(size - self.edges.len()).is_ok()
        });
        grown
            .then_some(())
            .ok_or_else(|| format!("out of memory after {} edges on one rank", self.edges.len()))
    }

    fn into_edges(mut self) -> Vec<Edge> {
        self.edges.shrink_to_fit();
        self.edges
    }
}

impl Sink for Collected {
    #[inline]
    fn add<const N: usize>(&mut self, ids: [u64; N]) -> std::result::Result<(), Cause> {
        let (edges, _) = ids.as_chunks();
        if self.edges.capacity() - self.edges.len() < edges.len() {
            self.make_room(edges.len())?;
        }
        self.edges.extend_from_slice(edges);
        Ok(())
    }
}

/// Where part `index` begins when `total` items are cut into `parts` even ones.
fn cut(total: u64, parts: usize, index: usize) -> u64 {
    (u128::from(total) * index as u128 / parts as u128) as u64
}
