// Small communicators with a topology, on the first ranks of MPI_COMM_WORLD and never reordered.
// Each builder is collective over the world, and gives MPI_COMM_NULL to the ranks left over.
#ifndef GRAPHCOMM_TESTS_TOPOLOGIES_H
#define GRAPHCOMM_TESTS_TOPOLOGIES_H

#include "check.h"

#define NONE MPI_PROC_NULL
#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

// GCC takes Open MPI's sentinels for arrays of no length, unless it cannot see their values.
static inline int *opaque(int *pointer) {
  int *volatile hidden = pointer;
  return hidden;
}

static inline MPI_Comm first_ranks(int size) {
  REQUIRE(size <= check_size());
  MPI_Comm comm;
  MPI_Comm_split(MPI_COMM_WORLD, check_rank() < size ? 0 : MPI_UNDEFINED, 0, &comm);
  return comm;
}

static inline void release(MPI_Comm comm) {
  if (comm != MPI_COMM_NULL) MPI_Comm_free(&comm);
}

static inline MPI_Comm grid(int dimensions, const int *sizes, int periodic) {
  const int periods[] = {periodic, periodic, periodic};
  MPI_Comm comm;
  MPI_Cart_create(MPI_COMM_WORLD, dimensions, sizes, periods, 0, &comm);
  return comm;
}

static inline MPI_Comm ring(int size) { return grid(1, &size, 1); }

typedef struct {
  int from, to, weight; // either end may be NONE
} edge_t;

// Each rank lists its edges in the order given.
static inline MPI_Comm distributed_graph(int size, const edge_t *edges, int count, bool weighted) {
  enum { MOST = 256 };
  REQUIRE(count <= MOST);
  MPI_Comm base = first_ranks(size), comm;
  if (base == MPI_COMM_NULL) return base;
  int in = 0, out = 0, from[MOST] = {0}, to[MOST] = {0}, weights[2][MOST] = {{0}};
  for (const edge_t *edge = edges; edge < edges + count; edge++) {
    if (edge->to == check_rank()) weights[0][in] = edge->weight, from[in++] = edge->from;
    if (edge->from == check_rank()) weights[1][out] = edge->weight, to[out++] = edge->to;
  }
  MPI_Dist_graph_create_adjacent(base, in, from, weighted ? weights[0] : opaque(MPI_UNWEIGHTED),
                                 out, to, weighted ? weights[1] : opaque(MPI_UNWEIGHTED),
                                 MPI_INFO_NULL, 0, &comm);
  release(base);
  return comm;
}

// Rank 0 has the source 2 (weight 7), and the destinations 1 and 2 (weights 5 and 6).
static inline MPI_Comm weighted_triangle(void) {
  const edge_t edges[] = {{0, 1, 5}, {0, 2, 6}, {2, 0, 7}};
  return distributed_graph(3, edges, LENGTH(edges), true);
}

static inline MPI_Comm unweighted_pair(void) {
  const edge_t edges[] = {{0, 1, 0}, {1, 0, 0}};
  return distributed_graph(2, edges, LENGTH(edges), false);
}

// An MPI_GRAPH with the lists [2, 1, 1], [0, 0] and [0, 2].
static inline MPI_Comm multigraph(void) {
  const int ends[] = {3, 5, 7}, neighbors[] = {2, 1, 1, 0, 0, 0, 2};
  MPI_Comm comm;
  MPI_Graph_create(MPI_COMM_WORLD, 3, ends, neighbors, 0, &comm);
  return comm;
}

#endif
