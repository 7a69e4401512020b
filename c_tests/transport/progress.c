// A wait on a ring moves the program's own non-blocking collectives, also where a probe does not.
#include "ring.h"

// Open MPI's probe over PSM2 looks for the message and does no more.
int MPI_Iprobe(int source, int tag, MPI_Comm comm, int *found, MPI_Status *status) {
  (void)source, (void)tag, (void)comm, (void)status;
  *found = 0;
  return MPI_SUCCESS;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  enum { COUNT = 1 << 18 };
  static int ones[COUNT], sums[COUNT];
  for (int i = 0; i < COUNT; i++) ones[i] = 1;
  MPI_Comm ring = new_ring(MPI_COMM_WORLD);
  check_ring(ring, 1, 0);
  MPI_Request request;
  MPI_Iallreduce(ones, sums, COUNT, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
  // Rank 1 joins the exchange only after the sum, which needs the ranks that are already inside.
  if (check_rank() == 1) MPI_Wait(&request, MPI_STATUS_IGNORE);
  check_ring(ring, 1, 1);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK_EQ(sums[COUNT - 1], check_size());
  MPI_Comm_free(&ring);
  return check_finish();
}
