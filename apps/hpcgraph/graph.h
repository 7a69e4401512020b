// What all the analytics share.
#ifndef ANALYTICS_GRAPH_H
#define ANALYTICS_GRAPH_H

#include <graphcomm/hpcgraph.h>

#include <vector>

struct Graph {
  dist_graph_t *g;
  mpi_data_t *comm;
  queue_data_t *q;
};

// One value for each local index: the owned vertices, then the ghosts.
using Values = std::vector<uint64_t>;

enum class Direction { out, in, both };

template <class Visit>
void for_each_neighbour(const dist_graph_t *g, uint64_t vertex, Direction direction, Visit visit) {
  if (direction != Direction::in) {
    const uint64_t *targets = out_vertices(g, vertex);
    for (uint64_t i = 0, count = out_degree(g, vertex); i < count; ++i) visit(targets[i]);
  }
  if (direction != Direction::out) {
    const uint64_t *sources = in_vertices(g, vertex);
    for (uint64_t i = 0, count = in_degree(g, vertex); i < count; ++i) visit(sources[i]);
  }
}

inline uint64_t global_id(const dist_graph_t *g, uint64_t vertex) {
  return vertex < g->n_local ? g->local_unmap[vertex] : g->ghost_unmap[vertex - g->n_local];
}

// Puts a vertex in its owner's next frontier.
inline void enqueue(const Graph &graph, thread_queue_t *tq, uint64_t vertex) {
  if (vertex < graph.g->n_local)
    add_vid_to_queue(tq, graph.q, graph.g->local_unmap[vertex]);
  else
    add_vid_to_send(tq, graph.q, vertex);
}

// Raises a mark to `round`. True for exactly one of the threads that try in that round.
inline bool claim(uint64_t &mark, uint64_t round) {
  return __atomic_load_n(&mark, __ATOMIC_RELAXED) != round &&
         __atomic_exchange_n(&mark, round, __ATOMIC_RELAXED) != round;
}

// Moves what a thread has counted into the rank's send counts.
inline void add_send_counts(thread_comm_t *tc, mpi_data_t *comm) {
  for (int rank = 0; rank < nprocs; ++rank) {
#pragma omp atomic
    comm->sendcounts_temp[rank] += tc->sendcounts_thread[rank];
    tc->sendcounts_thread[rank] = 0;
  }
}

// Signed, because MPICH 4.0 orders MPI_UINT64_T as if it were. Ids and counts stay below 2^63.
inline uint64_t over_ranks(MPI_Op op, uint64_t mine) {
  auto value = static_cast<int64_t>(mine);
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, op, MPI_COMM_WORLD);
  return static_cast<uint64_t>(value);
}

#endif
