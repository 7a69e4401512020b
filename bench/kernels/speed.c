// The six kernels on two threads beside one, or on one thread beside the C kernels of release
// 0.2.0.
//
//   speed threads|earlier [GRAPHS [KERNELS]]      such as: speed threads grid "cdlp lcc"
//
// Method: the graphs are a Kronecker graph of 2^24 edges and a 2048 x 2048 grid, undirected, with
// weights from 0 to 1 for SSSP. Searches start at the first edge's source. A run includes the
// allocation of its result, on huge pages. The contenders' results must agree.
#define _DEFAULT_SOURCE 1
#include <sys/mman.h>

#include "common.h"
#ifdef HAS_EARLIER_KERNELS
#include "kernels.h"
#endif

enum kernel { BFS, SSSP, PAGERANK, WCC, CDLP, LCC, KERNELS };
static const char *const names[KERNELS] = {"bfs", "sssp", "pagerank", "wcc", "cdlp", "lcc"};

typedef struct {
  const graphcomm_graph *g;
  enum kernel kernel;
  uint64_t source;
  const char *threads;
  void *values;
} task;

static void run_library(void *data) {
  task *it = data;
  const graphcomm_graph *g = it->g;
  const size_t huge_page = 2 << 20, bytes = (g->n_owned * 8 / huge_page + 1) * huge_page;
  setenv("GRAPHCOMM_NUM_THREADS", it->threads, 1);
  free(it->values);
  REQUIRE(it->values = aligned_alloc(huge_page, bytes));
  madvise(it->values, bytes, MADV_HUGEPAGE);
  if (it->kernel == BFS) CHECK_OK(graphcomm_bfs(g, it->source, it->values));
  if (it->kernel == SSSP) CHECK_OK(graphcomm_sssp(g, it->source, it->values));
  if (it->kernel == PAGERANK) CHECK_OK(graphcomm_pagerank(g, 0.85, 0, 10, it->values));
  if (it->kernel == WCC) CHECK_OK(graphcomm_wcc(g, it->values));
  if (it->kernel == CDLP) CHECK_OK(graphcomm_cdlp(g, 10, it->values));
  if (it->kernel == LCC) CHECK_OK(graphcomm_lcc(g, it->values));
}

static void run_earlier(void *data) {
  task *it = data;
  free(it->values);
  it->values = NULL;
#ifdef HAS_EARLIER_KERNELS
  if (it->kernel == BFS) it->values = bfs(it->g, it->g->comm, it->source);
  if (it->kernel == SSSP) it->values = sssp(it->g, it->g->comm, it->source);
  if (it->kernel == PAGERANK) it->values = pagerank(it->g, it->g->comm, 0.85, 10);
  if (it->kernel == WCC) it->values = wcc(it->g, it->g->comm);
  if (it->kernel == CDLP) it->values = cdlp(it->g, 10);
  if (it->kernel == LCC) it->values = lcc(it->g);
#endif
  REQUIRE(it->values);
}

static void compare(const char *graph, task it, bool is_earlier) {
  task ours = it, theirs = it;
  ours.threads = is_earlier ? "1" : "2";
  theirs.threads = "1";
  const bench_contender who[2] = {
      {is_earlier ? "library" : "two threads", run_library, &ours},
      {is_earlier ? "0.2.0" : "one", is_earlier ? run_earlier : run_library, &theirs}};
  char title[64];
  snprintf(title, sizeof title, "%s, %s:", graph, names[it.kernel]);
  check_case("%s", title);
  contest(title, who, 1);
  const double *a = ours.values, *b = theirs.values;
  if (it.kernel != PAGERANK) CHECK_BYTES(a, b, it.g->n_owned * sizeof *a);
  for (int64_t v = 0; v < it.g->n_owned && it.kernel == PAGERANK; v++)
    CHECK_NEAR(a[v] / b[v], 1, 1e-9);
  free(ours.values);
  free(theirs.values);
}

static double kronecker(uint64_t edges, uint64_t i, rng_t *rng, uint64_t ends[2]) {
  (void)i;
  kronecker_edge(rng, edges, ends);
  return rng_unit(rng);
}

// Each kernel gets the graph that the command would load for it.
static void run_graph(const char *name, edge_maker *make, uint64_t size, uint64_t edges,
                      const char *wanted, bool is_earlier) {
  rng_t rng = rng_seeded(hash(0));
  uint64_t first[2];
  make(size, 0, &rng, first);
  graphcomm_graph *plain = generate(make, size, edges, false, GRAPHCOMM_GRAPH_UNDIRECTED | SIMPLE);
  for (enum kernel kernel = 0; kernel < KERNELS; kernel++) {
    if (wanted && !strstr(wanted, names[kernel])) continue;
    graphcomm_graph *g = plain;
    if (kernel == SSSP) g = generate(make, size, edges, true, GRAPHCOMM_GRAPH_UNDIRECTED | SIMPLE);
    if (kernel == WCC) g = generate(make, size, edges, false, SIMPLE);
    compare(name, (task){.g = g, .kernel = kernel, .source = first[0]}, is_earlier);
    if (g != plain) CHECK_OK(graphcomm_graph_free(&g));
  }
  CHECK_OK(graphcomm_graph_free(&plain));
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  REQUIRE(argc > 1);
  const bool is_earlier = strcmp(argv[1], "earlier") == 0;
  const char *graphs = argc > 2 ? argv[2] : "kronecker grid", *wanted = argc > 3 ? argv[3] : NULL;
  if (strstr(graphs, "kronecker"))
    run_graph("Kronecker", kronecker, 1 << 24, 1 << 24, wanted, is_earlier);
  if (strstr(graphs, "grid")) run_graph("grid", grid_edge, 2048, 1 << 23, wanted, is_earlier);
  return check_finish();
}
