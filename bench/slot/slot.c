// Short calls within a node beside the least that the hardware allows: a bare slot, which is a
// round number and its payload side by side in shared memory. The slot checks no argument, knows
// its datatype, and spins without driving MPI. Blocks go from 8 B to 4 KiB, back to back, and each
// contender's result is checked before it is timed.
#include <stdatomic.h>

#include "../collectives/calls.h"
#include "bench.h"

// Processors fetch cache lines in pairs.
enum { LARGEST = 4 << 10, APART = 128 };

typedef struct {
  _Alignas(APART) _Atomic uint64_t round;
  double payload[LARGEST / sizeof(double)];
} slot;

// Two for each pair of ranks, used in turn: a sender can be only one round ahead of its receiver.
static slot *slots;
static uint64_t this_round;

static slot *slot_of(const job *j, int from, int to) {
  return &slots[2 * (from * j->size + to) + this_round % 2];
}

static void put(slot *to, const double *values, int count) {
  memcpy(to->payload, values, count * sizeof *values);
  atomic_store_explicit(&to->round, this_round, memory_order_release);
}

static const double *await(slot *from) {
  while (atomic_load_explicit(&from->round, memory_order_acquire) != this_round) continue;
  return from->payload;
}

static void slot_allreduce(void *data) {
  job *j = data;
  this_round++;
  put(slot_of(j, j->rank, j->rank), j->own, j->count);
  const double *sum = j->own;
  for (int peer = 0; peer < j->size; peer++) {
    if (peer == j->rank) continue;
    const double *theirs = await(slot_of(j, peer, peer));
    for (int i = 0; i < j->count; i++) j->result[i] = sum[i] + theirs[i];
    sum = j->result;
  }
}

static void slot_alltoallv(void *data) {
  job *j = data;
  const size_t bytes = j->count * sizeof(double);
  this_round++;
  for (int peer = 0; peer < j->size; peer++)
    if (peer != j->rank) put(slot_of(j, j->rank, peer), j->own + j->places[peer], j->count);
  memcpy(j->result + j->places[j->rank], j->own + j->places[j->rank], bytes);
  for (int peer = 0; peer < j->size; peer++)
    if (peer != j->rank)
      memcpy(j->result + j->places[peer], await(slot_of(j, peer, j->rank)), bytes);
}

// Gives graphcomm's time over the slot's, as a geometric mean.
static double measure(const collective *call, void (*bare)(void *)) {
  char title[64];
  snprintf(title, sizeof title, "%s beside a bare slot", call->name);
  bench_table table = bench_begin(title, "bytes", 0);
  for (int bytes = 8; bytes <= LARGEST; bytes *= 2) {
    job j = job_new(call, bytes);
    job_verify(&j);
    job_clear(&j);
    bare(&j);
    REQUIRE(job_is_right(&j));
    bench_contender who[] = {{"graphcomm", call->run, &j}, {"bare slot", bare, &j}};
    bench_row(&table, bytes, who, 2);
    job_free(&j);
  }
  return 1 / bench_end(&table);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm node;
  int ranks, unit;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_size(node, &ranks);
  if (ranks < 2 || ranks != check_size()) return check_skip("a slot needs ranks on one node");

  MPI_Win window;
  char *base;
  MPI_Aint bytes = check_rank() == 0 ? (MPI_Aint)sizeof(slot) * 2 * ranks * ranks + APART : 0;
  MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, node, &base, &window);
  if (check_rank() == 0) memset(base, 0, bytes);
  MPI_Win_shared_query(window, 0, &bytes, &unit, &base);
  slots = (slot *)(base + -(uintptr_t)base % APART);
  MPI_Barrier(node);

  const double reducing = measure(&allreduce, slot_allreduce);
  const double trading = measure(&alltoallv, slot_alltoallv), both = sqrt(reducing * trading);
  if (check_rank() == 0)
    printf(
        "\nTimes a bare slot's time: allreduce %.2f, alltoallv %.2f, both %.2f; target 1.50: %s\n",
        reducing, trading, both, both <= 1.5 ? "met" : "MISSED");
  MPI_Win_free(&window);
  MPI_Comm_free(&node);
  return check_finish();
}
