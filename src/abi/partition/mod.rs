//! What the adapter `scotch` needs beside the public calls. Programs must not use these.
#![allow(non_camel_case_types)]

use std::ffi::{c_char, c_int};

use super::graph::enter;
use super::graph::structs::graphcomm_graph;
use super::program::threads;
use super::{boundary, pointers};
use crate::error::{Class, ensure};
use crate::graph::Adjacency;
use crate::graph::distribute::inquiry::extremes;
use crate::graph::distribute::partition::partition;
use crate::mpi::MPI_Comm;

/// A rank's part of an undirected graph without loops or repeated edges.
#[repr(C)]
pub struct graphcomm_detail_numbered_graph {
    pub comm: MPI_Comm,
    pub n_owned: i64,
    /// The rows, as in `graphcomm_rows`.
    pub start: *const i64,
    pub neighbor: *const u32,
    /// For each local index. The vertices are numbered through the ranks in rank order, from 0.
    pub number: *const u64,
}

/// Collective. Sets the new owner of each owned vertex. Gives null, or why it has failed.
pub type graphcomm_detail_partitioner = unsafe extern "C" fn(
    graph: *const graphcomm_detail_numbered_graph,
    imbalance: f64,
    new_owner: *mut c_int,
) -> *const c_char;

/// `graphcomm_graph_partition` with this partitioner.
///
/// # Safety
/// `new_owner` has room for `n_owned` ranks, and the partitioner does as its type says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_partition(
    graph: *const graphcomm_graph,
    imbalance: f64,
    new_owner: *mut c_int,
    partitioner: graphcomm_detail_partitioner,
) -> c_int {
    // SAFETY: the graph is null or live, `new_owner` is null or has its length, and the arrays that
    // the partitioner is shown outlast its call.
    boundary::call("graphcomm_graph_partition", |call| unsafe {
        let (comm, graph) = (pointers::shared("the graph", graph)?.comm, enter(call, graph)?);
        let checked = || {
            let is_sound = (0.0..f64::INFINITY).contains(&imbalance);
            ensure!(is_sound, Arg, "imbalance is {imbalance}, not a number from 0 up");
            Ok((pointers::outputs("new_owner", new_owner, graph.n_owned)?, threads()?))
        };
        let (room, threads) = graph.context.agree(checked())?;
        let [least, most] = extremes(&graph.context, imbalance.abs().to_bits())?;
        ensure!(least == most, Arg, "the ranks give different values for imbalance");

        let run = |rows: &Adjacency<u32>, numbers: &[u64], owners: &mut [c_int]| {
            let numbered = graphcomm_detail_numbered_graph {
                comm,
                n_owned: owners.len() as i64,
                start: rows.offsets.as_ptr().cast(),
                neighbor: rows.edges.as_ptr(),
                number: numbers.as_ptr(),
            };
            let cause = pointers::text("", partitioner(&numbered, imbalance, owners.as_mut_ptr()));
            cause.map_or(Ok(()), |cause| Err(Class::Other.because(String::from_utf8_lossy(cause))))
        };
        let owners = partition(graph, &threads, &run)?;
        room.iter_mut().zip(owners).for_each(|(room, owner)| _ = room.write(owner));
        Ok(())
    })
}
