// Layouts on LP64, and the macros.
#include "suite.h"

// Each field in turn must have the given type, and start where the alignment rules put it.
#define BEGIN(type)                                                                                \
  typedef type described;                                                                          \
  size_t end = 0
#define FIELD(type, name)                                                                          \
  do {                                                                                             \
    described object;                                                                              \
    __typeof__(type) *typed = &object.name;                                                        \
    size_t start = (end + __alignof__(type) - 1) / __alignof__(type) * __alignof__(type);          \
    CHECK_EQ((char *)typed - (char *)&object, start);                                              \
    end = start + sizeof(type);                                                                    \
  } while (0)
#define END(size) CHECK(sizeof(described) == (size) && (end + 7) / 8 * 8 == (size))

static void test_fast_map_layout(void) {
  BEGIN(struct fast_map);
  FIELD(uint64_t *, arr);
  FIELD(uint64_t *, unique_keys);
  FIELD(uint64_t *, unique_indexes);
  FIELD(uint64_t, capacity);
  FIELD(uint64_t, num_unique);
  FIELD(bool, hashing);
  END(48);
}

static void test_graph_gen_data_layout(void) {
  BEGIN(struct graph_gen_data_t);
  FIELD(uint64_t, n);
  FIELD(uint64_t, m);
  FIELD(uint64_t, n_local);
  FIELD(uint64_t, n_offset);
  FIELD(uint64_t, m_local_read);
  FIELD(uint64_t, m_local_out);
  FIELD(uint64_t, m_local_in);
  FIELD(uint64_t *, gen_edges);
  FIELD(uint64_t *, gen_edges_rev);
  END(72);
}

static void test_dist_graph_layout(void) {
  BEGIN(struct dist_graph_t);
  FIELD(uint64_t, n);
  FIELD(uint64_t, m);
  FIELD(uint64_t, m_local_out);
  FIELD(uint64_t, m_local_in);
  FIELD(uint64_t, n_local);
  FIELD(uint64_t, n_offset);
  FIELD(uint64_t, n_ghost);
  FIELD(uint64_t, n_total);
  FIELD(uint64_t, max_degree_vert);
  FIELD(uint64_t, max_out_degree);
  FIELD(uint64_t, max_in_degree);
  FIELD(uint64_t *, out_edges);
  FIELD(uint64_t *, in_edges);
  FIELD(uint64_t *, out_degree_list);
  FIELD(uint64_t *, in_degree_list);
  FIELD(uint64_t *, local_unmap);
  FIELD(uint64_t *, ghost_unmap);
  FIELD(uint64_t *, ghost_tasks);
  FIELD(fast_map, map);
  END(192);
}

static void test_mpi_data_layout(void) {
  BEGIN(struct mpi_data_t);
  FIELD(int32_t *, sendcounts);
  FIELD(int32_t *, recvcounts);
  FIELD(int32_t *, sdispls);
  FIELD(int32_t *, rdispls);
  FIELD(int32_t *, sdispls_cpy);
  FIELD(uint64_t *, recvcounts_temp);
  FIELD(uint64_t *, sendcounts_temp);
  FIELD(uint64_t *, sdispls_temp);
  FIELD(uint64_t *, rdispls_temp);
  FIELD(uint64_t *, sdispls_cpy_temp);
  FIELD(uint64_t *, sendbuf_vert);
  FIELD(uint64_t *, sendbuf_data);
  FIELD(double *, sendbuf_data_flt);
  FIELD(uint64_t *, recvbuf_vert);
  FIELD(uint64_t *, recvbuf_data);
  FIELD(double *, recvbuf_data_flt);
  FIELD(uint64_t, total_recv);
  FIELD(uint64_t, total_send);
  FIELD(uint64_t, global_queue_size);
  END(152);
}

static void test_queue_data_layout(void) {
  BEGIN(struct queue_data_t);
  FIELD(uint64_t *, queue);
  FIELD(uint64_t *, queue_next);
  FIELD(uint64_t *, queue_send);
  FIELD(uint64_t, queue_size);
  FIELD(uint64_t, next_size);
  FIELD(uint64_t, send_size);
  END(48);
}

static void test_thread_queue_layout(void) {
  BEGIN(struct thread_queue_t);
  FIELD(int32_t, tid);
  FIELD(uint64_t *, thread_queue);
  FIELD(uint64_t *, thread_send);
  FIELD(uint64_t, thread_queue_size);
  FIELD(uint64_t, thread_send_size);
  END(40);
}

static void test_thread_comm_layout(void) {
  BEGIN(struct thread_comm_t);
  FIELD(int32_t, tid);
  FIELD(bool *, v_to_rank);
  FIELD(uint64_t *, sendcounts_thread);
  FIELD(uint64_t *, sendbuf_vert_thread);
  FIELD(uint64_t *, sendbuf_data_thread);
  FIELD(double *, sendbuf_data_thread_flt);
  FIELD(int32_t *, sendbuf_rank_thread);
  FIELD(uint64_t *, thread_starts);
  FIELD(uint64_t, thread_queue_size);
  END(72);
}

static void test_macros(void) {
  CHECK(NULL_KEY == UINT64_MAX && MAX_SEND_SIZE == 2147483648 && THREAD_QUEUE_SIZE == 1024);
  uint64_t out_starts[] = {0, 2, 5}, in_starts[] = {0, 4, 5}, edges[10];
  dist_graph_t graph, *g = &graph;
  g->out_degree_list = out_starts;
  g->in_degree_list = in_starts;
  g->out_edges = edges;
  g->in_edges = edges + 5;
  // Programs name variables after the macros, which works only while these are macros.
  uint64_t out_degree = out_degree(g, 1), in_degree = in_degree(g, 1);
  uint64_t *out_vertices = out_vertices(g, 1), *in_vertices = in_vertices(g, 1);
  CHECK(out_degree == 3 && in_degree == 1 && out_vertices == edges + 2 && in_vertices == edges + 9);
}

void test_layouts(void) {
  test_fast_map_layout();
  test_graph_gen_data_layout();
  test_dist_graph_layout();
  test_mpi_data_layout();
  test_queue_data_layout();
  test_thread_queue_layout();
  test_thread_comm_layout();
  test_macros();
}
