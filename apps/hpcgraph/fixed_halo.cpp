#include "fixed_halo.h"

#include <algorithm>

namespace {

void lay_out_integers(dist_graph_t *g, mpi_data_t *comm) {
  thread_comm_t tc;
  init_thread_comm(&tc);
  for (uint64_t vertex = 0; vertex < g->n_local; ++vertex) update_sendcounts_thread(g, &tc, vertex);
  add_send_counts(&tc, comm);
  init_sendbuf_vid_data(comm);
  init_recvbuf_vid_data(comm);
  for (uint64_t vertex = 0; vertex < g->n_local; ++vertex)
    update_vid_data_queues(g, &tc, comm, vertex, 0);
  empty_vid_data(&tc, comm);
  clear_thread_comm(&tc);
}

void lay_out_doubles(dist_graph_t *g, mpi_data_t *comm) {
  thread_comm_t tc;
  init_thread_comm_flt(&tc);
  for (uint64_t vertex = 0; vertex < g->n_local; ++vertex)
    update_sendcounts_thread_out(g, &tc, vertex);
  add_send_counts(&tc, comm);
  init_sendbuf_vid_data_flt(comm);
  init_recvbuf_vid_data_flt(comm);
  for (uint64_t vertex = 0; vertex < g->n_local; ++vertex)
    update_vid_data_queues_out(g, &tc, comm, vertex, 0.0);
  empty_vid_data_flt(&tc, comm);
  clear_thread_comm_flt(&tc);
}

void ids_to_indices(dist_graph_t *g, uint64_t *vertices, uint64_t count) {
#pragma omp parallel for
  for (uint64_t i = 0; i < count; ++i) vertices[i] = get_value(&g->map, vertices[i]);
}

template <class Value>
void pack(const mpi_data_t *comm, const std::vector<Value> &values, Value *sent) {
#pragma omp parallel for
  for (uint64_t i = 0; i < comm->total_send; ++i) sent[i] = values[comm->sendbuf_vert[i]];
}

template <class Value>
void unpack(const mpi_data_t *comm, const Value *received, std::vector<Value> &values) {
#pragma omp parallel for
  for (uint64_t i = 0; i < comm->total_recv; ++i) values[comm->recvbuf_vert[i]] = received[i];
}

} // namespace

FixedHalo::FixedHalo(const Graph &graph, Kind kind) : comm_(graph.comm) {
  std::fill_n(comm_->sendcounts_temp, nprocs, 0);
  if (kind == Kind::integers_along_all_edges)
    lay_out_integers(graph.g, comm_);
  else
    lay_out_doubles(graph.g, comm_);
  exchange_verts(comm_);
  ids_to_indices(graph.g, comm_->sendbuf_vert, comm_->total_send);
  ids_to_indices(graph.g, comm_->recvbuf_vert, comm_->total_recv);
}

void FixedHalo::update(std::vector<uint64_t> &values) const {
  pack(comm_, values, comm_->sendbuf_data);
  exchange_data(comm_);
  unpack(comm_, comm_->recvbuf_data, values);
}

void FixedHalo::update(std::vector<double> &values) const {
  pack(comm_, values, comm_->sendbuf_data_flt);
  exchange_data_flt(comm_);
  unpack(comm_, comm_->recvbuf_data_flt, values);
}
