// The graphs that the kernels are tried on. Every rank holds the whole of each.
#ifndef KERNELS_TESTS_INPUTS_H
#define KERNELS_TESTS_INPUTS_H

#include <graphcomm/graphcomm.h>

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "check.h"

struct Edge {
  uint64_t source, target;
  double weight;
};

struct Input {
  std::vector<Edge> edges;
  std::set<uint64_t> vertices;
  bool has_weights = true;

  void add(uint64_t source, uint64_t target, double weight) {
    edges.push_back({source, target, weight});
    vertices.insert({source, target});
  }
};

enum Shape { NOTHING, NO_EDGES, ONE_EDGE, SPARSE, SKEWED, CLIQUES, HUB, PATH, GRID, SHAPES };

constexpr unsigned SIMPLE = GRAPHCOMM_GRAPH_DROP_LOOPS | GRAPHCOMM_GRAPH_MERGE_MIN;

// With loops, repeats and isolated vertices. `scale` multiplies the vertices and the edges.
Input make_input(Shape shape, uint64_t scale, bool hashes_ids, rng_t *rng);
// Reads just the five public files: edge lists, Matrix Market and METIS without weights.
Input read_input(const std::string &path);
// The graph has the input's weights if the options have GRAPHCOMM_GRAPH_WEIGHTS.
graphcomm_graph *create(MPI_Comm comm, const Input &input, unsigned options);

// Runs `body` on both parts of each split of the ranks, so that one launch serves every count.
void on_every_count(const std::function<void(MPI_Comm comm, int ranks)> &body);
// Collective. The call has failed with this class, and with one text on all ranks.
void refused(int status, int expected, const char *cause);

// Makes an input's graph with the given options.
typedef std::function<graphcomm_graph *(unsigned)> Maker;

// `is_bare` leaves out every option that a kernel can do without.
void check_kernels(const std::string &name, const Input &input, bool undirected, bool is_bare,
                   const Maker &make);
void check_building_blocks(MPI_Comm comm, const Input &input, int variant, const Maker &make);
void check_merging_in_advance(MPI_Comm comm, bool undirected);
void check_louvain(MPI_Comm comm, const Input &input, int variant);
void check_planted_communities(MPI_Comm comm, uint64_t groups, bool weighted);
void check_bad_input();

#endif
