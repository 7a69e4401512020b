/* Generated from src/abi/halo by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_HALO_H
#define GRAPHCOMM_GENERATED_HALO_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * Which ghosts mirror which owned elements. One thread at a time may use a plan.
 *
 * A rank has fewer than 2^32 ghosts, but may own more elements. A communicator has at most 4,088
 * plans at once. If MPI fails or memory runs out in the middle of an exchange, the plan can only
 * be freed.
 *
 * For each peer on its node a plan has a ring in shared memory, with room for four messages of
 * 8-byte elements, or fewer where a rank's rings would exceed 48 MiB or the node's budget. A
 * message that does not fit goes through MPI. For each other peer, and each exchange in flight, it
 * has a buffer as long as the recent messages, and at least 8 KiB. Once these have grown, an
 * exchange allocates nothing.
 */
typedef struct graphcomm_halo graphcomm_halo;

/**
 * An exchange that has begun. A failed begin gives 0, which no exchange has.
 */
typedef uint64_t graphcomm_halo_request;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Collective. Ghost i mirrors element `ghost_index[i]` of the `n_owned` that rank `ghost_rank[i]`
 * has. Ghosts may be in any order, repeat, or name this rank. A bad argument on one rank fails
 * the call on all, and leaves `*halo` null. The plan needs neither the arrays nor `comm` later.
 *
 * In the costs of a plan, an entry is a ghost, or one of the times that an owned element is
 * mirrored.
 *
 * - Errors: `MPI_ERR_RANK` for a ghost's rank that is out of range, `MPI_ERR_ARG` for such an
 *   index or a null pointer, and `MPI_ERR_COUNT` for a negative count.
 * - Messages: a sparse exchange with 8 bytes for each ghost, two small allreduces, and two
 *   messages to each peer on the node. Across nodes, up to eight more sparse exchanges choose the
 *   routes.
 * - Memory: the plan keeps 4 bytes for each entry. Making it takes about 16 more, and 8 P bytes.
 */
int graphcomm_halo_create(MPI_Comm comm,
                          int64_t n_owned,
                          int64_t n_ghost,
                          const int *ghost_rank,
                          const int64_t *ghost_index,
                          struct graphcomm_halo **halo);

/**
 * Collective. As `graphcomm_halo_create`, for elements that are numbered through all ranks in rank
 * order, from 0: ghost i mirrors the element with the number `global_index[i]`.
 *
 * It adds an allgather of 8 bytes for each rank.
 */
int graphcomm_halo_create_global(MPI_Comm comm,
                                 int64_t n_owned,
                                 int64_t n_ghost,
                                 const int64_t *global_index,
                                 struct graphcomm_halo **halo);

/**
 * Local, and allowed after `MPI_Finalize`. Sets `*halo` to null. Fails, and keeps the plan, while
 * an exchange is in flight.
 *
 * That failure is `MPI_ERR_REQUEST`. If a peer has not yet taken a long message of a split
 * exchange, the call gives it 4 ms for each MiB. Failing that, the memory goes back in this
 * process's next exchange after the peer has ended.
 */
int graphcomm_halo_free(struct graphcomm_halo **halo);

/**
 * Collective. Sets each ghost to the element that it mirrors.
 *
 * `owned` and `ghosts` must not overlap, and an empty array may be null.
 *
 * - Errors: `MPI_ERR_ARG` for a null or freed plan, `MPI_ERR_BUFFER` for a null array, and
 *   `MPI_ERR_TYPE` for a null datatype. Only the caller is told, and nothing is sent. A rank whose
 *   peer has a datatype of another size gets `MPI_ERR_TRUNCATE`. That peer's ghosts are then
 *   undefined, but the other messages are applied and the plan stays usable.
 * - Messages: one to each peer that has entries in that direction. Where a rank has many peers on
 *   other nodes, short messages travel together, down to about Q + N.
 */
int graphcomm_halo_update(struct graphcomm_halo *halo,
                          MPI_Datatype datatype,
                          const void *owned,
                          void *ghosts);

