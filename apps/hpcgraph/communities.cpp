// Label propagation.
#include "analytics.h"
#include "fixed_halo.h"

namespace {

uint64_t commonest_label(const dist_graph_t *g, uint64_t vertex, const Values &labels,
                         fast_map *votes) {
  uint64_t winner = labels[vertex];
  uint64_t most = 1;
  set_value_uq(votes, winner, most);
  for_each_neighbour(g, vertex, Direction::both, [&](uint64_t neighbour) {
    const uint64_t label = labels[neighbour];
    const uint64_t before = get_value(votes, label);
    const uint64_t count = before == NULL_KEY ? 1 : before + 1;
    set_value_uq(votes, label, count);
    if (count > most || (count == most && label < winner)) {
      winner = label;
      most = count;
    }
  });
  empty_map(votes);
  return winner;
}

} // namespace

Values propagate_labels(const Graph &graph, uint64_t iterations) {
  const dist_graph_t *g = graph.g;
  const FixedHalo halo(graph, FixedHalo::Kind::integers_along_all_edges);
  Values labels(g->n_total);
  Values next(g->n_total);
  for (uint64_t vertex = 0; vertex < g->n_total; ++vertex) labels[vertex] = global_id(g, vertex);

  for (uint64_t iteration = 0; iteration < iterations; ++iteration) {
#pragma omp parallel
    {
      fast_map votes;
      init_map(&votes, 2 * (g->max_out_degree + g->max_in_degree + 1));
#pragma omp for schedule(guided) nowait
      for (uint64_t vertex = 0; vertex < g->n_local; ++vertex)
        next[vertex] = commonest_label(g, vertex, labels, &votes);
      clear_map(&votes);
    }
    halo.update(next);
    labels.swap(next);
  }
  return labels;
}
