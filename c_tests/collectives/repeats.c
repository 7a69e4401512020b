// A call that repeats an earlier one's arguments still gets its own buffers, and its own checks.
#include "fronts.h"

static void repeat_with_other_buffers(void) {
  const int rank = check_rank(), size = check_size(), ranks = size * (size - 1) / 2;
  int own[6], total[6], all[6][MOST_RANKS];
  for (int turn = 0; turn < 6; turn++) {
    check_case("turn %d of the same calls", turn);
    const int root = turn / 3 % size;
    // The own operand is apart, in place, or passed as the same address.
    own[turn] = total[turn] = rank + turn;
    const void *from[] = {&own[turn], MPI_IN_PLACE, &total[turn]};
    CHECK_OK(
        graphcomm_allreduce(from[turn % 3], &total[turn], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
    CHECK_EQ(total[turn], ranks + size * turn);
    total[turn] = rank + turn;
    CHECK_OK(graphcomm_reduce(rank == root ? from[turn % 3] : &own[turn], &total[turn], 1, MPI_INT,
                              MPI_MAX, root, MPI_COMM_WORLD));
    CHECK_EQ(total[turn], turn + (rank == root ? size - 1 : rank));
    CHECK_OK(graphcomm_bcast(&total[turn], 1, MPI_INT, root, MPI_COMM_WORLD));
    CHECK_EQ(total[turn], turn + size - 1);
    all[turn][rank] = rank + turn;
    from[2] = &all[turn][rank];
    CHECK_OK(
        graphcomm_allgather(from[turn % 3], 1, MPI_INT, all[turn], 1, MPI_INT, MPI_COMM_WORLD));
    for (int source = 0; source < size; source++) CHECK_EQ(all[turn][source], source + turn);
  }
  check_case("the same calls with a null buffer");
  CHECK_EQ(graphcomm_allreduce(NULL, total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD), MPI_ERR_BUFFER);
  CHECK_EQ(graphcomm_allreduce(own, NULL, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD), MPI_ERR_BUFFER);
  CHECK_EQ(graphcomm_bcast(NULL, 1, MPI_INT, 0, MPI_COMM_WORLD), MPI_ERR_BUFFER);
}

// MPI gives a freed datatype's handle to the next one.
static void reuse_a_handle(void) {
  for (int count = 1; count <= 4; count++) {
    check_case("a new datatype of %d ints", count);
    MPI_Datatype type;
    MPI_Type_contiguous(count, MPI_INT, &type);
    MPI_Type_commit(&type);
    int ones[4] = {1, 1, 1, 1}, sums[4] = {0};
    CHECK_OK(graphcomm_allreduce(ones, sums, 1, type, MPI_SUM, MPI_COMM_WORLD));
    for (int i = 0; i < 4; i++) CHECK_EQ(sums[i], i < count ? check_size() : 0);
    MPI_Type_free(&type);
  }
}

// Each rank enters late in turn.
static void wait_for_the_last(void) {
  for (int late = 0; late < check_size(); late++) {
    check_case("a barrier that rank %d enters last", late);
    int arrived = 0, token = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    // A rank that left too early would tell the late one, which has not yet entered.
    if (check_rank() == late) {
      MPI_Irecv(&token, 1, MPI_INT, MPI_ANY_SOURCE, late, MPI_COMM_WORLD, &request);
      for (double end = MPI_Wtime() + 0.003; MPI_Wtime() < end && !arrived;)
        MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
      CHECK(!arrived);
    }
    CHECK_OK(graphcomm_barrier(MPI_COMM_WORLD));
    if (check_rank() == (late + 1) % check_size())
      MPI_Send(&late, 1, MPI_INT, late, late, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  CHECK_EQ(graphcomm_barrier(MPI_COMM_NULL), MPI_ERR_COMM);
}

void check_repeats(void) {
  repeat_with_other_buffers();
  reuse_a_handle();
  wait_for_the_last();
}
