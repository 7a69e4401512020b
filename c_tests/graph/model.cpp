#include "model.h"

#include <algorithm>
#include <set>

namespace {

uint64_t id_of(Naming naming, uint64_t vertex) {
  rng_t hash = rng_seeded(vertex);
  switch (naming) {
  case SHIFTED:
    return vertex + (1ULL << 40);
  case HOLES:
    return 1 + vertex + vertex / 2;
  case HASHED:
    return vertex == 1 ? UINT64_MAX : vertex == 2 ? 0 : rng_next(&hash);
  case CLUSTERS:
    return (vertex % 3) << 62 | vertex;
  default:
    return vertex;
  }
}

void tidy(Row &row, unsigned options) {
  std::sort(row.begin(), row.end());
  if (!(options & (GRAPHCOMM_GRAPH_MERGE_MIN | GRAPHCOMM_GRAPH_MERGE_SUM))) return;
  Row merged;
  for (const auto &entry : row) {
    if (merged.empty() || merged.back().first != entry.first)
      merged.push_back(entry);
    else if (options & GRAPHCOMM_GRAPH_MERGE_SUM)
      merged.back().second += entry.second;
  }
  row = merged;
}

bool builds_in_rows(unsigned options) {
  return (options & GRAPHCOMM_GRAPH_IN_EDGES) && !(options & GRAPHCOMM_GRAPH_UNDIRECTED);
}

void check_rows(const graphcomm_graph *graph, const graphcomm_rows &rows, const Model &model,
                const std::map<uint64_t, Row> &expected, std::set<uint64_t> &neighbors) {
  REQUIRE(rows.start);
  REQUIRE((rows.weight != nullptr) == model.has_weights);
  CHECK_EQ(rows.start[0], 0);
  for (int64_t v = 0; v < graph->n_owned; v++) {
    Row row;
    for (int64_t at = rows.start[v]; at < rows.start[v + 1]; at++) {
      REQUIRE(rows.neighbor[at] < graph->n_owned + graph->n_ghost);
      const uint64_t id = graph->id[rows.neighbor[at]];
      if (model.options & GRAPHCOMM_GRAPH_SORTED) CHECK(row.empty() || row.back().first <= id);
      row.emplace_back(id, rows.weight ? rows.weight[at] : 0);
      if (rows.neighbor[at] >= graph->n_owned) neighbors.insert(id);
    }
    std::sort(row.begin(), row.end());
    CHECK(row == expected.at(graph->id[v]));
  }
}

} // namespace

Listing random_listing(rng_t *rng, Naming naming, Wiring wiring, uint64_t vertices, size_t edges) {
  Listing listing;
  listing.has_weights = rng_below(rng, 2);
  const uint64_t hub = rng_below(rng, vertices);
  for (size_t i = 0; i < (wiring == NO_EDGES ? 0 : edges); i++) {
    uint64_t source = rng_below(rng, vertices), target = rng_below(rng, vertices);
    if (wiring == HUB && i % 8) (i % 8 == 1 ? target : source) = hub;
    if (wiring == REPEATS) target = (source + rng_below(rng, 3)) % vertices;
    if (wiring == PATH) source = i % vertices, target = source + 1;
    const double weight = listing.has_weights ? rng_unit(rng) - 0.25 : 0;
    listing.edges.push_back({id_of(naming, source), id_of(naming, target), weight});
  }
  for (uint64_t count = rng_below(rng, 2) ? rng_below(rng, vertices) : 0; count > 0; count--)
    listing.vertices.push_back(id_of(naming, rng_below(rng, vertices + vertices / 4)));
  return listing;
}

