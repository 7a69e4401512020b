// Programs copy, free and edit their graphs, and every call must go by what is there now.
#include "suite.h"

// Two of these with the same n and m differ in nothing but where their edges lead.
static model_t shifted_ring(uint64_t shift) {
  model_t model = model_cycle(6000);
  for (uint64_t id = 0; id < model.n; id++) model.pairs[2 * id + 1] = (id + shift) % model.n;
  return model;
}

static void test_copied_struct(void) {
  fixture_t *f = NEW(fixture_t, 1), copy;
  fixture_build(f, model_random(3000, 9000, 1), FROM_FILE_32);
  check_values(f);
  memcpy(&copy, f, sizeof copy);
  fill_with_garbage(f, sizeof *f);
  check_values(&copy);
  fixture_build(f, model_random(3000, 9000, 2), FROM_FILE_32);
  check_values(f);
  check_values(&copy);
  fixture_free(&copy);
  check_values(f);
  fixture_free(f);
  free(f);
}

// Gives the arrays to free, so the library never hears that the graph is gone.
static void free_by_hand(fixture_t *f) {
  dist_graph_t *g = &f->g;
  uint64_t *arrays[] = {g->out_edges,          g->in_edges,    g->out_degree_list,
                        g->in_degree_list,     g->local_unmap, g->ghost_unmap,
                        g->ghost_tasks,        g->map.arr,     g->map.unique_keys,
                        g->map.unique_indexes, f->q.queue,     f->q.queue_next,
                        f->q.queue_send};
  for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
  clear_comm_data(&f->comm);
  model_free(&f->model);
}

static void test_free_and_rebuild(void) {
  fixture_t f;
  for (uint64_t round = 0; round < 6; round++) {
    fixture_build(&f, shifted_ring(round % 2 ? 700 : 5300),
                  round % 3 == 2 ? FROM_OWN_GRAPH : FROM_OWN_EDGES);
    check_values(&f);
    round < 3 ? fixture_free(&f) : free_by_hand(&f);
  }
}

static void test_many_live_graphs(void) {
  enum { LIVE = 20 };
  fixture_t *f = NEW(fixture_t, LIVE);
  for (int i = 0; i < LIVE; i++) fixture_build(&f[i], model_random(60, 90, i), FROM_OWN_EDGES);
  for (int i = 0; i < LIVE; i++) {
    check_values(&f[i]);
    fixture_free(&f[i]);
  }
  free(f);
}

static void swap_arrays(uint64_t **one, uint64_t **other) {
  uint64_t *first = *one;
  *one = *other;
  *other = first;
}

// In a ring every size stays the same, so only the pointers tell.
static void test_transposed_by_swapping_pointers(void) {
  fixture_t f;
  fixture_build(&f, shifted_ring(700), FROM_FILE_32);
  check_values(&f);
  swap_arrays(&f.g.out_edges, &f.g.in_edges);
  swap_arrays(&f.g.out_degree_list, &f.g.in_degree_list);
  swap_arrays(&f.model.start[OUT], &f.model.start[IN]);
  swap_arrays(&f.model.neighbours[OUT], &f.model.neighbours[IN]);
  check_values(&f);
  fixture_free(&f);
}

// Transposes a ring by swapping its edges' contents.
static void test_transposed_in_place(void) {
  fixture_t f;
  fixture_build(&f, shifted_ring(700), FROM_FILE_32);
  check_values(&f);
  for (uint64_t i = 0; i < f.g.m_local_out; i++) {
    uint64_t target = f.g.out_edges[i];
    f.g.out_edges[i] = f.g.in_edges[i];
    f.g.in_edges[i] = target;
  }
  swap_arrays(&f.model.neighbours[OUT], &f.model.neighbours[IN]);
  check_values(&f);
  fixture_free(&f);
}

// One edge of one vertex, and then one ghost's owner: no size and no address changes.
static void test_single_edits(void) {
  fixture_t f;
  fixture_build(&f, shifted_ring(1), FROM_FILE_32);
  dist_graph_t *g = &f.g;
  thread_comm_t tc;
  init_thread_comm(&tc);
  if (nprocs > 1) {
    update_sendcounts_thread(g, &tc, 7);
    g->out_edges[7] = g->n_local;
    update_sendcounts_thread_out(g, &tc, 7);
    CHECK_EQ(tc.sendcounts_thread[g->ghost_tasks[0]]--, 1);
    g->in_edges[9] = g->n_local;
    const int moved_to = nprocs > 3 ? (procid + 2) % nprocs : (procid + 1) % nprocs;
    g->ghost_tasks[0] = moved_to;
    update_sendcounts_thread(g, &tc, 9);
    for (int rank = 0; rank < nprocs; rank++)
      CHECK_EQ(tc.sendcounts_thread[rank], rank == moved_to);
  }
  clear_thread_comm(&tc);
  fixture_free(&f);
}

void test_edits(void) {
  check_case("a copied struct beside a second graph");
  test_copied_struct();
  check_case("free and rebuild");
  test_free_and_rebuild();
  check_case("many live graphs");
  test_many_live_graphs();
  check_case("swapped pointers");
  test_transposed_by_swapping_pointers();
  check_case("edits in place");
  test_transposed_in_place();
  test_single_edits();
}
