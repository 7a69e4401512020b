// Sums up and saves the values of the owned vertices. Every call is collective.
#ifndef ANALYTICS_RESULTS_H
#define ANALYTICS_RESULTS_H

#include <string>

#include "graph.h"

struct Groups {
  uint64_t count, largest;
};

// Groups the vertices by label.
Groups count_groups(const Graph &graph, const Values &labels);

struct Top {
  uint64_t vertex;
  double value;
};

// The lowest id among those with the highest value.
Top top_vertex(const Graph &graph, const std::vector<double> &values);

// Rank 0 writes one line a vertex, in id order. NULL_KEY is written as -1.
void save(const Graph &graph, const Values &values, const std::string &path);
void save(const Graph &graph, const std::vector<double> &values, const std::string &path);

#endif
