// The analytics. Every call is collective. Apart from PageRank's last bits, no result depends on
// the number of ranks or threads.
#ifndef ANALYTICS_ANALYTICS_H
#define ANALYTICS_ANALYTICS_H

#include "graph.h"

struct Search {
  Values distances;                  // NULL_KEY where the search did not reach
  std::vector<uint64_t> level_sizes; // over all ranks
};

Search breadth_first_search(const Graph &graph, uint64_t root, Direction direction);

// The sum of 1/distance over the vertices that reach `vertex`.
double harmonic_centrality(const Graph &graph, uint64_t vertex);

// Each vertex gets the id of one member of its component.
Values weak_components(const Graph &graph);
Values strong_components(const Graph &graph);

// Damping 0.85, from 1/n. The rank of vertices without out-edges is spread over all.
std::vector<double> pagerank(const Graph &graph, uint64_t iterations);

// All vertices at once take the commonest label among themselves and the other ends of their
// edges. The lowest label wins a tie.
Values propagate_labels(const Graph &graph, uint64_t iterations);

// Core numbers of the undirected graph without loops or duplicates.
Values core_numbers(const Graph &graph);

#endif
