// Datatypes from MPI 4's large-count constructors, which the older queries refuse fatally.
#include <graphcomm/graphcomm.h>

#include "check.h"

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
#if MPI_VERSION >= 4
  MPI_Datatype triple, nested;
  MPI_Type_contiguous_c(3, MPI_INT, &triple);
  MPI_Type_contiguous(1, triple, &nested);
  MPI_Datatype types[] = {triple, nested};
  for (int i = 0; i < 2; i++) {
    const int rank = check_rank(), expected[3] = {0, 10, 20};
    int values[3] = {rank, rank + 10, rank + 20}, sums[3];
    MPI_Type_commit(&types[i]);
    CHECK_OK(graphcomm_bcast(values, 1, types[i], 0, MPI_COMM_WORLD));
    CHECK_BYTES(values, expected, sizeof expected);
    CHECK_EQ(graphcomm_reduce(values, sums, 1, types[i], MPI_SUM, 0, MPI_COMM_WORLD), MPI_ERR_OP);
    MPI_Type_free(&types[i]);
  }
  return check_finish();
#else
  return check_skip("this MPI has no large-count constructors");
#endif
}
