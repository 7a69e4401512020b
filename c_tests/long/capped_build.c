// usage: capped_build MEBIBYTES VERTICES EDGES
// Builds a graph from a 64-bit file, with only so much more address space for each rank.
#include <graphcomm/hpcgraph.h>

#include <sys/resource.h>
#include <unistd.h>

#include "../hpcgraph/model.h"

int procid, nprocs;
bool verbose, debug, verify, output;

static void cap_address_space(uint64_t more_bytes) {
  char sizes[128];
  FILE *file = fopen("/proc/self/statm", "r");
  REQUIRE(file && fgets(sizes, sizeof sizes, file));
  fclose(file);
  rlim_t cap = strtoull(sizes, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) + more_bytes;
  REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){cap, cap}) == 0);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  procid = check_rank();
  nprocs = check_size();
  REQUIRE(argc == 4);
  model_t model = model_random(strtoull(argv[2], NULL, 10), strtoull(argv[3], NULL, 10), 1);
  char *written = write_edge_file(&model, 8), path[] = "capped.bin";
  // Runs that abort cannot remove their file, so they all use one name.
  if (procid == 0) REQUIRE(rename(written, path) == 0);
  free(written);
  MPI_Barrier(MPI_COMM_WORLD);
  cap_address_space(strtoull(argv[1], NULL, 10) << 20);

  graph_gen_data_t ggi;
  dist_graph_t g;
  mpi_data_t comm;
  queue_data_t q;
  init_comm_data(&comm);
  load_graph_edges_64(path, &ggi);
  exchange_out_edges(&ggi, &comm);
  exchange_in_edges(&ggi, &comm);
  create_graph(&ggi, &g);
  relabel_edges(&g);
  init_queue_data(&g, &q);
  CHECK(g.n == model.n && g.m == model.m);
  clear_queue_data(&q);
  clear_graph(&g);
  clear_comm_data(&comm);
  model_free(&model);
  return check_finish();
}
