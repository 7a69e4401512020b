// BFS and WCC on any number of ranks agree with sweeps over the edges until nothing changes.
#include <graphcomm/graphcomm.h>

#include "check.h"

// A skewed core that holds the source, a long path that only contraction ends soon, and loose
// pairs.
enum {
  CORE = 1500,
  PATH = 300,
  LOOSE = 400,
  N = CORE + PATH + LOOSE,
  M = 4 * CORE + PATH + LOOSE / 4
};
enum { SOURCE = 3 };

// Scatters the vertices over the ranks. The lower bits keep the number.
static uint64_t id_of(uint64_t v) {
  rng_t hash = rng_seeded(v);
  return rng_next(&hash) << 16 | v;
}

static void make_edges(uint64_t *from, uint64_t *to) {
  rng_t rng = rng_seeded(1);
  for (int e = 0; e < M; e++) {
    if (e < 4 * CORE) {
      from[e] = rng_below(&rng, rng_below(&rng, CORE) + 1), to[e] = rng_below(&rng, CORE);
    } else if (e < 4 * CORE + PATH) {
      from[e] = e - 3 * CORE, to[e] = from[e] + 1;
    } else {
      from[e] = N - 1 - rng_below(&rng, LOOSE), to[e] = N - 1 - rng_below(&rng, LOOSE);
    }
  }
}

static void solve(const uint64_t *from, const uint64_t *to, int64_t *depth, uint64_t *least) {
  for (int v = 0; v < N; v++) depth[v] = v == SOURCE ? 0 : INT64_MAX, least[v] = id_of(v);
  for (bool changed = true; changed;) {
    changed = false;
    for (int e = 0; e < M; e++) {
      const uint64_t v = from[e], u = to[e];
      if (depth[v] < depth[u] - 1) depth[u] = depth[v] + 1, changed = true;
      changed |= least[v] != least[u];
      least[v] = least[u] = least[v] < least[u] ? least[v] : least[u];
    }
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  uint64_t from[M], to[M], least[N], vertices[N];
  int64_t depth[N];
  make_edges(from, to);
  solve(from, to, depth, least);
  for (int e = 0; e < M; e++) from[e] = id_of(from[e]), to[e] = id_of(to[e]);
  for (int v = 0; v < N; v++) vertices[v] = id_of(v);

  const int64_t rank = check_rank(), size = check_size();
  const int64_t first = M * rank / size, end = M * (rank + 1) / size;
  const graphcomm_edges edges = {end - first, from + first, to + first,
                                 NULL,        rank ? 0 : N, vertices};
  graphcomm_graph *g;
  REQUIRE(CHECK_OK(graphcomm_graph_create(MPI_COMM_WORLD, &edges, GRAPHCOMM_GRAPH_IN_EDGES, &g)));
  CHECK_EQ(g->n, N);
  int64_t found_depth[N];
  uint64_t found_least[N];
  CHECK_OK(graphcomm_bfs(g, id_of(SOURCE), found_depth));
  CHECK_OK(graphcomm_wcc(g, found_least));
  for (int64_t v = 0; v < g->n_owned; v++) {
    CHECK_EQ(found_depth[v], depth[g->id[v] & 0xffff]);
    CHECK_EQ(found_least[v], least[g->id[v] & 0xffff]);
  }
  CHECK_OK(graphcomm_graph_free(&g));
  return check_finish();
}
