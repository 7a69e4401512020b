// The six kernels of Graphalytics, each beside its serial definition.
#include "inputs.h"
#include "serial.h"

namespace {

// Frees the graph.
template <class T, class Run>
void compare(const Serial &serial, graphcomm_graph *g, const std::vector<T> &expected, Run run) {
  CHECK_EQ(g->n, serial.id.size());
  std::vector<T> values(g->n_owned, 77);
  CHECK_OK(run(g, values.data()));
  for (int64_t v = 0; v < g->n_owned; v++) {
    const T want = expected[serial.index(g->id[v])];
    if (values[v] != want &&
        !(std::is_floating_point<T>::value ? CHECK_NEAR((double)values[v] / (double)want, 1, 1e-11)
                                           : CHECK_EQ(values[v], want)))
      break;
  }
  CHECK_OK(graphcomm_graph_free(&g));
}

} // namespace

void check_kernels(const std::string &name, const Input &input, bool undirected, bool is_bare,
                   const Maker &make) {
  Serial serial(input.vertices);
  for (const Edge &edge : input.edges) {
    serial.add(edge.source, edge.target, edge.weight);
    if (undirected) serial.add(edge.target, edge.source, edge.weight);
  }
  serial.finish();
  auto graph = [&](const char *kernel, unsigned needs, unsigned likes) {
    check_case("%s on %s, %s", kernel, name.c_str(), undirected ? "undirected" : "directed");
    return make(needs | (is_bare ? 0 : likes) | (undirected ? GRAPHCOMM_GRAPH_UNDIRECTED : 0));
  };
  typedef const graphcomm_graph *G;
  const unsigned in_edges = GRAPHCOMM_GRAPH_IN_EDGES, weights = GRAPHCOMM_GRAPH_WEIGHTS;
  if (!serial.id.empty()) {
    const uint64_t source = input.edges.empty() ? serial.id[0] : input.edges[0].source;
    std::vector<int64_t> depth;
    for (double hops : serial.distances(source, false))
      depth.push_back(std::isinf(hops) ? INT64_MAX : (int64_t)hops);
    compare(serial, graph("bfs", 0, in_edges), depth,
            [&](G g, int64_t *values) { return graphcomm_bfs(g, source, values); });
    if (input.has_weights)
      compare(serial, graph("sssp", weights, 0), serial.distances(source, true),
              [&](G g, double *values) { return graphcomm_sssp(g, source, values); });
  }
  const int rounds = (int)(input.vertices.size() % 8);
  compare(serial, graph("pagerank", in_edges, SIMPLE), serial.pagerank(0.8, 0, rounds, false),
          [&](G g, double *values) { return graphcomm_pagerank(g, 0.8, 0, rounds, values); });
  if (input.has_weights)
    compare(serial,
            graph("weighted pagerank", in_edges | weights | GRAPHCOMM_GRAPH_MERGE_MIN, SIMPLE),
            serial.pagerank(0.7, 1e-2, 1000, true),
            [](G g, double *values) { return graphcomm_pagerank(g, 0.7, 1e-2, 1000, values); });
  compare(serial, graph("wcc", 0, 0), serial.wcc(), graphcomm_wcc);
  compare(serial, graph("cdlp", in_edges, SIMPLE), serial.cdlp(7 - rounds),
          [&](G g, uint64_t *values) { return graphcomm_cdlp(g, 7 - rounds, values); });
  compare(serial, graph("lcc", in_edges, SIMPLE), serial.lcc(), graphcomm_lcc);
}
