/* Generated from src/abi/two_sided by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_TWO_SIDED_H
#define GRAPHCOMM_GENERATED_TWO_SIDED_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * `GRAPHCOMM_TWO_SIDED` if it is set, and otherwise the sparse exchange.
 */
#define GRAPHCOMM_TWO_SIDED_DEFAULT 0

/**
 * Ranks sum an array with an entry for each rank, and so learn how many messages to expect.
 */
#define GRAPHCOMM_TWO_SIDED_ALLREDUCE 1

/**
 * Synchronous sends, then a non-blocking barrier. Nothing is sized by the number of ranks.
 */
#define GRAPHCOMM_TWO_SIDED_IBARRIER 2

/**
 * As `GRAPHCOMM_TWO_SIDED_ALLREDUCE`, but each rank gets only its own sum.
 */
#define GRAPHCOMM_TWO_SIDED_REDSCATTER 3

/**
 * Options for one call. Set `size`; zero is the default of every other field.
 */
typedef struct graphcomm_two_sided_options {
  /**
   * `sizeof(graphcomm_two_sided_options)`, which lets later versions add fields.
   */
  size_t size;
  /**
   * A `GRAPHCOMM_TWO_SIDED_*` value, the same on every rank.
   */
  int algorithm;
  /**
   * Provides each result in place of `malloc`, aligned as by `malloc`, or returns NULL.
   * `bytes` is never 0.
   */
  void *(*allocate)(size_t bytes, void *state);
  /**
   * Takes back a block that the call does not return after all. Set both functions or neither.
   */
  void (*release)(void *block, void *state);
  /**
   * Passed to both.
   */
  void *state;
} graphcomm_two_sided_options;

/**
 * Starts the messages for `toranks[index]`, which is `rank`; `record` is its part of `todata`.
 * It may use `ntags` `tags` on `comm`, and fill as many `requests`, which start out null.
 * It returns 0 for success.
 */
typedef int (*graphcomm_two_sided_send)(MPI_Comm comm,
                                        const int *tags,
                                        int index,
                                        int rank,
                                        void *record,
                                        MPI_Request *requests,
                                        void *state);

/**
 * Starts the receives for a `record` that came from `rank`, in its place in `fromdata`.
 * The rest is as for `graphcomm_two_sided_send`.
 */
typedef int (*graphcomm_two_sided_receive)(MPI_Comm comm,
                                           const int *tags,
                                           int rank,
                                           void *record,
                                           MPI_Request *requests,
                                           void *state);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Sends record i of `todata` to `toranks[i]`, and learns who sent records here. Collective.
 *
 * A record is `count` elements of `datatype`, and has the same size on every rank. Targets may
 * repeat, and may include this rank. `*nfrom` records arrive, ascending by source and in each
 * sender's order; record i came from `(*fromranks)[i]`. `fromdata` is the address of a pointer, or
 * NULL to discard the records. Release both arrays with `free`; an empty one is NULL.
 *
 * A wrong argument on one rank gives every rank the same error class, and empty outputs.
 *
 * A record may be empty. The datatype's lower bound must be 0, and its data must lie within its
 * extent. Gaps arrive as zeros.
 *
 * - Errors: `MPI_ERR_RANK` for a target that is out of range, `MPI_ERR_COUNT` for a negative count
 *   or sizes that differ, `MPI_ERR_TYPE` for an unfit datatype, and `MPI_ERR_ARG` or
 *   `MPI_ERR_BUFFER` for a null pointer or an unknown setting. A null communicator, and a lack of
 *   memory for the outputs, fail only their own rank.
 * - Messages: one sparse exchange.
 * - Memory: the outputs, and a copy of the records if they have gaps or are not grouped by target.
 */
int graphcomm_build_two_sided(MPI_Comm comm,
                              int count,
                              MPI_Datatype datatype,
                              int nto,
                              const int *toranks,
                              const void *todata,
                              int *nfrom,
                              int **fromranks,
                              void *fromdata);

/**
 * `graphcomm_build_two_sided` with a choice of algorithm or allocator. `options` may be NULL.
 *
 * Ranks that choose different algorithms hang. A rank whose `options` are wrong runs the default
 * algorithm, so the call also hangs if the others chose another.
 */
