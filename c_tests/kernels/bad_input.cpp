// A mistake on any rank is the same error on all, and leaves the graph fit for the next call.
#include "inputs.h"

namespace {

// A path from 0 to 40, and the edge 50 51 apart from it. One of the edges has the given weight.
graphcomm_graph *path(unsigned options, uint64_t from = 0, double weight = 1) {
  Input input;
  for (uint64_t v = 0; v <= 50; v += v == 39 ? 11 : 1) input.add(v, v + 1, v == from ? weight : 1);
  return create(MPI_COMM_WORLD, input, options);
}

void check_missing_options() {
  graphcomm_graph *g = path(0);
  double real[64];
  uint64_t label[64];
  refused(graphcomm_sssp(g, 0, real), MPI_ERR_ARG, "GRAPHCOMM_GRAPH_WEIGHTS");
  refused(graphcomm_pagerank(g, 0.85, 0, 5, real), MPI_ERR_ARG, "GRAPHCOMM_GRAPH_IN_EDGES");
  refused(graphcomm_cdlp(g, 5, label), MPI_ERR_ARG, "GRAPHCOMM_GRAPH_IN_EDGES");
  refused(graphcomm_lcc(g, real), MPI_ERR_ARG, "GRAPHCOMM_GRAPH_IN_EDGES");
  refused(graphcomm_louvain(g, 1, label, real), MPI_ERR_ARG, "GRAPHCOMM_GRAPH_UNDIRECTED");
  CHECK_OK(graphcomm_graph_free(&g));

  Input twice;
  twice.add(1, 2, 3), twice.add(1, 2, 4), twice.add(8, 9, 1);
  g = create(MPI_COMM_WORLD, twice, GRAPHCOMM_GRAPH_IN_EDGES | GRAPHCOMM_GRAPH_WEIGHTS);
  refused(graphcomm_pagerank(g, 0.85, 0, 5, real), MPI_ERR_ARG, "GRAPHCOMM_GRAPH_MERGE_SUM");
  CHECK_OK(graphcomm_graph_free(&g));
}

void check_arguments() {
  graphcomm_graph *g = path(GRAPHCOMM_GRAPH_UNDIRECTED | GRAPHCOMM_GRAPH_WEIGHTS);
  double real[64];
  uint64_t label[64];
  int64_t depth[64];
  const int is_last = check_rank() == check_size() - 1;
  refused(graphcomm_bfs(g, 45, depth), MPI_ERR_ARG, "no vertex 45 to be the source");
  refused(graphcomm_sssp(g, 45, real), MPI_ERR_ARG, "no vertex 45 to be the source");
  refused(graphcomm_bfs(g, is_last, depth), MPI_ERR_ARG, "different values for source");
  refused(graphcomm_cdlp(g, 3 + is_last, label), MPI_ERR_ARG, "different values for iterations");
  refused(graphcomm_cdlp(g, -is_last, label), MPI_ERR_COUNT, "iterations is negative: -1");
  refused(graphcomm_pagerank(g, 85, 0, 5, real), MPI_ERR_ARG, "damping is 85");
  refused(graphcomm_pagerank(g, NAN, 0, 5, real), MPI_ERR_ARG, "damping is NaN");
  refused(graphcomm_pagerank(g, 0.85, -1, 5, real), MPI_ERR_ARG, "tolerance is -1");
  refused(graphcomm_pagerank(g, 0.85, is_last, 5, real), MPI_ERR_ARG, "values for tolerance");
  refused(graphcomm_louvain(g, -1, label, real), MPI_ERR_ARG, "resolution is -1");
  refused(graphcomm_louvain(g, is_last, label, real), MPI_ERR_ARG, "values for resolution");
  refused(graphcomm_wcc(g, is_last ? nullptr : label), MPI_ERR_ARG, "component is null");
  refused(graphcomm_wcc(nullptr, label), MPI_ERR_ARG, "the graph is null");
  REQUIRE(CHECK_OK(graphcomm_wcc(g, label)));
  for (int64_t v = 0; v < g->n_owned; v++) CHECK_EQ(label[v], g->id[v] < 50 ? 0 : 50);
  CHECK_OK(graphcomm_graph_free(&g));
}

// In an undirected graph, a negative edge is a cycle that a search could follow forever.
void check_weights() {
  const unsigned options = GRAPHCOMM_GRAPH_UNDIRECTED | GRAPHCOMM_GRAPH_WEIGHTS;
  double real[64];
  graphcomm_graph *reached = path(options, 30, -0.5), *apart = path(options, 50, -1e-9);
  graphcomm_graph *endless = path(options, 30, INFINITY);
  refused(graphcomm_sssp(reached, 0, real), MPI_ERR_ARG, "the edge 30 31 has -0.5");
  refused(graphcomm_sssp(apart, 0, real), MPI_ERR_ARG, "the edge 50 51 has -1e-9");
  refused(graphcomm_pagerank(reached, 0.85, 0, 5, real), MPI_ERR_ARG, "the edge 30 31 has -0.5");
  refused(graphcomm_pagerank(endless, 0.85, 0, 5, real), MPI_ERR_ARG, "the edge 30 31 has inf");
  uint64_t label[64];
  refused(graphcomm_louvain(apart, 1, label, real), MPI_ERR_ARG, "the edge 50 51 has -1e-9");
  REQUIRE(CHECK_OK(graphcomm_sssp(endless, 0, real)));
  for (int64_t v = 0; v < endless->n_owned; v++)
    CHECK(real[v] == (endless->id[v] <= 30 ? (double)endless->id[v] : INFINITY));
  for (graphcomm_graph *g : {reached, apart, endless}) CHECK_OK(graphcomm_graph_free(&g));
}

void check_unknown_ids() {
  graphcomm_graph *g = path(0), *coarse = g;
  const int is_last = check_rank() == check_size() - 1;
  const uint64_t ids[] = {3, 45}, ones[] = {1, 1};
  uint64_t owned[64] = {0};
  int owner[] = {-1, -1};
  refused(graphcomm_graph_push(g, MPI_UINT64_T, MPI_SUM, 1 + is_last, ids, ones, owned),
          MPI_ERR_ARG, "the graph has no vertex 45");
  refused(graphcomm_graph_push(g, is_last ? MPI_INT : MPI_UINT64_T, MPI_SUM, 1, ids, ones, owned),
          MPI_ERR_TYPE, "datatypes differ");
  refused(graphcomm_graph_push(g, MPI_DOUBLE, is_last ? MPI_BOR : MPI_SUM, 1, ids, ones, owned),
          MPI_ERR_OP, "MPI_BOR is not defined");
  for (uint64_t value : owned) CHECK_EQ(value, 0);
  refused(graphcomm_graph_owners(g, 1 + is_last, ids, owner), MPI_ERR_ARG, "no vertex 45");
  CHECK_EQ(owner[0], -1);
  refused(graphcomm_graph_contract(g, is_last ? nullptr : owned, &coarse), MPI_ERR_ARG,
          "label is null");
  CHECK(!coarse);
  CHECK_OK(graphcomm_graph_free(&g));

  const uint64_t mine[] = {(uint64_t)check_rank() + 100, 100};
  graphcomm_halo *halo;
  refused(graphcomm_halo_create_ids(MPI_COMM_WORLD, 1 + is_last, mine, 0, nullptr, &halo),
          MPI_ERR_ARG, "the id 100 is owned twice: as element 0 of rank 0");
  refused(graphcomm_halo_create_ids(MPI_COMM_WORLD, 1, mine, is_last, ids, &halo), MPI_ERR_ARG,
          "the id 3, which no rank owns");
  refused(graphcomm_halo_create_ids(MPI_COMM_WORLD, -is_last, mine, 0, nullptr, &halo),
          MPI_ERR_COUNT, "n_owned is negative");
  CHECK(!halo);
}

// A graph's communicator outlives the one that it was made on, and keeps its error handler.
void check_communicator() {
  for (MPI_Errhandler given : {MPI_ERRORS_ARE_FATAL, MPI_ERRORS_RETURN}) {
    MPI_Comm comm;
    MPI_Errhandler found;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_errhandler(comm, given);
    graphcomm_graph *g = create(comm, Input(), 0);
    MPI_Comm_free(&comm);
    MPI_Comm_get_errhandler(g->comm, &found);
    CHECK(found == given);
    MPI_Errhandler_free(&found);
    int ranks = 1;
    CHECK_OK(graphcomm_allreduce(MPI_IN_PLACE, &ranks, 1, MPI_INT, MPI_SUM, g->comm));
    CHECK_EQ(ranks, check_size());
    CHECK_OK(graphcomm_graph_free(&g));
  }
}

} // namespace

void check_bad_input() {
  check_missing_options();
  check_arguments();
  check_weights();
  check_unknown_ids();
  check_communicator();
}
