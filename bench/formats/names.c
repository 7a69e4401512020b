// usage: formats_names [EDGES]
// From a folder of CSV parts to a graph: with names for ids, beside the same edges with numbers.
//
// Method: the ranks write 8 parts of seeded rows such as "account-123,account-456", with 10 edges
// to a vertex, and the same rows as "123,456". That leaves them in the page cache. Outside the
// timer, a sum over the edges checks both graphs. The runs alternate. Memory is the most that a
// rank's resident size rises during a load, for these edges and for a tenth of them.
#include <graphcomm/graphcomm.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "bench.h"
#include "peak_memory.h"

enum { PARTS = 8, RUNS = 5, EDGES_PER_VERTEX = 10 };
static const char PREFIX[] = "account-";

typedef struct {
  const char *folder, *prefix;
  unsigned options;
} spelling;

static const spelling NAMED = {"named-parts", PREFIX, GRAPHCOMM_GRAPH_NAMES};
static const spelling NUMBERED = {"numbered-parts", "", 0};

static uint64_t hash_of(uint64_t source, uint64_t target) {
  rng_t rng = rng_seeded(source << 32 | target);
  return rng_next(&rng);
}

static uint64_t sum_over_ranks(uint64_t term) {
  MPI_Allreduce(MPI_IN_PLACE, &term, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  return term;
}

static const char *path_of(const spelling *it, int part) {
  static char path[64];
  snprintf(path, sizeof path, "%s/part-%d.csv", it->folder, part);
  return path;
}

// Gives the sum of the edges' hashes.
static uint64_t write_parts(const spelling *it, int64_t edges) {
  mkdir(it->folder, 0777);
  const uint64_t vertices = (uint64_t)edges / EDGES_PER_VERTEX + 1;
  uint64_t sum = 0;
  for (int part = check_rank(); part < PARTS; part += check_size()) {
    FILE *text = fopen(path_of(it, part), "w");
    REQUIRE(text && fputs("source,target\n", text) >= 0);
    rng_t rng = rng_seeded(part);
    for (int64_t i = part; i < edges; i += PARTS) {
      const uint64_t source = rng_below(&rng, vertices), target = rng_below(&rng, vertices);
      fprintf(text, "%s%" PRIu64 ",%s%" PRIu64 "\n", it->prefix, source, it->prefix, target);
      sum += hash_of(source, target);
    }
    REQUIRE(fclose(text) == 0);
  }
  return sum_over_ranks(sum);
}

static void remove_parts(const spelling *it) {
  if (check_rank() != 0) return;
  for (int part = 0; part < PARTS; part++) remove(path_of(it, part));
  remove(it->folder);
}

static graphcomm_graph *load(const spelling *it) {
  graphcomm_graph *g;
  REQUIRE(!graphcomm_graph_load(MPI_COMM_WORLD, it->folder, it->options, &g));
  return g;
}

static void run(void *data) {
  graphcomm_graph *g = load(data);
  graphcomm_graph_free(&g);
}

static uint64_t checksum(const graphcomm_graph *g) {
  const graphcomm_names names = graphcomm_graph_names(g);
  uint64_t *number = calloc(g->n_owned + g->n_ghost + 1, sizeof *number), sum = 0;
  REQUIRE(number);
  for (int64_t v = 0; v < g->n_owned; v++) {
    if (!names.start) {
      number[v] = g->id[v];
      continue;
    }
    for (int64_t at = names.start[v] + (int64_t)strlen(PREFIX); at < names.start[v + 1]; at++)
      number[v] = 10 * number[v] + (uint64_t)(names.bytes[at] - '0');
  }
  REQUIRE(!graphcomm_halo_update(g->halo, MPI_UINT64_T, number, number + g->n_owned));
  for (int64_t v = 0; v < g->n_owned; v++)
    for (int64_t e = g->out.start[v]; e < g->out.start[v + 1]; e++)
      sum += hash_of(number[v], number[g->out.neighbor[e]]);
  free(number);
  return sum_over_ranks(sum);
}

// Writes the parts and checks their graph. Gives the MiB that its load takes.
static double prepare(const spelling *it, int64_t edges) {
  const uint64_t expected = write_parts(it, edges);
  const double before = reset_peak();
  graphcomm_graph *g = load(it);
  double rise = peak_mebibytes() - before;
  MPI_Allreduce(MPI_IN_PLACE, &rise, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  CHECK_EQ(checksum(g), expected);
  graphcomm_graph_free(&g);
  return rise;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  // A program loads once, into fresh pages.
  mallopt(M_MMAP_THRESHOLD, 128 << 10);
  const int64_t edges = argc > 1 ? strtoll(argv[1], NULL, 10) : 10000000;
  const double tenth = prepare(&NAMED, edges / 10), whole = prepare(&NAMED, edges);
  const double numbered = prepare(&NUMBERED, edges);

  const bench_contender who[] = {{"names", run, (void *)&NAMED},
                                 {"numbers", run, (void *)&NUMBERED}};
  double times[2][RUNS], ratios[RUNS];
  for (int i = 0; i < RUNS; i++) {
    for (int c = 0; c < 2; c++) times[c][i] = bench_time(&who[c], 1);
    ratios[i] = times[0][i] / times[1][i];
  }
  const double medians[] = {bench_median(times[0], RUNS), bench_median(times[1], RUNS)};
  bench_table table = bench_begin("8 CSV parts to a graph", "edges", 1.0 / 3);
  bench_record(&table, edges, who, medians, 2);
  bench_end(&table);
  const double ratio = bench_median(ratios, RUNS);
  if (check_rank() == 0) {
    printf("names take %.2fx (%.2f-%.2f) the time of numbers\n", ratio, ratios[0],
           ratios[RUNS - 1]);
    printf(
        "memory: %.0f MiB with names, %.1fx that of a tenth of the edges; %.0f MiB with numbers\n",
        whole, whole / tenth, numbered);
  }
  remove_parts(&NAMED);
  remove_parts(&NUMBERED);
  return check_finish();
}
