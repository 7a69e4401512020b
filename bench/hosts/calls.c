// usage: hosts_calls RANKS_A_NODE LARGEST STEP [CALL [BYTES]]
//
// Times each collective, all-to-all and neighbour exchange beside MPI's own, on doubles, with
// blocks from 8 B to LARGEST that grow by the factor STEP. A rank's neighbours are the ranks before
// and after it, and those in its place on the nodes before and after its own. The root is 0.
//
// Both results are checked before they are timed. The calls go back to back, and the contenders
// take turns for five runs. A row has the medians, their ratio, and the lowest and highest ratio of
// two runs that followed each other. Above 1, graphcomm is ahead.
#include "../collectives/calls.h"
#include "bench.h"

enum { RUNS = 5, MOST_NEIGHBORS = 4 };

static MPI_Comm neighborhood;
static int degree, neighbors[MOST_NEIGHBORS];

static int list_neighbors(int rank, int ranks_a_node, int *list) {
  const int size = check_size(), steps[] = {1, size - 1, ranks_a_node, size - ranks_a_node};
  int count = 0;
  for (int i = 0; i < MOST_NEIGHBORS; i++) {
    const int peer = (rank + steps[i]) % size;
    bool is_new = peer != rank;
    for (int slot = 0; slot < count; slot++) is_new &= list[slot] != peer;
    if (is_new) list[count++] = peer;
  }
  return count;
}

// The slot in which each neighbour lists this rank.
static int slots_there[MOST_NEIGHBORS];

static void connect_neighbors(int ranks_a_node) {
  const int weights[MOST_NEIGHBORS] = {0};
  degree = list_neighbors(check_rank(), ranks_a_node, neighbors);
  for (int slot = 0; slot < degree; slot++) {
    int theirs[MOST_NEIGHBORS];
    for (int there = list_neighbors(neighbors[slot], ranks_a_node, theirs); there-- > 0;)
      if (theirs[there] == check_rank()) slots_there[slot] = there;
  }
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, degree, neighbors, weights, degree, neighbors,
                                 weights, MPI_INFO_NULL, 0, &neighborhood);
}

static void run_neighbor_alltoall(void *data) {
  job *j = data;
  (j->ours ? graphcomm_neighbor_alltoall : MPI_Neighbor_alltoall)(
      j->own, j->count, MPI_DOUBLE, j->result, j->count, MPI_DOUBLE, neighborhood);
}

static void run_neighbor_alltoallv(void *data) {
  job *j = data;
  (j->ours ? graphcomm_neighbor_alltoallv
           : MPI_Neighbor_alltoallv)(j->own, j->counts, j->places, MPI_DOUBLE, j->result, j->counts,
                                     j->places, MPI_DOUBLE, neighborhood);
}

static bool has_neighbors_blocks(const job *j) {
  for (int slot = 0; slot < degree; slot++)
    if (!holds_values_of(neighbors[slot], j->places[slots_there[slot]], j->result + j->places[slot],
                         j->count))
      return false;
  return true;
}

static const collective neighbor_alltoall = {"neighbor_alltoall", run_neighbor_alltoall,
                                             has_neighbors_blocks, true, true};
static const collective neighbor_alltoallv = {"neighbor_alltoallv", run_neighbor_alltoallv,
                                              has_neighbors_blocks, true, true};

typedef struct {
  int rows, lowest_bytes;
  double sum_of_logs, lowest;
  const char *lowest_call;
} summary;

static void note(summary *all, const collective *call, int bytes, double ratio) {
  if (all->rows++ == 0 || ratio < all->lowest) {
    all->lowest = ratio;
    all->lowest_call = call->name;
    all->lowest_bytes = bytes;
  }
  all->sum_of_logs += log(ratio);
}

static void print_summary(const char *title, const summary *all) {
  if (check_rank() != 0) return;
  printf("%s: geometric mean %.2fx, lowest %.2fx (%s of %d B)\n", title,
         exp(all->sum_of_logs / all->rows), all->lowest, all->lowest_call, all->lowest_bytes);
  fflush(stdout);
}

static double measure(const collective *call, int bytes) {
  job our_side = job_new(call, bytes), their_side = our_side, *sides[] = {&our_side, &their_side};
  their_side.ours = false;
  // Where ranks take turns on a core, a run must span many turns.
  const double seconds_per_run = check_size() > 2 ? 0.05 : 0.015;
  bench_contender who[2];
  long repeats[2];
  double times[2][RUNS], ratios[RUNS];
  for (int side = 0; side < 2; side++) {
    job_verify(sides[side]);
    who[side] = (bench_contender){"", call->run, sides[side]};
    repeats[side] = bench_calibrate(&who[side], seconds_per_run);
  }
  // As many for both, since a sender that runs ahead gains more in a longer run.
  const long each = repeats[0] < repeats[1] ? repeats[0] : repeats[1];
  for (int run = 0; run < RUNS; run++) {
    for (int side = 0; side < 2; side++) times[side][run] = bench_time(&who[side], each);
    ratios[run] = times[1][run] / times[0][run];
  }
  job_free(&our_side);
  const double ours = bench_median(times[0], RUNS), theirs = bench_median(times[1], RUNS);
  qsort(ratios, RUNS, sizeof *ratios, bench_compare_times);
  if (check_rank() == 0)
    printf("%10d %12.2f %12.2f %7.2f %7.2f to %.2f\n", bytes, ours * 1e6, theirs * 1e6,
           theirs / ours, ratios[0], ratios[RUNS - 1]);
  return theirs / ours;
}

static int number(const char *text) { return (int)strtol(text, NULL, 10); }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(argc >= 4);
  const int ranks_a_node = number(argv[1]), step = number(argv[3]);
  const int smallest = argc > 5 ? number(argv[5]) : 8, largest = number(argv[argc > 5 ? 5 : 2]);
  REQUIRE(step > 1 && smallest > 0 && smallest % 8 == 0);
  const char *wanted = argc > 4 ? argv[4] : "all";
  char layout[64];
  snprintf(layout, sizeof layout, "%d x %d ranks", check_size() / ranks_a_node, ranks_a_node);
  connect_neighbors(ranks_a_node);

  const collective *calls[] = {
      &allgather,         &bcast, &reduce, &allreduce, &alltoall, &alltoallv, &neighbor_alltoall,
      &neighbor_alltoallv};
  summary all = {0};
  for (size_t i = 0; i < sizeof calls / sizeof(const collective *); i++) {
    const collective *call = calls[i];
    if (strcmp(wanted, "all") != 0 && strcmp(wanted, call->name) != 0) continue;
    if (check_rank() == 0)
      printf("\n%s (%s over TCP, microseconds)\n%10s %12s %12s %7s %15s\n", call->name, layout,
             "bytes", "graphcomm", "MPI", "ratio", "range");
    summary one = {0};
    for (long bytes = smallest; bytes <= largest; bytes *= step) {
      check_case("%s of %ld B", call->name, bytes);
      const double ratio = measure(call, (int)bytes);
      note(&one, call, (int)bytes, ratio);
      note(&all, call, (int)bytes, ratio);
    }
    print_summary(call->name, &one);
  }
  check_case("CALL=%s must name a call", wanted);
  REQUIRE(all.rows > 0);
  if (check_rank() == 0) putchar('\n');
  print_summary(layout, &all);
  MPI_Comm_free(&neighborhood);
  return check_finish();
}
