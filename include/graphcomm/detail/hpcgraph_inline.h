/* The per-vertex calls, which are too hot for a trip into the library. It exports them too. */
#ifndef GRAPHCOMM_DETAIL_HPCGRAPH_INLINE_H
#define GRAPHCOMM_DETAIL_HPCGRAPH_INLINE_H

#include "../generated/hpcgraph.h"

static inline uint64_t mult_hash(fast_map *map, uint64_t key) {
  if (!map->hashing) return key;
  return map->capacity ? key * UINT64_C(2654435761) % map->capacity : 0;
}

/* The pair that holds `key`, or the empty one where it would go, or NULL. */
static inline uint64_t *graphcomm_detail_find(fast_map *map, uint64_t key) {
  /* A graph's map mostly has each id in the slot of that number, which spares the division. */
  if (key < map->capacity && map->arr[2 * key] == key) return map->arr + 2 * key;
  const uint64_t home = mult_hash(map, key);
  if (home >= map->capacity) return NULL;
  uint64_t slot = home;
  do {
    uint64_t *pair = map->arr + 2 * slot;
    if (pair[0] == key || pair[0] == UINT64_MAX) return pair;
    if (++slot == map->capacity) slot = 0;
  } while (slot != home);
  return NULL;
}

static inline uint64_t get_value(fast_map *map, uint64_t key) {
  const uint64_t *pair = graphcomm_detail_find(map, key);
  return pair && pair[0] != UINT64_MAX ? pair[1] : UINT64_MAX;
}

static inline void set_value(fast_map *map, uint64_t key, uint64_t value) {
  uint64_t *pair = graphcomm_detail_find(map, key);
  if (!pair) {
    graphcomm_hpc_set_value(map, key, value); /* reports the full map */
    return;
  }
  pair[0] = key;
  pair[1] = value;
}

static inline void set_value_uq(fast_map *map, uint64_t key, uint64_t value) {
  uint64_t *pair = graphcomm_detail_find(map, key);
  if (!pair || map->num_unique == map->capacity) {
    graphcomm_hpc_set_value_uq(map, key, value); /* reports the full map, if the key is new */
    return;
  }
  if (pair[0] == UINT64_MAX) {
    map->unique_keys[map->num_unique] = key;
    map->unique_indexes[map->num_unique++] = (uint64_t)(pair - map->arr);
  }
  pair[0] = key;
  pair[1] = value;
}

/* Adds a global id to the next frontier. */
static inline void add_vid_to_queue(thread_queue_t *tq, queue_data_t *q, uint64_t id) {
  const uint64_t size = ++tq->thread_queue_size;
  tq->thread_queue[size - 1] = id;
  if (size == THREAD_QUEUE_SIZE) empty_queue(tq, q);
}

/* Adds a local index to the send queue. */
static inline void add_vid_to_send(thread_queue_t *tq, queue_data_t *q, uint64_t index) {
  const uint64_t size = ++tq->thread_send_size;
  tq->thread_send[size - 1] = index;
  if (size == THREAD_QUEUE_SIZE) empty_send(tq, q);
}

/* Stages all of an entry but its value, and says whether the thread's arrays are now full. */
static inline bool graphcomm_detail_stage(thread_comm_t *tc, uint64_t id, int32_t rank) {
  const uint64_t size = ++tc->thread_queue_size;
  tc->sendbuf_vert_thread[size - 1] = id;
  tc->sendbuf_rank_thread[size - 1] = rank;
  ++tc->sendcounts_thread[rank];
  return size == THREAD_QUEUE_SIZE;
}

/* Queues a global id and its value for one rank. */
static inline void add_vid_data_to_send(thread_comm_t *tc, mpi_data_t *comm, uint64_t id,
                                        uint64_t value, int32_t rank) {
  tc->sendbuf_data_thread[tc->thread_queue_size] = value;
  if (graphcomm_detail_stage(tc, id, rank)) empty_vid_data(tc, comm);
}

static inline void add_vid_data_to_send_flt(thread_comm_t *tc, mpi_data_t *comm, uint64_t id,
                                            double value, int32_t rank) {
  tc->sendbuf_data_thread_flt[tc->thread_queue_size] = value;
  if (graphcomm_detail_stage(tc, id, rank)) empty_vid_data_flt(tc, comm);
}

#endif
