//! Tables with named columns, and vertices with names.
#![allow(non_camel_case_types)]

use std::ffi::{c_char, c_int, c_uint};
use std::ptr::{null, null_mut};

use super::structs::*;
use super::{arguments, enter, handle};
use crate::abi::program::threads;
use crate::abi::{boundary, pointers};
use crate::error::{Class, Result, ensure};
use crate::formats::{Columns, Weights};
use crate::graph::build;
use crate::graph::load::TableRequest;
use crate::graph::names::NameArray;
use crate::mpi::{self, Comm, MPI_Comm, MPI_Datatype};

/// Each is a name in the header row, or a position from "1". Null leaves the choice to the loader.
#[repr(C)]
pub struct graphcomm_columns {
    pub source: *const c_char,
    pub target: *const c_char,
    pub weight: *const c_char,
}

/// Name i is the bytes from `start[i]` to below `start[i + 1]`, as in Arrow. No NUL ends it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct graphcomm_names {
    pub start: *const i64,
    pub bytes: *const c_char,
}

/// Collective. `graphcomm_graph_load` with a choice of columns, the same on every rank. If
/// `columns` or all its fields are null, `GRAPHCOMM_COLUMNS` or the header row chooses.
///
/// The weight column is read only under `GRAPHCOMM_GRAPH_WEIGHTS` or
/// `GRAPHCOMM_GRAPH_WEIGHTS_IF_ANY`.
///
/// # Safety
/// `path` and each column are null or C strings, and `graph` has room for a pointer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_load_table(
    comm: MPI_Comm,
    path: *const c_char,
    columns: *const graphcomm_columns,
    options: c_uint,
    graph: *mut *mut graphcomm_graph,
) -> c_int {
    // SAFETY: as stated above.
    unsafe { load("graphcomm_graph_load_table", comm, path, columns, options, graph) }
}

/// # Safety
/// As for [`graphcomm_graph_load_table`].
pub(super) unsafe fn load(
    name: &'static str,
    comm: MPI_Comm,
    path: *const c_char,
    columns: *const graphcomm_columns,
    bits: c_uint,
    graph: *mut *mut graphcomm_graph,
) -> c_int {
    // SAFETY: as stated above.
    boundary::call(name, |call| unsafe {
        let graph = pointers::output("graph", graph).map(|graph| graph.write(null_mut()));
        let comm = Comm::from_raw(comm)?;
        let context = call.context(&comm, &[])?;
        let _unshared = context.unshare(&comm)?;
        let lent = handle::comm_to_lend(&comm)?;
        let checked = || Ok((graph?, pointers::path("path", path)?, threads()?));
        let (graph, path, threads) = context.agree(checked())?;
        let options = arguments::options(context, bits)?;
        let column = |text| pointers::text("a column", text).ok().filter(|it| !it.is_empty());
        let table = TableRequest {
            path,
            columns: columns.as_ref().map_or(Columns::ANY, |it| Columns {
                ids: [it.source, it.target].map(column),
                weight: column(it.weight),
            }),
            weights: match (bits & GRAPHCOMM_GRAPH_WEIGHTS, bits & GRAPHCOMM_GRAPH_WEIGHTS_IF_ANY) {
                (0, 0) => Weights::Skipped,
                (0, _) => Weights::IfAny,
                _ => Weights::Required,
            },
            reads_names: bits & GRAPHCOMM_GRAPH_NAMES != 0,
            adds_reverses: options.is_undirected,
        };
        let shows_progress = bits & GRAPHCOMM_GRAPH_PROGRESS != 0;
        *graph = handle::publish(
            build::from_file(context, &threads, &table, options, shows_progress)?,
            lent,
        );
        Ok(())
    })
}

