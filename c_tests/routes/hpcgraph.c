// HPCGraph's load, build, frontiers, values and repartitioning, on a random graph.
#include <graphcomm/hpcgraph.h>

#include "trial.h"

static void check_search(const model_t *model, dist_graph_t *g, mpi_data_t *comm, queue_data_t *q) {
  const uint64_t root = model->pairs[0];
  list_t want = model_distances(model, root);
  uint64_t *levels = memset(NEW(uint64_t, g->n_total), 0xFF, g->n_total * sizeof *levels);
  thread_queue_t tq;
  init_thread_queue(&tq);
  if (get_value(&g->map, root) < g->n_local) q->queue[q->queue_size++] = root;
  comm->global_queue_size = 1;
  for (uint64_t level = 0; comm->global_queue_size != 0; level++) {
    for (uint64_t i = 0; i < q->queue_size; i++) {
      const uint64_t v = get_value(&g->map, q->queue[i]);
      REQUIRE(v < g->n_local);
      if (levels[v] != UINT64_MAX) continue;
      levels[v] = level;
      for (uint64_t e = 0; e < out_degree(g, v); e++) {
        const uint64_t next = out_vertices(g, v)[e];
        if (next < g->n_local)
          add_vid_to_queue(&tq, q, g->local_unmap[next]);
        else
          add_vid_to_send(&tq, q, next);
      }
    }
    empty_queue(&tq, q);
    empty_send(&tq, q);
    exchange_verts(g, comm, q);
  }
  for (uint64_t v = 0; v < g->n_local; v++) CHECK_EQ(levels[v], want.items[g->local_unmap[v]]);
  clear_thread_queue(&tq);
  free(levels);
  free(want.items);
}

// Every ghost hears from its owner exactly once.
static void check_values(const trial *t, dist_graph_t *g, mpi_data_t *comm, queue_data_t *q) {
  thread_comm_t tc;
  init_thread_comm(&tc);
  for (uint64_t v = 0; v < g->n_local; v++) update_sendcounts_thread(g, &tc, v);
  for (int rank = 0; rank < t->size; rank++) {
    comm->sendcounts_temp[rank] = tc.sendcounts_thread[rank];
    tc.sendcounts_thread[rank] = 0;
  }
  init_sendbuf_vid_data(comm);
  for (uint64_t v = 0; v < g->n_local; v++)
    update_vid_data_queues(g, &tc, comm, v, trial_hash(t, t->rank, 0, g->local_unmap[v]));
  empty_vid_data(&tc, comm);
  exchange_vert_data(g, comm, q);
  CHECK_EQ(comm->total_recv, g->n_ghost);
  bool *heard = NEW(bool, g->n_ghost);
  for (uint64_t i = 0; i < comm->total_recv; i++) {
    const uint64_t id = comm->recvbuf_vert[i], ghost = get_value(&g->map, id) - g->n_local;
    REQUIRE(ghost < g->n_ghost && !heard[ghost]);
    heard[ghost] = true;
    CHECK_EQ(comm->recvbuf_data[i], trial_hash(t, g->ghost_tasks[ghost], 0, id));
  }
  free(heard);
  clear_allbuf_vid_data(comm);
  clear_thread_comm(&tc);
}

static void check_graph(const trial *t, const model_t *model, dist_graph_t *g, mpi_data_t *comm) {
  for (uint64_t v = 0; v < g->n_local; v++) {
    CHECK_EQ(out_degree(g, v), model_degree(model, g->local_unmap[v], OUT));
    CHECK_EQ(in_degree(g, v), model_degree(model, g->local_unmap[v], IN));
  }
  queue_data_t q;
  init_queue_data(g, &q);
  check_search(model, g, comm, &q);
  check_values(t, g, comm, &q);
  clear_queue_data(&q);
}

static void repartition(const trial *t, dist_graph_t *g, mpi_data_t *comm) {
  uint64_t due = 0;
  char *text = NEW(char, 12 * g->n), *end = text;
  for (uint64_t id = 0; id < g->n; id++) {
    const int owner = (int)(trial_value(t, 0, 0, (long)id) % t->size);
    due += owner == t->rank;
    end += sprintf(end, "%d\n", owner);
  }
  char *path = write_file(text, end - text);
  repart_graph(g, comm, path);
  CHECK_EQ(g->n_local, due);
  for (uint64_t v = 0; v < g->n_local; v++)
    CHECK_EQ(trial_value(t, 0, 0, (long)g->local_unmap[v]) % t->size, t->rank);
  remove_file(path);
  free(text);
}

void try_hpcgraph(const trial *t) {
  const shape wanted = t->seed % SHAPES;
  if (t->comm != MPI_COMM_WORLD || (wanted != DENSE_SHORT && wanted != SPARSE)) return;
  const uint64_t n = 20 * t->size + 3;
  model_t model = model_random(n, (wanted == SPARSE ? 2 : 16) * n, t->seed);
  char *path = write_edge_file(&model, 8);
  graph_gen_data_t edges;
  dist_graph_t g;
  mpi_data_t comm;
  init_comm_data(&comm);
  load_graph_edges_64(path, &edges);
  model_distribute(&model, edges.n_offset, edges.n_local);
  exchange_out_edges(&edges, &comm);
  exchange_in_edges(&edges, &comm);
  create_graph(&edges, &g);
  relabel_edges(&g);
  check_graph(t, &model, &g, &comm);
  repartition(t, &g, &comm);
  check_graph(t, &model, &g, &comm);
  clear_graph(&g);
  clear_comm_data(&comm);
  remove_file(path);
  model_free(&model);
}
