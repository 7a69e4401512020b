// graphcomm_graph_create with MERGE_SUM on 8 million weighted edges, as their pairs repeat more.
//
// Method: the peer of each build is that of as many edges whose pairs hardly repeat, which are not
// merged before they travel. The rows' weights must add up to the edges'.
#include "common.h"

enum { EDGES = 8000000 };

typedef struct {
  graphcomm_edges edges;
  double total;
  bool is_checked;
} problem;

static problem among(uint64_t vertices) {
  const int64_t n = EDGES / check_size();
  uint64_t *ends = malloc(2 * n * sizeof *ends);
  double *weight = malloc(n * sizeof *weight);
  REQUIRE(ends && weight);
  problem it = {{n, ends, ends + n, weight, 0, NULL}, 0, false};
  rng_t rng = rng_seeded(hash(check_rank()));
  for (int64_t i = 0; i < 2 * n; i++) ends[i] = rng_below(&rng, vertices);
  for (int64_t i = 0; i < n; i++) it.total += weight[i] = rng_unit(&rng);
  return it;
}

static void build(void *data) {
  problem *it = data;
  graphcomm_graph *g;
  REQUIRE(!graphcomm_graph_create(MPI_COMM_WORLD, &it->edges, GRAPHCOMM_GRAPH_MERGE_SUM, &g));
  if (!it->is_checked) {
    double excess = -it->total;
    for (int64_t e = 0; e < g->out.start[g->n_owned]; e++) excess += g->out.weight[e];
    MPI_Allreduce(MPI_IN_PLACE, &excess, 1, MPI_DOUBLE, MPI_SUM, g->comm);
    it->is_checked = CHECK_NEAR(excess, 0, 1e-3);
  }
  CHECK_OK(graphcomm_graph_free(&g));
}

static void release(problem it) { free((void *)it.edges.source), free((void *)it.edges.weight); }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  problem distinct = among(1 << 15);
  build(&distinct);
  const uint64_t sizes[] = {16, 256, 1200};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    problem repeating = among(sizes[i]);
    build(&repeating);
    char title[32];
    snprintf(title, sizeof title, "%d pairs:", (int)(sizes[i] * sizes[i]));
    contest(title,
            (bench_contender[]){{"repeating", build, &repeating}, {"distinct", build, &distinct}},
            1);
    release(repeating);
  }
  release(distinct);
  return check_finish();
}
