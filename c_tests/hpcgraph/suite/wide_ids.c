// Ids above 2^32 must survive every exchange. A graph that really has so many vertices would not
// fit in a test, so the structs here are filled by hand.
#include "suite.h"

static const uint64_t block = (uint64_t)1 << 33;

static uint64_t last_id_of(int rank) {
  return block * (uint64_t)((rank + nprocs) % nprocs + 1) - 1;
}

// Each rank reads one edge, from the next rank's last vertex to that of the rank after.
static void test_wide_edges(mpi_data_t *comm) {
  uint64_t read[] = {last_id_of(procid + 1), last_id_of(procid + 2)};
  uint64_t out[] = {last_id_of(procid), last_id_of(procid + 1)};
  uint64_t in[] = {last_id_of(procid - 1), last_id_of(procid)};
  uint64_t ranks = (uint64_t)nprocs;
  graph_gen_data_t ggi = {block * ranks, ranks, block, block * procid, 1, 0, 0, NULL, NULL};
  ggi.gen_edges = list_of(read, 2).items;
  exchange_out_edges(&ggi, comm);
  exchange_in_edges(&ggi, comm);
  REQUIRE(ggi.m_local_out == 1 && ggi.m_local_in == 1);
  CHECK_BYTES(ggi.gen_edges, out, sizeof out);
  CHECK_BYTES(ggi.gen_edges_rev, in, sizeof in);
  free(ggi.gen_edges);
  free(ggi.gen_edges_rev);
}

static void test_wide_frontier(mpi_data_t *comm) {
  uint64_t ghost = last_id_of(procid + 1), owner = (uint64_t)((procid + 1) % nprocs);
  dist_graph_t g;
  memset(&g, 0, sizeof g);
  g.n = block * (uint64_t)nprocs;
  g.n_local = g.n_ghost = 1;
  g.n_total = 2;
  g.ghost_unmap = &ghost;
  g.ghost_tasks = &owner;
  queue_data_t q;
  init_queue_data(&g, &q);
  q.queue_send[q.send_size++] = 1;
  exchange_verts(&g, comm, &q);
  CHECK(q.queue_size == 1 && q.queue[0] == last_id_of(procid));
  clear_queue_data(&q);
}

void test_wide_ids(void) {
  mpi_data_t comm;
  init_comm_data(&comm);
  test_wide_edges(&comm);
  if (nprocs > 1) test_wide_frontier(&comm);
  clear_comm_data(&comm);
}
