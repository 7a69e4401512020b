#include "analytics.h"
#include "fixed_halo.h"

namespace {

constexpr double damping = 0.85;

// Divides each rank among the vertex's out-edges. Returns the total rank of vertices with none.
double share_out(const dist_graph_t *g, const std::vector<double> &ranks,
                 std::vector<double> &shares) {
  double stranded = 0;
#pragma omp parallel for reduction(+ : stranded)
  for (uint64_t vertex = 0; vertex < g->n_local; ++vertex) {
    const uint64_t degree = out_degree(g, vertex);
    if (degree == 0)
      stranded += ranks[vertex];
    else
      shares[vertex] = ranks[vertex] / static_cast<double>(degree);
  }
  MPI_Allreduce(MPI_IN_PLACE, &stranded, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return stranded;
}

} // namespace

std::vector<double> pagerank(const Graph &graph, uint64_t iterations) {
  const dist_graph_t *g = graph.g;
  const auto n = static_cast<double>(g->n);
  const FixedHalo halo(graph, FixedHalo::Kind::doubles_along_out_edges);
  std::vector<double> ranks(g->n_local, 1 / n);
  std::vector<double> shares(g->n_total);
  for (uint64_t iteration = 0; iteration < iterations; ++iteration) {
    const double base = (1 - damping + damping * share_out(g, ranks, shares)) / n;
    halo.update(shares);
#pragma omp parallel for schedule(guided)
    for (uint64_t vertex = 0; vertex < g->n_local; ++vertex) {
      double incoming = 0;
      for_each_neighbour(g, vertex, Direction::in,
                         [&](uint64_t source) { incoming += shares[source]; });
      ranks[vertex] = base + damping * incoming;
    }
  }
  return ranks;
}
