// Creating and freeing every object, round after round, must not make the heap grow.
#include "resources.h"
#include "suite.h"

static void use_thread_structs(void) {
  thread_queue_t tq;
  thread_comm_t tc;
  init_thread_queue(&tq);
  clear_thread_queue(&tq);
  init_thread_comm(&tc);
  clear_thread_comm(&tc);
  init_thread_comm_flt(&tc);
  clear_thread_comm(&tc);
  init_thread_comm_flt(&tc);
  clear_thread_comm_flt(&tc);
}

static void use_buffers(dist_graph_t *g, mpi_data_t *comm, queue_data_t *q) {
  zero_send_counts(comm);
  init_sendbuf_vid_data(comm);
  exchange_vert_data(g, comm, q);
  clear_allbuf_vid_data(comm);
  init_sendbuf_vid_data_flt(comm);
  init_recvbuf_vid_data_flt(comm);
  clear_recvbuf_vid_data(comm);
  free(comm->sendbuf_vert);
  free(comm->sendbuf_data_flt);
  exchange_verts(g, comm, q);
}

static void use_graph(char *path, bool serially) {
  int32_t owners[] = {0, nprocs - 1, 0}, destinations[3];
  graph_gen_data_t ggi;
  dist_graph_t g;
  mpi_data_t comm;
  queue_data_t q;
  init_comm_data(&comm);
  load_graph_edges_32(path, &ggi);
  if (serially) {
    create_graph_serial(&ggi, &g);
  } else {
    exchange_out_edges(&ggi, &comm);
    exchange_in_edges(&ggi, &comm);
    create_graph(&ggi, &g);
    relabel_edges(&g);
    for (uint64_t i = 0; i < g.n_local; i++) destinations[i] = owners[g.local_unmap[i]];
    repart_graph(&g, &comm, destinations);
    relabel_edges(&g, owners);
  }
  init_queue_data(&g, &q);
  use_buffers(&g, &comm, &q);
  clear_queue_data(&q);
  // An edited graph must be freed whole too.
  uint64_t *out_edges = g.out_edges;
  g.out_edges = g.in_edges;
  g.in_edges = out_edges;
  clear_graph(&g);
  clear_comm_data(&comm);
}

static void use_everything(int round, void *path) {
  use_thread_structs();
  use_graph((char *)path, nprocs == 1 && round % 2);
}

static void check_heap_is_steady(int rounds) {
#ifdef __SANITIZE_ADDRESS__
  // LeakSanitizer needs only a few.
  rounds = 50;
#endif
  model_t model = model_cycle(3);
  char *path = write_edge_file(&model, 4);
  CHECK(heap_settles(rounds, use_everything, path));
  remove_file(path);
  model_free(&model);
}

void test_leaks(void) { check_heap_is_steady(2500); }

void test_leaks_at_length(void) { check_heap_is_steady(10000); }
