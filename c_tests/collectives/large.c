// Buffers of more than 2 GiB, whose offsets do not fit an int.
#include "fronts.h"

enum { COUNT = (1 << 28) + 1000 };

static void check_multiples(const uint64_t *values, uint64_t factor) {
  for (long i = 0; i < COUNT; i++)
    if (values[i] != i * factor && !CHECK_EQ(values[i], i * factor)) return;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(check_size() == 2);
  int rank = check_rank();
  uint64_t *values = malloc(sizeof *values * COUNT);
  REQUIRE(values);
  MPI_Comm world = MPI_COMM_WORLD;
  for (long i = 0; i < COUNT; i++) values[i] = i / (COUNT / 2) == rank ? i : 0;
  CHECK_OK(graphcomm_allgather(MPI_IN_PLACE, 0, MPI_BYTE, values, COUNT / 2, MPI_UINT64_T, world));
  check_multiples(values, 1);
  CHECK_OK(graphcomm_reduce(rank == 1 ? MPI_IN_PLACE : values, values, COUNT, MPI_UINT64_T, MPI_SUM,
                            1, world));
  CHECK_OK(graphcomm_bcast(values, COUNT, MPI_UINT64_T, 1, world));
  check_multiples(values, 2);
  free(values);
  return check_finish();
}
