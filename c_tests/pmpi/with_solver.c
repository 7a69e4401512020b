// An MPI program in which each rank also uses the serial solver.
#include "check.h"
#include "solver.h"

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (int i = 0; i < 3; i++) {
    int result = 0, error = 0;
    solve(&result, &error);
    CHECK_EQ(error, 7);
    CHECK_OK(MPI_Allreduce(MPI_IN_PLACE, &result, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
    CHECK_EQ(result, 42 * check_size());
  }
  return check_finish();
}
