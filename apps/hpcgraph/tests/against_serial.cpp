// Every analytic on seeded random graphs, beside a slow and obvious serial version.
#include <algorithm>
#include <map>
#include <set>

#include "../analytics.h"
#include "../results.h"
#include "check.h"

int procid, nprocs;
bool verbose, debug, verify, output;

namespace {

struct Edge {
  uint64_t source, target;
};

struct Serial {
  uint64_t n;
  std::vector<Edge> edges;

  // Floyd and Warshall's. No path is n long, so n stands for none.
  std::vector<Values> distances(bool undirected) const {
    std::vector<Values> d(n, Values(n, n));
    for (const Edge &edge : edges) {
      d[edge.source][edge.target] = 1;
      if (undirected) d[edge.target][edge.source] = 1;
    }
    for (uint64_t v = 0; v < n; ++v) d[v][v] = 0;
    for (uint64_t via = 0; via < n; ++via)
      for (Values &from : d)
        for (uint64_t to = 0; to < n; ++to) from[to] = std::min(from[to], from[via] + d[via][to]);
    return d;
  }

  std::vector<double> pagerank(int iterations) const {
    const auto size = static_cast<double>(n);
    std::vector<double> ranks(n, 1 / size), degrees(n, 0);
    for (const Edge &edge : edges) ++degrees[edge.source];
    for (int i = 0; i < iterations; ++i) {
      double base = 0.15 / size;
      for (uint64_t v = 0; v < n; ++v) base += degrees[v] == 0 ? 0.85 * ranks[v] / size : 0;
      std::vector<double> next(n, base);
      for (const Edge &e : edges) next[e.target] += 0.85 * ranks[e.source] / degrees[e.source];
      ranks = next;
    }
    return ranks;
  }

  Values labels(int iterations) const {
    using Votes = std::map<uint64_t, int>;
    Values labels(n);
    for (uint64_t v = 0; v < n; ++v) labels[v] = v;
    for (int i = 0; i < iterations; ++i) {
      std::vector<Votes> votes(n);
      for (const Edge &edge : edges) {
        ++votes[edge.source][labels[edge.target]];
        ++votes[edge.target][labels[edge.source]];
      }
      for (uint64_t v = 0; v < n; ++v) {
        ++votes[v][labels[v]];
        int most = 0;
        for (const auto &vote : votes[v])
          if (vote.second > most) std::tie(labels[v], most) = vote;
      }
    }
    return labels;
  }

