//! The structs and option bits that programs see.
#![allow(non_camel_case_types)]

use std::ffi::{c_int, c_uint};

use crate::abi::halo::graphcomm_halo;
use crate::mpi::MPI_Comm;

/// Adds each edge's reverse; a loop stays single. A file that says it is undirected gives both
/// directions once, with or without this.
pub const GRAPHCOMM_GRAPH_UNDIRECTED: c_uint = 1;
/// Builds `in` too.
pub const GRAPHCOMM_GRAPH_IN_EDGES: c_uint = 2;
/// Drops loops, and keeps their vertices.
pub const GRAPHCOMM_GRAPH_DROP_LOOPS: c_uint = 4;
/// Keeps one edge for each ordered pair, after the reverses are added, with the least weight.
pub const GRAPHCOMM_GRAPH_MERGE_MIN: c_uint = 8;
/// The same, with the sum of the weights.
pub const GRAPHCOMM_GRAPH_MERGE_SUM: c_uint = 16;
/// Orders each row by its neighbours' ids. Otherwise the order is unspecified, but the same in
/// every run on as many ranks.
pub const GRAPHCOMM_GRAPH_SORTED: c_uint = 32;
/// `graphcomm_graph_load` reads the weights; a file without them is an error.
pub const GRAPHCOMM_GRAPH_WEIGHTS: c_uint = 64;
/// `graphcomm_graph_load` tells on stderr how far a long load has come.
pub const GRAPHCOMM_GRAPH_PROGRESS: c_uint = 128;
/// `graphcomm_graph_load` takes the cells of the source and the target for names, which may be any text.
pub const GRAPHCOMM_GRAPH_NAMES: c_uint = 256;
/// As `GRAPHCOMM_GRAPH_WEIGHTS`, but a file without weights is no error.
pub const GRAPHCOMM_GRAPH_WEIGHTS_IF_ANY: c_uint = 512;

/// A row of neighbours for each owned vertex.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct graphcomm_rows {
    /// `n_owned + 1` entries: row v is from `start[v]` to below `start[v + 1]`.
    pub start: *const i64,
    /// Local indices: owned vertices first, then ghosts.
    pub neighbor: *const u32,
    /// Null without weights.
    pub weight: *const f64,
}

/// One rank's part of a graph. The library makes it, and it is read-only. Pass the library's
/// pointer, never that of a copy. Later releases may add fields at the end.
///
/// A row takes 4 bytes for each edge, and 8 more with weights. An owned vertex takes up to 18
/// bytes, or 26 with in-edges. A ghost takes 12, beside its share of the plan.
#[repr(C)]
pub struct graphcomm_graph {
    /// The vertices on all ranks.
    pub n: i64,
    /// The directed edges on all ranks.
    pub m: i64,
    pub n_owned: i64,
    pub n_ghost: i64,
    /// The id at each local index. The owned ones ascend; ghosts come by owner, and then ascend.
    pub id: *const u64,
    /// `n_ghost` entries.
    pub ghost_owner: *const c_int,
    pub out: graphcomm_rows,
    /// In an undirected graph, the same as `out`. Otherwise null unless asked for.
    pub r#in: graphcomm_rows,
    /// Ghost j is local index `n_owned + j`. The graph frees the plan.
    pub halo: *mut graphcomm_halo,
    /// The graph's ranks in their order, for the program's own messages. It lasts as long as the
    /// graph, and the program does not free it. Graphs made on one communicator share it.
    pub comm: MPI_Comm,
}

/// Any share of a graph's edges.
#[repr(C)]
pub struct graphcomm_edges {
    pub n_edges: i64,
    pub source: *const u64,
    pub target: *const u64,
    /// May be null. The graph has weights if any rank gives them; an edge without one weighs 1.
    pub weight: *const f64,
    pub n_vertices: i64,
    /// More vertices, which may have no edge.
    pub vertex: *const u64,
}
