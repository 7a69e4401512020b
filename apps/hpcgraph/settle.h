// The changed-values pattern: only what changed is sent, to the ranks that hold a ghost of it.
#ifndef ANALYTICS_SETTLE_H
#define ANALYTICS_SETTLE_H

#include <functional>

#include "graph.h"

// An owned vertex's new value. Threads call it at once, while no value changes.
using Rule = std::function<uint64_t(uint64_t vertex)>;

// Applies the rule until nothing changes on any rank. Ghosts must start with their owners' values.
// `readers` leads from a vertex to those whose rule reads its value.
void settle(const Graph &graph, Values &values, Direction readers, const Rule &rule);

#endif
