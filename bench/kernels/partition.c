// What a partition by the adapter `scotch` does to the cut and to a halo update.
//
//   partition [METIS_FILE]
//
// Method: the mesh is a 500 x 500 grid with shuffled ids. An update carries a double for each
// ghost, and a run is 50 of them. With an argument, the mesh is also written there for gpmetis.
#include "common.h"

enum { SIDE = 500, N = SIDE * SIDE };
static uint64_t id_of[N];

static double mesh_edge(uint64_t side, uint64_t i, rng_t *rng, uint64_t ends[2]) {
  if (grid_edge(side, i, rng, ends) < 0) return -1;
  ends[0] = id_of[ends[0]], ends[1] = id_of[ends[1]];
  return 1;
}

static void write_for_metis(const char *path) {
  static int vertex_of[N];
  for (int v = 0; v < N; v++) vertex_of[id_of[v]] = v;
  FILE *file = fopen(path, "w");
  REQUIRE(file);
  fprintf(file, "%d %d\n", N, 2 * SIDE * (SIDE - 1));
  for (int id = 0; id < N; id++) {
    const int v = vertex_of[id];
    const int around[] = {v - SIDE, v % SIDE ? v - 1 : -1, (v + 1) % SIDE ? v + 1 : -1, v + SIDE};
    for (int i = 0; i < 4; i++)
      if (around[i] >= 0 && around[i] < N) fprintf(file, " %d", (int)id_of[around[i]] + 1);
    fputc('\n', file);
  }
  REQUIRE(fclose(file) == 0);
}

typedef struct {
  graphcomm_graph *g;
  double *values;
} mesh;

static void update(void *data) {
  const mesh *it = data;
  CHECK_OK(graphcomm_halo_update(it->g->halo, MPI_DOUBLE, it->values, it->values + it->g->n_owned));
}

static mesh describe(const char *title, graphcomm_graph *g) {
  mesh it = {g, calloc(g->n_owned + g->n_ghost + 1, sizeof(double))};
  REQUIRE(it.values);
  for (int64_t v = 0; v < g->n_owned; v++) it.values[v] = (double)g->id[v];
  update(&it);
  for (int64_t v = 0; v < g->n_owned + g->n_ghost; v++) CHECK(it.values[v] == (double)g->id[v]);
  int64_t sums[2] = {0, g->n_ghost}, largest = g->n_owned;
  for (int64_t e = 0; e < g->out.start[g->n_owned]; e++)
    sums[0] += g->out.neighbor[e] >= g->n_owned;
  MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_INT64_T, MPI_SUM, g->comm);
  MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_INT64_T, MPI_MAX, g->comm);
  if (check_rank() == 0)
    printf("%-22s %lld edges cut (%.2f%%), %lld ghosts, at most %lld vertices a rank\n", title,
           (long long)sums[0] / 2, 100 * (double)sums[0] / (double)g->m, (long long)sums[1],
           (long long)largest);
  return it;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  rng_t rng = rng_seeded(1);
  for (uint64_t v = 0; v < N; v++) {
    const uint64_t other = rng_below(&rng, v + 1);
    id_of[v] = id_of[other], id_of[other] = v;
  }
  if (argc > 1 && check_rank() == 0) write_for_metis(argv[1]);
  graphcomm_graph *g =
      generate(mesh_edge, SIDE, UINT64_C(2) * N, false, GRAPHCOMM_GRAPH_UNDIRECTED);
  mesh before = describe("ranges of ids:", g);

  static int owner[N];
  graphcomm_graph *moved;
  const double start = MPI_Wtime();
  REQUIRE(!graphcomm_graph_partition(g, 0.03, owner) &&
          !graphcomm_graph_repartition(g, owner, &moved));
  if (check_rank() == 0) printf("partition and repartition: %.3f s\n", MPI_Wtime() - start);
  mesh after = describe("partitioned:", moved);

  contest("halo update:",
          (bench_contender[]){{"partitioned", update, &after}, {"ranges", update, &before}}, 50);
  free(before.values), free(after.values);
  CHECK_OK(graphcomm_graph_free(&g));
  CHECK_OK(graphcomm_graph_free(&moved));
  return check_finish();
}
