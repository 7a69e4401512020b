/* Generated from src/compat/hpcgraph by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_HPCGRAPH_H
#define GRAPHCOMM_GENERATED_HPCGRAPH_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "halo.h"

/**
 * How many entries a thread gathers before it hands them on.
 */
#define THREAD_QUEUE_SIZE 1024

/**
 * The counts and buffers of an exchange. The 32-bit arrays describe the latest one.
 */
typedef struct mpi_data_t {
  int32_t *sendcounts;
  int32_t *recvcounts;
  int32_t *sdispls;
  int32_t *rdispls;
  int32_t *sdispls_cpy;
  uint64_t *recvcounts_temp;
  uint64_t *sendcounts_temp;
  uint64_t *sdispls_temp;
  uint64_t *rdispls_temp;
  uint64_t *sdispls_cpy_temp;
  uint64_t *sendbuf_vert;
  uint64_t *sendbuf_data;
  double *sendbuf_data_flt;
  uint64_t *recvbuf_vert;
  uint64_t *recvbuf_data;
  double *recvbuf_data_flt;
  uint64_t total_recv;
  uint64_t total_send;
  uint64_t global_queue_size;
} mpi_data_t;

/**
 * A graph's edges as (source, target) pairs, between loading and building.
 */
typedef struct graph_gen_data_t {
  uint64_t n;
  uint64_t m;
  uint64_t n_local;
  uint64_t n_offset;
  uint64_t m_local_read;
  uint64_t m_local_out;
  uint64_t m_local_in;
  uint64_t *gen_edges;
  uint64_t *gen_edges_rev;
} graph_gen_data_t;

/**
 * An open-addressing map. `arr` holds `capacity` (key, value) pairs.
 */
typedef struct fast_map {
  uint64_t *arr;
  uint64_t *unique_keys;
  uint64_t *unique_indexes;
  uint64_t capacity;
  uint64_t num_unique;
  bool hashing;
} fast_map;

/**
 * One rank's part of a graph.
 */
typedef struct dist_graph_t {
  uint64_t n;
  uint64_t m;
  uint64_t m_local_out;
  uint64_t m_local_in;
  uint64_t n_local;
  uint64_t n_offset;
  uint64_t n_ghost;
  uint64_t n_total;
  uint64_t max_degree_vert;
  uint64_t max_out_degree;
  uint64_t max_in_degree;
  uint64_t *out_edges;
  uint64_t *in_edges;
  uint64_t *out_degree_list;
  uint64_t *in_degree_list;
  uint64_t *local_unmap;
  uint64_t *ghost_unmap;
  uint64_t *ghost_tasks;
  struct fast_map map;
} dist_graph_t;

/**
 * A rank's current frontier, its next one, and the vertices to tell other ranks about.
 */
typedef struct queue_data_t {
  uint64_t *queue;
  uint64_t *queue_next;
  uint64_t *queue_send;
  uint64_t queue_size;
  uint64_t next_size;
  uint64_t send_size;
} queue_data_t;

/**
 * One thread's entries on their way to a `queue_data_t`.
 */
typedef struct thread_queue_t {
  int32_t tid;
  uint64_t *thread_queue;
  uint64_t *thread_send;
  uint64_t thread_queue_size;
  uint64_t thread_send_size;
} thread_queue_t;

/**
 * One thread's entries on their way to the send buffers of an `mpi_data_t`.
 */
typedef struct thread_comm_t {
  int32_t tid;
  bool *v_to_rank;
  uint64_t *sendcounts_thread;
  uint64_t *sendbuf_vert_thread;
  uint64_t *sendbuf_data_thread;
  double *sendbuf_data_thread_flt;
  int32_t *sendbuf_rank_thread;
  uint64_t *thread_starts;
  uint64_t thread_queue_size;
} thread_comm_t;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Allocates the ten count arrays, zeroed. The buffers start as NULL.
 */
void init_comm_data(struct mpi_data_t *comm);

/**
 * Frees the ten count arrays, but no buffer.
 */
void clear_comm_data(struct mpi_data_t *comm);