graphcomm_graph *create(const Listing &listing, Dealing dealing, unsigned options) {
  const size_t rank = check_rank(), size = check_size();
  auto is_mine = [&](size_t at, size_t total) {
    const size_t even = at * size / total;
    return rank == (dealing == EVENLY ? even : dealing == TO_LAST ? size - 1 : even / 2 * 2);
  };
  std::vector<uint64_t> sources, targets, vertices;
  std::vector<double> weights;
  for (size_t at = 0; at < listing.edges.size(); at++) {
    if (!is_mine(at, listing.edges.size())) continue;
    sources.push_back(listing.edges[at].source);
    targets.push_back(listing.edges[at].target);
    weights.push_back(listing.edges[at].weight);
  }
  for (size_t at = 0; at < listing.vertices.size(); at++)
    if (is_mine(at, listing.vertices.size())) vertices.push_back(listing.vertices[at]);
  // Ranks without edges pass null, except that some rank must say that there are weights.
  if (rank == 0) weights.push_back(0);
  const graphcomm_edges edges = {
      (int64_t)sources.size(),  sources.data(),
      targets.data(),           listing.has_weights ? weights.data() : nullptr,
      (int64_t)vertices.size(), vertices.data()};
  graphcomm_graph *graph = nullptr;
  REQUIRE(graphcomm_graph_create(MPI_COMM_WORLD, &edges, options, &graph) == MPI_SUCCESS);
  return graph;
}

graphcomm_graph *isolated(uint64_t count, uint64_t step) {
  Listing listing;
  for (uint64_t i = 0; i < count; i++) listing.vertices.push_back(i * step);
  return create(listing, EVENLY, 0);
}

Model::Model(const Listing &listing, unsigned options)
    : options(options), has_weights(listing.has_weights) {
  for (const uint64_t id : listing.vertices) out[id];
  for (const Edge &edge : listing.edges) {
    Row &forward = out[edge.source], &backward = out[edge.target];
    const bool is_loop = edge.source == edge.target;
    if (is_loop && (options & GRAPHCOMM_GRAPH_DROP_LOOPS)) continue;
    forward.emplace_back(edge.target, edge.weight);
    if (!is_loop && (options & GRAPHCOMM_GRAPH_UNDIRECTED))
      backward.emplace_back(edge.source, edge.weight);
  }
  for (auto &vertex : out) tidy(vertex.second, options);
  if (!builds_in_rows(options)) return;
  for (const auto &vertex : out) {
    in[vertex.first];
    for (const auto &entry : vertex.second)
      in[entry.first].emplace_back(vertex.first, entry.second);
  }
}

