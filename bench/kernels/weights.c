// What weights of many scales cost SSSP, beside even ones on the same graph.
//
// Method: a time is the kernel's. Memory is the largest peak resident size of a rank, with the
// graph and MPI in it. Each result is checked by the conditions that make distances shortest.
#include "common.h"
#include "peak_memory.h"

enum { SIDE = 600, PATH = 200000 };

static double even(uint64_t side, uint64_t i, rng_t *rng, uint64_t ends[2]) {
  return grid_edge(side, i, rng, ends) < 0 ? -1 : rng_between(rng, 1, 1000);
}

static double outliers(uint64_t side, uint64_t i, rng_t *rng, uint64_t ends[2]) {
  const double weight = even(side, i, rng, ends);
  return weight > 0 && rng_below(rng, 100) == 0 ? 1e9 : weight;
}

static double log_uniform(uint64_t side, uint64_t i, rng_t *rng, uint64_t ends[2]) {
  const double unit = grid_edge(side, i, rng, ends);
  return unit < 0 ? -1 : pow(10, 12 * unit - 6);
}

// The path's edges come first, and then one from the source to each vertex.
static double path(uint64_t length, uint64_t i, rng_t *rng, uint64_t ends[2]) {
  (void)rng;
  ends[0] = shuffled(i < length ? i : 0), ends[1] = shuffled(i % length + 1);
  return i < length ? 1 : 1e9;
}

typedef struct {
  edge_maker *make;
  uint64_t size, edges;
  graphcomm_graph *g;
  double *distance;
} problem;

static void search(void *data) {
  problem *it = data;
  CHECK_OK(graphcomm_sssp(it->g, 0, it->distance));
}

static void open_problem(problem *it) {
  it->g = generate(it->make, it->size, it->edges, true, GRAPHCOMM_GRAPH_UNDIRECTED);
  REQUIRE(it->distance = malloc((it->g->n_owned + it->g->n_ghost + 1) * sizeof *it->distance));
}

// Every vertex but the source is exactly as far as its best neighbour makes it.
static void close_problem(problem *it) {
  const graphcomm_graph *g = it->g;
  CHECK_OK(graphcomm_halo_update(g->halo, MPI_DOUBLE, it->distance, it->distance + g->n_owned));
  for (int64_t v = 0; v < g->n_owned; v++) {
    double least = g->id[v] == 0 ? 0 : INFINITY;
    for (int64_t e = g->out.start[v]; e < g->out.start[v + 1]; e++)
      least = fmin(least, it->distance[g->out.neighbor[e]] + g->out.weight[e]);
    CHECK(isfinite(least) && it->distance[v] == least);
  }
  free(it->distance);
  CHECK_OK(graphcomm_graph_free(&it->g));
}

static double mebibytes(problem it) {
  open_problem(&it);
  reset_peak();
  search(&it);
  double peak = peak_mebibytes();
  MPI_Allreduce(MPI_IN_PLACE, &peak, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  close_problem(&it);
  return peak;
}

static void compare(const char *title, problem easy, problem hard) {
  check_case("%s", title);
  const double small = mebibytes(easy), large = mebibytes(hard);
  open_problem(&easy), open_problem(&hard);
  contest(title, (bench_contender[]){{"without", search, &easy}, {"with", search, &hard}}, 1);
  if (check_rank() == 0)
    printf("%-22s without %.1f MiB, with %.1f MiB: %.2fx\n", "", small, large, large / small);
  close_problem(&easy), close_problem(&hard);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const uint64_t edges = UINT64_C(2) * SIDE * SIDE;
  const problem grid = {.make = even, .size = SIDE, .edges = edges};
  compare("1% of 1e9:", grid, (problem){.make = outliers, .size = SIDE, .edges = edges});
  compare("log-uniform:", grid, (problem){.make = log_uniform, .size = SIDE, .edges = edges});
  compare("1e9 to a path:", (problem){.make = path, .size = PATH, .edges = PATH},
          (problem){.make = path, .size = PATH, .edges = UINT64_C(2) * PATH});
  return check_finish();
}
