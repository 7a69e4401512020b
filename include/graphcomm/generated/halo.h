/* Generated from src/abi/halo by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_HALO_H
#define GRAPHCOMM_GENERATED_HALO_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * Which ghosts mirror which owned elements. One thread at a time may use a plan.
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
 */
int graphcomm_halo_create_global(MPI_Comm comm,
                                 int64_t n_owned,
                                 int64_t n_ghost,
                                 const int64_t *global_index,
                                 struct graphcomm_halo **halo);

/**
 * Local, and allowed after `MPI_Finalize`. Sets `*halo` to null. Fails, and keeps the plan, while
 * an exchange is in flight.
 */
int graphcomm_halo_free(struct graphcomm_halo **halo);

/**
 * Collective. Sets each ghost to the element that it mirrors.
 */
int graphcomm_halo_update(struct graphcomm_halo *halo,
                          MPI_Datatype datatype,
                          const void *owned,
                          void *ghosts);

/**
 * Collective. Sets `owned = owned op ghost` for each ghost that mirrors the element, in rank
 * order, then ghost order. `op` is built-in, a user's, or `MPI_REPLACE`.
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
 */
int graphcomm_halo_end(struct graphcomm_halo *halo, graphcomm_halo_request request);

/**
 * Collective. As `graphcomm_halo_create`, for elements with any 64-bit ids, in any order: ghost i
 * mirrors the element whose id is `ghost_ids[i]`. An id that is owned twice, or a ghost's that no
 * rank owns, fails the call on all ranks.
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
