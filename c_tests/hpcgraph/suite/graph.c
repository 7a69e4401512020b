// What a built graph must hold, before and after repartitioning.
#include "suite.h"

// Defined where an object built against the old headers is linked in: see ../old_object.cpp.
__attribute__((weak)) uint64_t look_up_in_old_object(void *map, uint64_t key);

static void check_row(const fixture_t *f, uint64_t id, direction_t side, const uint64_t *row,
                      uint64_t degree, bool relabelled) {
  REQUIRE(degree == model_degree(&f->model, id, side));
  const uint64_t *want = f->model.neighbours[side] + f->model.start[side][id];
  for (uint64_t i = 0; i < degree; i++) {
    REQUIRE(!relabelled || row[i] < f->g.n_total);
    CHECK_EQ(relabelled ? global_id(&f->g, row[i]) : row[i], want[i]);
  }
}

void check_edges(const fixture_t *f, bool relabelled) {
  const dist_graph_t *g = &f->g;
  uint64_t owned = 0;
  for (uint64_t id = 0; id < f->model.n; id++) owned += f->model.owner[id] == procid;
  REQUIRE(g->n == f->model.n && g->m == f->model.m && g->n_local == owned);
  REQUIRE(g->out_edges && g->in_edges && g->local_unmap);
  CHECK_EQ(g->out_degree_list[g->n_local], g->m_local_out);
  CHECK_EQ(g->in_degree_list[g->n_local], g->m_local_in);
  for (uint64_t i = 0; i < g->n_local; i++) {
    uint64_t id = g->local_unmap[i];
    REQUIRE(id < g->n && f->model.owner[id] == procid);
    check_row(f, id, OUT, out_vertices(g, i), out_degree(g, i), relabelled);
    check_row(f, id, IN, in_vertices(g, i), in_degree(g, i), relabelled);
  }
}

static void check_ghosts(const fixture_t *f) {
  const dist_graph_t *g = &f->g;
  list_t want = list_empty();
  for (uint64_t id = 0; id < g->n; id++)
    if (model_borders(&f->model, id, BOTH, procid)) list_push(&want, id);
  REQUIRE(g->n_ghost == want.count && g->n_total == g->n_local + g->n_ghost);
  if (!f->identity_map) {
    REQUIRE(g->ghost_unmap && g->ghost_tasks && g->map.num_unique == g->n_ghost);
    list_t keys = list_of(g->map.unique_keys, g->n_ghost);
    list_sort(&keys);
    CHECK_BYTES(keys.items, want.items, want.count * sizeof(uint64_t));
    free(keys.items);
  }
  for (uint64_t i = 0; i < g->n_ghost; i++) {
    REQUIRE(g->ghost_unmap[i] < g->n);
    CHECK_EQ(g->ghost_tasks[i], f->model.owner[g->ghost_unmap[i]]);
    CHECK_EQ(g->map.arr[g->map.unique_indexes[i]], g->map.unique_keys[i]);
  }
  free(want.items);
}

// Whether HPCGraph's inline probe would end, in an object of which the library knows nothing.
static bool probe_stays_within(const fast_map *map, uint64_t id) {
  if (!map->hashing) return id < map->capacity;
  uint64_t slot = id * UINT64_C(2654435761) % map->capacity, steps = 0;
  for (; map->arr[2 * slot] != id && map->arr[2 * slot] != NULL_KEY;
       slot = (slot + 1) % map->capacity)
    if (++steps == map->capacity) return false;
  return true;
}

static void check_lookup(fixture_t *f, uint64_t id, uint64_t want) {
  bool old_probe_is_safe = id < f->g.n || !f->identity_map;
  if (!f->identity_map) CHECK(probe_stays_within(&f->g.map, id));
  if (look_up_in_old_object && old_probe_is_safe)
    CHECK_EQ(look_up_in_old_object(&f->g.map, id), want);
#ifdef OLD_PROBE
  if (!old_probe_is_safe) return;
#endif
  CHECK_EQ(get_value(&f->g.map, id), want);
}

static void check_lookups(fixture_t *f) {
  uint64_t n = f->g.n, *index = NEW(uint64_t, n);
  memset(index, 0xff, n * sizeof *index);
  for (uint64_t i = 0; i < f->g.n_total; i++) index[global_id(&f->g, i)] = i;
  for (uint64_t id = 0; id < n; id++) check_lookup(f, id, index[id]);
  uint64_t unknown[] = {n, n + 1, n + f->g.map.capacity, (uint64_t)1 << 32, NULL_KEY - 1, NULL_KEY};
  for (size_t i = 0; i < COUNT_OF(unknown); i++) check_lookup(f, unknown[i], NULL_KEY);
  CHECK(is_init(&f->g.map));
  free(index);
}

static void check_highest_degrees(fixture_t *f) {
  uint64_t most_out = 0, most_in = 0, vertex = 0;
  for (uint64_t id = f->model.n; id-- > 0;) {
    uint64_t out = model_degree(&f->model, id, OUT), in = model_degree(&f->model, id, IN);
    if (out > most_out) most_out = out;
    if (in >= most_in) most_in = in, vertex = id;
  }
  CHECK_EQ(get_max_degree_vert(&f->g), 0);
  CHECK_EQ(f->g.max_out_degree, most_out);
  CHECK_EQ(f->g.max_in_degree, most_in);
  CHECK_EQ(f->g.max_degree_vert, vertex);
}

void check_graph(fixture_t *f) {
  check_ghosts(f);
  check_edges(f, true);
  check_lookups(f);
  check_highest_degrees(f);
}

static void repartition_by_file(fixture_t *f) {
  static const char *const gaps[] = {"\n", " ", "\t", " \n\n"};
  char *text = NEW(char, 16 * f->g.n), *end = text;
  for (uint64_t id = 0; id < f->g.n; id++)
    end += snprintf(end, 16, "%d%s", (int)f->model.owner[id], gaps[id % COUNT_OF(gaps)]);
  char *path = write_file(text, (size_t)(end - text));
  CHECK_EQ(repart_graph(&f->g, &f->comm, path), 0);
  remove_file(path);
  free(text);
}

static void repartition_by_array(fixture_t *f) {
  int32_t *destinations = NEW(int32_t, f->g.n_local);
  for (uint64_t i = 0; i < f->g.n_local; i++) destinations[i] = f->model.owner[f->g.local_unmap[i]];
  CHECK_EQ(repart_graph(&f->g, &f->comm, destinations), 0);
  free(destinations);
  check_edges(f, false);
  CHECK_EQ(relabel_edges(&f->g, f->model.owner), 0);
}

// Moves the vertices twice. Some seeds leave ranks with nothing.
void check_repartitioning(fixture_t *f, uint64_t seed) {
  rng_t rng = rng_seeded(seed);
  f->identity_map = false;
  for (uint64_t move = seed; move < seed + 2; move++) {
    int lowest = move % 3 == 0 ? rng_between(&rng, 0, nprocs - 1) : 0;
    for (uint64_t id = 0; id < f->g.n; id++)
      f->model.owner[id] = rng_between(&rng, lowest, nprocs - 1);
    if (move % 2 == 0)
      repartition_by_file(f);
    else
      repartition_by_array(f);
    check_graph(f);
  }
  clear_queue_data(&f->q);
  init_queue_data(&f->g, &f->q);
}
