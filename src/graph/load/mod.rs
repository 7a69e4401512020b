//! Reads a graph file so that each rank holds a contiguous share of its edges.

mod binary;

use std::ops::Range;
use std::path::Path;

use super::ownership::block_of;
use super::{Edge, Threads};
use crate::error::Result;
use crate::transport::Context;

pub use binary::IdWidth;

pub struct Loaded {
    pub vertices: u64,
    pub total_edges: u64,
    pub edges: Vec<Edge>,
    /// The vertices that this rank is to own.
    pub block: Range<u64>,
}

/// Collective. A failure is the same on all ranks, and names the file.
pub fn load(context: &Context, threads: &Threads, path: &Path, width: IdWidth) -> Result<Loaded> {
    let share = binary::read_share(path, width, context.rank(), context.size(), threads);
    let (edges, vertices) = context.agree(share.map_err(|error| error.within(path.display())))?;
    let vertices = context.allreduce(vertices, u64::max)?;
    Ok(Loaded {
        vertices,
        total_edges: context.sum(edges.len() as u64)?,
        edges,
        block: block_of(vertices, context.size(), context.rank()),
    })
}
