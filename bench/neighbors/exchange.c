// graphcomm's neighbour exchange beside MPI's own, with blocks of doubles from 8 B to 8 MiB.
//
// The topology is a distributed graph in which each rank sends one block to every other: MPI's
// calls are right on it, and no block stays on its rank. Both contenders use the same buffers, and
// each one's result is checked before it is timed. The argument "messages" labels a run without
// shared memory, which has no target.
#include <graphcomm/graphcomm.h>

#include "bench.h"

enum { MOST_DOUBLES = 1 << 20 };

typedef struct {
  MPI_Comm comm;
  int degree, count, *peers, *counts, *places;
  double *sent, *got;
} job_t;

static void ours(void *data) {
  job_t *j = data;
  graphcomm_neighbor_alltoall(j->sent, j->count, MPI_DOUBLE, j->got, j->count, MPI_DOUBLE, j->comm);
}

static void theirs(void *data) {
  job_t *j = data;
  MPI_Neighbor_alltoall(j->sent, j->count, MPI_DOUBLE, j->got, j->count, MPI_DOUBLE, j->comm);
}

static void ours_varied(void *data) {
  job_t *j = data;
  graphcomm_neighbor_alltoallv(j->sent, j->counts, j->places, MPI_DOUBLE, j->got, j->counts,
                               j->places, MPI_DOUBLE, j->comm);
}

static void theirs_varied(void *data) {
  job_t *j = data;
  MPI_Neighbor_alltoallv(j->sent, j->counts, j->places, MPI_DOUBLE, j->got, j->counts, j->places,
                         MPI_DOUBLE, j->comm);
}

static double value(int from, int to, size_t index) {
  return (double)index + 1e7 * from + 1e11 * to;
}

static void verify(job_t *job, const bench_contender *contender) {
  size_t count = job->count, total = count * job->degree, wrong = 0;
  int rank = check_rank();
  for (size_t i = 0; i < total; i++) {
    job->sent[i] = value(rank, job->peers[i / count], i % count);
    job->got[i] = -1;
  }
  contender->run(job);
  for (size_t i = 0; i < total; i++)
    wrong += job->got[i] != value(job->peers[i / count], rank, i % count);
  CHECK_EQ(wrong, 0);
}

static void measure(job_t *job, const char *call, void (*our)(void *), void (*their)(void *),
                    bool messages) {
  char title[64];
  snprintf(title, sizeof title, "%s%s", call, messages ? ", messages only" : "");
  bench_contender who[] = {{"graphcomm", our, job}, {"MPI", their, job}};
  bench_table table = bench_begin(title, "bytes", messages ? 0 : 1);
  for (job->count = 1; job->count <= MOST_DOUBLES; job->count *= 4) {
    check_case("%s of %d doubles", title, job->count);
    for (int slot = 0; slot < job->degree; slot++) {
      job->counts[slot] = job->count;
      job->places[slot] = slot * job->count;
    }
    for (int c = 0; c < 2; c++) verify(job, &who[c]);
    bench_row(&table, 8LL * job->count, who, 2);
  }
  bench_end(&table);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int degree = check_size() - 1;
  if (degree < 1) return check_skip("the exchange needs two ranks");
  int *ints = calloc(4 * (size_t)degree, sizeof *ints);
  double *doubles = calloc(2 * (size_t)degree * MOST_DOUBLES, sizeof *doubles);
  REQUIRE(ints && doubles);
  job_t job = {.degree = degree,
               .peers = ints,
               .counts = ints + degree,
               .places = ints + 2 * degree,
               .sent = doubles,
               .got = doubles + (size_t)degree * MOST_DOUBLES};
  int *weights = ints + 3 * degree;
  for (int slot = 0; slot < degree; slot++)
    job.peers[slot] = (check_rank() + 1 + slot) % check_size();
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, degree, job.peers, weights, degree, job.peers,
                                 weights, MPI_INFO_NULL, 0, &job.comm);
  measure(&job, "neighbor_alltoall", ours, theirs, argc > 1);
  measure(&job, "neighbor_alltoallv", ours_varied, theirs_varied, argc > 1);
  MPI_Comm_free(&job.comm);
  free(ints);
  free(doubles);
  return check_finish();
}
