/* HPCGraph's names and overloads for what the library exports. */
#ifndef GRAPHCOMM_DETAIL_HPCGRAPH_NAMES_H
#define GRAPHCOMM_DETAIL_HPCGRAPH_NAMES_H

#include "../generated/hpcgraph.h"

/* dist_graph */
static inline int create_graph(graph_gen_data_t *ggi, dist_graph_t *g) {
  return graphcomm_hpc_create_graph(ggi, g);
}
static inline int create_graph_serial(graph_gen_data_t *ggi, dist_graph_t *g) {
  return graphcomm_hpc_create_graph_serial(ggi, g);
}
static inline int relabel_edges(dist_graph_t *g) { return graphcomm_hpc_relabel_edges(g); }
static inline int relabel_edges_parts(dist_graph_t *g, const int32_t *owners) {
  return graphcomm_hpc_relabel_edges_parts(g, owners);
}
static inline int repart_graph(dist_graph_t *g, mpi_data_t *comm, const char *part_file) {
  return graphcomm_hpc_repart_graph(g, comm, part_file);
}
static inline int repart_graph_parts(dist_graph_t *g, mpi_data_t *comm, const int32_t *new_owners) {
  return graphcomm_hpc_repart_graph_parts(g, comm, new_owners);
}
static inline int get_max_degree_vert(dist_graph_t *g) {
  return graphcomm_hpc_get_max_degree_vert(g);
}
static inline int clear_graph(dist_graph_t *g) { return graphcomm_hpc_clear_graph(g); }

/* io_pp */
static inline int load_graph_edges_32(const char *filename, graph_gen_data_t *ggi) {
  return graphcomm_hpc_load_graph_edges_32(filename, ggi);
}
static inline int load_graph_edges_64(const char *filename, graph_gen_data_t *ggi) {
  return graphcomm_hpc_load_graph_edges_64(filename, ggi);
}
static inline int exchange_out_edges(graph_gen_data_t *ggi, mpi_data_t *comm) {
  return graphcomm_hpc_exchange_out_edges(ggi, comm);
}
static inline int exchange_in_edges(graph_gen_data_t *ggi, mpi_data_t *comm) {
  return graphcomm_hpc_exchange_in_edges(ggi, comm);
}

/* fast_map */
static inline bool is_init(fast_map *map) { return graphcomm_hpc_is_init(map); }
static inline void init_map_empty(fast_map *map) { graphcomm_hpc_init_map_empty(map); }
static inline void init_map(fast_map *map, uint64_t capacity) {
  graphcomm_hpc_init_map(map, capacity);
}
static inline void init_map_nohash(fast_map *map, uint64_t capacity) {
  graphcomm_hpc_init_map_nohash(map, capacity);
}
static inline void clear_map(fast_map *map) { graphcomm_hpc_clear_map(map); }
static inline void empty_map(fast_map *map) { graphcomm_hpc_empty_map(map); }
static inline uint64_t get_max_key(fast_map *map) { return graphcomm_hpc_get_max_key(map); }

/* util */
static inline void throw_err(const char *message) { graphcomm_hpc_throw_err(message); }
static inline void throw_err_task(const char *message, int32_t task) {
  graphcomm_hpc_throw_err_task(message, task);
}
static inline void throw_err_thread(const char *message, int32_t task, int32_t thread) {
  graphcomm_hpc_throw_err_thread(message, task, thread);
}
static inline void quicksort_dec(uint64_t *keys, uint64_t *values, int64_t first, int64_t last) {
  graphcomm_hpc_quicksort_dec(keys, values, first, last);
}
static inline uint64_t *str_to_array(const char *list, uint64_t *count) {
  return graphcomm_hpc_str_to_array(list, count);
}

#ifdef __cplusplus

/* Also where the program includes us within extern "C". */
extern "C++" {
static inline int relabel_edges(dist_graph_t *g, const int32_t *owners) {
  return relabel_edges_parts(g, owners);
}
static inline int repart_graph(dist_graph_t *g, mpi_data_t *comm, const int32_t *new_owners) {
  return repart_graph_parts(g, comm, new_owners);
}
static inline void init_map(fast_map *map) { init_map_empty(map); }
static inline void throw_err(const char *message, int32_t task) { throw_err_task(message, task); }
static inline void throw_err(const char *message, int32_t task, int32_t thread) {
  throw_err_thread(message, task, thread);
}
static inline void exchange_verts(mpi_data_t *comm) { exchange_verts_comm(comm); }
static inline void exchange_vert_data(dist_graph_t *g, mpi_data_t *comm) {
  exchange_vert_data_noqueue(g, comm);
}
static inline void update_vid_data_queues_out(dist_graph_t *g, thread_comm_t *tc, mpi_data_t *comm,
                                              uint64_t vert_index, double data) {
  update_vid_data_queues_out_flt(g, tc, comm, vert_index, data);
}
}

#else

/* C picks an overload by the number of arguments, or by the type of the last. */
#define GRAPHCOMM_DETAIL_PICK(first, second, third, name, ...) name
#define GRAPHCOMM_DETAIL_BY_COUNT(one, two, three, ...)                                            \
  GRAPHCOMM_DETAIL_PICK(__VA_ARGS__, three, two, one, unused)(__VA_ARGS__)

#define init_map(...) GRAPHCOMM_DETAIL_BY_COUNT(init_map_empty, init_map, init_map, __VA_ARGS__)
#define relabel_edges(...)                                                                         \
  GRAPHCOMM_DETAIL_BY_COUNT(relabel_edges, relabel_edges_parts, relabel_edges, __VA_ARGS__)
#define throw_err(...)                                                                             \
  GRAPHCOMM_DETAIL_BY_COUNT(throw_err, throw_err_task, throw_err_thread, __VA_ARGS__)
#define exchange_verts(...)                                                                        \
  GRAPHCOMM_DETAIL_BY_COUNT(exchange_verts_comm, exchange_verts, exchange_verts, __VA_ARGS__)
#define exchange_vert_data(...)                                                                    \
  GRAPHCOMM_DETAIL_BY_COUNT(exchange_vert_data, exchange_vert_data_noqueue, exchange_vert_data,    \
                            __VA_ARGS__)
/* clang-format off */
#define repart_graph(g, comm, parts)                       \
  _Generic((parts), int32_t *: repart_graph_parts,         \
                    const int32_t *: repart_graph_parts,   \
                    default: repart_graph)(g, comm, parts)
#define update_vid_data_queues_out(g, tc, comm, vert_index, data) \
  _Generic((data), double: update_vid_data_queues_out_flt,        \
                   float: update_vid_data_queues_out_flt,         \
                   default: update_vid_data_queues_out)(g, tc, comm, vert_index, data)
/* clang-format on */

#endif

#endif
