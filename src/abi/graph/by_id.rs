//! The calls that kernels are built from: they reach any vertex by its id, or join vertices.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use super::structs::graphcomm_graph;
use super::{arguments, enter, handle};
use crate::abi::halo::handles;
use crate::abi::program::threads;
use crate::abi::{boundary, pointers};
use crate::graph::build;
use crate::kernels::Exchange;
use crate::memory::{self, Bytes};
use crate::mpi::{Datatype, Elements, ElementsMut, MPI_Datatype, MPI_Op, Op};
use crate::reduction::Reduction;

/// Collective, and the reverse of `graphcomm_graph_fetch`. The owner of `ids[i]` sets its entry of
/// `owned` to `entry op values[i]`, in rank order and then in the caller's. `op` is built-in, a
/// user's, or `MPI_REPLACE`. A rank's values for one id are combined before they travel. An unknown
/// id is an error on all ranks, and `owned` then stays as it was.
///
/// `op` must be associative, and the last digits of a floating-point sum depend on which rank gave
/// which value.
///
/// - Messages: as for `graphcomm_graph_fetch`.
/// - Memory: about 70 bytes and three values for each distinct id.
///
/// # Safety
/// `ids` and `values` have `n` entries, and `owned` has `n_owned`. They may overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_push(
    graph: *const graphcomm_graph,
    datatype: MPI_Datatype,
    op: MPI_Op,
    n: i64,
    ids: *const u64,
    values: *const c_void,
    owned: *mut c_void,
) -> c_int {
    // SAFETY: each array is null or has its length. `owned` is written only after `ids` and
    // `values` were read.
    boundary::call("graphcomm_graph_push", |call| unsafe {
        let graph = enter(call, graph)?;
        let (context, mut spare) = (&*graph.context, Vec::new());
        let checked = |spare| {
            let datatype = Datatype::from_raw(datatype)?;
            let reduction = Reduction::allowing_replace(Op::from_raw(op)?, &datatype)?;
            reduction.require_applicable(&context.comm)?;
            let ids = pointers::array("ids", ids, pointers::count("n", n)?)?;
            let values =
                arguments::packed(context, Elements::new(values, ids.len(), datatype)?, spare)?;
            let owned = ElementsMut::new(owned, graph.n_owned, datatype)?;
            let room = memory::zeroed::<u8>(if datatype.dense { 0 } else { owned.packed_len() })?;
            Ok((reduction, ids, values, owned, room))
        };
        let (reduction, ids, values, mut owned, mut room) = context.agree(checked(&mut spare))?;
        let pushed = graph.push(&reduction, owned.datatype().size, ids, values)?;
        if let Some(owned) = owned.as_bytes_mut() {
            return pushed.fold_into(&context.comm, &reduction, owned);
        }
        owned.as_elements().pack(&context.comm, &mut room)?;
        pushed.fold_into(&context.comm, &reduction, Bytes::of_mut(&mut room))?;
        owned.unpack(&context.comm, &room)
    })
}

/// Collective. `owner[i]` becomes the rank that owns `ids[i]`: any vertices, repeats too. An
/// unknown id is an error on all ranks, and `owner` then stays as it was.
///
/// # Safety
/// `ids` and `owner` have `n` entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_owners(
    graph: *const graphcomm_graph,
    n: i64,
    ids: *const u64,
    owner: *mut c_int,
) -> c_int {
    // SAFETY: the graph is null or live, and each array is null or has `n` entries.
    boundary::call("graphcomm_graph_owners", |call| unsafe {
        let graph = enter(call, graph)?;
        let checked = || {
            let ids = pointers::array("ids", ids, pointers::count("n", n)?)?;
            Ok((ids, pointers::outputs("owner", owner, ids.len())?))
        };
        let (ids, room) = graph.context.agree(checked())?;
        room.iter_mut()
            .zip(graph.owners(ids)?)
            .for_each(|(room, rank)| _ = room.write(rank as c_int));
        Ok(())
    })
}

/// Collective. Makes a graph with a vertex for each label, whose id is that label. Every entry of a
/// row adds its weight, or 1, to the edge between the labels of its ends. So the edges within a
/// label become one loop, in which an undirected edge counts twice. The new graph is undirected or
/// has in-edges if `graph` is or has. A failure is the same on all ranks, and leaves `*coarse` null.
///
/// The new graph always has weights, and never names. The last digits of its weights may depend on
/// the number of ranks.
///
/// - Messages: one update of the labels, and then as for `graphcomm_graph_create`. A rank sends
///   each pair of labels once.
/// - Memory: about 60 bytes for each vertex and ghost and 48 for each such pair, and then as for
///   `graphcomm_graph_create`.
///
/// # Safety
/// `label` has `n_owned` entries, and no other thread uses the graph's plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_graph_contract(
    graph: *const graphcomm_graph,
    label: *const u64,
    coarse: *mut *mut graphcomm_graph,
) -> c_int {
    // SAFETY: the graph is null or live, its plan is ours alone, and `label` has its length.
    boundary::call("graphcomm_graph_contract", |call| unsafe {
        let coarse = pointers::output("coarse", coarse).map(|coarse| coarse.write(null_mut()));
        let (lent, halo) = (handle::comm_of(graph)?, pointers::shared("the graph", graph)?.halo);
        let graph = enter(call, graph)?;
        let checked = || {
            let mut labels = memory::zeroed(graph.ids.len())?;
            labels[..graph.n_owned].copy_from_slice(pointers::array(
                "label",
                label,
                graph.n_owned,
            )?);
            Ok((coarse?, labels, handles::plan(halo)?, threads()?))
        };
        let (coarse, mut labels, plan, threads) = graph.context.agree(checked())?;
        Exchange::new(graph, plan).update(&mut labels)?;
        *coarse = handle::publish(build::contract(graph, &threads, &labels)?, lent);
        Ok(())
    })
}
