// MPI_* with libgraphcomm_pmpi beside PMPI_*, which is what the program would get without it.
//
// The calls run on doubles, each alone after a barrier, and the neighbours form a ring. A
// size is one rank's part, or one block. Then come communicators that are made, used and freed.
// With an argument, only the tables whose titles contain it run.
#include <mpi.h>

// The barrier before each timed call is MPI's own for both contenders.
#define MPI_Barrier PMPI_Barrier
#include "bench.h"
#undef MPI_Barrier

enum { SMALLEST = 8, LARGEST = 8 << 20 };

enum {
  ALLGATHER,
  ALLGATHERV,
  ALLREDUCE,
  ALLTOALL,
  ALLTOALLV,
  BARRIER,
  BCAST,
  NEIGHBOR_ALLTOALL,
  NEIGHBOR_ALLTOALLV,
  REDUCE,
  CALLS
};
static const char *const names[CALLS] = {
    "MPI_Allgather",          "MPI_Allgatherv", "MPI_Allreduce", "MPI_Alltoall",
    "MPI_Alltoallv",          "MPI_Barrier",    "MPI_Bcast",     "MPI_Neighbor_alltoall",
    "MPI_Neighbor_alltoallv", "MPI_Reduce"};

typedef struct {
  bool is_ours;
  int call, count;
  MPI_Comm comm;
  int *counts, *places;
  double *own, *result;
} job;

#define EITHER(name) (j->is_ours ? MPI_##name : PMPI_##name)

static void run(void *data) {
  const job *j = data;
  MPI_Datatype type = MPI_DOUBLE;
  switch (j->call) {
  case ALLGATHER:
    EITHER(Allgather)(j->own, j->count, type, j->result, j->count, type, j->comm);
    break;
  case ALLGATHERV:
    EITHER(Allgatherv)(j->own, j->count, type, j->result, j->counts, j->places, type, j->comm);
    break;
  case BARRIER:
    EITHER(Barrier)(j->comm);
    break;
  case ALLREDUCE:
    EITHER(Allreduce)(j->own, j->result, j->count, type, MPI_SUM, j->comm);
    break;
  case ALLTOALL:
    EITHER(Alltoall)(j->own, j->count, type, j->result, j->count, type, j->comm);
    break;
  case BCAST:
    EITHER(Bcast)(j->result, j->count, type, 0, j->comm);
    break;
  case NEIGHBOR_ALLTOALL:
    EITHER(Neighbor_alltoall)(j->own, j->count, type, j->result, j->count, type, j->comm);
    break;
  case REDUCE:
    EITHER(Reduce)(j->own, j->result, j->count, type, MPI_SUM, 0, j->comm);
    break;
  default:
    (j->call == ALLTOALLV ? EITHER(Alltoallv) : EITHER(Neighbor_alltoallv))(
        j->own, j->counts, j->places, type, j->result, j->counts, j->places, type, j->comm);
  }
}

static double value(int rank, size_t i) { return 3.0 * (double)i + rank + 1; }

static void verify(job *j) {
  const int rank = check_rank(), size = check_size();
  const size_t count = (size_t)j->count;
  for (size_t i = 0; i < count * size; i++) {
    j->own[i] = value(rank, i);
    j->result[i] = j->call == BCAST && rank == 0 ? j->own[i] : 0;
  }
  run(j);
  const bool is_personal = j->call == ALLTOALL || j->call == ALLTOALLV;
  const bool is_sum = j->call == ALLREDUCE || j->call == REDUCE;
  const int blocks = is_personal || j->call <= ALLGATHERV ? size : j->call != REDUCE || rank == 0;
  for (int block = 0; block < blocks; block++) {
    const int source = j->comm == MPI_COMM_WORLD ? block : (rank + size - 1) % size;
    for (size_t i = 0; i < count; i++) {
      const double sum = size * (value(0, i) + value(size - 1, i)) / 2;
      const double moved = value(source, is_personal ? rank * count + i : i);
      REQUIRE(j->result[block * count + i] == (is_sum ? sum : moved));
    }
  }
}

