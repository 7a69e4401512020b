// Seeded graphs, and what a serial computation says that the library must make of them.
#ifndef GRAPHCOMM_TESTS_GRAPH_MODEL_H
#define GRAPHCOMM_TESTS_GRAPH_MODEL_H

#include <graphcomm/graphcomm.h>

#include <map>
#include <string>
#include <vector>

#include "check.h"

struct Edge {
  uint64_t source, target;
  double weight;
};

// The whole graph, the same on every rank.
struct Listing {
  std::vector<Edge> edges;
  std::vector<uint64_t> vertices;
  bool has_weights = false;
};

enum Naming { DENSE, SHIFTED, HOLES, HASHED, CLUSTERS, NAMINGS };
enum Wiring { UNIFORM, HUB, REPEATS, PATH, NO_EDGES, WIRINGS };
Listing random_listing(rng_t *rng, Naming naming, Wiring wiring, uint64_t vertices, size_t edges);

// Collective. Deals the listing out: evenly, to one rank, or to every other rank.
enum Dealing { EVENLY, TO_LAST, TO_EVEN_RANKS, DEALINGS };
graphcomm_graph *create(const Listing &listing, Dealing dealing, unsigned options);
// Collective. No edges, and the ids 0, step, 2 * step and so on.
graphcomm_graph *isolated(uint64_t count, uint64_t step = 1);

using Row = std::vector<std::pair<uint64_t, double>>;
using Owners = std::map<uint64_t, int>;

struct Model {
  Model(const Listing &listing, unsigned options);
  unsigned options;
  bool has_weights;
  // Each has every vertex, and sorted rows.
  std::map<uint64_t, Row> out, in;
};

// All collective.
Owners gather_owners(const graphcomm_graph *graph);
void check_against(const graphcomm_graph *graph, const Model &model);
void check_even_ranges(const graphcomm_graph *graph, const Model &model);
void check_fetch(const graphcomm_graph *graph, const Model &model, rng_t *rng);
void check_write(const graphcomm_graph *graph, const Model &model);

// A folder that all ranks share, in the working directory, and a file in it.
const std::string &folder();
std::string contents_of(const std::string &path);
// Collective. Gives the path.
std::string save(const std::string &name, const std::string &text);

void test_random();
void test_large();
void test_files();
void test_datatypes();
void test_bad_input();
void test_lifetime();
void test_writing();

#endif
