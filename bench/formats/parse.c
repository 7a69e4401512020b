// Loading an edge list, beside the fscanf loop that one would write by hand.
//
// Method: rank 0 writes seeded random edges among a million vertices, which leaves the file in the
// page cache. graphcomm's time is all of load_graph_edges_32. The peer runs on rank 0, as such a
// loop does, into an array of the right size. Both results are checked against the seed outside the
// timer. Memory is how far one load raises the peak resident size, summed over the ranks.
#include <inttypes.h>

#include "bench.h"
#include "peak_memory.h"

int procid, nprocs;
bool verbose, debug, verify, output;

enum { VERTICES = 1000000, FEW_EDGES = 500000, MANY_EDGES = 10 * FEW_EDGES, RUNS = 5 };

typedef struct {
  const char *title;
  const char *write_format; // for two doubles
  const char *scan_format;  // for two uint64_t, or two doubles if `floating`
  bool floating;
} spelling;

static const spelling PLAIN = {"edge list", "%.0f\t%.0f\n", "%" SCNu64 " %" SCNu64, false};
static const spelling WEIGHTED = {"CSV with weights", "%.0f,%.0f,0.25\r\n",
                                  "%" SCNu64 ",%" SCNu64 ",%*s", false};
static const spelling NUMPY = {"numpy.savetxt", "%.18e %.18e\n", "%lf %lf", true};

typedef struct {
  const spelling *spelt;
  uint64_t edges;
  char path[64];
  bool checking;
} edge_file;

static void check_ids(const uint64_t *ids, uint64_t first_edge, uint64_t edges) {
  rng_t rng = rng_seeded(1);
  uint64_t wrong = 0;
  for (uint64_t i = 0; i < 2 * first_edge; i++) rng_next(&rng);
  for (uint64_t i = 0; i < 2 * edges; i++) wrong += ids[i] != rng_below(&rng, VERTICES);
  CHECK_EQ(wrong, 0);
}

static void run_graphcomm(void *data) {
  edge_file *file = data;
  graph_gen_data_t loaded;
  load_graph_edges_32(file->path, &loaded);
  if (file->checking) {
    uint64_t end;
    MPI_Scan(&loaded.m_local_read, &end, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    if (procid == nprocs - 1) CHECK_EQ(end, file->edges);
    check_ids(loaded.gen_edges, end - loaded.m_local_read, loaded.m_local_read);
  }
  free(loaded.gen_edges);
}

static bool scan_edge(FILE *text, const spelling *spelt, uint64_t *ids) {
  if (!spelt->floating) return fscanf(text, spelt->scan_format, &ids[0], &ids[1]) == 2;
  double source, target;
  if (fscanf(text, spelt->scan_format, &source, &target) != 2) return false;
  ids[0] = (uint64_t)source;
  ids[1] = (uint64_t)target;
  return true;
}

static void run_fscanf(void *data) {
  const edge_file *file = data;
  if (procid != 0) return;
  FILE *text = fopen(file->path, "r");
  uint64_t *ids = malloc(2 * file->edges * sizeof *ids), edges = 0;
  REQUIRE(text && ids);
  while (edges < file->edges && scan_edge(text, file->spelt, &ids[2 * edges])) edges++;
  fclose(text);
  if (file->checking && CHECK_EQ(edges, file->edges)) check_ids(ids, 0, edges);
  free(ids);
}

static edge_file write_edges(const spelling *spelt, uint64_t edges) {
  edge_file file = {spelt, edges, "", true};
  snprintf(file.path, sizeof file.path, "edges-%" PRIu64 ".txt", edges);
  if (procid == 0) {
    FILE *text = fopen(file.path, "w");
    REQUIRE(text);
    rng_t rng = rng_seeded(1);
    for (uint64_t i = 0; i < edges; i++) {
      double source = (double)rng_below(&rng, VERTICES), target = (double)rng_below(&rng, VERTICES);
      fprintf(text, spelt->write_format, source, target);
    }
    REQUIRE(fclose(text) == 0);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  run_graphcomm(&file);
  run_fscanf(&file);
  file.checking = false;
  return file;
}

static void remove_edges(const edge_file *file) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (procid == 0) remove(file->path);
}

static void compare_with_fscanf(const spelling *spelt) {
  edge_file file = write_edges(spelt, FEW_EDGES);
  bench_contender who[] = {{"graphcomm", run_graphcomm, &file}, {"fscanf", run_fscanf, &file}};
  bench_table table = bench_begin(spelt->title, "edges", 3);
  table.runs = RUNS;
  bench_row(&table, FEW_EDGES, who, 2);
  bench_end(&table);
  remove_edges(&file);
}

static double megabytes_to_load(edge_file *file) {
  const double before = reset_peak();
  run_graphcomm(file);
  double growth = peak_mebibytes() - before;
  MPI_Allreduce(MPI_IN_PLACE, &growth, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return growth;
}

static void print_growth(const char *what, const char *unit, const double *amounts, double limit) {
  double factor = amounts[1] / amounts[0];
  if (procid == 0)
    printf("%d and %d edges take %.1f and %.1f %s: %.2fx the %s, at most %.0fx: %s\n", FEW_EDGES,
           MANY_EDGES, amounts[0], amounts[1], unit, factor, what, limit,
           factor <= limit ? "met" : "MISSED");
}

static void measure_growth(void) {
  edge_file files[2] = {write_edges(&PLAIN, FEW_EDGES), write_edges(&PLAIN, MANY_EDGES)};
  double times[2][RUNS], milliseconds[2], megabytes[2];
  for (int run = 0; run < RUNS; run++)
    for (int size = 0; size < 2; size++)
      times[size][run] =
          bench_time(&(bench_contender){"graphcomm", run_graphcomm, &files[size]}, 1);
  for (int size = 0; size < 2; size++) {
    milliseconds[size] = 1e3 * bench_median(times[size], RUNS);
    megabytes[size] = megabytes_to_load(&files[size]);
    remove_edges(&files[size]);
  }
  if (procid == 0) printf("\nten times the edges (%d ranks)\n", nprocs);
  print_growth("time", "ms", milliseconds, 13);
  print_growth("memory", "MiB", megabytes, 11);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  procid = check_rank();
  nprocs = check_size();
  // A program loads once, into fresh pages. Left to adapt, malloc would reuse those of the last
  // run.
  mallopt(M_MMAP_THRESHOLD, 128 << 10);
  compare_with_fscanf(&PLAIN);
  compare_with_fscanf(&WEIGHTED);
  compare_with_fscanf(&NUMPY);
  measure_growth();
  return check_finish();
}