int graphcomm_build_two_sided_with(MPI_Comm comm,
                                   int count,
                                   MPI_Datatype datatype,
                                   int nto,
                                   const int *toranks,
                                   const void *todata,
                                   int *nfrom,
                                   int **fromranks,
                                   void *fromdata,
                                   const struct graphcomm_two_sided_options *options);

/**
 * `graphcomm_build_two_sided_with`, then calls `send` for each target in the order of `toranks`
 * and `receive` for each arrival in the order of `fromranks`, and completes their requests.
 *
 * The callbacks get a private communicator, `ntags` fresh tags and `state`. `ntags` is the same on
 * every rank and may be 0. A NULL callback is skipped. If a callback returns non-zero, its rank
 * makes no more callbacks, all requests are given up, and every rank returns such a value.
 *
 * A rank that failed returns its own value, and the others that of the lowest rank that failed.
 * The call returns only once every rank has run its callbacks. A callback may call MPI and
 * graphcomm, and must return, not throw or `longjmp`. Errors on its communicator are returned, and
 * it uses no other tag there, not even `MPI_ANY_TAG`. A tag comes round again only after all
 * others up to `MPI_TAG_UB`. A discarded record lasts until the call returns.
 *
 * - Errors: `MPI_ERR_COUNT` if `ntags` differs among ranks or exceeds a third of MPI's tags. A
 *   request that fails is reported only on its own rank.
 * - Messages: the discovery's, a small allreduce, and the callbacks' own.
 * - Memory: the discovery's, and `ntags` requests for each target and each arrival.
 */
int graphcomm_build_two_sided_callbacks(MPI_Comm comm,
                                        int count,
                                        MPI_Datatype datatype,
                                        int nto,
                                        const int *toranks,
                                        const void *todata,
                                        int *nfrom,
                                        int **fromranks,
                                        void *fromdata,
                                        int ntags,
                                        graphcomm_two_sided_send send,
                                        graphcomm_two_sided_receive receive,
                                        void *state,
                                        const struct graphcomm_two_sided_options *options);

/**
 * `graphcomm_build_two_sided_callbacks`, but the caller completes the requests and frees the arrays.
 *
 * `*toreqs` has `ntags` requests for each target, and `*fromreqs` as many for each arrival.
 */
int graphcomm_build_two_sided_requests(MPI_Comm comm,
                                       int count,
                                       MPI_Datatype datatype,
                                       int nto,
                                       const int *toranks,
                                       const void *todata,
                                       int *nfrom,
                                       int **fromranks,
                                       void *fromdata,
                                       int ntags,
                                       MPI_Request **toreqs,
                                       MPI_Request **fromreqs,
                                       graphcomm_two_sided_send send,
                                       graphcomm_two_sided_receive receive,
                                       void *state,
                                       const struct graphcomm_two_sided_options *options);

/**
 * Sends `indices[i]` to `toranks[i]`, for each of `n` entries whose target is not negative.
 * Collective.
 *
 * With NULL `indices`, an entry sends its position among the entries of all ranks. `*rows` gets the
 * `*nrows` indices that arrived, ascending and with duplicates kept; release it with `free`.
 * `rows` and `options` may be NULL. Errors are as for `graphcomm_build_two_sided`.
 *
 * - Messages: a discovery, and log P more to find the positions.
 * - Memory: the output, and a copy of the indices that are sent.
 */
int graphcomm_redistribute_indices64(MPI_Comm comm,
                                     int64_t n,
                                     const int64_t *toranks,
                                     const int64_t *indices,
                                     int64_t *nrows,
                                     int64_t **rows,
                                     const struct graphcomm_two_sided_options *options);

/**
 * `graphcomm_redistribute_indices64` for 32-bit indices.
 *
 * A position that does not fit 32 bits gives `MPI_ERR_COUNT`.
 */
int graphcomm_redistribute_indices32(MPI_Comm comm,
                                     int64_t n,
                                     const int32_t *toranks,
                                     const int32_t *indices,
                                     int64_t *nrows,
                                     int32_t **rows,
                                     const struct graphcomm_two_sided_options *options);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_TWO_SIDED_H */
