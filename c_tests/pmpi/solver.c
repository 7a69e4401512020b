// A serial build of a solver, which calls a stand-in for MPI.
#include "solver.h"

void mpi_allreduce_(const int *from, int *to, const int *count, const int *type, const int *op,
                    const int *comm, int *error);

void solve(int *result, int *error) {
  const int from = 21, count = 2, type = 1, op = 2, comm = 4;
  mpi_allreduce_(&from, result, &count, &type, &op, &comm, error);
}
