/* Generated from src/abi/partition by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_PARTITION_H
#define GRAPHCOMM_GENERATED_PARTITION_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "graph.h"

/**
 * A rank's part of an undirected graph without loops or repeated edges.
 */
typedef struct graphcomm_detail_numbered_graph {
  MPI_Comm comm;
  int64_t n_owned;
  /**
   * The rows, as in `graphcomm_rows`.
   */
  const int64_t *start;
  const uint32_t *neighbor;
  /**
   * For each local index. The vertices are numbered through the ranks in rank order, from 0.
   */
  const uint64_t *number;
} graphcomm_detail_numbered_graph;

/**
 * Collective. Sets the new owner of each owned vertex. Gives null, or why it has failed.
 */
typedef const char *(*graphcomm_detail_partitioner)(const struct graphcomm_detail_numbered_graph *graph,
                                                    double imbalance,
                                                    int *new_owner);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * `graphcomm_graph_partition` with this partitioner.
 *
 * # Safety
 * `new_owner` has room for `n_owned` ranks, and the partitioner does as its type says.
 */
int graphcomm_detail_partition(const graphcomm_graph *graph,
                               double imbalance,
                               int *new_owner,
                               graphcomm_detail_partitioner partitioner);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_PARTITION_H */
