// The analytics agree with serial ones on a random graph, which this writes to the file named,
// as loaded and after repartitioning.
#include "analytics.h"
#include "check.h"

enum { N = 500, M = 450, ITERATIONS = 10 };

static uint32_t edges[M][2];
static double expected_ranks[N];
static uint64_t parent[N];

static void write_graph(const char *path) {
  rng_t rng = rng_seeded(1);
  for (int e = 0; e < M; e++)
    for (int end = 0; end < 2; end++) edges[e][end] = (uint32_t)rng_below(&rng, N);
  edges[0][0] = N - 1;
  if (check_rank() == 0) {
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(edges, sizeof edges, 1, file) == 1 && fclose(file) == 0);
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

static void rank_serially(void) {
  int degree[N] = {0};
  for (int e = 0; e < M; e++) degree[edges[e][0]]++;
  for (int v = 0; v < N; v++) expected_ranks[v] = 1.0 / N;
  for (int iteration = 0; iteration < ITERATIONS; iteration++) {
    double next[N] = {0}, left = 1;
    for (int e = 0; e < M; e++) {
      double flow = 0.85 * expected_ranks[edges[e][0]] / degree[edges[e][0]];
      next[edges[e][1]] += flow;
      left -= flow;
    }
    for (int v = 0; v < N; v++) expected_ranks[v] = next[v] + left / N;
  }
}

static uint64_t root_of(uint64_t v) {
  while (parent[v] != v) v = parent[v];
  return v;
}

static void unite_serially(void) {
  for (int v = 0; v < N; v++) parent[v] = v;
  for (int e = 0; e < M; e++) {
    uint64_t a = root_of(edges[e][0]), b = root_of(edges[e][1]);
    parent[a > b ? a : b] = a > b ? b : a;
  }
}

static void compare(const dist_graph_t *g) {
  graphcomm_halo *halo;
  REQUIRE(graphcomm_halo_create_from_graph(g, &halo) == MPI_SUCCESS);
  double *ranks = pagerank(g, halo, ITERATIONS);
  uint64_t *labels = weak_components(g, halo);
  for (uint64_t v = 0; v < g->n_local; v++) {
    CHECK_NEAR(ranks[v], expected_ranks[g->local_unmap[v]], 1e-14);
    CHECK_EQ(labels[v], root_of(g->local_unmap[v]));
  }
  for (uint64_t i = 0; i < g->n_ghost; i++)
    CHECK_EQ(labels[g->n_local + i], root_of(g->ghost_unmap[i]));
  free(ranks);
  free(labels);
  CHECK_OK(graphcomm_halo_free(&halo));
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(argc == 2);
  write_graph(argv[1]);
  rank_serially();
  unite_serially();
  mpi_data_t comm;
  dist_graph_t g;
  load_graph(argv[1], &comm, &g);
  compare(&g);

  check_case("repartitioned");
  int32_t owners[N], new_owners[N];
  rng_t rng = rng_seeded(2);
  for (int v = 0; v < N; v++) owners[v] = rng_between(&rng, 0, nprocs - 1);
  for (uint64_t v = 0; v < g.n_local; v++) new_owners[v] = owners[g.local_unmap[v]];
  repart_graph(&g, &comm, new_owners);
  relabel_edges(&g, owners);
  compare(&g);
  clear_graph(&g);
  clear_comm_data(&comm);
  return check_finish();
}
