//! Reads a graph file so that each rank holds a share of its edges.

mod binary;
mod cut;
mod source;
mod text;

use std::ops::Range;
use std::path::Path;

use super::budget::most_vertices;
use super::distribute::ownership::block_of;
use super::{Edge, Threads};
use crate::comm::Context;
use crate::error::{Class, Result};
use crate::formats::{self, Demands, Fault, companions};
use crate::memory;

use cut::cut;
use source::Source;

pub use binary::IdWidth;
pub use text::Reporter;

/// A contiguous share of the edges, in a graph whose vertices are 0 to `vertices - 1`.
pub struct Loaded {
    pub vertices: u64,
    pub total_edges: u64,
    pub edges: Vec<Edge>,
    /// The vertices that this rank is to own.
    pub block: Range<u64>,
}

/// A share of a graph whose ids are as the file writes them.
pub struct Listed {
    pub edges: Vec<Edge>,
    /// One for each edge, if they were asked for. None is NaN.
    pub weights: Option<Vec<f64>>,
    /// A share of those that a header declares or the file lists apart. They may have edges too.
    pub vertices: Vec<u64>,
    /// The file says that it is undirected, and the edges hold both directions once, a loop once.
    /// The same on all ranks.
    pub is_symmetric: bool,
}

/// Collective. A failure is the same on all ranks, and names the file.
pub fn load(
    context: &Context,
    threads: &Threads,
    path: &Path,
    width: IdWidth,
    reporter: Option<Reporter>,
) -> Result<Loaded> {
    let source = open(context, path)?;
    let (edges, declared, largest) = match source.text {
        Some(text) => {
            let share =
                text::read_share(context, &source, text, dense_request(context)?, reporter)?;
            (share.edges.ends, share.declared_vertices, share.largest_id)
        }
        None => {
            let (edges, largest) = binary::read_share(context, threads, &source, width)?;
            (edges, None, context.allreduce(largest, u64::max)?)
        }
    };
    let vertices = declared.or(largest.checked_add(1));
    let vertices = vertices.ok_or_else(|| {
        source.name_in(Class::Io.because(format!("the id {largest} is too large")))
    })?;
    Ok(Loaded {
        vertices,
        total_edges: context.sum(edges.len() as u64)?,
        edges,
        block: block_of(vertices, context.size(), context.rank()),
    })
}

/// Collective. A failure is the same on all ranks, and names the file.
pub fn load_listed(
    context: &Context,
    threads: &Threads,
    path: &Path,
    wants_weights: bool,
    reporter: Option<Reporter>,
) -> Result<Listed> {
    let source = open(context, path)?;
    let Some(text) = source.text else {
        if wants_weights {
            return Err(source.blame(Fault::of_file(formats::no_weights("it is binary"))));
        }
        let width = if source.is_bin64() { IdWidth::Bits64 } else { IdWidth::Bits32 };
        let (edges, _) = binary::read_share(context, threads, &source, width)?;
        return Ok(Listed { edges, weights: None, vertices: Vec::new(), is_symmetric: false });
    };
    let request = Demands { is_listed: true, ..dense_request(context)? };
    let apart = read_vertex_file(context, &source, request)?;
    let request = Demands { wants_weights, may_be_empty: apart.is_some(), ..request };
    let share = text::read_share(context, &source, text, request, reporter)?;

    let boundary = |rank| cut(share.declared_vertices.unwrap_or(0), context.size(), rank);
    let (before, last) = (boundary(context.rank()), boundary(context.rank() + 1));
    let mut vertices = apart.unwrap_or_default();
    let room =
        memory::reserve(&mut vertices, (last - before) as usize + share.edges.vertices.len());
    context.agree(room.map_err(|error| source.name_in(error)))?;
    vertices.extend((before + 1..=last).chain(share.edges.vertices));
    let (edges, weights) = (share.edges.ends, share.edges.weights);
    Ok(Listed { edges, weights, vertices, is_symmetric: share.is_symmetric })
}

/// Collective.
fn open<'a>(context: &Context, path: &'a Path) -> Result<Source<'a>> {
    // Asked anew for each file, as a program may load several formats.
    let environment = context.environment_of_rank_0()?;
    let format = environment.text("GRAPHCOMM_FORMAT").unwrap_or_default();
    Source::open(context, path, |file| formats::choose(path, file, format.as_bytes()))
}

/// Collective. What HPCGraph's loader asks of a text file.
fn dense_request(context: &Context) -> Result<Demands> {
    Ok(Demands {
        vertex_limit: most_vertices(context)?,
        is_listed: false,
        wants_weights: false,
        may_be_empty: false,
        is_second_reading: false,
    })
}

/// Collective. This rank's share of the `NAME.v` beside a `NAME.e`, if there is one.
fn read_vertex_file(
    context: &Context,
    edges: &Source,
    request: Demands,
) -> Result<Option<Vec<u64>>> {
    let path = companions::vertex_file(edges.path);
    edges.require_same(context, path.is_some(), "its .v file is not there on every rank")?;
    let Some(path) = path else { return Ok(None) };
    let choose = |file: &mut _| formats::choose_for_vertices(&path, file).map(Some);
    let source = Source::open(context, &path, choose)?;
    let share = source.text.map(|text| text::read_share(context, &source, text, request, None));
    Ok(share.transpose()?.map(|share| share.edges.vertices))
}
