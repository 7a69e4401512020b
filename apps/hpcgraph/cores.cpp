// k-core: a vertex's core number is the largest k such that k of its neighbours have at least k.
// Estimates start above every core number and fall until that holds.
#include <algorithm>

#include "analytics.h"
#include "settle.h"

namespace {

using Neighbours = std::vector<uint64_t>;

Neighbours distinct_neighbours(const dist_graph_t *g, uint64_t vertex) {
  Neighbours found;
  for_each_neighbour(g, vertex, Direction::both, [&](uint64_t neighbour) {
    if (neighbour != vertex) found.push_back(neighbour);
  });
  std::sort(found.begin(), found.end());
  return {found.begin(), std::unique(found.begin(), found.end())};
}

uint64_t supported_core(const Neighbours &neighbours, const Values &cores, uint64_t estimate) {
  uint64_t core = std::min<uint64_t>(estimate, neighbours.size());
  std::vector<uint64_t> with_core(core + 1, 0);
  for (const uint64_t neighbour : neighbours) ++with_core[std::min(cores[neighbour], core)];
  for (uint64_t support = with_core[core]; support < core;) support += with_core[--core];
  return core;
}

} // namespace

Values core_numbers(const Graph &graph) {
  std::vector<Neighbours> neighbours(graph.g->n_local);
#pragma omp parallel for schedule(guided)
  for (uint64_t vertex = 0; vertex < graph.g->n_local; ++vertex)
    neighbours[vertex] = distinct_neighbours(graph.g, vertex);

  Values cores(graph.g->n_total, graph.g->n);
  settle(graph, cores, Direction::both,
         [&](uint64_t vertex) { return supported_core(neighbours[vertex], cores, cores[vertex]); });
  return cores;
}
