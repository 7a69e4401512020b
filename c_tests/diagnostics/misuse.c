// A legacy program on a ring, in which rank 1 commits the fault that the argument names.
#include <graphcomm/hpcgraph.h>

#include "check.h"

static const char *fault;

static bool commits(const char *name) { return check_rank() == 1 && strcmp(fault, name) == 0; }

// Each rank owns one vertex, with an edge to the next.
static void build_ring(dist_graph_t *g, mpi_data_t *comm) {
  const uint64_t rank = (uint64_t)check_rank(), size = (uint64_t)check_size();
  graph_gen_data_t ggi = {.n = size, .m = size, .n_local = 1, .n_offset = rank, .m_local_read = 1};
  ggi.gen_edges = malloc(2 * sizeof(uint64_t));
  REQUIRE(ggi.gen_edges);
  ggi.gen_edges[0] = rank;
  ggi.gen_edges[1] = (rank + 1) % size;
  exchange_out_edges(&ggi, comm);
  exchange_in_edges(&ggi, comm);
  create_graph(&ggi, g);
  relabel_edges(g);
}

static void advance_frontier(dist_graph_t *g, mpi_data_t *comm, queue_data_t *q) {
  const uint64_t capacity = g->m_local_in + g->m_local_out + g->n_total;
  const uint64_t next = g->out_edges[0];
  uint64_t queued = 0, sent = next < g->n_local ? 0 : 1;
  if (commits("next_overrun")) queued = capacity + 1;
  if (commits("arrival_overrun")) queued = capacity;
  if (commits("send_overrun")) sent = capacity + 1;

  thread_queue_t tq;
  init_thread_queue(&tq);
  for (uint64_t i = 0; i < queued; ++i) add_vid_to_queue(&tq, q, g->local_unmap[0]);
  for (uint64_t i = 0; i < sent; ++i) add_vid_to_send(&tq, q, commits("non_ghost") ? 0 : next);
  empty_queue(&tq, q);
  empty_send(&tq, q);
  exchange_verts(g, comm, q);
  CHECK_EQ(q->queue_size, sent);
  clear_thread_queue(&tq);
}

static void send_value(dist_graph_t *g, mpi_data_t *comm, queue_data_t *q) {
  thread_comm_t tc;
  init_thread_comm(&tc);
  comm->sendcounts_temp[0] = 1;
  if (commits("other_call")) exchange_verts(g, comm, q);
  if (commits("early_finalize")) MPI_Finalize();
  init_sendbuf_vid_data(comm);
  add_vid_data_to_send(&tc, comm, 7, 8, 0);
  if (commits("buffer_overrun")) add_vid_data_to_send(&tc, comm, 7, 9, 0);
  empty_vid_data(&tc, comm);
  exchange_vert_data(g, comm, q);
  CHECK_EQ(comm->total_recv, check_rank() == 0 ? check_size() : 0);
  clear_allbuf_vid_data(comm);
  clear_thread_comm(&tc);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(argc == 2);
  fault = argv[1];
  mpi_data_t comm;
  dist_graph_t g;
  queue_data_t q;
  init_comm_data(&comm);
  build_ring(&g, &comm);
  if (commits("other_repartition"))
    repart_graph(&g, &comm, (int32_t[]){0});
  else if (strcmp(fault, "other_repartition") == 0)
    repart_graph(&g, &comm, (char[]){"absent"});
  init_queue_data(&g, &q);
  advance_frontier(&g, &comm, &q);
  send_value(&g, &comm, &q);
  clear_queue_data(&q);
  clear_graph(&g);
  clear_comm_data(&comm);
  return check_finish();
}
