// Usage: mpiexec -n RANKS halo_analytics GRAPH
#include <inttypes.h>

#include "analytics.h"

static void report_pagerank(const dist_graph_t *g, graphcomm_halo *halo) {
  double *ranks = pagerank(g, halo, 20), highest = 0;
  for (uint64_t v = 0; v < g->n_local; v++)
    if (ranks[v] > highest) highest = ranks[v];
  MPI_Allreduce(MPI_IN_PLACE, &highest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (procid == 0) printf("highest PageRank: %.6g\n", highest);
  free(ranks);
}

static void report_components(const dist_graph_t *g, graphcomm_halo *halo) {
  uint64_t *labels = weak_components(g, halo), count = 0;
  for (uint64_t v = 0; v < g->n_local; v++) count += labels[v] == g->local_unmap[v];
  MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  if (procid == 0) printf("weak components: %" PRIu64 "\n", count);
  free(labels);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("Usage: mpiexec -n RANKS halo_analytics GRAPH\n", stderr);
    return 1;
  }
  MPI_Init(&argc, &argv);
  mpi_data_t comm;
  dist_graph_t g;
  load_graph(argv[1], &comm, &g);

  graphcomm_halo *halo;
  require(graphcomm_halo_create_from_graph(&g, &halo));
  report_pagerank(&g, halo);
  report_components(&g, halo);
  require(graphcomm_halo_free(&halo));

  clear_graph(&g);
  clear_comm_data(&comm);
  MPI_Finalize();
  return 0;
}