  // Peels off a vertex of the lowest degree, again and again.
  Values cores() const {
    std::map<uint64_t, std::set<uint64_t>> left;
    for (const Edge &edge : edges) {
      if (edge.source == edge.target) continue;
      left[edge.source].insert(edge.target);
      left[edge.target].insert(edge.source);
    }
    Values cores(n, 0);
    for (uint64_t core = 0; !left.empty();) {
      auto lowest = left.begin();
      for (auto other = left.begin(); other != left.end(); ++other)
        if (other->second.size() < lowest->second.size()) lowest = other;
      cores[lowest->first] = core = std::max<uint64_t>(core, lowest->second.size());
      for (const uint64_t neighbour : lowest->second) left[neighbour].erase(lowest->first);
      left.erase(lowest);
    }
    return cores;
  }
};

Serial random_graph(uint64_t seed) {
  rng_t rng = rng_seeded(seed);
  Serial serial = {1 + rng_below(&rng, seed % 2 ? 8 : 120), {}};
  serial.edges.resize(1 + rng_below(&rng, serial.n * (1 + seed % 5)));
  for (Edge &edge : serial.edges) edge = {rng_below(&rng, serial.n), rng_below(&rng, serial.n)};
  return serial;
}

void build(const Serial &serial, const Graph &graph) {
  graph_gen_data_t edges;
  edges.n = serial.n;
  edges.m = serial.edges.size();
  edges.n_offset = serial.n * procid / nprocs;
  edges.n_local = serial.n * (procid + 1) / nprocs - edges.n_offset;
  edges.m_local_read = procid == 0 ? edges.m : 0;
  edges.gen_edges = static_cast<uint64_t *>(malloc(edges.m * 2 * sizeof(uint64_t)));
  memcpy(edges.gen_edges, serial.edges.data(), edges.m * sizeof(Edge));
  init_comm_data(graph.comm);
  exchange_out_edges(&edges, graph.comm);
  exchange_in_edges(&edges, graph.comm);
  create_graph(&edges, graph.g);
  relabel_edges(graph.g);
  get_max_degree_vert(graph.g);
  init_queue_data(graph.g, graph.q);
}

void check_owned(const Graph &graph, const Values &got, const Values &want) {
  for (uint64_t v = 0; v < graph.g->n_local; ++v) CHECK_EQ(got[v], want[graph.g->local_unmap[v]]);
}

void check_searches(const Graph &graph, const std::vector<Values> &distances, uint64_t root) {
  const uint64_t n = graph.g->n;
  Values from_root = distances[root];
  std::replace(from_root.begin(), from_root.end(), n, uint64_t{NULL_KEY});
  check_owned(graph, breadth_first_search(graph, root, Direction::out).distances, from_root);
  double harmonic = 0;
  for (const Values &from : distances)
    if (from[root] > 0 && from[root] < n) harmonic += 1 / static_cast<double>(from[root]);
  CHECK_NEAR(harmonic_centrality(graph, root), harmonic, 1e-10);
}

// If each label is in its vertex's component, and there are as many labels as components, the two
// partitions are the same.
void check_components(const Graph &graph, const Values &labels, const std::vector<Values> &d) {
  const uint64_t n = graph.g->n;
  const auto together = [&](uint64_t a, uint64_t b) { return d[a][b] < n && d[b][a] < n; };
  for (uint64_t v = 0; v < graph.g->n_local; ++v)
    CHECK(together(graph.g->local_unmap[v], labels[v]));
  std::map<uint64_t, uint64_t> sizes;
  uint64_t largest = 0;
  for (uint64_t v = 0; v < n; ++v) {
    uint64_t first = 0;
    while (!together(v, first)) ++first;
    largest = std::max(largest, ++sizes[first]);
  }
  const Groups groups = count_groups(graph, labels);
  CHECK_EQ(groups.count, sizes.size());
  CHECK_EQ(groups.largest, largest);
}

void check_pagerank(const Graph &graph, const std::vector<double> &want) {
  const std::vector<double> got = pagerank(graph, 20);
  for (uint64_t v = 0; v < graph.g->n_local; ++v)
    CHECK_NEAR(got[v], want[graph.g->local_unmap[v]], 1e-14);
  const Top top = top_vertex(graph, got);
  CHECK_NEAR(top.value, *std::max_element(want.begin(), want.end()), 1e-14);
  CHECK_NEAR(top.value, want[top.vertex], 1e-14);
}

void check_graph(const Serial &serial) {
  dist_graph_t g;
  mpi_data_t comm;
  queue_data_t q;
  const Graph graph = {&g, &comm, &q};
  build(serial, graph);
  const std::vector<Values> distances = serial.distances(false);
  check_searches(graph, distances, g.max_degree_vert);
  check_searches(graph, distances, g.n - 1);
  check_components(graph, weak_components(graph), serial.distances(true));
  check_components(graph, strong_components(graph), distances);
  check_pagerank(graph, serial.pagerank(20));
  check_owned(graph, propagate_labels(graph, 5), serial.labels(5));
  check_owned(graph, core_numbers(graph), serial.cores());
  clear_queue_data(&q);
  clear_graph(&g);
  clear_comm_data(&comm);
}

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  procid = check_rank();
  nprocs = check_size();
  for (int seed = 20 * nprocs; seed < 20 * (nprocs + 1); ++seed) {
    check_case("seed %d", seed);
    check_graph(random_graph(seed));
  }
  return check_finish();
}
