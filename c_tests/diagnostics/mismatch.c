// With checks on at rank 0 alone, calls that differ fail on every rank, and the next call works.
#include <graphcomm/graphcomm.h>

#include "check.h"

// Rank 1 makes each call on a graph while the others make another, or use another graph.
static int use_graph(const graphcomm_graph *graph, int call) {
  const int owners[] = {0, 0, 0};
  uint64_t value;
  graphcomm_graph *moved;
  switch (call) {
  case 0:
    return graphcomm_graph_fetch(graph, MPI_UINT64_T, graph->id, 1, graph->id, &value);
  case 1:
    return graphcomm_graph_repartition(graph, owners, &moved);
  case 2:
    return graphcomm_graph_write(graph, "absent/result", MPI_UINT64_T, graph->id);
  default:
    return graphcomm_allreduce(graph->id, &value, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  }
}

static void mix_graph_calls(int rank) {
  const char *const names[] = {"graph_fetch", "graph_repartition", "graph_write", "allreduce"};
  const uint64_t source = rank, target = (rank + 1) % 3;
  graphcomm_graph *graphs[2];
  for (int edges = 0; edges < 2; edges++) {
    const graphcomm_edges given = {edges, &source, &target, NULL, 1, &source};
    REQUIRE(CHECK_OK(graphcomm_graph_create(MPI_COMM_WORLD, &given, 0, &graphs[edges])));
  }
  for (int odd = 0; odd < 3; odd++)
    for (int usual = 0; usual < 4; usual++) {
      check_case("rank 1 calls %s, and the others %s", names[odd], names[usual]);
      const graphcomm_graph *graph = graphs[rank == 1 && odd == usual];
      CHECK_EQ(use_graph(graph, rank == 1 ? odd : usual), MPI_ERR_OTHER);
      char cause[64];
      snprintf(cause, sizeof cause, "rank 1 called graphcomm_%s(", names[odd]);
      CHECK_CONTAINS(graphcomm_last_error(), cause);
    }
  CHECK_OK(use_graph(graphs[1], 0));
  for (int i = 0; i < 2; i++) CHECK_OK(graphcomm_graph_free(&graphs[i]));
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const int rank = check_rank();
  if (rank == 0) setenv("GRAPHCOMM_CHECK", "1", 1);
  int value = rank, all[3];
  REQUIRE(check_size() == 3);

  CHECK_EQ(graphcomm_bcast(&value, 1, MPI_INT, rank == 2 ? 1 : 0, MPI_COMM_WORLD), MPI_ERR_OTHER);
  CHECK_CONTAINS(graphcomm_last_error(), "rank 2 called graphcomm_bcast(root=1");

  const int code = rank == 1
                       ? graphcomm_allgather(&value, 1, MPI_INT, all, 1, MPI_INT, MPI_COMM_WORLD)
                       : graphcomm_bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
  CHECK_EQ(code, MPI_ERR_OTHER);
  CHECK_CONTAINS(graphcomm_last_error(), "rank 1 called graphcomm_allgather(");
  CHECK_EQ(value, rank);

  CHECK_OK(graphcomm_bcast(&value, 1, MPI_INT, 2, MPI_COMM_WORLD));
  CHECK_EQ(value, 2);
  mix_graph_calls(rank);
  return check_finish();
}
