//! Files of (source, target) pairs of little-endian ids, with no header.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use super::source::Source;
use crate::comm::Context;
use crate::error::{Class, Error, Result, ensure};
use crate::graph::budget::Need;
use crate::graph::{Edge, Threads};
use crate::memory;

/// Read at a time, so that widening them finds them in the cache.
const IDS_PER_READ: usize = 1 << 15;

#[derive(Clone, Copy)]
pub enum IdWidth {
    Bits32 = 4,
    Bits64 = 8,
}

fn unreadable(error: io::Error) -> Error {
    Class::Io.because(format!("cannot read the file: {error}"))
}

/// Collective. This rank's edges, and their largest id.
pub(super) fn read_share(
    context: &Context,
    threads: &Threads,
    source: &Source,
    width: IdWidth,
) -> Result<(Vec<Edge>, u64)> {
    let edges = source.size as usize / (2 * width as usize) / context.size();
    Need::to_build(edges).require(context).map_err(|error| source.name_in(error))?;
    let share = read_range(source, width, context.rank(), context.size(), threads);
    context.agree(share.map_err(|error| source.name_in(error)))
}

fn read_range(
    source: &Source,
    width: IdWidth,
    rank: usize,
    ranks: usize,
    threads: &Threads,
) -> Result<(Vec<Edge>, u64)> {
    let (bytes, edge_bytes) = (source.size as usize, 2 * width as usize);
    ensure!(bytes > 0, Io, "the file is empty");
    ensure!(
        bytes.is_multiple_of(edge_bytes),
        Io,
        "the file is truncated: its {bytes} bytes are no whole number of {edge_bytes}-byte edges"
    );

    let total = bytes / edge_bytes;
    let first = total / ranks * rank;
    let len = if rank + 1 == ranks { total - first } else { total / ranks };
    let mut edges: Vec<Edge> = memory::zeroed(len)?;
    let task_len = threads.task_len(len);
    let largest = threads.map(edges.chunks_mut(task_len).enumerate(), |(task, edges)| {
        let position = (first + task * task_len) * edge_bytes;
        let ids = edges.as_flattened_mut();
        match width {
            IdWidth::Bits32 => read_ids(&source.file, position, ids, u32::from_le_bytes),
            IdWidth::Bits64 => read_ids(&source.file, position, ids, u64::from_le_bytes),
        }
    })?;
    Ok((edges, largest.into_iter().max().unwrap_or(0)))
}

/// Fills `ids` from `position` on, and returns the largest.
fn read_ids<const WIDTH: usize, Id: Into<u64> + Ord + Copy + Default>(
    file: &File,
    mut position: usize,
    ids: &mut [u64],
    decode: impl Fn([u8; WIDTH]) -> Id,
) -> Result<u64> {
    let mut buffer = vec![[0; WIDTH]; IDS_PER_READ.min(ids.len())];
    let mut largest = Id::default();
    for ids in ids.chunks_mut(IDS_PER_READ) {
        let raw = &mut buffer[..ids.len()];
        file.read_exact_at(raw.as_flattened_mut(), position as u64).map_err(unreadable)?;
        position += size_of_val(raw);
        for (place, &bytes) in ids.iter_mut().zip(&*raw) {
            largest = largest.max(decode(bytes));
            *place = decode(bytes).into();
        }
    }
    Ok(largest.into())
}
