//! Files of (source, target) pairs of little-endian ids, with no header.

use std::io::{Read, Seek, SeekFrom};

use super::parts::Parts;
use super::source::{Form, Source};
use crate::comm::Context;
use crate::error::Result;
use crate::formats::Fault;
use crate::formats::binary::{Claim, IdWidth, require_no_halves};
use crate::graph::budget::Need;
use crate::graph::{Edge, Threads};
use crate::memory;

/// Read at a time, so that widening them finds them in the cache.
const EDGES_PER_READ: usize = 1 << 14;

/// Collective. This rank's edges, and the largest id of all. `claim` is the first part's, and
/// `of_call` the width that the call takes, if it has one.
pub(super) fn read_share(
    context: &Context,
    threads: &Threads,
    parts: &Parts,
    claim: Claim,
    of_call: Option<IdWidth>,
) -> Result<(Vec<Edge>, u64)> {
    let width = claim.width(of_call).map_err(|cause| parts.blame(0, Fault::of_file(cause)))?;
    let files = Files { parts, threads, claim, width };
    let total = files.count_edges()?;
    Need::to_build(total / context.size()).require(context).map_err(|it| parts.name_in(it))?;

    let (each, is_last) = (total / context.size(), context.rank() + 1 == context.size());
    let first = each * context.rank();
    let share = files.read_range(first, if is_last { total - first } else { each });
    let (edges, largest) = context.agree(share)?;
    let largest = context.allreduce(largest, larger)?;
    if claim == Claim::SomePairs && of_call.is_none() && total.is_multiple_of(2) {
        require_no_halves(largest).map_err(|cause| parts.blame_all(Fault::of_file(cause)))?;
    }
    Ok((edges, largest[0].max(largest[1])))
}

fn larger<Id: Ord + Copy>(one: [Id; 2], other: [Id; 2]) -> [Id; 2] {
    [one[0].max(other[0]), one[1].max(other[1])]
}

struct Files<'a> {
    parts: &'a Parts<'a>,
    threads: &'a Threads,
    claim: Claim,
    width: IdWidth,
}

impl Files<'_> {
    fn edge_bytes(&self) -> usize {
        2 * self.width as usize
    }

    fn count_edges(&self) -> Result<usize> {
        let edge_bytes = self.edge_bytes();
        for (index, part) in self.parts.list.iter().enumerate() {
            let cause = match part.size as usize {
                0 => "the file is empty".into(),
                bytes if bytes.is_multiple_of(edge_bytes) => continue,
                bytes => format!(
                    "the file is truncated, or holds more than pairs of ids: its {bytes} bytes are \
                     no whole number of {edge_bytes}-byte edges"
                ),
            };
            return Err(self.parts.blame(index, Fault::of_file(cause)));
        }
        Ok(self.parts.size() as usize / edge_bytes)
    }

    /// `len` edges from the `first` on, and their largest source and target.
    fn read_range(&self, mut first: usize, len: usize) -> Result<(Vec<Edge>, Edge)> {
        let mut edges: Vec<Edge> = memory::zeroed(len).map_err(|it| self.parts.name_in(it))?;
        let (mut unfilled, mut largest) = (&mut edges[..], [0; 2]);
        for (index, part) in self.parts.list.iter().enumerate() {
            let count = part.size as usize / self.edge_bytes();
            let taken = count.saturating_sub(first).min(unfilled.len());
            if let Some(room) = unfilled.split_off_mut(..taken).filter(|it| !it.is_empty()) {
                largest = larger(largest, self.read_part(index, first, room)?);
            }
            first = first.saturating_sub(count);
        }
        Ok((edges, largest))
    }

    fn read_part(&self, index: usize, first: usize, edges: &mut [Edge]) -> Result<Edge> {
        let blame = |fault| self.parts.blame(index, fault);
        let source = self.parts.open(index).map_err(blame)?;
        if !matches!(source.form, Form::Binary(claim) if claim == self.claim) {
            let forms = ["text or another extension".into(), "binary pairs".into()];
            return Err(blame(self.parts.disagreement(0, forms)));
        }
        let task_len = self.threads.task_len(edges.len());
        let largest =
            self.threads.map(edges.chunks_mut(task_len).enumerate(), |(task, edges)| {
                let position = (first + task * task_len) * self.edge_bytes();
                let largest = match self.width {
                    IdWidth::Bits32 => read_edges(&source, position, edges, u32::from_le_bytes),
                    IdWidth::Bits64 => read_edges(&source, position, edges, u64::from_le_bytes),
                };
                largest.map_err(blame)
            })?;
        source.require_unchanged().map_err(blame)?;
        Ok(largest.into_iter().fold([0; 2], larger))
    }
}

/// Fills `edges` from `position` on, and returns the largest source and target.
fn read_edges<const WIDTH: usize, Id: Into<u64> + Ord + Copy + Default>(
    source: &Source,
    position: usize,
    edges: &mut [Edge],
    decode: impl Fn([u8; WIDTH]) -> Id,
) -> std::result::Result<Edge, Fault> {
    let mut contents = source.contents.clone();
    contents.seek(SeekFrom::Start(position as u64))?;
    let mut buffer = vec![[[0; WIDTH]; 2]; EDGES_PER_READ.min(edges.len())];
    let mut largest = [Id::default(); 2];
    for edges in edges.chunks_mut(EDGES_PER_READ) {
        let raw = &mut buffer[..edges.len()];
        contents.read_exact(raw.as_flattened_mut().as_flattened_mut())?;
        for (place, &[source, target]) in edges.iter_mut().zip(&*raw) {
            let edge = [decode(source), decode(target)];
            largest = larger(largest, edge);
            *place = [edge[0].into(), edge[1].into()];
        }
    }
    Ok(largest.map(Into::into))
}
