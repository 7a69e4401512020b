// usage: uneven [barrier]
// A plain program for jobs whose ranks start in different ways. Wrong data ends it with status 2.
#include "check.h"

#ifdef HAS_PROFILER
int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  return PMPI_Allreduce(from, to, count, type, op, comm);
}
#endif

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (argc > 1) MPI_Barrier(MPI_COMM_WORLD);
  const long long mine = 7LL * (check_rank() + 1);
  for (int i = 0; i < 3; i++) {
    long long sum = 0, own[3] = {mine, mine, mine}, sums[3] = {0};
    MPI_Allreduce(&mine, &sum, 1, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    REQUIRE(sum == 21);
    // It is as long as the library's vote, which it must not meet.
    MPI_Request request;
    MPI_Iallreduce(own, sums, 3, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    REQUIRE(sums[0] == 21);
  }
  MPI_Comm copy;
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  for (int i = 0; i < 10; i++) {
    long long sum = 0;
    MPI_Allreduce(&mine, &sum, 1, MPI_LONG_LONG, MPI_SUM, copy);
    REQUIRE(sum == 21);
  }
  MPI_Comm_free(&copy);
  return check_finish();
}
