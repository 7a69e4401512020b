// The per-vertex calls, in one process that passes for rank 0 of 100,000: none is collective.
#include <graphcomm/hpcgraph.h>

#include "check.h"

enum { RANKS = 100000, OWNED = 600, DEGREE = 3, EDGES = OWNED * DEGREE, POISON = 0x55 };

int MPI_Comm_size(MPI_Comm comm, int *size) {
  (void)comm;
  *size = RANKS;
  return MPI_SUCCESS;
}

static uint64_t *words(size_t count) {
  uint64_t *array = calloc(count, sizeof *array);
  REQUIRE(array);
  return array;
}

// Vertex v has out-edges to two ranks, one of them twice, and in-edges from that one and a third.
static uint64_t out_rank(uint64_t v, int edge) { return 1 + 150 * v + edge % 2; }
static uint64_t in_rank(uint64_t v, int edge) { return 1 + 150 * v + (edge ? 7 : 0); }
// Each other rank owns one vertex.
static uint64_t vertex_of(uint64_t rank) { return OWNED - 1 + rank; }

static void build(dist_graph_t *g) {
  *g = (dist_graph_t){.n = vertex_of(RANKS),
                      .n_local = OWNED,
                      .m_local_out = EDGES,
                      .m_local_in = EDGES,
                      .out_edges = words(EDGES),
                      .in_edges = words(EDGES),
                      .out_degree_list = words(OWNED + 1),
                      .in_degree_list = words(OWNED + 1),
                      .local_unmap = words(OWNED)};
  for (uint64_t v = 0; v < OWNED; v++) {
    g->local_unmap[v] = v;
    g->out_degree_list[v + 1] = g->in_degree_list[v + 1] = DEGREE * (v + 1);
    for (int edge = 0; edge < DEGREE; edge++) {
      g->out_edges[DEGREE * v + edge] = vertex_of(out_rank(v, edge));
      g->in_edges[DEGREE * v + edge] = vertex_of(in_rank(v, edge));
    }
  }
  static int32_t owners[OWNED + RANKS];
  for (int32_t rank = 1; rank < RANKS; rank++) owners[vertex_of(rank)] = rank;
  init_map(&g->map);
  relabel_edges(g, owners);
}

static void check_round(dist_graph_t *g) {
  thread_comm_t tc;
  init_thread_comm(&tc);
  // A call that did anything for every rank would disturb these, as no edge leads to the last.
  memset(tc.v_to_rank + RANKS - 1, POISON, 1);
  tc.thread_starts[RANKS - 1] = POISON;

  for (uint64_t v = 0; v < OWNED; v++) {
    update_sendcounts_thread(g, &tc, v);
    update_sendcounts_thread_out(g, &tc, v);
  }
  mpi_data_t comm = {
      .sdispls_cpy_temp = words(RANKS), .sendbuf_vert = words(EDGES), .sendbuf_data = words(EDGES)};
  for (uint64_t v = 0; v < OWNED; v++) {
    const uint64_t ranks[] = {out_rank(v, 0), out_rank(v, 1), in_rank(v, 1)};
    for (int i = 0; i < DEGREE; i++) {
      CHECK_EQ(tc.sendcounts_thread[ranks[i]], i < 2 ? 2 : 1);
      tc.sendcounts_thread[ranks[i]] = 0;
      comm.sdispls_cpy_temp[ranks[i]] = DEGREE * v + i;
    }
  }
  for (uint64_t v = 0; v < OWNED; v++) update_vid_data_queues(g, &tc, &comm, v, ~v);
  empty_vid_data(&tc, &comm);
  for (uint64_t at = 0; at < EDGES; at++)
    CHECK(comm.sendbuf_vert[at] == at / DEGREE && comm.sendbuf_data[at] == ~(at / DEGREE));
  for (int rank = 0; rank < RANKS; rank++) CHECK_EQ(tc.sendcounts_thread[rank], 0);
  CHECK_EQ(((unsigned char *)tc.v_to_rank)[RANKS - 1], POISON);
  CHECK_EQ(tc.thread_starts[RANKS - 1], POISON);

  free(comm.sdispls_cpy_temp);
  free(comm.sendbuf_vert);
  free(comm.sendbuf_data);
  clear_thread_comm(&tc);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  dist_graph_t g;
  build(&g);
  check_round(&g);
  clear_graph(&g);
  return check_finish();
}
