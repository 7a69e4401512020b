// Preloaded into an MPI program: at MPI_Finalize, prints the slowest rank's time since MPI_Init and
// the sum of the ranks' peak resident memory.
#include <mpi.h>
#include <stdio.h>
#include <sys/resource.h>

static double start;

int MPI_Init(int *argc, char ***argv) {
  int status = PMPI_Init(argc, argv);
  start = PMPI_Wtime();
  return status;
}

int MPI_Finalize(void) {
  double seconds = PMPI_Wtime() - start, slowest;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  double mebibytes = (double)usage.ru_maxrss / 1024, total;
  int rank;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Reduce(&seconds, &slowest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
  PMPI_Reduce(&mebibytes, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("Probe %.6f %.1f\n", slowest, total);
  return PMPI_Finalize();
}
