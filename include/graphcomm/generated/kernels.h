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
 * # Safety
 * `depth` has room for `n_owned` values, and no other thread uses the graph's plan.
 */
int graphcomm_bfs(const graphcomm_graph *graph, uint64_t source, int64_t *depth);

/**
 * Collective. Sets `distance[v]` to the weight of a lightest path from `source` to owned vertex v,
 * or to infinity. The graph has weights, none of them negative.
 *
 * # Safety
 * `distance` has room for `n_owned` values, and no other thread uses the graph's plan.
 */
int graphcomm_sssp(const graphcomm_graph *graph, uint64_t source, double *distance);

/**
 * Collective. Sets `component[v]` to the least id in the weakly connected component of owned
 * vertex v.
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
 * # Safety
 * `community` has room for `n_owned` values, and no other thread uses the graph's plan.
 */
int graphcomm_cdlp(const graphcomm_graph *graph, int iterations, uint64_t *community);

/**
 * Collective. Sets `coefficient[v]` to the share of the ordered pairs of owned vertex v's
 * neighbours that an edge joins. The graph is undirected or has in-edges. Loops are ignored, and a
 * repeated edge counts once.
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