/**
 * Collective. Sets `owned = owned op ghost` for each ghost that mirrors the element, in rank
 * order, then ghost order. `op` is built-in, a user's, or `MPI_REPLACE`.
 *
 * An element without a ghost stays as it is. An operation that the datatype lacks gives
 * `MPI_ERR_OP`, and the rest is as for `graphcomm_halo_update`.
 */
int graphcomm_halo_reduce(struct graphcomm_halo *halo,
                          MPI_Datatype datatype,
                          MPI_Op op,
                          const void *ghosts,
                          void *owned);

/**
 * Collective. Updates only the ghosts of the owned elements i whose `changed[i]` is not 0.
 *
 * Sets `arrived[j]` to 1 for each ghost j that it writes, and clears no flag. Sets `*any_changed`
 * to whether any rank has a flag set in `changed`. Both may be null: `any_changed` on all ranks
 * or on none.
 *
 * Threads can set flags without atomics. `arrived` can be the `changed` of the next exchange, or
 * of this one.
 *
 * - Messages: as many as in a whole update. Beside its values, a message has 8 bytes, and 4 for
 *   each value if up to 1 entry in 32 changed, or else a bit for each entry unless all changed. If
 *   none changed, it is empty. `any_changed` adds a small allreduce.
 * - Memory: about 8 more bytes for each entry, for an index that the first call in each direction
 *   builds in linear time.
 */
int graphcomm_halo_update_changed(struct graphcomm_halo *halo,
                                  MPI_Datatype datatype,
                                  const void *owned,
                                  void *ghosts,
                                  const uint8_t *changed,
                                  uint8_t *arrived,
                                  int *any_changed);

/**
 * Collective. Reduces only the ghosts j whose `changed[j]` is not 0.
 *
 * Sets `arrived[i]` to 1 for each owned element i that gets a value, and clears no flag.
 * `any_changed` is as in `graphcomm_halo_update_changed`. Both may be null.
 */
int graphcomm_halo_reduce_changed(struct graphcomm_halo *halo,
                                  MPI_Datatype datatype,
                                  MPI_Op op,
                                  const void *ghosts,
                                  void *owned,
                                  const uint8_t *changed,
                                  uint8_t *arrived,
                                  int *any_changed);

/**
 * Begins `graphcomm_halo_update`, without waiting. `owned` may change as soon as this returns,
 * and only the end touches `ghosts`.
 *
 * The datatype may be freed as soon as this returns, and the request needs no freeing.
 *
 * - Messages: one to each peer that has entries in that direction, never relayed. At every fourth
 *   begin the other peers get an empty one, so that a rank which only sends cannot run far ahead.
 * - Memory: a copy of what is sent and received, for each exchange in flight.
 */
int graphcomm_halo_update_begin(struct graphcomm_halo *halo,
                                MPI_Datatype datatype,
                                const void *owned,
                                void *ghosts,
                                graphcomm_halo_request *request);

/**
 * Begins `graphcomm_halo_reduce`, without waiting. `ghosts` may change as soon as this returns,
 * and only the end touches `owned`.
 */
int graphcomm_halo_reduce_begin(struct graphcomm_halo *halo,
                                MPI_Datatype datatype,
                                MPI_Op op,
                                const void *ghosts,
                                void *owned,
                                graphcomm_halo_request *request);

/**
 * Begins `graphcomm_halo_update_changed`, without waiting. `owned` and `changed` may change as
 * soon as this returns, and only the end writes the results.
 */
int graphcomm_halo_update_changed_begin(struct graphcomm_halo *halo,
                                        MPI_Datatype datatype,
                                        const void *owned,
                                        void *ghosts,
                                        const uint8_t *changed,
                                        uint8_t *arrived,
                                        int *any_changed,
                                        graphcomm_halo_request *request);

/**
 * Begins `graphcomm_halo_reduce_changed`, without waiting. `ghosts` and `changed` may change as
 * soon as this returns, and only the end writes the results.
 */
int graphcomm_halo_reduce_changed_begin(struct graphcomm_halo *halo,
                                        MPI_Datatype datatype,
                                        MPI_Op op,
                                        const void *ghosts,
                                        void *owned,
                                        const uint8_t *changed,
                                        uint8_t *arrived,
                                        int *any_changed,
                                        graphcomm_halo_request *request);

