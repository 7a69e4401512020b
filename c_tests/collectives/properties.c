// Seeded random datatypes, counts, operations, roots and trees, against a serial computation.
// Ranks lay the same data out differently. Gaps and margins must stay as they were.
#include "fronts.h"
#include "layouts.h"

typedef struct {
  rng_t common, local; // the same on every rank, and this rank's own
  uint32_t salt;
  front via;
  int root, cells;
  bool in_place;
} trial;

static uint32_t datum(const trial *t, int rank, long index) {
  return (t->salt + (uint32_t)rank * 0x9E3779B9U + (uint32_t)index) * 0x85EBCA6BU | 0x10000U;
}

static void fill(const trial *t, laid_out *buffer, long first, int rank) {
  for (long i = 0; i < t->cells; i++)
    buffer->base[layout_place(buffer->as, first + i)] = datum(t, rank, i);
}

// The cells in an element: few, or a half or the whole of the message.
static int element_cells(const trial *t, rng_t *rng) {
  int cells = rng_between(rng, -1, MOST_LISTED_CELLS + 2);
  if (cells > MOST_LISTED_CELLS) cells = t->cells / (cells - MOST_LISTED_CELLS);
  return cells > 0 && t->cells % cells == 0 ? cells : 1;
}

static void compare_and_free(laid_out *got, laid_out *expected) {
  CHECK_BYTES(got->memory, expected->memory, got->bytes);
  free(got->memory);
  free(expected->memory);
}

static void try_bcast(trial *t) {
  layout as = layout_random(&t->local, element_cells(t, &t->local));
  laid_out buffer = layout_allocate(&as, t->cells), expected = layout_allocate(&as, t->cells);
  fill(t, &buffer, 0, check_rank());
  fill(t, &expected, 0, t->root);
  CHECK_OK(front_bcast(t->via, buffer.base, t->cells / as.cells, as.type, t->root));
  compare_and_free(&buffer, &expected);
  layout_free(&as);
}

static void try_allgather(trial *t) {
  layout from = layout_random(&t->local, element_cells(t, &t->local));
  layout to = layout_random(&t->local, element_cells(t, &t->local));
  long rank = check_rank(), total = (long)t->cells * check_size();
  laid_out own = layout_allocate(&from, t->cells);
  laid_out all = layout_allocate(&to, total), expected = layout_allocate(&to, total);
  fill(t, t->in_place ? &all : &own, t->in_place ? rank * t->cells : 0, (int)rank);
  for (int r = 0; r < check_size(); r++) fill(t, &expected, (long)r * t->cells, r);
  t->via.kind %= 2;
  CHECK_OK(front_allgather(t->via, t->in_place ? MPI_IN_PLACE : own.base, t->cells / from.cells,
                           from.type, all.base, t->cells / to.cells, to.type));
  compare_and_free(&all, &expected);
  free(own.memory);
  layout_free(&from);
  layout_free(&to);
}

static uint32_t add(uint32_t a, uint32_t b) { return a + b; }
static uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }
// A cell is the map x -> high * x + low on 16 bits. Composing two does not commute.
static uint32_t compose(uint32_t a, uint32_t b) {
  return ((a >> 16) * (b >> 16)) << 16 | (((a >> 16) * b + a) & 0xFFFF);
}

static uint32_t (*combine)(uint32_t, uint32_t);
static const layout *operands;

static void apply(void *left, void *right, int *count, MPI_Datatype *type) {
  CHECK(*type == operands->type);
  CHECK(((uintptr_t)left | (uintptr_t)right) % sizeof(uint32_t) == 0);
  for (long i = 0; i < (long)*count * operands->cells; i++) {
    long place = layout_place(operands, i);
    ((uint32_t *)right)[place] = combine(((uint32_t *)left)[place], ((uint32_t *)right)[place]);
  }
}

static void try_reduce(trial *t) {
  uint32_t (*const choices[])(uint32_t, uint32_t) = {add, larger, add, compose, compose};
  int choice = rng_between(&t->common, 0, 4);
  bool is_built_in = choice < 2, is_root = check_rank() == t->root;
  MPI_Op op = choice == 0 ? MPI_SUM : MPI_MAX;
  combine = choices[choice];
  if (!is_built_in) MPI_Op_create(apply, combine != compose, &op);
  layout as = layout_random(&t->local, element_cells(t, is_built_in ? &t->local : &t->common));
  operands = &as;

  laid_out own = layout_allocate(&as, t->cells), result = layout_allocate(&as, t->cells);
  laid_out expected = layout_allocate(&as, t->cells);
  bool in_place = is_root && t->in_place;
  fill(t, in_place ? &result : &own, 0, check_rank());
  for (long i = 0; is_root && i < t->cells; i++) {
    uint32_t total = datum(t, 0, i);
    for (int r = 1; r < check_size(); r++) total = combine(total, datum(t, r, i));
    expected.base[layout_place(&as, i)] = total;
  }
  CHECK_OK(front_reduce(t->via, in_place ? MPI_IN_PLACE : own.base, result.base,
                        t->cells / as.cells, as.type, op, t->root));
  compare_and_free(&result, &expected);
  free(own.memory);
  layout_free(&as);
  if (!is_built_in) MPI_Op_free(&op);
}

// From one cell to several windows. Multiples of 60 suit every short element.
static int random_cells(rng_t *rng, int most) {
  int scale = rng_between(rng, 0, 7);
  if (scale == 0) return rng_between(rng, 1, 60);
  if (scale == 1) return 1024 << rng_between(rng, 0, 6);
  return 60 * rng_between(rng, 1, most / 60 >> 2 * (scale > 3 ? scale - 3 : 0));
}

void check_properties(int trials) {
  void (*const tries[])(trial *) = {try_bcast, try_reduce, try_allgather, try_reduce};
  for (int seed = 0; seed < trials; seed++) {
    trial t = {.common = rng_seeded(1000 * seed + check_size())};
    t.local = rng_seeded(rng_next(&t.common) + check_rank());
    t.salt = (uint32_t)rng_next(&t.common);
    t.via = front_of(rng_between(&t.common, 0, FRONTS - 1), t.salt);
    t.root = rng_between(&t.common, 0, check_size() - 1);
    t.in_place = rng_below(&t.common, 3) == 0;
    bool is_allgather = tries[seed % 4] == try_allgather;
    t.cells = random_cells(&t.common, is_allgather ? 20000 + 200000 / check_size() : 200000);
    check_case("seed %d: front %d, root %d, %d cells", seed, t.via.kind, t.root, t.cells);
    tries[seed % 4](&t);
  }
}
