/* Generated from src/abi/kernels by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_KERNELS_H
#define GRAPHCOMM_GENERATED_KERNELS_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "graph.h"

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Collective. Sets `depth[v]` to the number of edges on a shortest path from `source` to owned
 * vertex v, or to `INT64_MAX`. It is quicker on a graph that is undirected or has in-edges.
 *
 * - Method: direction-optimising search, which finds a large frontier from the unseen vertices.
 * - Messages: one halo exchange and one allreduce for each level.
 * - Memory: up to 17 bytes for each vertex and 9 for each ghost.
 *
 * # Safety
 * `depth` has room for `n_owned` values, and no other thread uses the graph's plan.
 */
int graphcomm_bfs(const graphcomm_graph *graph, uint64_t source, int64_t *depth);

/**
 * Collective. Sets `distance[v]` to the weight of a lightest path from `source` to owned vertex v,
 * or to infinity. The graph has weights, none of them negative.
 *
 * - Method: delta-stepping. The window of distances narrows when it repeats work and widens when
 *   it has little, so weights may span any range.
 * - Messages: one listed exchange and one allreduce for each step.
 * - Memory: up to 17 bytes for each vertex or ghost, and 16 for each waiting visit.
 *
 * # Safety
 * `distance` has room for `n_owned` values, and no other thread uses the graph's plan.
 */
int graphcomm_sssp(const graphcomm_graph *graph, uint64_t source, double *distance);

/**
 * Collective. Sets `component[v]` to the least id in the weakly connected component of owned
 * vertex v.
 *
 * - Method: union-find within a rank, then least labels between ranks. What four rounds leave open
 *   is contracted to a smaller graph, so a long path needs few rounds.
 * - Messages: two halo exchanges and an allreduce for each round.
 * - Memory: 4 bytes for each vertex, 12 for each ghost, and the smaller graph.
 *
 * # Safety
 * `component` has room for `n_owned` values, and no other thread uses the graph's plan.
 */
int graphcomm_wcc(const graphcomm_graph *graph, uint64_t *component);

/**
 * Collective. Sets `community[v]` to the label of owned vertex v after so many rounds, in each of
 * which every vertex takes the least of its neighbours' commonest labels. Labels start as the ids.
 * The graph is undirected or has in-edges. Loops are ignored, and a repeated edge counts once.
 *
 * A neighbour in both directions counts twice.
 *
 * - Method: a vertex counts labels only after a neighbour's has changed.
 * - Messages: two halo exchanges and an allreduce for each iteration.
 * - Memory: 17 bytes for each vertex or ghost.
 *
 * # Safety
 * `community` has room for `n_owned` values, and no other thread uses the graph's plan.
 */
int graphcomm_cdlp(const graphcomm_graph *graph, int iterations, uint64_t *community);

/**
 * Collective. Sets `coefficient[v]` to the share of the ordered pairs of owned vertex v's
 * neighbours that an edge joins. The graph is undirected or has in-edges. Loops are ignored, and a
 * repeated edge counts once.
 *
 * - Method: each triangle is found once, by the owner of its corner of lowest degree.
 * - Messages: one `graphcomm_halo_updatev` of the ghosts' neighbours of higher degree, or two in a
 *   directed graph, and two halo exchanges.
 * - Memory: about 40 bytes for each vertex or ghost and 4 more for each thread, up to 8 for each
 *   edge, and 12 for each of those neighbours.
 *
 * # Safety
 * `coefficient` has room for `n_owned` values, and no other thread uses the graph's plan.
 */
int graphcomm_lcc(const graphcomm_graph *graph, double *coefficient);

/**
 * Collective. Sets `rank[v]` to the PageRank of owned vertex v after so many iterations, or fewer
 * once the ranks change by less than `tolerance` in sum. It uses the graph's weights, if it has
 * them. The graph is undirected or has in-edges. Loops are ignored. A repeated edge counts once,
 * and is an error in a graph with weights.
 *
 * `damping` is from 0 to 1, and usually 0.85. A tolerance of 0 never stops it early. A vertex
 * passes its rank on in proportion to the weights, which must be finite and not negative. The rank
 * of vertices without out-edges is spread over all.
 *
 * - Messages: one halo update and one allreduce for each iteration.
 * - Memory: 16 bytes for each vertex or ghost, and with weights 8 more for each vertex.
 *
 * # Safety
 * `rank` has room for `n_owned` values, and no other thread uses the graph's plan.
 */
int graphcomm_pagerank(const graphcomm_graph *graph,
                       double damping,
                       double tolerance,
                       int iterations,
                       double *rank);

/**
 * Collective. Finds communities of high modularity in an undirected graph, by the Louvain method.
 * Each is connected, and `community[v]` becomes the least id in that of owned vertex v. A
 * `resolution` of 1 gives the usual modularity, and a higher one smaller communities. It uses the
 * graph's weights, if it has them. `modularity` may be null.
 *
 * Weights must be finite and not negative, and those of repeated edges add up. If all the weights
 * are 0, every vertex stays alone and the modularity is 0.
 *
 * - Method: vertices move in sweeps of eight batches. The communities are contracted level by
 *   level, and each level is refined on the way back. One rank takes a level with up to 65,536
 *   edges. A graph with up to 2^20 edges gets the best of four tries.
 * - Messages: a listed update, a push and a fetch for each batch, and a contraction for each
 *   level.
 * - Memory: about 150 bytes for each vertex or ghost, and the smaller graphs.
 *
 * # Safety
 * `community` has room for `n_owned` values, and no other thread uses the graph's plan.
 */
int graphcomm_louvain(const graphcomm_graph *graph,
                      double resolution,
                      uint64_t *community,
                      double *modularity);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_KERNELS_H */
