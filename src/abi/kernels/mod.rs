//! The kernels: graph algorithms that fill an array with a value for each owned vertex.

use std::ffi::c_int;

use super::graph::enter;
use super::graph::structs::graphcomm_graph;
use super::halo::handles;
use super::program::threads;
use super::{boundary, pointers};
use crate::error::Result;
use crate::graph::{Graph, Threads};
use crate::kernels::{self, Exchange, Iteration};
use crate::memory;

/// Runs a kernel once every rank has found its arguments sound. `checked` has those of its own.
///
/// # Safety
/// `graph` is null or a live graph whose plan no other thread uses. `values` is null or has room
/// for a value for each owned vertex.
unsafe fn run<A, T>(
    name: &'static str,
    graph: *const graphcomm_graph,
    checked: Result<A>,
    (values_name, values): (&str, *mut T),
    kernel: impl FnOnce(&Graph, &mut Exchange, &Threads, A, &mut [T]) -> Result<()>,
) -> c_int {
    boundary::call(name, |call| {
        // SAFETY: the graph is null or live.
        let (halo, graph) =
            unsafe { (pointers::shared("the graph", graph)?.halo, enter(call, graph)?) };
        let check = || {
            // A kernel may read back only what it has written, but the room may be uninitialised.
            memory::freeze(values.cast());
            // SAFETY: the plan is ours alone, and the values have this length.
            let (plan, values) = unsafe {
                (handles::plan(halo)?, pointers::array_mut(values_name, values, graph.n_owned)?)
            };
            Ok((plan, values, checked?, threads()?))
        };
        let (plan, values, arguments, threads) = graph.context.agree(check())?;
        kernel(graph, &mut Exchange::new(graph, plan), &threads, arguments, values)
    })
}

/// Collective. Sets `depth[v]` to the number of edges on a shortest path from `source` to owned
/// vertex v, or to `INT64_MAX`. It is quicker on a graph that is undirected or has in-edges.
///
/// - Method: direction-optimising search, which finds a large frontier from the unseen vertices.
/// - Messages: one halo exchange and one allreduce for each level.
/// - Memory: up to 17 bytes for each vertex and 9 for each ghost.
///
/// # Safety
/// `depth` has room for `n_owned` values, and no other thread uses the graph's plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_bfs(
    graph: *const graphcomm_graph,
    source: u64,
    depth: *mut i64,
) -> c_int {
    // SAFETY: `run` asks for what this function does.
    unsafe { run("graphcomm_bfs", graph, Ok(source), ("depth", depth), kernels::bfs) }
}

/// Collective. Sets `distance[v]` to the weight of a lightest path from `source` to owned vertex v,
/// or to infinity. The graph has weights, none of them negative.
///
/// - Method: delta-stepping. The window of distances narrows when it repeats work and widens when
///   it has little, so weights may span any range.
/// - Messages: one listed exchange and one allreduce for each step.
/// - Memory: up to 17 bytes for each vertex or ghost, and 16 for each waiting visit.
///
/// # Safety
/// `distance` has room for `n_owned` values, and no other thread uses the graph's plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_sssp(
    graph: *const graphcomm_graph,
    source: u64,
    distance: *mut f64,
) -> c_int {
    // SAFETY: `run` asks for what this function does.
    unsafe { run("graphcomm_sssp", graph, Ok(source), ("distance", distance), kernels::sssp) }
}

/// Collective. Sets `component[v]` to the least id in the weakly connected component of owned
/// vertex v.
///
/// - Method: union-find within a rank, then least labels between ranks. What four rounds leave open
///   is contracted to a smaller graph, so a long path needs few rounds.
/// - Messages: two halo exchanges and an allreduce for each round.
/// - Memory: 4 bytes for each vertex, 12 for each ghost, and the smaller graph.
///
/// # Safety
/// `component` has room for `n_owned` values, and no other thread uses the graph's plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_wcc(
    graph: *const graphcomm_graph,
    component: *mut u64,
) -> c_int {
    let kernel = |graph: &_, exchange: &mut Exchange, threads: &_, (), values: &mut _| {
        kernels::wcc(graph, exchange, threads, values)
    };
    // SAFETY: `run` asks for what this function does.
    unsafe { run("graphcomm_wcc", graph, Ok(()), ("component", component), kernel) }
}

