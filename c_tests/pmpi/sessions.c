// usage: sessions [world]
// A session's communicator works, in a program that never calls MPI_Init or in one that does.
#include "spy.h"

int main(int argc, char **argv) {
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
  const bool has_world = argc > 1;
  if (has_world) MPI_Init(&argc, &argv);
  MPI_Session session;
  MPI_Group everyone;
  MPI_Comm comm;
  int size;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &everyone);
  MPI_Comm_create_from_group(everyone, "sessions", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Comm_size(comm, &size);
  for (int i = 0, sum; i < 20; i++) {
    CHECK_OK(MPI_Allreduce(&i, &sum, 1, MPI_INT, MPI_SUM, comm));
    CHECK_EQ(sum, i * size);
  }
  if (has_world) spy_warm_up(MPI_COMM_WORLD);
  MPI_Comm_free(&comm);
  MPI_Group_free(&everyone);
  MPI_Session_finalize(&session);
  if (has_world) return check_finish();
  CHECK_EQ(spy_wrapped(), 20);
  return check_failures ? CHECK_FAILED : 0;
#else
  (void)argc, (void)argv;
  return CHECK_SKIPPED;
#endif
}
