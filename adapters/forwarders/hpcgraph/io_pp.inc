/* The functions of HPCGraph's io_pp module. */
#include "forward.h"

HIDDEN int load_graph_edges_32(char *filename, graph_gen_data_t *ggi) {
  return graphcomm_hpc_load_graph_edges_32(filename, ggi);
}
HIDDEN int load_graph_edges_64(char *filename, graph_gen_data_t *ggi) {
  return graphcomm_hpc_load_graph_edges_64(filename, ggi);
}
HIDDEN int exchange_out_edges(graph_gen_data_t *ggi, mpi_data_t *comm) {
  return graphcomm_hpc_exchange_out_edges(ggi, comm);
}
HIDDEN int exchange_in_edges(graph_gen_data_t *ggi, mpi_data_t *comm) {
  return graphcomm_hpc_exchange_in_edges(ggi, comm);
}
