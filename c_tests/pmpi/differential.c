// usage: differential COMMUNICATORS
// Compares the calls with MPI's own, on random communicators from their first call on.
#include "differential.h"

enum { CALLS_ON_EACH = 30, KINDS = 6, MOST_SET_UPS = 64 };

static void make_grid(rng_t *rng, group *among) {
  int extents[2] = {0, 0}, periods[2] = {rng_between(rng, 0, 1), rng_between(rng, 0, 1)};
  const int dimensions = rng_between(rng, 1, 2);
  MPI_Dims_create(check_size(), dimensions, extents);
  MPI_Cart_create(MPI_COMM_WORLD, dimensions, extents, periods, 0, &among->comm);
  among->in = among->out = 2 * dimensions;
  for (int slot = 0; slot < among->in; slot++) among->source_slots[slot] = slot ^ 1;
  for (int d = 0; d < dimensions; d++) {
    MPI_Cart_shift(among->comm, d, 1, &among->sources[2 * d], &among->sources[2 * d + 1]);
    among->repeats_edges |= periods[d] && extents[d] <= 2;
  }
}

static void make_graph(rng_t *rng, group *among, int most_copies) {
  const int rank = check_rank(), size = check_size();
  int destinations[MOST_SLOTS], weights[MOST_SLOTS] = {0};
  for (int from = 0; from < size; from++)
    for (int to = 0, slot = 0; to < size; to++) {
      const int copies =
          rng_between(rng, from == 0 && to == size - 1 ? most_copies : 0, most_copies);
      among->repeats_edges |= copies > 1;
      for (int copy = 0; copy < copies; copy++, slot++) {
        if (from == rank) destinations[among->out++] = to;
        if (to != rank) continue;
        among->source_slots[among->in] = slot;
        among->sources[among->in++] = from;
      }
    }
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, among->in, among->sources, weights, among->out,
                                 destinations, weights, MPI_INFO_NULL, 0, &among->comm);
}

static group make_group(rng_t *rng, int kind) {
  group among = {.comm = MPI_COMM_WORLD, .has_topology = kind >= 3};
  rng_t own = rng_seeded(rng_next(rng) + (uint64_t)check_rank());
  if (kind == 1) MPI_Comm_dup(MPI_COMM_WORLD, &among.comm);
  if (kind == 2)
    MPI_Comm_split(MPI_COMM_WORLD, rng_below(&own, 3) == 0, rng_between(&own, 0, 99), &among.comm);
  if (kind == 3) make_grid(rng, &among);
  if (kind >= 4) make_graph(rng, &among, kind - 3);
  MPI_Comm_rank(among.comm, &among.rank);
  MPI_Comm_size(among.comm, &among.size);
  return among;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(argc == 2 && check_size() <= MOST_RANKS);
  const long communicators = strtol(argv[1], NULL, 10);
  // Half are set up at once. They are freed last: a process that wastes set-ups stops making them.
  group *groups = calloc(communicators, sizeof *groups);
  REQUIRE(groups);
  long taken = 0;
  for (int i = 0; i < communicators; i++) {
    rng_t shape = rng_seeded(1000 * check_size() + i);
    groups[i] = make_group(&shape, i % KINDS);
    groups[i].is_set_up = i % 2 && i < MOST_SET_UPS && groups[i].size > 1;
    if (groups[i].is_set_up) spy_warm_up(groups[i].comm);
    for (int call = 0; call < CALLS_ON_EACH; call++) {
      rng_t rng = rng_seeded(rng_next(&shape));
      check_case("communicator %d, call %d", i, call);
      taken += (rng_below(&rng, 3) ? compare_movement : compare_reduction)(&rng, &groups[i]);
    }
  }
  check_case("all calls");
  CHECK(check_size() == 1 ? taken == 0 : taken > communicators * CALLS_ON_EACH / 3);
  for (int i = 0; i < communicators; i++)
    if (groups[i].comm != MPI_COMM_WORLD) MPI_Comm_free(&groups[i].comm);
  free(groups);
  return check_finish();
}
