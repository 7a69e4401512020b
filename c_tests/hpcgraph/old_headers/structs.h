// HPCGraph's layouts, declared without graphcomm's headers, for C and C++.
#ifndef OLD_STRUCTS_H
#define OLD_STRUCTS_H

#include <stdbool.h>
#include <stdint.h>

struct fast_map {
  uint64_t *arr, *unique_keys, *unique_indexes, capacity, num_unique;
  bool hashing;
};

struct graph_gen_data_t {
  uint64_t n, m, n_local, n_offset, m_local_read, m_local_out, m_local_in, *gen_edges,
      *gen_edges_rev;
};

struct dist_graph_t {
  uint64_t n, m, m_local_out, m_local_in, n_local, n_offset, n_ghost, n_total, max_degree_vert,
      max_out_degree, max_in_degree, *out_edges, *in_edges, *out_degree_list, *in_degree_list,
      *local_unmap, *ghost_unmap, *ghost_tasks;
  struct fast_map map;
};

struct mpi_data_t {
  int32_t *sendcounts, *recvcounts, *sdispls, *rdispls, *sdispls_cpy;
  uint64_t *recvcounts_temp, *sendcounts_temp, *sdispls_temp, *rdispls_temp, *sdispls_cpy_temp,
      *sendbuf_vert, *sendbuf_data;
  double *sendbuf_data_flt;
  uint64_t *recvbuf_vert, *recvbuf_data;
  double *recvbuf_data_flt;
  uint64_t total_recv, total_send, global_queue_size;
};

struct queue_data_t {
  uint64_t *queue, *queue_next, *queue_send, queue_size, next_size, send_size;
};

struct thread_queue_t {
  int32_t tid;
  uint64_t *thread_queue, *thread_send, thread_queue_size, thread_send_size;
};

struct thread_comm_t {
  int32_t tid;
  bool *v_to_rank;
  uint64_t *sendcounts_thread, *sendbuf_vert_thread, *sendbuf_data_thread;
  double *sendbuf_data_thread_flt;
  int32_t *sendbuf_rank_thread;
  uint64_t *thread_starts, thread_queue_size;
};

#endif
