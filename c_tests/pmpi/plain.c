// A program that knows nothing of graphcomm. Built as a module, host.c runs it.
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int rank, size, counts[] = {1, 1}, places[] = {0, 1}, got[2];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size != 2) return 2;
  int sent[] = {10 * rank + 1, 10 * rank + 2}, sum = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Alltoallv(sent, counts, places, MPI_INT, got, counts, places, MPI_INT, MPI_COMM_WORLD);
  MPI_Reduce(got + 1, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("the sum is %d\n", sum);
  return MPI_Finalize();
}
