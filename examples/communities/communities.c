// Finds a graph's communities, writes them, and then looks at the graph between them.
// Usage: mpiexec -n RANKS communities GRAPH OUTPUT
#include <graphcomm/graphcomm.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int status) {
  if (status != MPI_SUCCESS) graphcomm_abort(graphcomm_last_error());
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("Usage: mpiexec -n RANKS communities GRAPH OUTPUT\n", stderr);
    return 1;
  }
  MPI_Init(&argc, &argv);
  graphcomm_graph *g, *between;
  const unsigned options = GRAPHCOMM_GRAPH_UNDIRECTED | GRAPHCOMM_GRAPH_WEIGHTS_IF_ANY;
  check(graphcomm_graph_load(MPI_COMM_WORLD, argv[1], options, &g));

  uint64_t *community = malloc(g->n_owned * sizeof *community);
  double modularity;
  check(graphcomm_louvain(g, 1.0, community, &modularity));
  check(graphcomm_graph_write(g, argv[2], GRAPHCOMM_VERTEX_ID, community));
  check(graphcomm_graph_contract(g, community, &between));

  int rank;
  MPI_Comm_rank(g->comm, &rank);
  if (rank == 0) printf("%lld communities, modularity %.4f\n", (long long)between->n, modularity);
  free(community);
  check(graphcomm_graph_free(&between));
  check(graphcomm_graph_free(&g));
  return MPI_Finalize();
}
