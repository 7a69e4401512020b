#include "inputs.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

Input make_input(Shape shape, uint64_t scale, bool hashes_ids, rng_t *rng) {
  Input input;
  auto id = [&](uint64_t v) {
    rng_t hash = rng_seeded(v);
    return !hashes_ids ? v : v == 0 ? UINT64_MAX : rng_next(&hash);
  };
  // Even, with zeros among them, or over hundreds of powers of two.
  const uint64_t weights = rng_below(rng, 3);
  auto add = [&](uint64_t v, uint64_t u) {
    const double wide = std::ldexp(1, rng_between(rng, -300, 300));
    const double weight[] = {rng_unit(rng), (double)rng_below(rng, 3), wide};
    input.add(id(v), id(u), weight[weights]);
  };
  auto any = [&](uint64_t n) { return rng_below(rng, n); };
  const uint64_t sizes[SHAPES] = {0, 0, 1, 250, 1500, 1000, 400, 80, 240};
  const uint64_t side = (uint64_t)(11 * std::sqrt(scale));
  for (uint64_t i = 0; i < sizes[shape] * scale; i++) {
    const uint64_t v = any(200 * scale), u = any(200 * scale);
    if (shape == ONE_EDGE || shape == PATH) add(i, i + 1);
    if (shape == SPARSE) add(v, u);
    if (shape == SKEWED) add(any(any(v + 1) + 1), any(u + 1));
    if (shape == CLIQUES) add(v, i % 50 ? v / 10 * 10 + u % 10 : u);
    if (shape == HUB) i % 3 ? add(7, u) : add(v, i % 2 ? 7 : u);
    if (shape == GRID && (i % 2 || (i / 2 + 1) % side)) add(i / 2, i / 2 + (i % 2 ? side : 1));
  }
  for (uint64_t v = 0; v < 3 && shape != NOTHING; v++) input.vertices.insert(id(1000 * scale + v));
  return input;
}

// The edges are dealt to all ranks but the first.
graphcomm_graph *create(MPI_Comm comm, const Input &input, unsigned options) {
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  std::vector<uint64_t> sources, targets, vertices;
  std::vector<double> weights;
  for (size_t e = 0; e < input.edges.size(); e++) {
    if (rank != size - 1 - (int)(e % std::max(size - 1, 1))) continue;
    sources.push_back(input.edges[e].source);
    targets.push_back(input.edges[e].target);
    weights.push_back(input.edges[e].weight);
  }
  if (rank == 0) vertices.assign(input.vertices.begin(), input.vertices.end());
  const graphcomm_edges edges = {
      (int64_t)sources.size(),  sources.data(),
      targets.data(),           options & GRAPHCOMM_GRAPH_WEIGHTS ? weights.data() : nullptr,
      (int64_t)vertices.size(), vertices.data()};
  graphcomm_graph *g;
  REQUIRE(CHECK_OK(graphcomm_graph_create(comm, &edges, options, &g)));
  return g;
}

Input read_input(const std::string &path) {
  const std::string kind = path.substr(path.rfind('.'));
  std::ifstream file(path);
  REQUIRE(file);
  Input input;
  input.has_weights = kind == ".konect";
  bool is_symmetric = false, wants_header = kind == ".mtx" || kind == ".graph";
  uint64_t row = 0;
  for (std::string line; std::getline(file, line);) {
    is_symmetric |= line.find("MatrixMarket") == 2 && line.find("symmetric") != std::string::npos;
    if (line[0] == '%' || line[0] == '#') continue;
    std::istringstream words(line);
    uint64_t v = 0, u = 0;
    double weight = 1;
    if (wants_header) {
      for (words >> v; v > 0; v--) input.vertices.insert(v);
      wants_header = false;
    } else if (kind == ".graph") {
      for (row++; words >> u;) input.add(row, u, 1);
    } else if (words >> v >> u) {
      if (input.has_weights) words >> weight;
      input.add(v, u, weight);
      if (is_symmetric) input.add(u, v, weight);
    }
  }
  return input;
}

void on_every_count(const std::function<void(MPI_Comm comm, int ranks)> &body) {
  for (int split = 0; split <= check_size() / 2; split++) {
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, check_rank() < split, 0, &comm);
    body(comm, check_rank() < split ? split : check_size() - split);
    MPI_Comm_free(&comm);
  }
}

void refused(int status, int expected, const char *cause) {
  check_case("%s", cause);
  CHECK_EQ(status, expected);
  CHECK_CONTAINS(graphcomm_last_error(), cause);
  const uint64_t mine = std::hash<std::string>()(graphcomm_last_error());
  uint64_t common;
  MPI_Allreduce(&mine, &common, 1, MPI_UINT64_T, MPI_BAND, MPI_COMM_WORLD);
  CHECK_EQ(common, mine);
}
