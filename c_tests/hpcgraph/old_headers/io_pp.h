#ifndef _IO_PP_H_
#define _IO_PP_H_

#include "structs.h"

int load_graph_edges_32(char *, graph_gen_data_t *);
int load_graph_edges_64(char *, graph_gen_data_t *);
int exchange_out_edges(graph_gen_data_t *, mpi_data_t *);
int exchange_in_edges(graph_gen_data_t *, mpi_data_t *);

#endif
