#include "settle.h"

#include <algorithm>

namespace {

class Settler {
public:
  Settler(const Graph &graph, Values &values)
      : graph_(graph), g_(graph.g), comm_(graph.comm), q_(graph.q), values_(values),
        proposed_(g_->n_local), examined_in_(g_->n_local), woken_in_(g_->n_total) {}

  void run(Direction readers, const Rule &rule) {
    std::copy_n(g_->local_unmap, g_->n_local, q_->queue);
    q_->queue_size = g_->n_local;
    do {
      ++round_;
      find_changes(rule);
      send_changes();
      receive_changes();
      wake(readers);
    } while (comm_->global_queue_size != 0);
  }

private:
  void find_changes(const Rule &rule) {
#pragma omp parallel
    {
      thread_queue_t tq;
      init_thread_queue(&tq);
#pragma omp for schedule(guided) nowait
      for (uint64_t i = 0; i < q_->queue_size; ++i) {
        const uint64_t vertex = get_value(&g_->map, q_->queue[i]);
        if (!claim(examined_in_[vertex], round_)) continue;
        proposed_[vertex] = rule(vertex);
        if (proposed_[vertex] != values_[vertex]) add_vid_to_send(&tq, q_, vertex);
      }
      empty_send(&tq, q_);
      clear_thread_queue(&tq);
    }
    changed_.assign(q_->queue_send, q_->queue_send + q_->send_size);
  }

  void send_changes() {
    std::fill_n(comm_->sendcounts_temp, nprocs, 0);
#pragma omp parallel
    {
      thread_comm_t tc;
      init_thread_comm(&tc);
#pragma omp for schedule(guided) nowait
      for (size_t i = 0; i < changed_.size(); ++i) update_sendcounts_thread(g_, &tc, changed_[i]);
      add_send_counts(&tc, comm_);
#pragma omp barrier
#pragma omp master
      init_sendbuf_vid_data(comm_);
#pragma omp barrier
#pragma omp for schedule(guided) nowait
      for (size_t i = 0; i < changed_.size(); ++i) {
        const uint64_t vertex = changed_[i];
        values_[vertex] = proposed_[vertex];
        update_vid_data_queues(g_, &tc, comm_, vertex, values_[vertex]);
      }
      empty_vid_data(&tc, comm_);
      clear_thread_comm(&tc);
    }
  }

  void receive_changes() {
    exchange_vert_data(g_, comm_, q_);
#pragma omp parallel for
    for (uint64_t i = 0; i < comm_->total_recv; ++i)
      values_[get_value(&g_->map, comm_->recvbuf_vert[i])] = comm_->recvbuf_data[i];
    clear_allbuf_vid_data(comm_);
  }

  void wake(Direction readers) {
#pragma omp parallel
    {
      thread_queue_t tq;
      init_thread_queue(&tq);
#pragma omp for schedule(guided) nowait
      for (size_t i = 0; i < changed_.size(); ++i)
        for_each_neighbour(g_, changed_[i], readers, [&](uint64_t reader) {
          if (claim(woken_in_[reader], round_)) enqueue(graph_, &tq, reader);
        });
      empty_queue(&tq, q_);
      empty_send(&tq, q_);
      clear_thread_queue(&tq);
    }
    exchange_verts(g_, comm_, q_);
  }

  const Graph &graph_;
  dist_graph_t *g_;
  mpi_data_t *comm_;
  queue_data_t *q_;
  Values &values_;
  Values proposed_, examined_in_, woken_in_;
  std::vector<uint64_t> changed_;
  uint64_t round_ = 0;
};

} // namespace

void settle(const Graph &graph, Values &values, Direction readers, const Rule &rule) {
  Settler(graph, values).run(readers, rule);
}
