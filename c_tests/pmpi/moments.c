// Moments at which a set-up would hang a program that works on plain MPI.
#include "spy.h"

static int rank, size;

static void check_count_of_ranks(MPI_Comm comm) {
  int one = 1, sum = 0;
  CHECK_OK(MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm));
  CHECK_EQ(sum, size);
}

// Its ranks run backwards, so that graphcomm has no communicator to share with it.
static MPI_Comm fresh(void) {
  MPI_Comm comm;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);
  return comm;
}

// The others join each broadcast only once the root has left it.
static void root_runs_ahead(MPI_Comm comm, bool is_taken) {
  check_case("the root runs ahead, %s", is_taken ? "taken" : "passed");
  int own;
  MPI_Comm_rank(comm, &own);
  // MPICH 5's own broadcast waits for all ranks after the first few.
  for (int i = 0; i < (is_taken ? 10 : 2); i++) {
    int value = own == 0 ? i : -1;
    if (own != 0) MPI_Recv(NULL, 0, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
    CHECK_ROUTE(MPI_Bcast(&value, 1, MPI_INT, 0, comm), is_taken);
    for (int peer = 1; own == 0 && peer < size; peer++) MPI_Send(NULL, 0, MPI_INT, peer, 0, comm);
    CHECK_EQ(value, i);
  }
}

// Rank 2 has no neighbours, and comes to the first exchange when the others have finished it.
static void neighbors_wait_for_no_one_else(void) {
  check_case("a rank without neighbours");
  MPI_Comm pair;
  const int other = 1 - rank, degree = rank < 2, weight = 1;
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, degree, &other, &weight, degree, &other, &weight,
                                 MPI_INFO_NULL, 0, &pair);
  spy_warm_up(pair);
  int heard = other;
  if (rank == 2) MPI_Recv(NULL, 0, MPI_INT, 0, 0, pair, MPI_STATUS_IGNORE);
  CHECK_ROUTE(MPI_Neighbor_alltoall(&rank, 1, MPI_INT, &heard, 1, MPI_INT, pair), true);
  if (rank == 0) MPI_Send(NULL, 0, MPI_INT, 2, 0, pair);
  CHECK_EQ(heard, other);
  MPI_Comm_free(&pair);
}

static void duplicate_is_pending(bool is_of_same_comm) {
  check_case("MPI_Comm_idup of %s communicator", is_of_same_comm ? "the same" : "another");
  MPI_Comm comm = fresh(), copy;
  MPI_Comm parent = is_of_same_comm ? comm : MPI_COMM_WORLD;
  MPI_Request request;
  const bool is_early = is_of_same_comm || rank == 0;
  for (int i = 0; i < 10; i++) {
    if (i == 7 && is_early) MPI_Comm_idup(parent, &copy, &request);
    check_count_of_ranks(comm);
  }
  if (!is_early) MPI_Comm_idup(parent, &copy, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
  spy_warm_up(copy);
  int value = 0;
  CHECK_ROUTE(MPI_Bcast(&value, 1, MPI_INT, 0, copy), true);
  if (!is_of_same_comm) {
    spy_warm_up(comm);
    CHECK_ROUTE(MPI_Bcast(&value, 1, MPI_INT, 0, comm), true);
  }
  MPI_Comm_free(&copy);
  MPI_Comm_free(&comm);
}

static int count_ranks_often(MPI_Comm comm, int key, void *value, void *callbacks) {
  (void)key, (void)value;
  for (int i = 0; i < 10; i++) check_count_of_ranks(comm);
  ++*(int *)callbacks;
  return MPI_SUCCESS;
}

// MPIs delete the attributes in different orders, so the program has one on each side of ours.
static void callbacks_use_a_dying_communicator(bool is_set_up) {
  check_case("delete callbacks, %s", is_set_up ? "after a set-up" : "as the first calls");
  MPI_Comm comm = fresh();
  int keys[2], callbacks = 0;
  for (int i = 0; i < 2; i++) {
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, count_ranks_often, &keys[i], &callbacks);
    MPI_Comm_set_attr(comm, keys[i], NULL);
    if (is_set_up) spy_warm_up(comm);
  }
  const long set_ups = spy_set_ups();
  MPI_Comm_free(&comm);
  CHECK_EQ(callbacks, 2);
  CHECK_EQ(spy_set_ups(), set_ups);
  for (int i = 0; i < 2; i++) MPI_Comm_free_keyval(&keys[i]);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  rank = check_rank(), size = check_size();
  REQUIRE(size == 3);
  root_runs_ahead(MPI_COMM_WORLD, false);
  MPI_Barrier(MPI_COMM_WORLD);
  root_runs_ahead(MPI_COMM_WORLD, true);
  neighbors_wait_for_no_one_else();
  duplicate_is_pending(false);
  duplicate_is_pending(true);
  callbacks_use_a_dying_communicator(false);
  callbacks_use_a_dying_communicator(true);
  return check_finish();
}
