// graphcomm_graph_partition on PT-Scotch. The library checks the arguments and prepares the graph.
#include <graphcomm/generated/partition.h>
#include <graphcomm/partition.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// It needs the headers above.
#include <ptscotch.h>

typedef struct {
  SCOTCH_Num n, m, *start, *neighbor, *part;
} arrays;

static bool on_any_rank(MPI_Comm comm, bool mine) {
  int any = mine;
  MPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_MAX, comm);
  return any;
}

// Scotch's own threads would call MPI, which few programs allow. Its own random numbers, from their
// start, give the same parts in every call and leave the program's other uses of Scotch alone.
static bool prepare(SCOTCH_Context *context) {
  if (SCOTCH_contextThreadSpawn(context, 1, NULL) || SCOTCH_contextRandomClone(context))
    return false;
  SCOTCH_contextRandomReset(context);
  return true;
}

// Collective. Whether it succeeded on this rank.
static bool run_scotch(MPI_Comm comm, int ranks, arrays it, double imbalance) {
  // Scotch halves the graph again and again, and allows the imbalance each time.
  int halvings = 1;
  while (INT64_C(1) << halvings < ranks) halvings++;
  imbalance = pow(1 + imbalance, 1.0 / halvings) - 1;

  SCOTCH_Context context;
  SCOTCH_Dgraph graph, bound;
  SCOTCH_Strat strategy;
  if (on_any_rank(comm, SCOTCH_dgraphInit(&graph, comm))) return false;
  SCOTCH_dgraphInit(&bound, comm);
  SCOTCH_contextInit(&context);
  SCOTCH_stratInit(&strategy);
  const bool is_ready =
      !SCOTCH_dgraphBuild(&graph, 0, it.n, it.n, it.start, NULL, NULL, NULL, it.m, it.m,
                          it.neighbor, NULL, NULL) &&
      prepare(&context) && !SCOTCH_contextBindDgraph(&context, &graph, &bound) &&
      !SCOTCH_stratDgraphMapBuild(&strategy, SCOTCH_STRATDEFAULT, ranks, ranks, imbalance);
  const bool succeeded =
      !on_any_rank(comm, !is_ready) && !SCOTCH_dgraphPart(&bound, ranks, &strategy, it.part);
  SCOTCH_stratExit(&strategy);
  SCOTCH_dgraphExit(&bound);
  SCOTCH_dgraphExit(&graph);
  SCOTCH_contextExit(&context);
  return succeeded;
}

static const char *partition_on(MPI_Comm comm, const graphcomm_detail_numbered_graph *g,
                                double imbalance, int *new_owner) {
  const int64_t n = g->n_owned, m = g->start[n];
  int64_t totals[2] = {n, m};
  int ranks;
  MPI_Comm_size(comm, &ranks);
  MPI_Allreduce(MPI_IN_PLACE, totals, 2, MPI_INT64_T, MPI_SUM, comm);
  if (totals[0] >= SCOTCH_NUMMAX || totals[1] >= SCOTCH_NUMMAX)
    return "this PT-Scotch takes fewer than 2^31 vertices and directed edges: "
           "build the adapter with one whose integers have 64 bits";
  if (totals[0] == 0) return NULL;

  SCOTCH_Num *room = calloc(2 * n + m + 2, sizeof *room);
  if (on_any_rank(comm, !room) || !room) {
    free(room);
    return "out of memory";
  }
  const arrays it = {(SCOTCH_Num)n, (SCOTCH_Num)m, room, room + n + 1, room + n + 1 + m};
  for (int64_t v = 0; v <= n; v++) it.start[v] = (SCOTCH_Num)g->start[v];
  for (int64_t e = 0; e < m; e++) it.neighbor[e] = (SCOTCH_Num)g->number[g->neighbor[e]];
  const bool succeeded = run_scotch(comm, ranks, it, imbalance);
  for (int64_t v = 0; v < n; v++) new_owner[v] = (int)it.part[v];
  free(room);
  return succeeded ? NULL : "PT-Scotch has failed, and says why on stderr";
}

// The graph's communicator is the program's, whose messages must not meet Scotch's.
static const char *partition(const graphcomm_detail_numbered_graph *g, double imbalance,
                             int *new_owner) {
  MPI_Comm comm;
  if (MPI_Comm_dup(g->comm, &comm) != MPI_SUCCESS) return "MPI has no communicator to spare";
  const char *cause = partition_on(comm, g, imbalance, new_owner);
  MPI_Comm_free(&comm);
  return cause;
}

int graphcomm_graph_partition(const graphcomm_graph *graph, double imbalance, int *new_owner) {
  return graphcomm_detail_partition(graph, imbalance, new_owner, partition);
}