/// Collective. `graphcomm_graph_create` for edges whose ends are names: any bytes, from one to
/// under 1 MiB. `weight` may be null.
///
/// No rank holds all the names. A name's hash decides which rank keeps it, and its vertex's owner
/// has a copy. A rank keeps at most 2^31 names.
///
/// - Messages: the names at both ends of an edge travel once, in 8 bytes more than their length
///   rounded up to 8, and an id comes back. A name that was sent just before is not sent again.
/// - Memory: the graph keeps each name twice, and 24 bytes for it. While it is built, a name takes
///   about 100 bytes more, and an edge 24.
///
/// # Safety
/// `source` and `target` hold `n_edges` names, `weight` is null or holds as many numbers, and
/// `graph` has room for a pointer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_create_named(
    comm: MPI_Comm,
    n_edges: i64,
    source: graphcomm_names,
    target: graphcomm_names,
    weight: *const f64,
    options: c_uint,
    graph: *mut *mut graphcomm_graph,
) -> c_int {
    // SAFETY: as stated above.
    boundary::call("graphcomm_graph_create_named", |call| unsafe {
        let graph = pointers::output("graph", graph).map(|graph| graph.write(null_mut()));
        let comm = Comm::from_raw(comm)?;
        let context = call.context(&comm, &[])?;
        let _unshared = context.unshare(&comm)?;
        let lent = handle::comm_to_lend(&comm)?;
        let checked = || {
            let len = pointers::count("n_edges", n_edges)?;
            let ends = [name_array("source", source, len)?, name_array("target", target, len)?];
            let weights = (!weight.is_null()).then(|| pointers::array("weight", weight, len));
            let weights = weights.transpose()?;
            if let Some(at) = weights.and_then(|all| all.iter().position(|it| it.is_nan())) {
                return Err(Class::Arg.because(format!("the weight of edge {at} is NaN")));
            }
            Ok((graph?, ends, weights, threads()?))
        };
        let (graph, ends, weights, threads) = context.agree(checked())?;
        let options = arguments::options(context, options)?;
        *graph =
            handle::publish(build::from_names(context, &threads, ends, weights, options)?, lent);
        Ok(())
    })
}

/// Local. The names of the owned vertices, by local index, which last as long as the graph. Both
/// pointers are null without names.
///
/// # Safety
/// `graph` is null or a graph of ours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_names(graph: *const graphcomm_graph) -> graphcomm_names {
    // SAFETY: as stated above.
    let graph = boundary::shield("graphcomm_graph_names", || unsafe { handle::graph(graph) });
    match graph.ok().and_then(|graph| graph.names.as_ref()) {
        Some(names) => {
            graphcomm_names { start: names.start.as_ptr(), bytes: names.bytes.as_ptr().cast() }
        }
        None => graphcomm_names { start: null(), bytes: null() },
    }
}

/// Collective. `ids[i]` becomes the id of name i: any vertices, repeats too. An unknown name is an
/// error on all ranks, and `ids` then stays as it was.
///
/// It takes two exchanges.
///
/// # Safety
/// `graph` is a graph of ours, `names` holds `n` names, and `ids` has room for as many ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_ids_of(
    graph: *const graphcomm_graph,
    n: i64,
    names: graphcomm_names,
    ids: *mut u64,
) -> c_int {
    // SAFETY: as stated above. `ids` is written only after the names were read.
    boundary::call("graphcomm_graph_ids_of", |call| unsafe {
        let graph = enter(call, graph)?;
        let Some(known) = &graph.names else {
            return Err(
                Class::Arg.because("the graph has no names: load it with GRAPHCOMM_GRAPH_NAMES")
            );
        };
        let checked = || {
            let len = pointers::count("n", n)?;
            ensure!(len == 0 || !ids.is_null(), Arg, "ids is null");
            name_array("names", names, len)
        };
        let names = graph.context.agree(checked())?;
        let found = known.directory.ids_of(&graph.context, names.len(), |at| names.get(at))?;
        if !found.is_empty() {
            ids.copy_from_nonoverlapping(found.as_ptr(), found.len());
        }
        Ok(())
    })
}

/// Local. `GRAPHCOMM_VERTEX_ID`: a duplicate of `MPI_UINT64_T`, whose values `graphcomm_graph_write`
/// takes for ids and writes as names. Do not free it. It is null unless MPI is running.
///
/// In a graph with names, writing a value that is no vertex's id is an error.
#[unsafe(no_mangle)]
pub extern "C" fn graphcomm_vertex_id_type() -> MPI_Datatype {
    let (datatype, outcome) = mpi::vertex_id_type();
    // This leaves the cause for `graphcomm_last_error`.
    let _ = boundary::shield("graphcomm_vertex_id_type", || outcome);
    datatype
}

/// # Safety
/// Unless they are null, `start` holds `len + 1` offsets, and `bytes` reaches to the last, for `'a`.
unsafe fn name_array<'a>(what: &str, names: graphcomm_names, len: usize) -> Result<NameArray<'a>> {
    let checked = || {
        // SAFETY: as stated above.
        let start =
            unsafe { pointers::array("start", names.start, if len > 0 { len + 1 } else { 0 }) }?;
        // SAFETY: as stated above.
        NameArray::new(start, |end| unsafe { pointers::array("bytes", names.bytes.cast(), end) })
    };
    checked().map_err(|error| error.within(what))
}
