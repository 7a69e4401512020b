#include "model.h"

#include <unistd.h>

void *allocate(uint64_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  REQUIRE(memory);
  return memory;
}

list_t list_empty(void) { return (list_t){NEW(uint64_t, 0), 0, 0}; }

list_t list_of(const uint64_t *items, uint64_t count) {
  list_t list = {NEW(uint64_t, count), count, count};
  memcpy(list.items, items, count * sizeof *items);
  return list;
}

void list_push(list_t *list, uint64_t item) {
  if (list->count == list->capacity) {
    list->capacity = 2 * list->capacity + 16;
    uint64_t *grown = realloc(list->items, list->capacity * sizeof item);
    REQUIRE(grown);
    list->items = grown;
  }
  list->items[list->count++] = item;
}

static int compare_items(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

void list_sort(list_t *list) { qsort(list->items, list->count, sizeof(uint64_t), compare_items); }

uint64_t list_count_distinct(list_t list) {
  list_sort(&list);
  uint64_t distinct = 0;
  for (uint64_t i = 0; i < list.count; i++)
    distinct += i == 0 || list.items[i] != list.items[i - 1];
  free(list.items);
  return distinct;
}

static model_t model_of(list_t ends) {
  model_t model = {.m = ends.count / 2, .pairs = ends.items};
  for (uint64_t i = 0; i < ends.count; i++)
    if (ends.items[i] >= model.n) model.n = ends.items[i] + 1;
  return model;
}

model_t model_parse(const char *edges) {
  list_t ends = list_empty();
  for (char *next; *edges; edges = next + (*next != '\0'))
    list_push(&ends, strtoull(edges, &next, 10));
  return model_of(ends);
}

model_t model_cycle(uint64_t n) {
  list_t ends = list_empty();
  for (uint64_t vertex = 0; vertex < n; vertex++) {
    list_push(&ends, vertex);
    list_push(&ends, (vertex + 1) % n);
  }
  return model_of(ends);
}

model_t model_random(uint64_t n, uint64_t m, uint64_t seed) {
  rng_t rng = rng_seeded(seed);
  list_t ends = list_empty();
  for (uint64_t i = 0; i < 2 * m; i++) {
    bool repeat = i > 0 && rng_below(&rng, 3) == 0;
    list_push(&ends, repeat ? ends.items[rng_below(&rng, i / 8 + 1)] : rng_below(&rng, n));
  }
  ends.items[rng_below(&rng, 2 * m)] = n - 1;
  return model_of(ends);
}

void model_free(model_t *model) {
  free(model->pairs);
  free(model->owner);
  for (int side = OUT; side <= IN; side++) {
    free(model->start[side]);
    free(model->neighbours[side]);
  }
}

// Edge numbers by the source's owner, then in file order.
static list_t edges_by_owner(const model_t *model) {
  list_t order = list_empty();
  for (int rank = 0, size = check_size(); rank < size; rank++)
    for (uint64_t edge = 0; edge < model->m; edge++)
      if (model->owner[model->pairs[2 * edge]] == rank) list_push(&order, edge);
  return order;
}

static void index_edges(model_t *model, int side, const list_t *order) {
  uint64_t *start = model->start[side] = NEW(uint64_t, model->n + 1);
  model->neighbours[side] = NEW(uint64_t, model->m);
  for (uint64_t edge = 0; edge < model->m; edge++) start[model->pairs[2 * edge + side]]++;
  for (uint64_t vertex = 0; vertex < model->n; vertex++) start[vertex + 1] += start[vertex];
  for (uint64_t i = order->count; i-- > 0;) {
    const uint64_t *pair = model->pairs + 2 * order->items[i];
    model->neighbours[side][--start[pair[side]]] = pair[1 - side];
  }
}

void model_distribute(model_t *model, uint64_t first, uint64_t count) {
  int size = check_size();
  uint64_t mine[2] = {first, count}, *blocks = NEW(uint64_t, 2 * size), vertex = 0;
  MPI_Allgather(mine, 2, MPI_UINT64_T, blocks, 2, MPI_UINT64_T, MPI_COMM_WORLD);
  model->owner = NEW(int32_t, model->n);
  for (int rank = 0; rank < size; rank++) {
    REQUIRE(blocks[2 * rank] == vertex && blocks[2 * rank + 1] <= model->n - vertex);
    for (uint64_t i = 0; i < blocks[2 * rank + 1]; i++) model->owner[vertex++] = rank;
  }
  REQUIRE(vertex == model->n);
  list_t order = edges_by_owner(model);
  index_edges(model, OUT, &order);
  index_edges(model, IN, &order);
  free(order.items);
  free(blocks);
}

list_t model_owned_pairs(const model_t *model, direction_t direction) {
  list_t order = edges_by_owner(model), owned = list_empty();
  int rank = check_rank();
  for (uint64_t i = 0; i < order.count; i++) {
    const uint64_t *pair = model->pairs + 2 * order.items[i];
    if (model->owner[pair[direction]] != rank) continue;
    list_push(&owned, pair[0]);
    list_push(&owned, pair[1]);
  }
  free(order.items);
  return owned;
}

uint64_t model_degree(const model_t *model, uint64_t vertex, direction_t direction) {
  return model->start[direction][vertex + 1] - model->start[direction][vertex];
}

bool model_borders(const model_t *model, uint64_t vertex, direction_t direction, int rank) {
  if (model->owner[vertex] == rank) return false;
  if (direction == BOTH)
    return model_borders(model, vertex, OUT, rank) || model_borders(model, vertex, IN, rank);
  for (uint64_t i = model->start[direction][vertex]; i < model->start[direction][vertex + 1]; i++)
    if (model->owner[model->neighbours[direction][i]] == rank) return true;
  return false;
}

list_t model_distances(const model_t *model, uint64_t root) {
  list_t distances = list_empty(), queue = list_empty();
  for (uint64_t vertex = 0; vertex < model->n; vertex++)
    list_push(&distances, vertex == root ? 0 : UINT64_MAX);
  if (root < model->n) list_push(&queue, root);
  for (uint64_t head = 0; head < queue.count; head++) {
    uint64_t vertex = queue.items[head];
    for (uint64_t i = model->start[OUT][vertex]; i < model->start[OUT][vertex + 1]; i++) {
      uint64_t target = model->neighbours[OUT][i];
      if (distances.items[target] != UINT64_MAX) continue;
      distances.items[target] = distances.items[vertex] + 1;
      list_push(&queue, target);
    }
  }
  free(queue.items);
  return distances;
}

static bool raise_to(uint64_t *value, uint64_t other) {
  if (*value >= other) return false;
  *value = other;
  return true;
}

list_t model_highest_found(const model_t *model, direction_t direction) {
  list_t highest = list_empty();
  for (uint64_t vertex = 0; vertex < model->n; vertex++) list_push(&highest, vertex);
  for (bool changed = true; changed;) {
    changed = false;
    for (const uint64_t *pair = model->pairs; pair < model->pairs + 2 * model->m; pair += 2) {
      if (direction != IN) changed |= raise_to(&highest.items[pair[0]], highest.items[pair[1]]);
      if (direction != OUT) changed |= raise_to(&highest.items[pair[1]], highest.items[pair[0]]);
    }
  }
  return highest;
}

char *write_file(const void *bytes, size_t size) {
  char path[] = "input-XXXXXX";
  if (check_rank() == 0) {
    int file = mkstemp(path);
    REQUIRE(file >= 0 && write(file, bytes, size) == (ssize_t)size && close(file) == 0);
  }
  MPI_Bcast(path, sizeof path, MPI_CHAR, 0, MPI_COMM_WORLD);
  return strdup(path);
}

char *write_edge_file(const model_t *model, int bytes_per_id) {
  size_t size = check_rank() == 0 ? 2 * model->m * (size_t)bytes_per_id : 0;
  unsigned char *bytes = NEW(unsigned char, size);
  for (size_t i = 0; i < size; i++)
    bytes[i] = (unsigned char)(model->pairs[i / bytes_per_id] >> 8 * (i % bytes_per_id));
  char *path = write_file(bytes, size);
  free(bytes);
  return path;
}

void remove_file(char *path) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (check_rank() == 0) CHECK_EQ(unlink(path), 0);
  free(path);
}
