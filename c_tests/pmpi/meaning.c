// The corners of MPI's meaning, in calls that are taken over.
#include <pthread.h>
#include <time.h>

#include "spy.h"

enum { MOST_RANKS = 16, THREADS = 3 };

static int rank, size, errors_heard, class_heard;
static MPI_Comm comm_heard;
// MPICH 5 returns MPI_SUCCESS once the program's handler has heard of the error.
static bool mpi_returns_the_error;

static void hear(MPI_Comm *comm, int *code, ...) {
  errors_heard++;
  comm_heard = *comm;
  MPI_Error_class(*code, &class_heard);
}

static void check_heard(MPI_Comm comm, int code, int class) {
  CHECK((code != MPI_SUCCESS) == mpi_returns_the_error && comm_heard == comm);
  CHECK_EQ(class_heard, class);
  CHECK_EQ(errors_heard, 1);
  errors_heard = 0;
}

static void errors_reach_the_handler(void) {
  check_case("errors");
  MPI_Comm comm;
  MPI_Errhandler handler;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_create_errhandler(hear, &handler);
  MPI_Comm_set_errhandler(comm, handler);
  spy_warm_up(comm);
  int a[MOST_RANKS] = {0}, b[MOST_RANKS], negative[MOST_RANKS], zeros[MOST_RANKS] = {0};
  memset(negative, -1, sizeof negative);
  double x = 1, y;
  mpi_returns_the_error = PMPI_Bcast(a, -1, MPI_INT, 0, comm) != MPI_SUCCESS;
  errors_heard = 0;
  check_heard(comm, MPI_Bcast(a, 1, MPI_INT, size, comm), MPI_ERR_ROOT);
  check_heard(comm, MPI_Bcast(a, -1, MPI_INT, 0, comm), MPI_ERR_COUNT);
  check_heard(comm, MPI_Bcast(a, 1, MPI_DATATYPE_NULL, 0, comm), MPI_ERR_TYPE);
  check_heard(comm, MPI_Reduce(a, b, 1, MPI_INT, MPI_SUM, -7, comm), MPI_ERR_ROOT);
  check_heard(comm, MPI_Allreduce(&x, &y, 1, MPI_DOUBLE, MPI_BAND, comm), MPI_ERR_OP);
  check_heard(comm, MPI_Allreduce(a, b, 1, MPI_INT, MPI_OP_NULL, comm), MPI_ERR_OP);
  check_heard(comm, MPI_Alltoallv(a, negative, zeros, MPI_INT, b, zeros, zeros, MPI_INT, comm),
              MPI_ERR_COUNT);
  CHECK_ROUTE(MPI_Bcast(a, 1, MPI_INT, 0, comm), true);
  MPI_Errhandler_free(&handler);
  MPI_Comm_free(&comm);
}

static void absolute_addresses(void) {
  check_case("MPI_BOTTOM");
  int value = rank + 5, one = 1;
  MPI_Aint address;
  MPI_Datatype there;
  MPI_Get_address(&value, &address);
  MPI_Type_create_hindexed(1, &one, &address, MPI_INT, &there);
  MPI_Type_commit(&there);
  int all[MOST_RANKS];
  CHECK_ROUTE(MPI_Allgather(MPI_BOTTOM, 1, there, all, 1, MPI_INT, MPI_COMM_WORLD), true);
  for (int i = 0; i < size; i++) CHECK_EQ(all[i], i + 5);
  CHECK_ROUTE(MPI_Bcast(MPI_BOTTOM, 1, there, size - 1, MPI_COMM_WORLD), true);
  CHECK_EQ(value, size + 4);
  MPI_Type_free(&there);
}

static void sides_without_elements(void) {
  check_case("only rank 0 sends");
  int out[MOST_RANKS] = {0}, in[MOST_RANKS] = {1}, zeros[MOST_RANKS] = {0}, value = 8, got = 0;
  for (int i = 0; i < size; i++) out[i] = rank == 0;
  CHECK_ROUTE(MPI_Alltoallv(rank ? NULL : &value, out, zeros, rank ? MPI_DATATYPE_NULL : MPI_INT,
                            &got, in, zeros, MPI_INT, MPI_COMM_WORLD),
              true);
  CHECK_EQ(got, 8);
}