/**
 * Frees the five 32-bit count arrays.
 */
void clear_thread_queue_comm_data(struct mpi_data_t *comm);

/**
 * Collective. Allocates `sendbuf_vert` and `sendbuf_data` for `sendcounts_temp`, and sets
 * `global_queue_size` to the global sum of `total_send`.
 */
void init_sendbuf_vid_data(struct mpi_data_t *comm);

/**
 * Collective. `init_sendbuf_vid_data` with `sendbuf_data_flt` in place of `sendbuf_data`.
 */
void init_sendbuf_vid_data_flt(struct mpi_data_t *comm);

/**
 * Collective. Learns what each rank will send, and allocates `recvbuf_vert` and `recvbuf_data`.
 */
void init_recvbuf_vid_data(struct mpi_data_t *comm);

/**
 * Collective. `init_recvbuf_vid_data` with `recvbuf_data_flt` in place of `recvbuf_data`.
 */
void init_recvbuf_vid_data_flt(struct mpi_data_t *comm);

/**
 * Frees the receive buffers, and zeroes `sendcounts` and `sendcounts_temp`.
 */
void clear_recvbuf_vid_data(struct mpi_data_t *comm);

/**
 * Frees all six buffers, and zeroes `sendcounts` and `sendcounts_temp`.
 */
void clear_allbuf_vid_data(struct mpi_data_t *comm);

/**
 * Builds this rank's rows after both edge exchanges, and takes over both edge arrays. The edges
 * hold global ids until `relabel_edges`.
 */
int graphcomm_hpc_create_graph(struct graph_gen_data_t *ggi, struct dist_graph_t *g);

/**
 * Builds a whole graph on one rank straight after loading, and takes over `gen_edges`.
 */
int graphcomm_hpc_create_graph_serial(struct graph_gen_data_t *ggi, struct dist_graph_t *g);

/**
 * Collective. Sets `max_out_degree`, `max_in_degree`, and `max_degree_vert`: the lowest id with
 * the highest in-degree.
 */
int graphcomm_hpc_get_max_degree_vert(struct dist_graph_t *g);

/**
 * Frees the graph's arrays and its map.
 */
int graphcomm_hpc_clear_graph(struct dist_graph_t *g);

/**
 * Collective. Appends the global id of each ghost in `queue_send` to its owner's `queue_next`,
 * by source rank, and swaps the queues. `global_queue_size` becomes the global sum of
 * `queue_size`.
 */
void exchange_verts(struct dist_graph_t *g, struct mpi_data_t *comm, struct queue_data_t *q);

/**
 * Collective. Sends `sendbuf_vert` into the other ranks' `recvbuf_vert`.
 */
void exchange_verts_comm(struct mpi_data_t *comm);

/**
 * Collective. Sends `sendbuf_data` into the other ranks' `recvbuf_data`.
 */
void exchange_data(struct mpi_data_t *comm);

/**
 * Collective. Sends `sendbuf_data_flt` into the other ranks' `recvbuf_data_flt`.
 */
void exchange_data_flt(struct mpi_data_t *comm);

/**
 * Collective. Sends ids and values into newly allocated receive buffers, sets
 * `global_queue_size` to the global sum of `total_recv + next_size + send_size`, and resets
 * `send_size`.
 */
void exchange_vert_data(struct dist_graph_t *_g, struct mpi_data_t *comm, struct queue_data_t *q);

/**
 * Collective. `exchange_vert_data` without queues: the global sum is that of `total_recv`.
 */
void exchange_vert_data_noqueue(struct dist_graph_t *_g, struct mpi_data_t *comm);

/**
 * Whether the map has any capacity.
 */
bool graphcomm_hpc_is_init(struct fast_map *map);

/**
 * Makes a map with no capacity.
 */
void graphcomm_hpc_init_map_empty(struct fast_map *map);

/**
 * Makes a hashed map with room for `capacity` keys.
 */
void graphcomm_hpc_init_map(struct fast_map *map, uint64_t capacity);

/**
 * Makes the map that takes each key below `capacity` to itself.
 */
