// The frontier pattern: each round, threads queue vertices and exchange_verts takes them to their
// owners.
#include "analytics.h"

namespace {

// Returns how many vertices this rank added to the level.
uint64_t expand(const Graph &graph, Direction direction, uint64_t level, Values &distances,
                Values &queued) {
  uint64_t added = 0;
#pragma omp parallel reduction(+ : added)
  {
    thread_queue_t tq;
    init_thread_queue(&tq);
#pragma omp for schedule(guided) nowait
    for (uint64_t i = 0; i < graph.q->queue_size; ++i) {
      // Other ranks cannot know what we have seen, so a vertex may arrive late or several times.
      const uint64_t vertex = get_value(&graph.g->map, graph.q->queue[i]);
      if (!__sync_bool_compare_and_swap(&distances[vertex], NULL_KEY, level)) continue;
      ++added;
      for_each_neighbour(graph.g, vertex, direction, [&](uint64_t neighbour) {
        if (claim(queued[neighbour], 1)) enqueue(graph, &tq, neighbour);
      });
    }
    empty_queue(&tq, graph.q);
    empty_send(&tq, graph.q);
    clear_thread_queue(&tq);
  }
  return added;
}

} // namespace

Search breadth_first_search(const Graph &graph, uint64_t root, Direction direction) {
  Search search = {Values(graph.g->n_local, NULL_KEY), {}};
  Values queued(graph.g->n_total, 0);
  std::vector<uint64_t> &sizes = search.level_sizes;

  graph.q->queue_size = 0;
  if (get_value(&graph.g->map, root) < graph.g->n_local)
    graph.q->queue[graph.q->queue_size++] = root;
  do {
    sizes.push_back(expand(graph, direction, sizes.size(), search.distances, queued));
    exchange_verts(graph.g, graph.comm, graph.q);
  } while (graph.comm->global_queue_size != 0);

  MPI_Allreduce(MPI_IN_PLACE, sizes.data(), static_cast<int>(sizes.size()), MPI_UINT64_T, MPI_SUM,
                MPI_COMM_WORLD);
  if (sizes.back() == 0) sizes.pop_back();
  return search;
}

double harmonic_centrality(const Graph &graph, uint64_t vertex) {
  const Search search = breadth_first_search(graph, vertex, Direction::in);
  double sum = 0;
  for (size_t level = 1; level < search.level_sizes.size(); ++level)
    sum += static_cast<double>(search.level_sizes[level]) / static_cast<double>(level);
  return sum;
}
