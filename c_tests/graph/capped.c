// usage: capped KIBIBYTES VERTICES
// One rank's address space may grow by 0 bytes, then by that step, and so on until every call
// works. At each cap a call either works or gives all ranks the same error.
#include <graphcomm/graphcomm.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include "check.h"

enum { MOST_BYTES = 1 << 30 };
enum { BINARY, TEXT, NAMES, ARRAYS, REPARTITION, KINDS };

static const char *const kinds[] = {"binary file", "sparse ids", "names", "arrays", "repartition"};
static char paths[3][64];
static int n, m, *owners;
static uint64_t *ends[2];

static void write_files(void) {
  int job = getpid();
  MPI_Bcast(&job, 1, MPI_INT, 0, MPI_COMM_WORLD);
  for (int i = 0; i < 3; i++)
    snprintf(paths[i], sizeof paths[i], "capped-%d.%s", job,
             (const char *[]){"bin", "txt", "out"}[i]);
  rng_t rng = rng_seeded(1);
  for (int e = 0; e < m; e++) {
    ends[0][e] = e % n;
    ends[1][e] = rng_below(&rng, n);
  }
  if (check_rank() == 0) {
    FILE *binary = fopen(paths[0], "wb"), *text = fopen(paths[1], "w");
    REQUIRE(binary && text);
    for (int e = 0; e < m; e++) {
      fwrite((uint32_t[]){ends[0][e], ends[1][e]}, sizeof(uint32_t), 2, binary);
      fprintf(text, "%llu %llu 0.5\n", ends[0][e] * 1000003ULL, ends[1][e] * 1000003ULL);
    }
    REQUIRE(fclose(binary) == 0 && fclose(text) == 0);
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

static rlim_t address_space_in_use(void) {
  char sizes[128];
  FILE *file = fopen("/proc/self/statm", "r");
  REQUIRE(file && fgets(sizes, sizeof sizes, file));
  fclose(file);
  return strtoull(sizes, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

// The last rank brings all the edges.
static int create(graphcomm_graph **graph) {
  const graphcomm_edges edges = {
      check_rank() == check_size() - 1 ? m : 0, ends[0], ends[1], NULL, 0, NULL};
  return graphcomm_graph_create(MPI_COMM_WORLD, &edges, GRAPHCOMM_GRAPH_IN_EDGES, graph);
}

static int build(int kind, const graphcomm_graph *old, graphcomm_graph **graph) {
  const unsigned options[] = {0, GRAPHCOMM_GRAPH_WEIGHTS, GRAPHCOMM_GRAPH_NAMES};
  if (kind <= NAMES)
    return graphcomm_graph_load(MPI_COMM_WORLD, paths[kind != BINARY], options[kind], graph);
  if (kind == ARRAYS) return create(graph);
  const int status = graphcomm_graph_repartition(old, owners, graph);
  return status ? status : graphcomm_graph_write(*graph, paths[2], MPI_UINT64_T, (*graph)->id);
}

// Leaves malloc nothing under the cap, as a program may that has filled its address space.
static void **take_heap(void) {
  void **taken = NULL;
  for (size_t size = 32 << 10; size >= sizeof *taken; size = size > 1024 ? size / 2 : size - 8)
    for (void **block; (block = malloc(size)); taken = block) *block = taken;
  return taken;
}

static void give_back(void **taken) {
  for (void **next; taken; taken = next) next = *taken, free(taken);
}

static bool works_under_cap(int kind, int culprit, rlim_t more, const graphcomm_graph *old) {
  check_case("%s, rank %d may grow by %ld KiB", kinds[kind], culprit, (long)(more >> 10));
  struct rlimit usual;
  REQUIRE(getrlimit(RLIMIT_AS, &usual) == 0);
  malloc_trim(0);
  const struct rlimit cap = {address_space_in_use() + more, usual.rlim_max};
  if (check_rank() == culprit) REQUIRE(setrlimit(RLIMIT_AS, &cap) == 0);
  void **taken = check_rank() == culprit && more == 0 ? take_heap() : NULL;
  graphcomm_graph *graph = NULL;
  const int status = build(kind, old, &graph);
  give_back(taken);
  REQUIRE(setrlimit(RLIMIT_AS, &usual) == 0);

  char mine[512], first[sizeof mine];
  snprintf(mine, sizeof mine, "%d %s", status, status ? graphcomm_last_error() : "");
  memcpy(first, mine, sizeof mine);
  MPI_Bcast(first, sizeof first, MPI_CHAR, 0, MPI_COMM_WORLD);
  REQUIRE(CHECK_CONTAINS(mine, first));
  if (status) CHECK_CONTAINS(mine, "memory");
  if (graph) {
    CHECK(graph->n == n && graph->m == m);
    CHECK_OK(graphcomm_graph_free(&graph));
  }
  return status == MPI_SUCCESS;
}

int main(int argc, char **argv) {
  // Every large block is then mapped anew, and none fits into what an earlier round has left.
  mallopt(M_MMAP_THRESHOLD, 64 << 10);
  MPI_Init(&argc, &argv);
  REQUIRE(argc == 3);
  const rlim_t step = strtoull(argv[1], NULL, 10) << 10;
  n = (int)strtol(argv[2], NULL, 10), m = 3 * n;
  owners = calloc(n, sizeof *owners);
  for (int end = 0; end < 2; end++) ends[end] = calloc(m, sizeof(uint64_t));
  REQUIRE(owners && ends[0] && ends[1]);
  write_files();
  // The communicator is set up, but no thread has been started.
  const graphcomm_edges none = {0};
  graphcomm_graph *old = NULL;
  char threads[16];
  const char *wanted = getenv("GRAPHCOMM_NUM_THREADS");
  snprintf(threads, sizeof threads, "%s", wanted ? wanted : "1");
  setenv("GRAPHCOMM_NUM_THREADS", "1", 1);
  REQUIRE(graphcomm_graph_create(MPI_COMM_WORLD, &none, 0, &old) == MPI_SUCCESS);
  CHECK_OK(graphcomm_graph_free(&old));
  setenv("GRAPHCOMM_NUM_THREADS", threads, 1);

  for (int kind = 0; kind < KINDS; kind++) {
    if (kind == REPARTITION) REQUIRE(create(&old) == MPI_SUCCESS);
    for (int v = 0; old && v < old->n_owned; v++) owners[v] = (int)(old->id[v] % check_size());
    for (int culprit = 0; culprit < check_size(); culprit += check_size() - 1) {
      rlim_t more = 0;
      while (!works_under_cap(kind, culprit, more, old)) REQUIRE((more += step) < MOST_BYTES);
      CHECK(more > 0);
    }
  }
  CHECK_OK(graphcomm_graph_free(&old));
  for (int i = 0; i < 3 && check_rank() == 0; i++) remove(paths[i]);
  free(owners), free(ends[0]), free(ends[1]);
  return check_finish();
}
