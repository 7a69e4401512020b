#include "analytics.h"

// HPCGraph's interface expects the program to define these.
int procid, nprocs;
bool verbose, debug, verify, output;

void load_graph(char *file, mpi_data_t *comm, dist_graph_t *g) {
  MPI_Comm_rank(MPI_COMM_WORLD, &procid);
  MPI_Comm_size(MPI_COMM_WORLD, &nprocs);
  graph_gen_data_t edges;
  init_comm_data(comm);
  load_graph_edges_32(file, &edges);
  exchange_out_edges(&edges, comm);
  exchange_in_edges(&edges, comm);
  create_graph(&edges, g);
  relabel_edges(g);
}
