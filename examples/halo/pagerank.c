// Every value changes in every iteration, so all are sent, while other work goes on.
#include "analytics.h"

static const double damping = 0.85;

// The total rank of the vertices that have no out-edge to share it along.
static double stranded_rank(const dist_graph_t *g, const double *ranks) {
  double sum = 0;
  for (uint64_t v = 0; v < g->n_local; v++)
    if (out_degree(g, v) == 0) sum += ranks[v];
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

double *pagerank(const dist_graph_t *g, graphcomm_halo *halo, int iterations) {
  const double n = (double)g->n;
  double *ranks = allocate(g->n_local, sizeof *ranks);
  double *shares = allocate(g->n_total, sizeof *shares);
  for (uint64_t v = 0; v < g->n_local; v++) ranks[v] = 1 / n;

  for (int iteration = 0; iteration < iterations; iteration++) {
    for (uint64_t v = 0; v < g->n_local; v++)
      if (out_degree(g, v) > 0) shares[v] = ranks[v] / (double)out_degree(g, v);

    graphcomm_halo_request request;
    require(graphcomm_halo_update_begin(halo, MPI_DOUBLE, shares, shares + g->n_local, &request));
    const double base = (1 - damping + damping * stranded_rank(g, ranks)) / n;
    require(graphcomm_halo_end(halo, request));

    for (uint64_t v = 0; v < g->n_local; v++) {
      double incoming = 0;
      for (uint64_t i = 0; i < in_degree(g, v); i++) incoming += shares[in_vertices(g, v)[i]];
      ranks[v] = base + damping * incoming;
    }
  }
  free(shares);
  return ranks;
}
