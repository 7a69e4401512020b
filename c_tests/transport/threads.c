// Under MPI_THREAD_MULTIPLE, threads exchange on their own communicators and query a common one.
#include <pthread.h>

#include "ring.h"

enum { THREADS = 3, COMMUNICATORS = 4, ROUNDS = 12 };

static pthread_barrier_t start;
static MPI_Comm bases[THREADS], common;

static void *work(void *base) {
  int thread = (int)((MPI_Comm *)base - bases), neighbors[2];
  pthread_barrier_wait(&start);
  CHECK_OK(graphcomm_neighbors(common, 2, neighbors, NULL, 2, neighbors, NULL));
  CHECK_EQ(neighbors[1], (check_rank() + 1) % check_size());
  CHECK_EQ(graphcomm_neighbors(common, -thread, NULL, NULL, 0, NULL, NULL), MPI_ERR_TRUNCATE);
  for (int i = 0; i < COMMUNICATORS; i++) {
    MPI_Comm ring = new_ring(bases[thread]);
    for (int round = 0; round < ROUNDS; round++) check_ring(ring, 1 << round, 1000 * thread + i);
    MPI_Comm_free(&ring);
  }
  char own_error[32];
  snprintf(own_error, sizeof own_error, "maxindegree is %d", -thread);
  CHECK_CONTAINS(graphcomm_last_error(), own_error);
  return NULL;
}

static void *intrude(void *code) {
  *(int *)code = graphcomm_barrier(MPI_COMM_WORLD);
  return NULL;
}

static int intruder_code = MPI_SUCCESS;

// While a call applies this operation, another thread tries a call on the same communicator.
static void keep_right(void *left, void *right, int *count, MPI_Datatype *type) {
  (void)left, (void)right, (void)count, (void)type;
  pthread_t thread;
  REQUIRE(!pthread_create(&thread, NULL, intrude, &intruder_code));
  pthread_join(thread, NULL);
}

static void refuse_two_calls_at_once(void) {
  MPI_Op op;
  MPI_Op_create(keep_right, 0, &op);
  int own = check_rank(), last = -1;
  CHECK_OK(graphcomm_allreduce(&own, &last, 1, MPI_INT, op, MPI_COMM_WORLD));
  CHECK_EQ(last, check_size() - 1);
  if (check_rank() == 0) CHECK_EQ(intruder_code, MPI_ERR_OTHER);
  MPI_Op_free(&op);
}

int main(int argc, char **argv) {
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  if (level < MPI_THREAD_MULTIPLE) return check_skip("this MPI lacks MPI_THREAD_MULTIPLE");
  refuse_two_calls_at_once();
  common = new_ring(MPI_COMM_WORLD);
  pthread_barrier_init(&start, NULL, THREADS);
  pthread_t threads[THREADS];
  for (int t = 0; t < THREADS; t++) MPI_Comm_dup(MPI_COMM_WORLD, &bases[t]);
  for (int t = 0; t < THREADS; t++) REQUIRE(!pthread_create(&threads[t], NULL, work, &bases[t]));
  for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
  for (int t = 0; t < THREADS; t++) MPI_Comm_free(&bases[t]);
  MPI_Comm_free(&common);
  CHECK(strcmp(graphcomm_last_error(), "") == 0);
  return check_finish();
}
