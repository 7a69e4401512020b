//! A graph behind the struct that programs read.

use std::ptr::{null, null_mut};

use super::structs::{graphcomm_graph, graphcomm_rows};
use crate::abi::halo::handles;
use crate::abi::pointers;
use crate::error::Result;
use crate::graph::{Adjacency, Graph, Incoming};
use crate::halo::Plan;
use crate::mpi::{Attribute, Comm, PrivateComm};

#[repr(C)]
struct Handle {
    shown: graphcomm_graph,
    graph: Graph,
    comm: PrivateComm,
}

/// Collective the first time. The communicator that graphs made on `original` show to the program.
/// They share it, since MPI has few to give.
pub(super) fn comm_to_lend(original: &Comm) -> Result<PrivateComm> {
    static LENT: Attribute<PrivateComm> = Attribute::new();
    match LENT.get(original)? {
        Some(comm) => Ok(comm.clone()),
        None => LENT.set(original, PrivateComm::for_program(original)?).cloned(),
    }
}

/// The communicator that a graph shows, for those that are made from it.
///
/// # Safety
/// `graph` is null, or comes from [`publish`] and is not yet released.
pub(super) unsafe fn comm_of(graph: *const graphcomm_graph) -> Result<PrivateComm> {
    // SAFETY: `publish` put the struct at the start of a handle.
    Ok(unsafe { pointers::shared("the graph", graph.cast::<Handle>()) }?.comm.clone())
}

fn show(rows: &Adjacency<u32>) -> graphcomm_rows {
    graphcomm_rows {
        start: rows.offsets.as_ptr().cast(),
        neighbor: rows.edges.as_ptr(),
        weight: rows.weights.as_ref().map_or(null(), Vec::as_ptr),
    }
}

pub(super) fn publish(
    (graph, plan): (Graph, Plan<'static>),
    comm: PrivateComm,
) -> *mut graphcomm_graph {
    let shown = graphcomm_graph {
        n: graph.vertices as i64,
        m: graph.edges as i64,
        n_owned: graph.n_owned as i64,
        n_ghost: graph.ghost_owners.len() as i64,
        id: graph.ids.as_ptr(),
        ghost_owner: graph.ghost_owners.as_ptr(),
        out: show(&graph.outgoing),
        r#in: match &graph.incoming {
            Incoming::Absent => graphcomm_rows { start: null(), neighbor: null(), weight: null() },
            Incoming::AsOutgoing => show(&graph.outgoing),
            Incoming::Rows(rows) => show(rows),
        },
        halo: handles::register(plan),
        comm: comm.raw(),
    };
    Box::into_raw(Box::new(Handle { shown, graph, comm })).cast()
}

/// # Safety
/// `graph` is null, or comes from [`publish`] and is not released for `'a`.
#[inline]
pub(super) unsafe fn graph<'a>(graph: *const graphcomm_graph) -> Result<&'a Graph> {
    // SAFETY: the caller's contract.
    Ok(&unsafe { pointers::shared("the graph", graph.cast::<Handle>()) }?.graph)
}

/// # Safety
/// `*graph` is null or comes from [`publish`], and nothing else uses it or its plan.
pub(super) unsafe fn release(graph: &mut *mut graphcomm_graph) -> Result<()> {
    // SAFETY: the caller's contract.
    unsafe {
        let halo = pointers::shared("the graph", *graph)?.halo;
        // A program that freed the plan itself has left only the graph to free.
        handles::plan(halo).map_or(Ok(()), |plan| plan.require_idle())?;
        handles::release(halo);
        drop(Box::from_raw(std::mem::replace(graph, null_mut()).cast::<Handle>()));
    }
    Ok(())
}
