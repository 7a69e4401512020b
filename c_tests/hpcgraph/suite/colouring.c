// The changed-values pattern as a loop that only global_queue_size ends, as in HPCGraph's WCC and
// SCC.
#include "suite.h"

static uint64_t highest_in(const uint64_t *row, uint64_t degree, const uint64_t *colours,
                           uint64_t highest) {
  for (uint64_t i = 0; i < degree; i++)
    if (colours[row[i]] > highest) highest = colours[row[i]];
  return highest;
}

// Leaves the changed vertices in the send queue.
static void recolour(fixture_t *f, direction_t direction, uint64_t *colours) {
  const dist_graph_t *g = &f->g;
  list_t before = list_of(colours, g->n_total);
  thread_queue_t tq;
  init_thread_queue(&tq);
  for (uint64_t v = 0; v < g->n_local; v++) {
    if (direction != IN)
      colours[v] = highest_in(out_vertices(g, v), out_degree(g, v), before.items, colours[v]);
    if (direction != OUT)
      colours[v] = highest_in(in_vertices(g, v), in_degree(g, v), before.items, colours[v]);
    if (colours[v] != before.items[v]) add_vid_to_send(&tq, &f->q, v);
  }
  empty_send(&tq, &f->q);
  clear_thread_queue(&tq);
  free(before.items);
}

static void share_colours(fixture_t *f, uint64_t *colours) {
  const uint64_t *changed = f->q.queue_send;
  thread_comm_t tc;
  init_thread_comm(&tc);
  for (uint64_t i = 0; i < f->q.send_size; i++) update_sendcounts_thread(&f->g, &tc, changed[i]);
  add_send_counts(&tc, &f->comm);
  init_sendbuf_vid_data(&f->comm);
  for (uint64_t i = 0; i < f->q.send_size; i++)
    update_vid_data_queues(&f->g, &tc, &f->comm, changed[i], colours[changed[i]]);
  empty_vid_data(&tc, &f->comm);
  clear_thread_comm(&tc);
  exchange_vert_data(&f->g, &f->comm, &f->q);
  for (uint64_t i = 0; i < f->comm.total_recv; i++)
    colours[get_value(&f->g.map, f->comm.recvbuf_vert[i])] = f->comm.recvbuf_data[i];
  clear_allbuf_vid_data(&f->comm);
}

list_t check_colouring(fixture_t *f, direction_t direction) {
  uint64_t *colours = NEW(uint64_t, f->g.n_total);
  for (uint64_t i = 0; i < f->g.n_total; i++) colours[i] = global_id(&f->g, i);
  f->q.next_size = f->q.send_size = 0;
  zero_send_counts(&f->comm);
  do {
    recolour(f, direction, colours);
    share_colours(f, colours);
  } while (f->comm.global_queue_size != 0);

  list_t found = {NEW(uint64_t, f->g.n), f->g.n, f->g.n};
  for (uint64_t i = 0; i < f->g.n_local; i++) found.items[f->g.local_unmap[i]] = colours[i];
  MPI_Allreduce(MPI_IN_PLACE, found.items, (int)found.count, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  list_t want = model_highest_found(&f->model, direction);
  CHECK_BYTES(found.items, want.items, want.count * sizeof(uint64_t));
  free(want.items);
  free(colours);
  return found;
}
