/* The call of the adapter `scotch`. Link with GraphComm::scotch, or graphcomm-scotch of pkg-config.
 */
#ifndef GRAPHCOMM_PARTITION_H
#define GRAPHCOMM_PARTITION_H

#include "generated/graph.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Collective. Sets `new_owner[v]`, for each owned vertex v, to owners for
 * `graphcomm_graph_repartition` that cut few edges. A rank gets about as many vertices as the mean
 * times 1 + `imbalance` at most. The edges' weights, directions and repeats play no part. The
 * same graph on as many ranks gets the same owners.
 *
 * - Memory: beside PT-Scotch's own, a second graph, unless this one is undirected and was made with
 *   `GRAPHCOMM_GRAPH_DROP_LOOPS` and a merge.
 * - Limit: a PT-Scotch with 32-bit integers, such as Debian's default one, takes fewer than 2^31
 *   vertices and directed edges on all ranks together. A larger graph is refused.
 */
int graphcomm_graph_partition(const graphcomm_graph *graph, double imbalance, int *new_owner);

#ifdef __cplusplus
}
#endif

#endif
