// When a communicator is set up, and what stays the same across that moment.
#include "spy.h"

// Its ranks run backwards, so that graphcomm has no communicator to share with it.
static MPI_Comm fresh(void) {
  MPI_Comm comm;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -check_rank(), &comm);
  return comm;
}

static void check_count_of_ranks(MPI_Comm comm, bool is_taken) {
  int one = 1, sum;
  CHECK_ROUTE(MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm), is_taken);
  CHECK_EQ(sum, check_size());
}

static void one_call_sets_nothing_up(void) {
  check_case("used once");
  enum { LONG = 65 << 20 };
  char *bytes = calloc(LONG, 1);
  for (int i = 0; i < 12; i++) {
    MPI_Comm comm = fresh();
    if (i == 0)
      CHECK_ROUTE(MPI_Allreduce(MPI_IN_PLACE, bytes, LONG, MPI_BYTE, MPI_BOR, comm), false);
    if (i > 0) check_count_of_ranks(comm, false);
    MPI_Comm_free(&comm);
  }
  CHECK_EQ(spy_set_ups(), 0);
  free(bytes);
}

enum { COUNT = 64 };

static void draw_terms(double *terms) {
  rng_t rng = rng_seeded(check_rank());
  for (int i = 0; i < COUNT; i++) terms[i] = ldexp(rng_unit(&rng) - 0.5, rng_between(&rng, 0, 40));
}

static void sums_keep_their_bits(void) {
  check_case("equal bits");
  double terms[COUNT], first[COUNT], again[COUNT];
  draw_terms(terms);
  MPI_Comm comm = fresh();
  CHECK_ROUTE(MPI_Allreduce(terms, first, COUNT, MPI_DOUBLE, MPI_SUM, comm), false);
  spy_warm_up(comm);
  check_count_of_ranks(comm, true);
  CHECK_ROUTE(MPI_Allreduce(terms, again, COUNT, MPI_DOUBLE, MPI_SUM, comm), false);
  CHECK_BYTES(again, first, sizeof first);
  CHECK_ROUTE(MPI_Allreduce(terms, again, 1, MPI_DOUBLE, MPI_SUM, comm), true);
  MPI_Comm_free(&comm);
}

static void an_early_sum_brings_the_set_up(void) {
  check_case("third call");
  MPI_Comm comm = fresh();
  double terms[COUNT], first[COUNT], again[COUNT];
  draw_terms(terms);
  memcpy(first, terms, sizeof terms);
  for (int i = 0; i < 2; i++) check_count_of_ranks(comm, false);
  CHECK_OK(MPI_Allreduce(MPI_IN_PLACE, first, COUNT, MPI_DOUBLE, MPI_SUM, comm));
  CHECK_ROUTE(MPI_Allreduce(terms, again, COUNT, MPI_DOUBLE, MPI_SUM, comm), true);
  CHECK_BYTES(again, first, sizeof first);
  MPI_Comm_free(&comm);
}

static void matching_datatypes_share_a_path(void) {
  check_case("matching datatypes");
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_DOUBLE, &pair);
  MPI_Type_commit(&pair);
  const bool is_odd = check_rank() % 2;
  double values[2] = {1, 2};
  CHECK_ROUTE(MPI_Allreduce(MPI_IN_PLACE, values, is_odd ? 1 : 2, is_odd ? pair : MPI_DOUBLE,
                            MPI_SUM, MPI_COMM_WORLD),
              true);
  CHECK_NEAR(values[1], 2 * check_size(), 0);
  MPI_Type_free(&pair);
}

static void wasted_set_ups_end_the_trust(void) {
  check_case("short lives");
  const long before = spy_set_ups();
  for (int i = 0; i < 12; i++) {
    MPI_Comm comm = fresh();
    spy_warm_up(comm);
    MPI_Comm_free(&comm);
  }
  // The cases above wasted two of the eight.
  CHECK_EQ(spy_set_ups() - before, 6);

  check_case("earned");
  static char megabyte[1 << 20];
  MPI_Comm comm = fresh();
  spy_warm_up(comm);
  check_count_of_ranks(comm, false);
  for (int i = 0; i < 64; i++)
    MPI_Allreduce(MPI_IN_PLACE, megabyte, sizeof megabyte, MPI_BYTE, MPI_BOR, comm);
  check_count_of_ranks(comm, true);
  MPI_Comm_free(&comm);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  one_call_sets_nothing_up();
  sums_keep_their_bits();
  an_early_sum_brings_the_set_up();
  wasted_set_ups_end_the_trust();
  spy_warm_up(MPI_COMM_WORLD);
  matching_datatypes_share_a_path();
  return check_finish();
}