/**
 * Waits until the peers have begun the exchange, and completes it. Each rank may end its requests
 * in any order, each of them once. The buffers and the operation must last until then.
 *
 * It never waits for a peer to end, and a peer may sit in any MPI call meanwhile. With
 * `any_changed`, or a long message that goes through MPI, it may also wait for other ranks' next
 * MPI or graphcomm call. Ending twice, or another plan's request, gives `MPI_ERR_REQUEST` and
 * changes nothing.
 */
int graphcomm_halo_end(struct graphcomm_halo *halo, graphcomm_halo_request request);

/**
 * Collective. As `graphcomm_halo_create`, for elements with any 64-bit ids, in any order: ghost i
 * mirrors the element whose id is `ghost_ids[i]`. An id that is owned twice, or a ghost's that no
 * rank owns, fails the call on all ranks.
 *
 * Finding the owners takes three more exchanges and about 80 bytes for each element or ghost. No
 * rank holds all the ids.
 *
 * # Safety
 * `owned_ids` has `n_owned` entries, and `ghost_ids` has `n_ghost`.
 */
int graphcomm_halo_create_ids(MPI_Comm comm,
                              int64_t n_owned,
                              const uint64_t *owned_ids,
                              int64_t n_ghost,
                              const uint64_t *ghost_ids,
                              struct graphcomm_halo **halo);

/**
 * Collective. Updates only the ghosts of the `n` distinct owned elements in `list`.
 *
 * Lists the ghosts that it writes in `arrived`, which has room for all ghosts, and counts them in
 * `*n_arrived`; both may be null. `*total` becomes the sum of all ranks' `pending`; it is null on
 * all ranks or on none. A rank with a bad list sends no value and fails, and with `total` all do.
 *
 * The list may be in any order, and `arrived` may be the same array. A repeat or an index out of
 * range gives `MPI_ERR_ARG`.
 *
 * - Messages: those of a changed-only exchange. `total` adds an allreduce of 16 bytes.
 * - Memory: that exchange's index, and a bit for each element of the longer array.
 */
int graphcomm_halo_update_listed(struct graphcomm_halo *halo,
                                 MPI_Datatype datatype,
                                 const void *owned,
                                 void *ghosts,
                                 int64_t n,
                                 const int64_t *list,
                                 int64_t *n_arrived,
                                 int64_t *arrived,
                                 int64_t pending,
                                 int64_t *total);

/**
 * Collective. Reduces only the `n` distinct ghosts in `list`.
 *
 * Lists each owned element whose value it changes once in `arrived`, which has room for all owned
 * elements. The rest is as in `graphcomm_halo_update_listed`.
 *
 * Ghosts are counted from 0, and the order of the list does not affect the result. An element has
 * changed if its bytes differ from before. With `arrived`, the call keeps two copies of the
 * elements that it reaches.
 */
int graphcomm_halo_reduce_listed(struct graphcomm_halo *halo,
                                 MPI_Datatype datatype,
                                 MPI_Op op,
                                 const void *ghosts,
                                 void *owned,
                                 int64_t n,
                                 const int64_t *list,
                                 int64_t *n_arrived,
                                 int64_t *arrived,
                                 int64_t pending,
                                 int64_t *total);

/**
 * Collective on the plan's communicator. Owned element i is the items `start[i]` up to
 * `start[i + 1]` of `owned`, and each ghost gets a copy of its element.
 *
 * `ghosts` is the address of a pointer. Ghost j becomes the items `(*ghost_start)[j]` up to
 * `(*ghost_start)[j + 1]` of that array. The caller frees both. A bad argument on one rank fails
 * the call on all, and leaves both null.
 *
 * - Messages: to each peer, one of lengths and then the items, in messages of up to 256 KiB. There
 *   are also three small allreduces.
 * - Memory: the result, and one such message each way for each peer.
 */
int graphcomm_halo_updatev(struct graphcomm_halo *halo,
                           MPI_Datatype datatype,
                           const int64_t *start,
                           const void *owned,
                           int64_t **ghost_start,
                           void *ghosts);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_HALO_H */