void graphcomm_hpc_init_map_nohash(struct fast_map *map, uint64_t capacity);

/**
 * Frees the map's arrays.
 */
void graphcomm_hpc_clear_map(struct fast_map *map);

/**
 * Forgets the keys that `set_value_uq` put in.
 */
void graphcomm_hpc_empty_map(struct fast_map *map);

/**
 * The slot where the search for `key` starts.
 */
uint64_t graphcomm_hpc_mult_hash(struct fast_map *map, uint64_t key);

/**
 * The value of `key`, or `NULL_KEY`.
 */
uint64_t graphcomm_hpc_get_value(struct fast_map *map, uint64_t key);

/**
 * Sets the value of `key`. A full map ends the job.
 */
void graphcomm_hpc_set_value(struct fast_map *map, uint64_t key, uint64_t value);

/**
 * Like `set_value`, and adds a new key to `unique_keys`.
 */
void graphcomm_hpc_set_value_uq(struct fast_map *map, uint64_t key, uint64_t value);

/**
 * The unique key with the largest value, or `NULL_KEY`. One `rand()` picks among ties.
 */
uint64_t graphcomm_hpc_get_max_key(struct fast_map *map);

/**
 * Does nothing: every graph's map suits objects that were compiled against HPCGraph's own headers.
 */
void graphcomm_hpc_note_old_objects(void);

/**
 * Collective over `MPI_COMM_WORLD`. Makes the plan in which the `n_ghost` ghosts of `g` mirror
 * their owners' vertices: for an array by local index, `owned` is `values` and `ghosts` is
 * `values + n_local`. Reads only those two sizes, `local_unmap`, `ghost_unmap` and `ghost_tasks`.
 * Like `graphcomm_halo_create`, it returns an MPI error class and fails on all ranks or on none.
 */
int graphcomm_halo_create_from_graph(const struct dist_graph_t *g, graphcomm_halo **halo);

/**
 * Collective. Loads this rank's share of a text file, or of a binary one with 32-bit ids.
 */
int graphcomm_hpc_load_graph_edges_32(const char *filename, struct graph_gen_data_t *ggi);

/**
 * Collective. Loads this rank's share of a text file, or of a binary one with 64-bit ids.
 */
int graphcomm_hpc_load_graph_edges_64(const char *filename, struct graph_gen_data_t *ggi);

/**
 * Collective. Replaces `gen_edges` with the edges whose source this rank owns.
 */
int graphcomm_hpc_exchange_out_edges(struct graph_gen_data_t *ggi, struct mpi_data_t *_comm);

/**
 * Collective, after `exchange_out_edges`. Fills `gen_edges_rev` with the edges whose target this
 * rank owns.
 */
int graphcomm_hpc_exchange_in_edges(struct graph_gen_data_t *ggi, struct mpi_data_t *_comm);

/**
 * Collective. Finds the ghosts and turns the edges into local indices, for ranks that own blocks.
 */
int graphcomm_hpc_relabel_edges(struct dist_graph_t *g);

/**
 * `relabel_edges` for any partition, without communication. `owners` has all `n` vertices' ranks.
 */
int graphcomm_hpc_relabel_edges_parts(struct dist_graph_t *g, const int32_t *owners);

/**
 * Collective. Moves each vertex of a relabelled graph to the rank that the file names for it,
 * and relabels again.
 */
int graphcomm_hpc_repart_graph(struct dist_graph_t *g,
                               struct mpi_data_t *_comm,
                               const char *part_file);

/**
 * Collective. Moves owned vertex i of a relabelled graph to rank `new_owners[i]`. The edges then
 * hold global ids, and there are no ghosts and no map, until `relabel_edges(g, owners)`.
 */
int graphcomm_hpc_repart_graph_parts(struct dist_graph_t *g,
                                     struct mpi_data_t *_comm,
                                     const int32_t *new_owners);

/**
 * Allocates the three queues, each for `m_local_in + m_local_out + n_total` entries, without
 * touching their pages.
 */
void init_queue_data(struct dist_graph_t *g, struct queue_data_t *q);

