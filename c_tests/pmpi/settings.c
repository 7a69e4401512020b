// usage: settings TAKEN RANK NAME VALUE
// One rank alone sets a variable. TAKEN has b if broadcasts must then be taken over, and a if
// allreduces must. Messages and the profile go to stdout.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <unistd.h>

#include "spy.h"

// Stands in for an MPI that was built with CUDA.
int MPIX_Query_cuda_support(void) { return 1; }

// Stands in for an MPI that has run out of communicators.
int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *node) {
  int here = getenv("IS_EXHAUSTED") != NULL, anywhere;
  PMPI_Allreduce(&here, &anywhere, 1, MPI_INT, MPI_MAX, comm);
  __typeof__(MPI_Comm_split_type) *next = dlsym(RTLD_NEXT, "MPI_Comm_split_type");
  return anywhere ? MPI_ERR_INTERN : next(comm, type, key, info, node);
}

int main(int argc, char **argv) {
  dup2(STDOUT_FILENO, STDERR_FILENO);
  MPI_Init(&argc, &argv);
  REQUIRE(argc == 5);
  if (check_rank() == strtol(argv[2], NULL, 10)) setenv(argv[3], argv[4], 1);
  MPI_Comm comms[2] = {MPI_COMM_WORLD};
  MPI_Comm_dup(MPI_COMM_WORLD, &comms[1]);
  for (int i = 0; i < 2; i++) {
    spy_warm_up(comms[i]);
    int value = check_rank() + 1;
    CHECK_ROUTE(MPI_Bcast(&value, 1, MPI_INT, 0, comms[i]), strchr(argv[1], 'b'));
    CHECK_ROUTE(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, comms[i]),
                strchr(argv[1], 'a'));
    CHECK_EQ(value, check_size());
    // The eight barriers and these two reach the profiler behind the library.
    if (*argv[1] == '-') CHECK_EQ(spy_wrapped(), 10 * (i + 1));
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(comms[i], &handler);
    CHECK(handler == MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
  }
  MPI_Comm_free(&comms[1]);
  return check_finish();
}