static void intercommunicators_are_passed(void) {
  check_case("intercommunicator");
  MPI_Comm half, both;
  MPI_Comm_split(MPI_COMM_WORLD, rank == 0, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank == 0, 0, &both);
  for (int i = 0, one = 1, others; i < 12; i++) {
    CHECK_ROUTE(MPI_Allreduce(&one, &others, 1, MPI_INT, MPI_SUM, both), false);
    CHECK_EQ(others, rank == 0 ? size - 1 : 1);
  }
  MPI_Comm_free(&both);
  MPI_Comm_free(&half);
}

// Rank 1 cannot reach the collective until rank 0's MPI has answered it from within ours.
static void own_messages_progress(void) {
  check_case("progress");
  enum { LONG = 1 << 20 };
  static char message[LONG];
  MPI_Request request = MPI_REQUEST_NULL;
  int one = 1, sum;
  if (rank == 0) MPI_Irecv(message, LONG, MPI_CHAR, 1, 0, MPI_COMM_WORLD, &request);
  if (rank == 1) MPI_Ssend(memset(message, 7, LONG), LONG, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
  CHECK_ROUTE(MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD), true);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK_EQ(message[LONG - 1], rank < 2 ? 7 : 0);
}

// What rank 0 sends after the barrier cannot reach rank 1 before it, however long that takes.
static void barriers_wait_for_all(void) {
  check_case("barrier");
  MPI_Request request = MPI_REQUEST_NULL;
  int is_late = 1;
  if (rank == 1) {
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    MPI_Iprobe(0, 5, MPI_COMM_WORLD, &is_late, MPI_STATUS_IGNORE);
    MPI_Iprobe(0, 5, MPI_COMM_WORLD, &is_late, MPI_STATUS_IGNORE);
    CHECK(!is_late);
    MPI_Irecv(NULL, 0, MPI_INT, 0, 5, MPI_COMM_WORLD, &request);
  }
  CHECK_ROUTE(MPI_Barrier(MPI_COMM_WORLD), true);
  if (rank == 0) MPI_Send(NULL, 0, MPI_INT, 1, 5, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void *sum_repeatedly(void *data) {
  MPI_Comm comm = *(MPI_Comm *)data;
  spy_warm_up(comm);
  for (int i = 0, sum; i < 30; i++) {
    CHECK_ROUTE(MPI_Allreduce(&i, &sum, 1, MPI_INT, MPI_SUM, comm), true);
    CHECK_EQ(sum, i * size);
  }
  return NULL;
}

static void threads_set_up_at_once(void) {
  check_case("threads");
  MPI_Comm comms[THREADS];
  pthread_t threads[THREADS];
  for (int t = 0; t < THREADS; t++) MPI_Comm_dup(MPI_COMM_WORLD, &comms[t]);
  for (int t = 0; t < THREADS; t++)
    REQUIRE(pthread_create(&threads[t], NULL, sum_repeatedly, &comms[(t + rank) % THREADS]) == 0);
  for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
  for (int t = 0; t < THREADS; t++) MPI_Comm_free(&comms[t]);
}

static int sum_while_finalizing(MPI_Comm comm, int key, void *value, void *sum) {
  (void)comm, (void)key, (void)value;
  const int one = 1;
  return MPI_Allreduce(&one, sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  int level, key, last_sum = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  rank = check_rank(), size = check_size();
  REQUIRE(size >= 2 && size <= MOST_RANKS);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, sum_while_finalizing, &key, &last_sum);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  MPI_Comm_free_keyval(&key);
  if (level == MPI_THREAD_MULTIPLE) threads_set_up_at_once();
  spy_warm_up(MPI_COMM_WORLD);
  errors_reach_the_handler();
  absolute_addresses();
  sides_without_elements();
  intercommunicators_are_passed();
  own_messages_progress();
  barriers_wait_for_all();
  const int status = check_finish();
  return last_sum == size ? status : CHECK_FAILED;
}