Owners gather_owners(const graphcomm_graph *graph) {
  const int mine = (int)graph->n_owned;
  std::vector<int> counts(check_size()), starts(check_size() + 1);
  MPI_Allgather(&mine, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
  for (size_t rank = 0; rank < counts.size(); rank++)
    starts[rank + 1] = starts[rank] + counts[rank];
  std::vector<uint64_t> ids(starts.back() + 1);
  MPI_Allgatherv(graph->id, mine, MPI_UINT64_T, ids.data(), counts.data(), starts.data(),
                 MPI_UINT64_T, MPI_COMM_WORLD);
  Owners owners;
  for (size_t rank = 0; rank < counts.size(); rank++)
    for (int at = starts[rank]; at < starts[rank + 1]; at++)
      CHECK(owners.emplace(ids[at], rank).second);
  return owners;
}

void check_against(const graphcomm_graph *graph, const Model &model) {
  const Owners owners = gather_owners(graph);
  REQUIRE(owners.size() == model.out.size());
  size_t edges = 0;
  for (const auto &vertex : model.out) {
    REQUIRE(owners.count(vertex.first));
    edges += vertex.second.size();
  }
  CHECK_EQ(graph->n, model.out.size());
  CHECK_EQ(graph->m, edges);
  CHECK(std::is_sorted(graph->id, graph->id + graph->n_owned));

  std::set<uint64_t> ghosts;
  check_rows(graph, graph->out, model, model.out, ghosts);
  const graphcomm_rows none = {};
  if (builds_in_rows(model.options))
    check_rows(graph, graph->in, model, model.in, ghosts);
  else if (model.options & GRAPHCOMM_GRAPH_UNDIRECTED)
    CHECK_BYTES(&graph->in, &graph->out, sizeof none);
  else
    CHECK_BYTES(&graph->in, &none, sizeof none);

  REQUIRE(graph->n_ghost == (int64_t)ghosts.size());
  const uint64_t *ghost_ids = graph->id + graph->n_owned;
  std::vector<std::pair<int, uint64_t>> layout;
  layout.reserve(ghosts.size());
  for (const uint64_t id : ghosts) layout.emplace_back(owners.at(id), id);
  std::sort(layout.begin(), layout.end());
  for (size_t j = 0; j < layout.size(); j++) {
    CHECK(layout[j].first != check_rank());
    CHECK(layout[j] == std::make_pair(graph->ghost_owner[j], ghost_ids[j]));
  }
  std::vector<uint64_t> mirrored(ghosts.size());
  CHECK_OK(graphcomm_halo_update(graph->halo, MPI_UINT64_T, graph->id, mirrored.data()));
  CHECK(std::equal(mirrored.begin(), mirrored.end(), ghost_ids));

  std::map<uint64_t, int64_t> indices;
  for (int64_t v = 0; v < graph->n_owned + graph->n_ghost; v++) indices[graph->id[v]] = v;
  for (const auto &vertex : model.out)
    for (const uint64_t id : {vertex.first, vertex.first - 1})
      CHECK_EQ(graphcomm_graph_find(graph, id), indices.count(id) ? indices[id] : -1);
}

void check_even_ranges(const graphcomm_graph *graph, const Model &model) {
  std::vector<size_t> loads(check_size());
  size_t total = 0, heaviest = 0;
  int previous = 0;
  for (const auto &owner : gather_owners(graph)) {
    CHECK(previous <= owner.second);
    previous = owner.second;
    size_t load = 1 + model.out.at(owner.first).size();
    if (!model.in.empty()) load += model.in.at(owner.first).size();
    loads[owner.second] += load;
    total += load;
    heaviest = std::max(heaviest, load);
  }
  // The ranges are chosen before edges are dropped or merged.
  const unsigned thinning =
      GRAPHCOMM_GRAPH_DROP_LOOPS | GRAPHCOMM_GRAPH_MERGE_MIN | GRAPHCOMM_GRAPH_MERGE_SUM;
  if (!(model.options & thinning))
    CHECK(loads[check_rank()] <= total / loads.size() * 11 / 10 + 2 * heaviest);
}

void check_fetch(const graphcomm_graph *graph, const Model &model, rng_t *rng) {
  rng_t mine = rng_seeded(rng_next(rng) + check_rank());
  std::vector<uint64_t> all, ids, owned;
  for (const auto &vertex : model.out) all.push_back(vertex.first);
  for (uint64_t count = rng_below(&mine, 3) * all.size(); count > 0; count--)
    ids.push_back(all[rng_below(&mine, all.size())]);
  for (int64_t v = 0; v < graph->n_owned; v++) owned.push_back(~graph->id[v]);
  std::vector<uint64_t> values(ids.size());
  CHECK_OK(graphcomm_graph_fetch(graph, MPI_UINT64_T, owned.data(), ids.size(), ids.data(),
                                 values.data()));
  for (size_t i = 0; i < ids.size(); i++) CHECK_EQ(values[i], ~ids[i]);
}

void check_write(const graphcomm_graph *graph, const Model &model) {
  std::vector<int64_t> degrees;
  for (int64_t v = 0; v < graph->n_owned; v++)
    degrees.push_back(graph->out.start[v + 1] - graph->out.start[v]);
  const std::string path = folder() + "/degrees";
  CHECK_OK(graphcomm_graph_write(graph, path.c_str(), MPI_INT64_T, degrees.data()));
  std::string expected;
  for (const auto &vertex : model.out)
    expected += std::to_string(vertex.first) + " " + std::to_string(vertex.second.size()) + "\n";
  CHECK(contents_of(path) == expected);
}
