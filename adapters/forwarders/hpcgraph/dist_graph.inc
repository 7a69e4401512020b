/* The functions of HPCGraph's dist_graph module. */
#include "forward.h"

HIDDEN int create_graph(graph_gen_data_t *ggi, dist_graph_t *g) {
  return graphcomm_hpc_create_graph(ggi, g);
}
HIDDEN int create_graph_serial(graph_gen_data_t *ggi, dist_graph_t *g) {
  return graphcomm_hpc_create_graph_serial(ggi, g);
}
HIDDEN int relabel_edges(dist_graph_t *g) { return graphcomm_hpc_relabel_edges(g); }
HIDDEN int OVERLOAD(relabel_edges, relabel_edges_parts)(dist_graph_t *g, int32_t *owners) {
  return graphcomm_hpc_relabel_edges_parts(g, owners);
}
HIDDEN int repart_graph(dist_graph_t *g, mpi_data_t *comm, char *part_file) {
  return graphcomm_hpc_repart_graph(g, comm, part_file);
}
HIDDEN int OVERLOAD(repart_graph, repart_graph_parts)(dist_graph_t *g, mpi_data_t *comm,
                                                      int32_t *new_owners) {
  return graphcomm_hpc_repart_graph_parts(g, comm, new_owners);
}
HIDDEN int get_max_degree_vert(dist_graph_t *g) { return graphcomm_hpc_get_max_degree_vert(g); }
HIDDEN int clear_graph(dist_graph_t *g) { return graphcomm_hpc_clear_graph(g); }
