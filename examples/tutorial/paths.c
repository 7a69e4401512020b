#include <graphcomm/graphcomm.h>
#include <math.h>
#include <stdlib.h>

static void require(int holds, const char *cause) {
  if (holds) return;
  graphcomm_abort(cause ? cause : graphcomm_last_error());
  exit(1);
}

static void *array(int64_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  require(memory != NULL, "out of memory");
  return memory;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  require(argc == 4, "usage: paths EDGES SOURCE OUTPUT");
  graphcomm_graph *g;
  require(!graphcomm_graph_load(MPI_COMM_WORLD, argv[1], GRAPHCOMM_GRAPH_WEIGHTS, &g), NULL);

  // Asking for its owner fails on every rank if the source is no vertex.
  char *end;
  const uint64_t id = strtoull(argv[2], &end, 10);
  require(end != argv[2] && *end == 0, "the source is not a number");
  int owner;
  require(!graphcomm_graph_owners(g, 1, &id, &owner), NULL);

  const int64_t n = g->n_owned, n_local = n + g->n_ghost;
  double *distance = array(n_local, sizeof *distance);
  int64_t *frontier = array(n, sizeof *frontier), *next = array(n, sizeof *next);
  int64_t *ghosts = array(g->n_ghost, sizeof *ghosts), *listed_in = array(n_local, sizeof(int64_t));
  for (int64_t v = 0; v < n_local; v++) distance[v] = INFINITY;
  int64_t n_frontier = 0, source = graphcomm_graph_find(g, id);
  if (source >= 0 && source < n) distance[frontier[n_frontier++] = source] = 0;

  for (int64_t step = 1, total = 1; total > 0; step++) {
    // Follow the frontier's edges, and list once each vertex that comes closer.
    int64_t n_next = 0, n_ghosts = 0;
    for (int64_t i = 0; i < n_frontier; i++) {
      const int64_t v = frontier[i];
      for (int64_t e = g->out.start[v]; e < g->out.start[v + 1]; e++) {
        const int64_t u = g->out.neighbor[e];
        require(g->out.weight[e] >= 0, "a weight is negative");
        if (distance[v] + g->out.weight[e] >= distance[u]) continue;
        distance[u] = distance[v] + g->out.weight[e];
        if (listed_in[u] == step) continue;
        listed_in[u] = step;
        if (u < n)
          next[n_next++] = u;
        else
          ghosts[n_ghosts++] = u - n;
      }
    }
    // Send the listed ghosts to their owners, and learn whether any rank has work left.
    require(!graphcomm_halo_reduce_listed(g->halo, MPI_DOUBLE, MPI_MIN, distance + n, distance,
                                          n_ghosts, ghosts, &n_frontier, frontier,
                                          n_next + n_ghosts, &total),
            NULL);
    // The next frontier is what came closer there, and what did here.
    for (int64_t i = 0; i < n_frontier; i++) listed_in[frontier[i]] = 0;
    for (int64_t i = 0; i < n_next; i++)
      if (listed_in[next[i]] == step) frontier[n_frontier++] = next[i];
  }

  require(!graphcomm_graph_write(g, argv[3], MPI_DOUBLE, distance), NULL);
  free(distance), free(frontier), free(next), free(ghosts), free(listed_in);
  graphcomm_graph_free(&g);
  MPI_Finalize();
}
