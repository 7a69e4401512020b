// graphcomm_allgather, _bcast and _reduce beside MPI's own, on doubles, from 8 B to 8 MiB.
//
// A size is one rank's contribution. Calls run back to back on the same buffers, with root 0 and
// MPI_SUM, so a broadcast or a reduce shows throughput: a sender may run ahead of its receiver.
// The "turns" tables move the root with every call, which shows latency. Each contender's result
// is checked before it is timed. With an argument, only the tables whose names contain it run.
#include <graphcomm/graphcomm.h>

#include "bench.h"

enum { SMALLEST = 8, SMALLEST_FOR_HEADLINE = 256, LARGEST = 8 << 20 };

typedef struct {
  bool ours, takes_turns;
  int count, root, size;
  double *own, *result;
} job;

static int next_root(job *j) {
  if (j->takes_turns && ++j->root == j->size) j->root = 0;
  return j->root;
}

static void run_allgather(void *data) {
  job *j = data;
  (j->ours ? graphcomm_allgather : MPI_Allgather)(j->own, j->count, MPI_DOUBLE, j->result, j->count,
                                                  MPI_DOUBLE, MPI_COMM_WORLD);
}

static void run_bcast(void *data) {
  job *j = data;
  (j->ours ? graphcomm_bcast : MPI_Bcast)(j->own, j->count, MPI_DOUBLE, next_root(j),
                                          MPI_COMM_WORLD);
}

static void run_reduce(void *data) {
  job *j = data;
  (j->ours ? graphcomm_reduce : MPI_Reduce)(j->own, j->result, j->count, MPI_DOUBLE, MPI_SUM,
                                            next_root(j), MPI_COMM_WORLD);
}

static double value(int rank, int i) { return 3.0 * i + rank + 1; }

static bool holds_values_of(int rank, const double *values, int count) {
  for (int i = 0; i < count; i++)
    if (values[i] != value(rank, i)) return false;
  return true;
}

static bool is_gathered(const job *j) {
  for (int rank = 0; rank < j->size; rank++)
    if (!holds_values_of(rank, j->result + (size_t)rank * j->count, j->count)) return false;
  return true;
}

static bool is_broadcast(const job *j) { return holds_values_of(j->root, j->own, j->count); }

static bool is_reduced(const job *j) {
  if (check_rank() != j->root) return true;
  for (int i = 0; i < j->count; i++)
    if (j->result[i] != j->size * (value(0, i) + value(j->size - 1, i)) / 2) return false;
  return true;
}

typedef struct {
  const char *name;
  void (*run)(void *);
  bool (*is_right)(const job *);
  bool takes_turns;
} operation;

static void verify(const operation *op, job *j) {
  int rank = check_rank();
  for (int i = 0; i < j->count; i++) j->own[i] = value(rank, i);
  memset(j->result, 0, sizeof(double) * j->count * j->size);
  op->run(j);
  REQUIRE(op->is_right(j));
}

static void measure(const operation *op, double *own, double *result) {
  const char *setting = getenv("GRAPHCOMM_SHARED_MEMORY");
  bool messages_only = setting && strcmp(setting, "0") == 0;
  bool has_target = !messages_only && !op->takes_turns;
  char title[64], headline_title[96];
  snprintf(title, sizeof title, "%s%s", op->name, messages_only ? ", messages only" : "");
  snprintf(headline_title, sizeof headline_title, "%s from %d B", title, SMALLEST_FOR_HEADLINE);
  bench_table table = bench_begin(title, "bytes", has_target ? 0.95 : 0);
  bench_table headline = bench_begin(headline_title, "bytes", has_target ? 1.3 : 0);
  table.seconds_per_run = 0.002;
  for (int bytes = SMALLEST; bytes <= LARGEST; bytes *= 2) {
    job ours = {true, op->takes_turns, bytes / (int)sizeof(double), 0, check_size(), own, result};
    job theirs = ours;
    theirs.ours = false;
    verify(op, &ours);
    verify(op, &theirs);
    bench_contender who[] = {{"graphcomm", op->run, &ours}, {"MPI", op->run, &theirs}};
    double ratio = bench_row(&table, bytes, who, 2);
    if (bytes < SMALLEST_FOR_HEADLINE) continue;
    headline.rows++;
    headline.sum_of_log_ratios += log(ratio);
  }
  bench_end(&table);
  bench_end(&headline);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const operation operations[] = {{"allgather", run_allgather, is_gathered, false},
                                  {"bcast", run_bcast, is_broadcast, false},
                                  {"reduce", run_reduce, is_reduced, false},
                                  {"bcast in turns", run_bcast, is_broadcast, true},
                                  {"reduce in turns", run_reduce, is_reduced, true}};
  double *own = malloc(LARGEST), *result = malloc((size_t)LARGEST * check_size());
  REQUIRE(own && result);
  for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
    if (argc < 2 || strstr(operations[i].name, argv[1])) measure(&operations[i], own, result);
  free(own);
  free(result);
  return check_finish();
}
