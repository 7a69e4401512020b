#ifndef _DIST_GRAPH_H_
#define _DIST_GRAPH_H_

#include "fast_map.h"

#define out_vertices(graph, index) (&(graph)->out_edges[(graph)->out_degree_list[index]])
#define in_vertices(graph, index) (&(graph)->in_edges[(graph)->in_degree_list[index]])
#define out_degree(graph, index)                                                                   \
  uint64_t(out_vertices(graph, (index) + 1) - out_vertices(graph, index))
#define in_degree(graph, index)                                                                    \
  uint64_t(in_vertices(graph, (index) + 1) - in_vertices(graph, index))

int create_graph(graph_gen_data_t *, dist_graph_t *);
int create_graph_serial(graph_gen_data_t *, dist_graph_t *);
int clear_graph(dist_graph_t *);
int relabel_edges(dist_graph_t *);
int relabel_edges(dist_graph_t *, int32_t *);
int repart_graph(dist_graph_t *, mpi_data_t *, char *);
int repart_graph(dist_graph_t *, mpi_data_t *, int32_t *);
int get_max_degree_vert(dist_graph_t *);

#endif