static double measure_size(bench_table *table, int call, MPI_Comm comm, int bytes) {
  const int size = check_size(), count = bytes / (int)sizeof(double);
  job ours = {.is_ours = true, .call = call, .count = count, .comm = comm};
  ours.counts = calloc(size, sizeof(int)), ours.places = calloc(size, sizeof(int));
  ours.own = calloc(size, bytes + 1), ours.result = calloc(size, bytes + 1);
  REQUIRE(ours.counts && ours.places && ours.own && ours.result);
  for (int rank = 0; rank < size; rank++)
    ours.counts[rank] = count, ours.places[rank] = rank * count;
  job theirs = ours;
  theirs.is_ours = false;
  verify(&theirs);
  const bench_contender who[] = {{"with", run, &ours}, {"without", run, &theirs}};
  const double ratio = bench_row(table, bytes, who, 2);
  verify(&ours);
  free(ours.counts), free(ours.places), free(ours.own), free(ours.result);
  return ratio;
}

// Only then is there a target for the mean.
static bool shares_memory(void) {
  MPI_Comm node;
  int ranks;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_size(node, &ranks);
  MPI_Comm_free(&node);
  return ranks == check_size() && !bench_messages_only();
}

static void measure_calls(const char *wanted) {
  const int size = check_size(), next = (check_rank() + 1) % size;
  const int previous = (check_rank() + size - 1) % size, weight = 1;
  const char *route = bench_messages_only() ? ", messages only" : "";
  MPI_Comm ring;
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &previous, &weight, 1, &next, &weight,
                                 MPI_INFO_NULL, 0, &ring);
  // A communicator is set up in a call that synchronises its ranks, which an exchange does not.
  for (int i = 0; i < 8; i++) MPI_Barrier(MPI_COMM_WORLD), MPI_Barrier(ring);
  bench_table all = bench_begin("all those calls", "bytes", shares_memory() ? 1.5 : 0);
  double lowest = INFINITY, lowest_mean = INFINITY;
  int lowest_call = 0, lowest_bytes = 0;
  for (int call = 0; call < CALLS; call++) {
    char title[64];
    snprintf(title, sizeof title, "%s preloaded%s", names[call], route);
    if (!strstr(title, wanted)) continue;
    bench_table table = bench_begin(title, "bytes", 0);
    table.alone = true;
    table.seconds_per_run = 0.002;
    const bool is_neighborly = call == NEIGHBOR_ALLTOALL || call == NEIGHBOR_ALLTOALLV;
    for (int step = SMALLEST; step <= (call == BARRIER ? SMALLEST : LARGEST); step *= 2) {
      const int bytes = call == BARRIER ? 0 : step;
      const double ratio = measure_size(&table, call, is_neighborly ? ring : MPI_COMM_WORLD, bytes);
      if (ratio < lowest) lowest = ratio, lowest_call = call, lowest_bytes = bytes;
    }
    lowest_mean = fmin(lowest_mean, bench_end(&table));
    all.rows += table.rows;
    all.sum_of_log_ratios += table.sum_of_log_ratios;
  }
  MPI_Comm_free(&ring);
  if (all.rows == 0) return;
  bench_end(&all);
  if (check_rank() == 0)
    printf("the lowest call: %.2fx, the lowest row: %.2fx (%s of %d bytes), target 0.90x: %s\n",
           lowest_mean, lowest, names[lowest_call], lowest_bytes, lowest >= 0.9 ? "met" : "MISSED");
}

// `count` is the number of calls.
static void use_and_free(void *data) {
  const job *j = data;
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  const int one = 1;
  int sum = 0;
  for (int i = 0; i < j->count; i++) EITHER(Allreduce)(&one, &sum, 1, MPI_INT, MPI_SUM, comm);
  REQUIRE(sum == check_size());
  MPI_Comm_free(&comm);
}

static void measure_lifetimes(const char *wanted) {
  const char *title = "a communicator made, used for MPI_Allreduce and freed";
  if (!strstr("lifetimes", wanted)) return;
  bench_table table = bench_begin(title, "calls", 0);
  table.runs = 31;
  double once = 0;
  for (int calls = 1; calls <= 32768; calls *= 8) {
    job ours = {.is_ours = true, .count = calls}, theirs = {.count = calls};
    const bench_contender who[] = {{"with", use_and_free, &ours},
                                   {"without", use_and_free, &theirs}};
    const double ratio = bench_row(&table, calls, who, 2);
    if (calls == 1) once = ratio;
  }
  if (check_rank() == 0)
    printf("used once: %.3f times as long, target 1.100: %s\n", 1 / once,
           1 / once <= 1.1 ? "met" : "MISSED");
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const char *wanted = argc > 1 ? argv[1] : "";
  measure_calls(wanted);
  measure_lifetimes(wanted);
  return check_finish();
}
