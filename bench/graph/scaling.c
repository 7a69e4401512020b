// How the time and the memory of a build follow the number of edges, and how long a write takes.
//
//   scaling [kronecker|hashed|grid|hub [EDGES]]
//
// Method: each kind of graph is built from weighted edges, undirected, at one size and at ten times
// that. The sizes take turns. A time is the slowest rank's; memory is the most that a rank's
// resident size rose during the call. Each graph is checked by its edges' count and sum of hashes.
// From the second run on, twice the first one's memory is touched and freed just before.
#include <graphcomm/graphcomm.h>

#include "bench.h"
#include "kronecker.h"
#include "peak_memory.h"
#include "touch_pages.h"

enum { RUNS = 5, GROWTH = 10 };
enum kind { KRONECKER, HASHED, GRID, HUB, KINDS };
static const char *const kind_names[KINDS] = {"kronecker", "hashed", "grid", "hub"};

typedef struct {
  graphcomm_edges edges;
  uint64_t entries, digest; // of the rows that the edges must become
  double seconds[RUNS], write_seconds[RUNS], mebibytes[RUNS];
} problem;

static uint64_t digest_of(uint64_t row, uint64_t other, double weight) {
  return hash(hash(row) + other) * (uint64_t)weight;
}

static problem generate(enum kind kind, uint64_t edges) {
  const uint64_t len = edges / check_size(), side = (uint64_t)sqrt((double)edges / 2);
  uint64_t *source = malloc(len * sizeof *source), *target = malloc(len * sizeof *target);
  double *weight = malloc(len * sizeof *weight);
  REQUIRE(source && target && weight);
  rng_t rng = rng_seeded(check_rank());
  uint64_t mine[2] = {0, 0}, all[2];
  for (uint64_t i = 0; i < len; i++) {
    const uint64_t edge = check_rank() * len + i;
    uint64_t ends[2] = {edge / 2, edge / 2 + (edge % 2 ? side : 1)};
    if (kind == HUB) ends[0] = 0, ends[1] = rng_below(&rng, edges / 16);
    if (kind == KRONECKER || kind == HASHED) kronecker_edge(&rng, edges, ends);
    source[i] = kind == HASHED ? hash(ends[0]) : ends[0];
    target[i] = kind == HASHED ? hash(ends[1]) : ends[1];
    weight[i] = (double)(1 + rng_below(&rng, 255));
    mine[0] += 1 + (source[i] != target[i]);
    mine[1] += digest_of(source[i], target[i], weight[i]);
    if (source[i] != target[i]) mine[1] += digest_of(target[i], source[i], weight[i]);
  }
  MPI_Allreduce(mine, all, 2, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  return (problem){.edges = {(int64_t)len, source, target, weight, 0, NULL},
                   .entries = all[0],
                   .digest = all[1]};
}

static void verify(const graphcomm_graph *graph, const problem *it) {
  uint64_t mine = 0, all;
  for (int64_t v = 0; v < graph->n_owned; v++)
    for (int64_t at = graph->out.start[v]; at < graph->out.start[v + 1]; at++)
      mine += digest_of(graph->id[v], graph->id[graph->out.neighbor[at]], graph->out.weight[at]);
  MPI_Allreduce(&mine, &all, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  CHECK_EQ(graph->m, it->entries);
  CHECK_EQ(all, it->digest);
}

static double greatest(double mine) {
  double all;
  MPI_Allreduce(&mine, &all, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return all;
}

static void measure(problem *it, int run) {
  if (run > 0) REQUIRE(touch_pages(1 + (size_t)(2 * it->mebibytes[0])));
  const double before = reset_peak();
  graphcomm_graph *graph = NULL;
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  REQUIRE(graphcomm_graph_create(MPI_COMM_WORLD, &it->edges, GRAPHCOMM_GRAPH_UNDIRECTED, &graph) ==
          MPI_SUCCESS);
  it->seconds[run] = greatest(MPI_Wtime() - start);
  it->mebibytes[run] = greatest(peak_mebibytes() - before);
  if (run == 0) verify(graph, it);

  double *values = malloc((graph->n_owned + 1) * sizeof *values);
  REQUIRE(values);
  for (int64_t v = 0; v < graph->n_owned; v++) values[v] = 1 / (3 + (double)v);
  MPI_Barrier(MPI_COMM_WORLD);
  start = MPI_Wtime();
  CHECK_OK(graphcomm_graph_write(graph, "scaling.out", MPI_DOUBLE, values));
  it->write_seconds[run] = greatest(MPI_Wtime() - start);
  if (check_rank() == 0) remove("scaling.out");
  free(values);
  CHECK_OK(graphcomm_graph_free(&graph));
}

static void compare(enum kind kind, uint64_t edges) {
  problem sizes[2] = {generate(kind, edges / GROWTH), generate(kind, edges)};
  for (int run = 0; run < RUNS; run++)
    for (int size = 0; size < 2; size++) measure(&sizes[size], run);
  double seconds[2], mebibytes[2];
  for (int size = 0; size < 2; size++) {
    problem *it = &sizes[size];
    seconds[size] = bench_median(it->seconds, RUNS);
    mebibytes[size] = bench_median(it->mebibytes, RUNS);
    if (check_rank() == 0)
      printf("%10s %10lld %8.3f (%.3f to %.3f) %8.0f %8.3f\n", kind_names[kind],
             (long long)it->edges.n_edges * check_size(), seconds[size], it->seconds[0],
             it->seconds[RUNS - 1], mebibytes[size], bench_median(it->write_seconds, RUNS));
    free((void *)it->edges.source);
    free((void *)it->edges.target);
    free((void *)it->edges.weight);
  }
  const double time = seconds[1] / seconds[0], memory = mebibytes[1] / mebibytes[0];
  if (check_rank() == 0)
    printf("%10s: %d times the edges take %.1fx the time and %.1fx the memory, target 12x: %s\n",
           kind_names[kind], GROWTH, time, memory, fmax(time, memory) <= 12 ? "met" : "MISSED");
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const uint64_t edges = argc > 2 ? strtoull(argv[2], NULL, 10) : 40000000;
  REQUIRE(edges >= 1000);
  if (check_rank() == 0)
    printf("\ngraphcomm_graph_create (%d ranks, medians of %d runs)\n%10s %10s %25s %8s %8s\n",
           check_size(), RUNS, "graph", "edges", "seconds (range)", "MiB", "write, s");
  for (enum kind kind = 0; kind < KINDS; kind++)
    if (argc < 2 || strcmp(argv[1], kind_names[kind]) == 0) compare(kind, edges);
  return check_finish();
}
