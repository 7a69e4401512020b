// Makes warm 8-byte calls for count.sh, which has callgrind write a profile of each counted_* call.
#include "../collectives/calls.h"

enum { WARMING = 20, COUNTED = 21 };

// In a ring, with a ghost from each side. On 2 ranks both come from the same rank.
typedef struct {
  graphcomm_halo *plan;
  double owned[2], ghosts[2];
} ring;

static void run_halo_update(void *data) {
  ring *r = data;
  graphcomm_halo_update(r->plan, MPI_DOUBLE, r->owned, r->ghosts);
}

// The empty statement keeps the compiler from ending the function with a jump.
#define COUNTED_CALL(name)                                                                         \
  __attribute__((noinline)) void counted_##name(void *data) {                                      \
    run_##name(data);                                                                              \
    __asm__ volatile("");                                                                          \
  }
COUNTED_CALL(allreduce)
COUNTED_CALL(alltoallv)
COUNTED_CALL(halo_update)

static void repeat(void (*warm)(void *), void (*volatile counted)(void *), void *data) {
  for (int i = 0; i < WARMING; i++) warm(data);
  for (int i = 0; i < COUNTED; i++) counted(data);
}

static void count_collective(const collective *call, void (*counted)(void *)) {
  job j = job_new(call, 8);
  job_clear(&j);
  repeat(call->run, counted, &j);
  CHECK(job_is_right(&j));
  job_free(&j);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  count_collective(&allreduce, counted_allreduce);
  count_collective(&alltoallv, counted_alltoallv);

  const int rank = check_rank(), size = check_size();
  const int sides[] = {(rank + size - 1) % size, (rank + 1) % size};
  const int64_t ends[] = {1, 0};
  ring r = {.owned = {value(rank, 0), value(rank, 1)}};
  REQUIRE(graphcomm_halo_create(MPI_COMM_WORLD, 2, 2, sides, ends, &r.plan) == MPI_SUCCESS);
  repeat(run_halo_update, counted_halo_update, &r);
  CHECK(r.ghosts[0] == value(sides[0], 1) && r.ghosts[1] == value(sides[1], 0));
  CHECK_OK(graphcomm_halo_free(&r.plan));
  return check_finish();
}
