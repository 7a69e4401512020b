// An object built against the old headers, to be linked among recompiled ones. At -O0 it carries
// weak copies of their inline functions, which must not replace the new ones.
#include <comms.h>

uint64_t look_up_in_old_object(void *map, uint64_t key) {
  return get_value(static_cast<fast_map *>(map), key);
}

// Never called: it is here for the symbols that an analytic would bring.
void analyse_in_old_object(dist_graph_t *g, mpi_data_t *comm, queue_data_t *q) {
  init_sendbuf_vid_data(comm);
  exchange_vert_data(g, comm, q);
  exchange_verts(g, comm, q);
}
