// Loads and builds a graph on one rank. Prints the seconds that took, a checksum of the graph, and
// the peak resident size in MiB.
#include <graphcomm/hpcgraph.h>

#include <inttypes.h>

#include "peak_memory.h"

int procid, nprocs;
bool verbose, debug, verify, output;

static uint64_t fold(uint64_t sum, const uint64_t *values, uint64_t count) {
  for (uint64_t i = 0; i < count; i++) sum = (sum ^ values[i]) * 0x100000001b3U;
  return sum;
}

static uint64_t checksum(const dist_graph_t *g) {
  uint64_t sum = fold(g->max_degree_vert, g->out_degree_list, g->n_local + 1);
  sum = fold(sum, g->in_degree_list, g->n_local + 1);
  sum = fold(sum, g->out_edges, g->m_local_out);
  return fold(sum, g->in_edges, g->m_local_in);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &procid);
  MPI_Comm_size(MPI_COMM_WORLD, &nprocs);
  if (argc != 2 || nprocs != 1) throw_err("give one graph file, on one rank");

  graph_gen_data_t edges;
  dist_graph_t g;
  mpi_data_t comm;
  queue_data_t q;
  double start = MPI_Wtime();
  init_comm_data(&comm);
  load_graph_edges_32(argv[1], &edges);
  create_graph_serial(&edges, &g);
  get_max_degree_vert(&g);
  init_queue_data(&g, &q);
  double seconds = MPI_Wtime() - start;

  printf("%.6f %016" PRIx64 " %.0f\n", seconds, checksum(&g), peak_mebibytes());
  clear_queue_data(&q);
  clear_graph(&g);
  clear_comm_data(&comm);
  return MPI_Finalize();
}
