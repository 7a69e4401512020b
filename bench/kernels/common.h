// What the kernels' benchmarks share: seeded graphs, and two contenders that take turns.
#ifndef GRAPHCOMM_BENCH_KERNELS_COMMON_H
#define GRAPHCOMM_BENCH_KERNELS_COMMON_H

#include <graphcomm/graphcomm.h>

#include "bench.h"
#include "kronecker.h"

enum { RUNS = 5 };
enum { SIMPLE = GRAPHCOMM_GRAPH_DROP_LOOPS | GRAPHCOMM_GRAPH_MERGE_MIN };

// Sets the ends of edge i and gives its weight, or gives a negative number if there is no such
// edge.
typedef double edge_maker(uint64_t size, uint64_t i, rng_t *rng, uint64_t ends[2]);

static inline double grid_edge(uint64_t side, uint64_t i, rng_t *rng, uint64_t ends[2]) {
  ends[0] = i / 2, ends[1] = i / 2 + (i % 2 ? side : 1);
  const bool is_inside = i % 2 ? ends[1] < side * side : ends[1] % side != 0;
  return is_inside ? rng_unit(rng) : -1;
}

// A permutation of the numbers below 2^32 that leaves no order in them.
static inline uint64_t shuffled(uint64_t v) {
  uint32_t bits = (uint32_t)v * 0x9e3779b1U;
  bits = (bits ^ (bits >> 15)) * 0x85ebca6bU;
  return bits ^ (bits >> 13);
}

// Collective. The graph is the same on any number of ranks.
static inline graphcomm_graph *generate(edge_maker *make, uint64_t size, uint64_t count,
                                        bool has_weights, unsigned options) {
  const uint64_t room = count / check_size() + 1;
  uint64_t *source = malloc(room * sizeof *source), *target = malloc(room * sizeof *target);
  double *weight = malloc(room * sizeof *weight);
  REQUIRE(source && target && weight);
  int64_t n = 0;
  for (uint64_t i = check_rank(), step = check_size(); i < count; i += step) {
    rng_t rng = rng_seeded(hash(i));
    uint64_t ends[2];
    weight[n] = make(size, i, &rng, ends);
    source[n] = ends[0], target[n] = ends[1];
    n += weight[n] >= 0;
  }
  const graphcomm_edges edges = {n, source, target, has_weights ? weight : NULL, 0, NULL};
  graphcomm_graph *g;
  REQUIRE(graphcomm_graph_create(MPI_COMM_WORLD, &edges, options, &g) == MPI_SUCCESS);
  free(source), free(target), free(weight);
  return g;
}

// Collective. Prints each one's median seconds, and the second's time over the first's: the median
// of the pairs of runs, with the lowest and the highest.
static inline void contest(const char *title, const bench_contender who[2], long repeats) {
  double seconds[2][RUNS], ratios[RUNS];
  for (int run = 0; run < RUNS; run++) {
    for (int c = 0; c < 2; c++) seconds[c][run] = bench_time(&who[c], repeats);
    ratios[run] = seconds[1][run] / seconds[0][run];
  }
  const double ratio = bench_median(ratios, RUNS);
  if (check_rank() != 0) return;
  printf("%-22s %s %.4g s, %s %.4g s: %.2fx (%.2f-%.2f)\n", title, who[0].name,
         bench_median(seconds[0], RUNS), who[1].name, bench_median(seconds[1], RUNS), ratio,
         ratios[0], ratios[RUNS - 1]);
  fflush(stdout);
}

#endif
