// Louvain's communities are connected, are named by their least ids and have the modularity that it
// reports. Where the best communities are known, it finds them.
#include <map>

#include "inputs.h"
#include "serial.h"

namespace {

typedef std::map<uint64_t, uint64_t> Communities;

// By the definition, with each edge in both rows and a loop in one.
double modularity_of(const Input &input, bool weighted, Communities community, double resolution) {
  double total = 0, inner = 0, expected = 0;
  std::map<uint64_t, double> totals;
  for (const Edge &edge : input.edges) {
    const double weight = weighted ? edge.weight : 1;
    const int entries = edge.source == edge.target ? 1 : 2;
    total += entries * weight;
    if (community[edge.source] == community[edge.target]) inner += entries * weight;
    totals[community[edge.source]] += weight;
    totals[community[edge.target]] += (entries - 1) * weight;
  }
  if (total == 0) return 0;
  for (const auto &it : totals) expected += std::pow(it.second / total, 2);
  return inner / total - resolution * expected;
}

// Gives the modularity.
double check_result(MPI_Comm comm, const Input &input, bool weighted, double resolution,
                    Communities *found) {
  const unsigned options = GRAPHCOMM_GRAPH_UNDIRECTED | (weighted ? GRAPHCOMM_GRAPH_WEIGHTS : 0);
  graphcomm_graph *g = create(comm, input, options);
  std::vector<uint64_t> mine(g->n_owned), again(g->n_owned), all(g->n);
  const std::vector<uint64_t> ids(input.vertices.begin(), input.vertices.end());
  double modularity = NAN;
  REQUIRE(CHECK_OK(graphcomm_louvain(g, resolution, mine.data(), &modularity)));
  if (g->n < 1000 && resolution > 1)
    CHECK(!graphcomm_louvain(g, resolution, again.data(), nullptr) && mine == again);
  CHECK_OK(graphcomm_graph_fetch(g, MPI_UINT64_T, mine.data(), g->n, ids.data(), all.data()));
  CHECK_OK(graphcomm_graph_free(&g));

  Communities &community = *found, alone;
  for (size_t v = 0; v < ids.size(); v++) community[ids[v]] = all[v], alone[ids[v]] = ids[v];
  Serial within(input.vertices);
  for (const Edge &edge : input.edges)
    if (community[edge.source] == community[edge.target]) within.add(edge.source, edge.target, 1);
  within.finish();
  CHECK(within.wcc() == all);
  CHECK_NEAR(modularity, modularity_of(input, weighted, community, resolution), 1e-9);
  CHECK(modularity >= modularity_of(input, weighted, alone, resolution) - 1e-9);
  return modularity;
}

} // namespace

void check_louvain(MPI_Comm comm, const Input &input, int variant) {
  const double resolutions[] = {1, 0.5, 3, 1, 0};
  Communities found;
  check_result(comm, input, variant % 2, resolutions[variant % 5], &found);
}

// Groups of 100 vertices, with enough edges for the ranks to share the first level. With weights,
// the edges between the groups are the most, but the lightest.
void check_planted_communities(MPI_Comm comm, uint64_t groups, bool weighted) {
  check_case("%d planted communities, %s", (int)groups, weighted ? "weighted" : "unweighted");
  rng_t rng = rng_seeded(groups);
  Input input;
  Communities planted, found;
  for (uint64_t v = 0; v < 100 * groups; v++) {
    planted[v] = v % groups;
    for (int e = 0; e < 8; e++) input.add(v, v % groups + groups * rng_below(&rng, 100), 5);
    for (int e = 0; e < (weighted ? 10 : 2); e++) input.add(v, rng_below(&rng, 100 * groups), 0.5);
  }
  const double modularity = check_result(comm, input, weighted, 1, &found);
  CHECK(modularity >= modularity_of(input, weighted, planted, 1) - 1e-3);
}
