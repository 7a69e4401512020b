// Components by colouring: the lowest key spreads along the edges.
#include <algorithm>

#include "analytics.h"
#include "settle.h"

namespace {

// Keys are scrambled ids. With plain ids, a vertex of a path or grid would change every round.
constexpr uint64_t scramble = 0x9e3779b97f4a7c15U;
constexpr uint64_t unscramble = 0xf1de83e19937733dU;
static_assert(scramble * unscramble == 1, "the two must be inverses");

Values own_keys(const dist_graph_t *g) {
  Values keys(g->n_total);
  for (uint64_t vertex = 0; vertex < g->n_total; ++vertex)
    keys[vertex] = global_id(g, vertex) * scramble;
  return keys;
}

Values keys_to_ids(Values keys) {
  for (uint64_t &key : keys) key *= unscramble;
  return keys;
}

// The lowest keys among each vertex's ancestors and among its descendants, itself included. The
// members of a strong component agree on both. Where the two are equal, they name the component.
struct Colours {
  Values ancestor, descendant;

  bool finished(uint64_t vertex) const { return ancestor[vertex] == descendant[vertex]; }
  bool alike(uint64_t one, uint64_t other) const {
    return ancestor[one] == ancestor[other] && descendant[one] == descendant[other];
  }
};

// The lowest key that each vertex finds in one direction, without leaving its colours.
Values lowest_within(const Graph &graph, const Colours &colours, Direction direction) {
  Values lowest = own_keys(graph.g);
  for (uint64_t vertex = 0; vertex < graph.g->n_total; ++vertex)
    if (colours.finished(vertex)) lowest[vertex] = colours.ancestor[vertex];

  const Direction readers = direction == Direction::in ? Direction::out : Direction::in;
  settle(graph, lowest, readers, [&](uint64_t vertex) {
    uint64_t key = lowest[vertex];
    if (colours.finished(vertex)) return key;
    for_each_neighbour(graph.g, vertex, direction, [&](uint64_t neighbour) {
      if (lowest[neighbour] < key && colours.alike(vertex, neighbour)) key = lowest[neighbour];
    });
    return key;
  });
  return lowest;
}

} // namespace

Values weak_components(const Graph &graph) {
  Values lowest = own_keys(graph.g);
  settle(graph, lowest, Direction::both, [&](uint64_t vertex) {
    uint64_t key = lowest[vertex];
    for_each_neighbour(graph.g, vertex, Direction::both,
                       [&](uint64_t neighbour) { key = std::min(key, lowest[neighbour]); });
    return key;
  });
  return keys_to_ids(lowest);
}

// Each pass finishes at least one component of every pair of colours, and splits the rest.
Values strong_components(const Graph &graph) {
  Colours colours = {Values(graph.g->n_total, 0), Values(graph.g->n_total, 1)};
  do {
    colours = {lowest_within(graph, colours, Direction::in),
               lowest_within(graph, colours, Direction::out)};
  } while (over_ranks(MPI_SUM, colours.ancestor != colours.descendant) != 0);
  return keys_to_ids(colours.ancestor);
}
