// A program without OpenMP builds a graph. The argument is how many threads that may start.
#include <dirent.h>
#include <graphcomm/hpcgraph.h>

#include "check.h"

static long count_threads(void) {
  DIR *tasks = opendir("/proc/self/task");
  REQUIRE(tasks);
  long count = 0;
  while (readdir(tasks)) count++;
  closedir(tasks);
  return count;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(argc == 2);
  graph_gen_data_t ggi = {.n = 1, .m = 1, .n_local = 1, .gen_edges = calloc(2, sizeof(uint64_t))};
  dist_graph_t g;
  const long before = count_threads();
  create_graph_serial(&ggi, &g);
  CHECK_EQ(count_threads() - before, strtol(argv[1], NULL, 10));
  clear_graph(&g);
  return check_finish();
}
