// The frontier pattern.
#include <malloc.h>

#include "suite.h"

static bool is_queued(uint64_t id) { return id % 3 != 1; }

// Most cut edges send their target, so ids repeat within a sender and between senders.
static bool is_sent(const model_t *model, uint64_t edge, int from) {
  const uint64_t *pair = model->pairs + 2 * edge;
  return edge % 5 != 4 && model->owner[pair[0]] == from && model->owner[pair[1]] != from;
}

static void send_frontier(fixture_t *f) {
  const model_t *model = &f->model;
  f->q.next_size = f->q.send_size = 0;
#pragma omp parallel
  {
    thread_queue_t tq;
    fill_with_garbage(&tq, sizeof tq);
    init_thread_queue(&tq);
#pragma omp for schedule(static, 7) nowait
    for (uint64_t id = 0; id < model->n; id++)
      if (model->owner[id] == procid && is_queued(id)) add_vid_to_queue(&tq, &f->q, id);
#pragma omp for schedule(static, 7) nowait
    for (uint64_t edge = 0; edge < model->m; edge++)
      if (is_sent(model, edge, procid))
        add_vid_to_send(&tq, &f->q, get_value(&f->g.map, model->pairs[2 * edge + 1]));
    empty_queue(&tq, &f->q);
    empty_send(&tq, &f->q);
    clear_thread_queue(&tq);
#pragma omp barrier
    if (is_last_thread()) exchange_verts(&f->g, &f->comm, &f->q);
  }
}

static uint64_t check_arrivals(const fixture_t *f, uint64_t position, list_t want) {
  REQUIRE(position + want.count <= f->q.queue_size);
  check_group(f->q.queue + position, want);
  return position + want.count;
}

static void check_queue_room(const fixture_t *f) {
  size_t bytes = (f->g.m_local_in + f->g.m_local_out + f->g.n_total) * sizeof(uint64_t);
  uint64_t *queues[] = {f->q.queue, f->q.queue_next, f->q.queue_send};
  for (size_t i = 0; i < COUNT_OF(queues); i++)
    REQUIRE(queues[i] && malloc_usable_size(queues[i]) >= bytes);
}

void check_frontier(fixture_t *f) {
  const model_t *model = &f->model;
  check_queue_room(f);
  queue_data_t before = f->q;
  send_frontier(f);
  CHECK(f->q.queue == before.queue_next && f->q.queue_next == before.queue);
  CHECK(f->q.next_size == 0 && f->q.send_size == 0);

  uint64_t everywhere = 0;
  list_t want = list_empty();
  for (uint64_t id = 0; id < model->n; id++) {
    everywhere += is_queued(id);
    if (model->owner[id] == procid && is_queued(id)) list_push(&want, id);
  }
  uint64_t position = check_arrivals(f, 0, want);
  for (int rank = 0; rank < nprocs; rank++) {
    want = list_empty();
    for (uint64_t edge = 0; edge < model->m; edge++) {
      if (!is_sent(model, edge, rank)) continue;
      everywhere++;
      uint64_t target = model->pairs[2 * edge + 1];
      if (model->owner[target] == procid) list_push(&want, target);
    }
    position = check_arrivals(f, position, want);
  }
  CHECK_EQ(f->q.queue_size, position);
  CHECK_EQ(f->comm.global_queue_size, everywhere);
}

// Queues the target of every edge, seen or not, which needs all the room that the queues promise.
static void expand_level(fixture_t *f, thread_queue_t *tq, uint64_t *distances, uint64_t level) {
  dist_graph_t *g = &f->g;
#pragma omp for schedule(static, 3) nowait
  for (uint64_t i = 0; i < f->q.queue_size; i++) {
    uint64_t vertex = get_value(&g->map, f->q.queue[i]);
    REQUIRE(vertex < g->n_local);
    if (!__sync_bool_compare_and_swap(&distances[vertex], NULL_KEY, level)) continue;
    const uint64_t *targets = out_vertices(g, vertex);
    for (uint64_t j = 0; j < out_degree(g, vertex); j++)
      if (targets[j] < g->n_local)
        add_vid_to_queue(tq, &f->q, g->local_unmap[targets[j]]);
      else
        add_vid_to_send(tq, &f->q, targets[j]);
  }
  empty_queue(tq, &f->q);
  empty_send(tq, &f->q);
}

uint64_t check_search(fixture_t *f, uint64_t root) {
  uint64_t *distances = NEW(uint64_t, f->g.n_local);
  memset(distances, 0xff, f->g.n_local * sizeof *distances);
  f->q.queue_size = f->q.next_size = f->q.send_size = 0;
  if (get_value(&f->g.map, root) < f->g.n_local) f->q.queue[f->q.queue_size++] = root;
  f->comm.global_queue_size = 1;
#pragma omp parallel
  {
    thread_queue_t tq;
    init_thread_queue(&tq);
    for (uint64_t level = 0; f->comm.global_queue_size != 0; level++) {
      expand_level(f, &tq, distances, level);
#pragma omp barrier
#pragma omp single
      exchange_verts(&f->g, &f->comm, &f->q);
    }
    clear_thread_queue(&tq);
  }

  list_t want = model_distances(&f->model, root);
  uint64_t reached = 0;
  for (uint64_t i = 0; i < f->g.n_local; i++) {
    CHECK_EQ(distances[i], want.items[f->g.local_unmap[i]]);
    reached += distances[i] != NULL_KEY;
  }
  MPI_Allreduce(MPI_IN_PLACE, &reached, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  free(want.items);
  free(distances);
  return reached;
}
