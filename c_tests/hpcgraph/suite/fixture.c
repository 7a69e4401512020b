// Builds a graph, and checks what each step leaves in the structs.
#include "suite.h"

static void check_block(const graph_gen_data_t *ggi) {
  uint64_t ranks = (uint64_t)nprocs, block = ggi->n / ranks + 1;
  if ((ranks - 1) * block < ggi->n) {
    CHECK_EQ(ggi->n_offset, procid * block);
    CHECK_EQ(ggi->n_local, procid == nprocs - 1 ? ggi->n - procid * block : block);
  } else {
    CHECK(ggi->n_local == ggi->n / ranks || ggi->n_local == (ggi->n + ranks - 1) / ranks);
  }
}

static void check_share(const model_t *model, const graph_gen_data_t *ggi) {
  uint64_t end;
  MPI_Scan(&ggi->m_local_read, &end, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  REQUIRE(procid == nprocs - 1 ? end == model->m : end <= model->m);
  REQUIRE(ggi->gen_edges);
  CHECK_BYTES(ggi->gen_edges, model->pairs + 2 * (end - ggi->m_local_read),
              2 * ggi->m_local_read * sizeof(uint64_t));
}

static void load(model_t *model, int bytes_per_id, graph_gen_data_t *ggi) {
  char *path = write_edge_file(model, bytes_per_id);
  CHECK_EQ(bytes_per_id == 4 ? load_graph_edges_32(path, ggi) : load_graph_edges_64(path, ggi), 0);
  remove_file(path);
  REQUIRE(ggi->n == model->n && ggi->m == model->m);
  check_block(ggi);
  check_share(model, ggi);
  model_distribute(model, ggi->n_offset, ggi->n_local);
}

static void check_pairs(const model_t *model, direction_t side, const uint64_t *got,
                        uint64_t count) {
  list_t want = model_owned_pairs(model, side);
  REQUIRE(got && 2 * count == want.count);
  CHECK_BYTES(got, want.items, want.count * sizeof(uint64_t));
  free(want.items);
}

static void exchange_edges(fixture_t *f, graph_gen_data_t *ggi) {
  CHECK_EQ(exchange_out_edges(ggi, &f->comm), 0);
  check_pairs(&f->model, OUT, ggi->gen_edges, ggi->m_local_out);
  CHECK_EQ(exchange_in_edges(ggi, &f->comm), 0);
  check_pairs(&f->model, OUT, ggi->gen_edges, ggi->m_local_out);
  check_pairs(&f->model, IN, ggi->gen_edges_rev, ggi->m_local_in);
}

static void create(fixture_t *f, origin_t origin) {
  graph_gen_data_t ggi;
  fill_with_garbage(&ggi, sizeof ggi);
  if (origin == FROM_OWN_EXCHANGED_EDGES)
    fill_exchanged_edges(&f->model, &ggi);
  else if (origin == FROM_OWN_EDGES)
    fill_edges(&f->model, &ggi);
  else
    load(&f->model, origin == FROM_FILE_64 ? 8 : 4, &ggi);

  uint64_t first = ggi.n_offset;
  if (origin != FROM_OWN_EXCHANGED_EDGES && !f->identity_map) exchange_edges(f, &ggi);
  CHECK_EQ(f->identity_map ? create_graph_serial(&ggi, &f->g) : create_graph(&ggi, &f->g), 0);
  CHECK_EQ(f->g.n_offset, first);
  for (uint64_t i = 0; i < f->g.n_local; i++) CHECK_EQ(f->g.local_unmap[i], first + i);
  check_edges(f, false);
}

void fixture_build(fixture_t *f, model_t model, origin_t origin) {
  fill_with_garbage(f, sizeof *f);
  f->model = model;
  f->identity_map = origin == FROM_FILE_SERIALLY && nprocs == 1;
  init_comm_data(&f->comm);
  if (origin == FROM_OWN_GRAPH || origin == FROM_OWN_UNLABELLED_GRAPH)
    fill_unlabelled_graph(&f->model, &f->g);
  else
    create(f, origin);

  if (origin == FROM_OWN_GRAPH)
    label_graph(&f->model, &f->g);
  else if (!f->identity_map)
    CHECK_EQ(relabel_edges(&f->g), 0);
  check_graph(f);
  if (origin == FROM_OWN_GRAPH && nprocs == 1) {
    // As in HPCGraph, clear_graph leaves these to the program.
    free(f->g.ghost_unmap);
    free(f->g.ghost_tasks);
    f->g.ghost_unmap = f->g.ghost_tasks = NULL;
  }
  init_queue_data(&f->g, &f->q);
}

void fixture_free(fixture_t *f) {
  CHECK_EQ(clear_graph(&f->g), 0);
  clear_comm_data(&f->comm);
  clear_queue_data(&f->q);
  model_free(&f->model);
}
