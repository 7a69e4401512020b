//! Reads a graph file, or a folder of parts, so that each rank holds a share of its edges.
//!
//! `parts` lists the files and `source` opens one. `binary` reads pairs of ids, and `text` hands
//! each rank's bytes to `formats`.

mod binary;
mod cut;
mod parts;
mod source;
mod text;

use std::ops::Range;
use std::path::Path;

use super::budget::Allowance;
use super::distribute::ownership::block_of;
use super::names::NameDirectory;
use super::{Edge, Threads};
use crate::comm::Context;
use crate::error::{Class, Result, ensure};
use crate::formats::{Columns, Demands, Fault, Weights, companions};
use crate::memory;
use crate::settings::Environment;

use cut::cut;
use parts::Parts;
use source::{Form, Role};

pub use crate::formats::binary::IdWidth;
pub use text::Reporter;

/// A contiguous share of the edges, in a graph whose vertices are 0 to `vertices - 1`.
pub struct Loaded {
    pub vertices: u64,
    pub total_edges: u64,
    pub edges: Vec<Edge>,
    /// The vertices that this rank is to own.
    pub block: Range<u64>,
}

/// What `graphcomm_graph_load_table` asks for. The same on all ranks.
#[derive(Clone, Copy)]
pub struct TableRequest<'a> {
    pub path: &'a Path,
    /// `GRAPHCOMM_COLUMNS` stands in if these choose nothing.
    pub columns: Columns<'a>,
    pub weights: Weights,
    pub reads_names: bool,
    /// The build will add each edge's reverse, unless the edges are symmetric.
    pub adds_reverses: bool,
}

/// A share of a graph whose ids are as the file writes them, or stand for its names.
#[derive(Default)]
pub struct Listed {
    pub edges: Vec<Edge>,
    /// One for each edge, if they were read. None is NaN.
    pub weights: Option<Vec<f64>>,
    /// A share of those that a header declares or the file lists apart. They may have edges too.
    pub vertices: Vec<u64>,
    /// The file says that it is undirected, and the edges hold both directions once, a loop once.
    /// The same on all ranks.
    pub is_symmetric: bool,
    pub names: Option<NameDirectory>,
}

/// Collective. A failure is the same on all ranks, and names the file.
pub fn load(
    context: &Context,
    threads: &Threads,
    path: &Path,
    width: IdWidth,
    reporter: Option<Reporter>,
) -> Result<Loaded> {
    // Asked anew for each file, as a program may load several formats.
    let environment = context.environment_of_rank_0()?;
    let request = Demands { columns: columns_in(&environment)?, ..dense_request(context)? };
    let parts = Parts::find(context, path, role_in(&environment))?;
    let first = parts.open_on_all(context, 0)?;
    let (edges, declared, largest) = match first.form {
        Form::Text(_) => {
            let share = text::read_share(context, &parts, first, request, reporter)?;
            (share.edges.ends, share.declared_vertices, share.largest_id)
        }
        Form::Binary(claim) => {
            require_only_pairs(&parts, request)?;
            let (edges, largest) =
                binary::read_share(context, threads, &parts, claim, Some(width))?;
            (edges, None, largest)
        }
    };
    let vertices = declared.or(largest.checked_add(1));
    let vertices = vertices
        .ok_or_else(|| parts.blame_all(Fault::of_file(format!("the id {largest} is too large"))))?;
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
    table: &TableRequest,
    reporter: Option<Reporter>,
) -> Result<Listed> {
    let TableRequest { path, columns, weights, reads_names, adds_reverses } = *table;
    let environment = context.environment_of_rank_0()?;
    let parts = Parts::find(context, path, role_in(&environment))?;
    parts.require_same(context, 0, columns, "the ranks name different columns")?;
    let columns = if columns == Columns::ANY { columns_in(&environment)? } else { columns };
    let plain = Demands { is_listed: true, ..dense_request(context)? };
    let request = Demands { columns, weights, reads_names, adds_reverses, ..plain };
    let first = parts.open_on_all(context, 0)?;
    if let Form::Binary(claim) = first.form {
        claim.width(None).map_err(|cause| parts.blame(0, Fault::of_file(cause)))?;
        require_only_pairs(&parts, request)?;
        let (edges, _) = binary::read_share(context, threads, &parts, claim, None)?;
        return Ok(Listed { edges, ..Listed::default() });
    }
    let apart = read_vertex_file(context, &parts, Demands { reads_names, ..plain })?;
    let request = Demands { may_be_empty: apart.is_some(), ..request };
    let share = text::read_share(context, &parts, first, request, reporter)?;

    let boundary = |rank| cut(share.declared_vertices.unwrap_or(0), context.size(), rank);
    let (before, last) = (boundary(context.rank()), boundary(context.rank() + 1));
    let mut vertices = apart.unwrap_or_default();
    let room =
        memory::reserve(&mut vertices, (last - before) as usize + share.edges.vertices.len());
    context.agree(room.map_err(|error| parts.name_in(error)))?;
    vertices.extend((before + 1..=last).chain(share.edges.vertices));
    let (edges, weights) = (share.edges.ends, share.edges.weights);
    Ok(Listed { edges, weights, vertices, is_symmetric: share.is_symmetric, names: share.names })
}

/// Collective. What HPCGraph's loader asks of a text file.
fn dense_request(context: &Context) -> Result<Demands<'static>> {
    Allowance::now(context).map(|it| Demands::dense(it.vertices, it.bytes))
}

fn role_in(environment: &Environment) -> Role<'_> {
    Role::Graph(environment.text("GRAPHCOMM_FORMAT").unwrap_or_default().as_bytes())
}

fn columns_in(environment: &Environment) -> Result<Columns<'_>> {
    let setting = environment.text("GRAPHCOMM_COLUMNS").unwrap_or_default();
    Columns::from_setting(setting.as_bytes()).map_err(|cause| Class::Arg.because(cause))
}

fn require_only_pairs(parts: &Parts, request: Demands) -> Result<()> {
    let weights = || request.weights.are_read(Some("it is binary")).map(drop);
    let verdict = request.require_no_table("binary").and_then(|()| weights());
    verdict.map_err(|cause| parts.blame(0, Fault::of_file(cause)))
}

/// Collective. This rank's share of the `NAME.v` beside a `NAME.e`, if there is one.
fn read_vertex_file(
    context: &Context,
    edges: &Parts,
    request: Demands,
) -> Result<Option<Vec<u64>>> {
    let path = companions::vertex_file(edges.path);
    edges.require_same(context, 0, path.is_some(), "its .v file is not there on every rank")?;
    let Some(path) = path else { return Ok(None) };
    ensure!(
        !request.reads_names,
        Io,
        "{}",
        Fault::of_file("a list of vertices cannot be read as names").in_file(&path)
    );
    let parts = Parts::find(context, &path, Role::VertexList)?;
    let first = parts.open_on_all(context, 0)?;
    Ok(Some(text::read_share(context, &parts, first, request, None)?.edges.vertices))
}
