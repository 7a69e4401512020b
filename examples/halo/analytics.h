// PageRank and weak components on a halo plan. Arrays go by local index: the owned vertices, then
// the ghosts.
#ifndef HALO_ANALYTICS_H
#define HALO_ANALYTICS_H

#include <graphcomm/hpcgraph.h>

// Ends the job unless the graphcomm call succeeded.
static inline void require(int status) {
  if (status != MPI_SUCCESS) graphcomm_abort(graphcomm_last_error());
}

static inline void *allocate(size_t count, size_t size) {
  void *block = calloc(count + 1, size);
  if (block) return block;
  fputs("out of memory\n", stderr);
  MPI_Abort(MPI_COMM_WORLD, 1);
  abort();
}

void load_graph(char *file, mpi_data_t *comm, dist_graph_t *g);

// The results are from malloc. This one has a rank for each owned vertex.
double *pagerank(const dist_graph_t *g, graphcomm_halo *halo, int iterations);

// For each local index, the lowest global id in the vertex's weak component.
uint64_t *weak_components(const dist_graph_t *g, graphcomm_halo *halo);

#endif
