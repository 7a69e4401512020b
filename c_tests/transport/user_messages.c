// The program's own pending messages are neither taken nor stalled by graphcomm's.
#include "ring.h"

static void wildcard_receives(MPI_Comm ring) {
  check_case("wildcard receives, from before the first exchange");
  MPI_Comm comms[] = {ring, MPI_COMM_WORLD};
  MPI_Request requests[2];
  int got[2] = {-1, -1}, mine = 42, done;
  for (int c = 0; c < 2; c++)
    MPI_Irecv(&got[c], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comms[c], &requests[c]);
  check_ring(ring, 1, 0);
  check_ring(ring, 100000, 0);
  for (int c = 0; c < 2; c++) {
    MPI_Test(&requests[c], &done, MPI_STATUS_IGNORE);
    REQUIRE(!done);
    MPI_Send(&mine, 1, MPI_INT, check_rank(), 0, comms[c]);
    MPI_Wait(&requests[c], MPI_STATUS_IGNORE);
    CHECK_EQ(got[c], mine);
  }
}

// Rank 1 joins the exchange only after a transfer that needs rank 0, which is already inside it.
// The gaps keep MPI from copying straight out of the other process.
static void progress(MPI_Comm ring, bool zero_sends) {
  check_case("a large %s is pending", zero_sends ? "send" : "receive");
  enum { COUNT = 1 << 18 };
  static int data[2 * COUNT];
  int rank = check_rank();
  bool sends = (rank == 0) == zero_sends;
  data[2 * COUNT - 2] = sends ? 42 : -1;
  MPI_Datatype strided;
  MPI_Type_vector(COUNT, 1, 2, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank < 2 && sends) MPI_Issend(data, 1, strided, 1 - rank, 0, MPI_COMM_WORLD, &request);
  if (rank < 2 && !sends) MPI_Irecv(data, 1, strided, 1 - rank, 0, MPI_COMM_WORLD, &request);
  if (rank == 1) MPI_Wait(&request, MPI_STATUS_IGNORE);
  check_ring(ring, 1, 0);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank < 2) CHECK_EQ(data[2 * COUNT - 2], 42);
  MPI_Type_free(&strided);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm ring = new_ring(MPI_COMM_WORLD);
  wildcard_receives(ring);
  MPI_Barrier(MPI_COMM_WORLD);
  if (check_size() > 1) {
    progress(ring, true);
    progress(ring, false);
  }
  MPI_Comm_free(&ring);
  return check_finish();
}
