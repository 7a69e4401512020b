// With checks on at rank 0 alone, calls that differ fail on every rank, and the next call works.
#include <graphcomm/graphcomm.h>

#include "check.h"

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const int rank = check_rank();
  if (rank == 0) setenv("GRAPHCOMM_CHECK", "1", 1);
  int value = rank, all[3];
  REQUIRE(check_size() == 3);

  CHECK_EQ(graphcomm_bcast(&value, 1, MPI_INT, rank == 2 ? 1 : 0, MPI_COMM_WORLD), MPI_ERR_OTHER);
  CHECK_CONTAINS(graphcomm_last_error(), "rank 2 called graphcomm_bcast(root=1");

  const int code = rank == 1
                       ? graphcomm_allgather(&value, 1, MPI_INT, all, 1, MPI_INT, MPI_COMM_WORLD)
                       : graphcomm_bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
  CHECK_EQ(code, MPI_ERR_OTHER);
  CHECK_CONTAINS(graphcomm_last_error(), "rank 1 called graphcomm_allgather(");
  CHECK_EQ(value, rank);

  CHECK_OK(graphcomm_bcast(&value, 1, MPI_INT, 2, MPI_COMM_WORLD));
  CHECK_EQ(value, 2);
  return check_finish();
}