/// Collective. Sets `community[v]` to the label of owned vertex v after so many rounds, in each of
/// which every vertex takes the least of its neighbours' commonest labels. Labels start as the ids.
/// The graph is undirected or has in-edges. Loops are ignored, and a repeated edge counts once.
///
/// A neighbour in both directions counts twice.
///
/// - Method: a vertex counts labels only after a neighbour's has changed.
/// - Messages: two halo exchanges and an allreduce for each iteration.
/// - Memory: 17 bytes for each vertex or ghost.
///
/// # Safety
/// `community` has room for `n_owned` values, and no other thread uses the graph's plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_cdlp(
    graph: *const graphcomm_graph,
    iterations: c_int,
    community: *mut u64,
) -> c_int {
    let iterations = pointers::count("iterations", iterations);
    // SAFETY: `run` asks for what this function does.
    unsafe { run("graphcomm_cdlp", graph, iterations, ("community", community), kernels::cdlp) }
}

/// Collective. Sets `coefficient[v]` to the share of the ordered pairs of owned vertex v's
/// neighbours that an edge joins. The graph is undirected or has in-edges. Loops are ignored, and a
/// repeated edge counts once.
///
/// - Method: each triangle is found once, by the owner of its corner of lowest degree.
/// - Messages: one `graphcomm_halo_updatev` of the ghosts' neighbours of higher degree, or two in a
///   directed graph, and two halo exchanges.
/// - Memory: about 40 bytes for each vertex or ghost and 4 more for each thread, up to 8 for each
///   edge, and 12 for each of those neighbours.
///
/// # Safety
/// `coefficient` has room for `n_owned` values, and no other thread uses the graph's plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_lcc(
    graph: *const graphcomm_graph,
    coefficient: *mut f64,
) -> c_int {
    let kernel = |graph: &_, exchange: &mut Exchange, threads: &_, (), values: &mut _| {
        kernels::lcc(graph, exchange, threads, values)
    };
    // SAFETY: `run` asks for what this function does.
    unsafe { run("graphcomm_lcc", graph, Ok(()), ("coefficient", coefficient), kernel) }
}

/// Collective. Sets `rank[v]` to the PageRank of owned vertex v after so many iterations, or fewer
/// once the ranks change by less than `tolerance` in sum. It uses the graph's weights, if it has
/// them. The graph is undirected or has in-edges. Loops are ignored. A repeated edge counts once,
/// and is an error in a graph with weights.
///
/// `damping` is from 0 to 1, and usually 0.85. A tolerance of 0 never stops it early. A vertex
/// passes its rank on in proportion to the weights, which must be finite and not negative. The rank
/// of vertices without out-edges is spread over all.
///
/// - Messages: one halo update and one allreduce for each iteration.
/// - Memory: 16 bytes for each vertex or ghost, and with weights 8 more for each vertex.
///
/// # Safety
/// `rank` has room for `n_owned` values, and no other thread uses the graph's plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_pagerank(
    graph: *const graphcomm_graph,
    damping: f64,
    tolerance: f64,
    iterations: c_int,
    rank: *mut f64,
) -> c_int {
    let iteration = pointers::count("iterations", iterations).map(|most| Iteration {
        damping,
        tolerance,
        most,
    });
    // SAFETY: `run` asks for what this function does.
    unsafe { run("graphcomm_pagerank", graph, iteration, ("rank", rank), kernels::pagerank) }
}

/// Collective. Finds communities of high modularity in an undirected graph, by the Louvain method.
/// Each is connected, and `community[v]` becomes the least id in that of owned vertex v. A
/// `resolution` of 1 gives the usual modularity, and a higher one smaller communities. It uses the
/// graph's weights, if it has them. `modularity` may be null.
///
/// Weights must be finite and not negative, and those of repeated edges add up. If all the weights
/// are 0, every vertex stays alone and the modularity is 0.
///
/// - Method: vertices move in sweeps of eight batches. The communities are contracted level by
///   level, and each level is refined on the way back. One rank takes a level with up to 65,536
///   edges. A graph with up to 2^20 edges gets the best of four tries.
/// - Messages: a listed update, a push and a fetch for each batch, and a contraction for each
///   level.
/// - Memory: about 150 bytes for each vertex or ghost, and the smaller graphs.
///
/// # Safety
/// `community` has room for `n_owned` values, and no other thread uses the graph's plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_louvain(
    graph: *const graphcomm_graph,
    resolution: f64,
    community: *mut u64,
    modularity: *mut f64,
) -> c_int {
    let kernel = |graph: &_, exchange: &mut Exchange, threads: &_, (), values: &mut _| {
        let found = kernels::louvain(graph, exchange, threads, resolution, values)?;
        // SAFETY: `modularity` is null or has room for one value.
        if let Ok(modularity) = unsafe { pointers::output("modularity", modularity) } {
            modularity.write(found);
        }
        Ok(())
    };
    // SAFETY: `run` asks for what this function does.
    unsafe { run("graphcomm_louvain", graph, Ok(()), ("community", community), kernel) }
}