/**
 * Frees the three queues.
 */
void clear_queue_data(struct queue_data_t *q);

/**
 * Allocates the calling thread's two queues. `tid` becomes its OpenMP thread number.
 */
void init_thread_queue(struct thread_queue_t *tq);

/**
 * Frees a thread's two queues.
 */
void clear_thread_queue(struct thread_queue_t *tq);

/**
 * Appends the thread's vertices to `queue_next`. Threads may call it at once.
 */
void empty_queue(struct thread_queue_t *tq, struct queue_data_t *q);

/**
 * Appends the thread's vertices to `queue_send`. Threads may call it at once.
 */
void empty_send(struct thread_queue_t *tq, struct queue_data_t *q);

/**
 * Allocates the calling thread's arrays, for integer values. `tid` becomes its OpenMP thread number.
 */
void init_thread_comm(struct thread_comm_t *tc);

/**
 * `init_thread_comm` for floating-point values.
 */
void init_thread_comm_flt(struct thread_comm_t *tc);

/**
 * Frees a thread's arrays, of either kind.
 */
void clear_thread_comm(struct thread_comm_t *tc);

/**
 * The same as `clear_thread_comm`.
 */
void clear_thread_comm_flt(struct thread_comm_t *tc);

/**
 * The same as `clear_thread_comm`, as HPCGraph's header spells it.
 */
void clear_thread_commflt(struct thread_comm_t *tc);

/**
 * Moves the thread's entries into `sendbuf_vert` and `sendbuf_data`. Threads may call it at once.
 */
void empty_vid_data(struct thread_comm_t *tc, struct mpi_data_t *comm);

/**
 * `empty_vid_data` into `sendbuf_data_flt`.
 */
void empty_vid_data_flt(struct thread_comm_t *tc, struct mpi_data_t *comm);

/**
 * Adds one to `sendcounts_thread` for each rank that owns a neighbour of the owned vertex.
 */
void update_sendcounts_thread(struct dist_graph_t *g,
                              struct thread_comm_t *tc,
                              uint64_t vert_index);

/**
 * `update_sendcounts_thread` for out-neighbours only.
 */
void update_sendcounts_thread_out(struct dist_graph_t *g,
                                  struct thread_comm_t *tc,
                                  uint64_t vert_index);

/**
 * Queues the owned vertex's global id and `data` for each rank that owns a neighbour of it.
 */
void update_vid_data_queues(struct dist_graph_t *g,
                            struct thread_comm_t *tc,
                            struct mpi_data_t *comm,
                            uint64_t vert_index,
                            uint64_t data);

/**
 * `update_vid_data_queues` for out-neighbours only.
 */
void update_vid_data_queues_out(struct dist_graph_t *g,
                                struct thread_comm_t *tc,
                                struct mpi_data_t *comm,
                                uint64_t vert_index,
                                uint64_t data);

/**
 * `update_vid_data_queues_out` for a floating-point value.
 */
void update_vid_data_queues_out_flt(struct dist_graph_t *g,
                                    struct thread_comm_t *tc,
                                    struct mpi_data_t *comm,
                                    uint64_t vert_index,
                                    double data);

/**
 * Prints the message to stderr, and ends the job with status 1.
 */
void graphcomm_hpc_throw_err(const char *message);

/**
 * `throw_err`, naming a rank.
 */
void graphcomm_hpc_throw_err_task(const char *message, int32_t task);

/**
 * `throw_err`, naming a rank and a thread.
 */
void graphcomm_hpc_throw_err_thread(const char *message, int32_t task, int32_t thread);

/**
 * Sorts entries `first` to `last`, inclusive, of both arrays by `keys`, descending.
 */
void graphcomm_hpc_quicksort_dec(uint64_t *keys, uint64_t *values, int64_t first, int64_t last);

/**
 * Parses a list such as "1,5,16" into a `malloc`ed array, from index `*count` on, and adds the
 * number of items to `*count`.
 */
uint64_t *graphcomm_hpc_str_to_array(const char *list, uint64_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_HPCGRAPH_H */
