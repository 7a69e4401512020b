/* Generated from src/abi/exchanges by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_EXCHANGES_H
#define GRAPHCOMM_GENERATED_EXCHANGES_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * `MPI_Alltoall` on an intracommunicator. Collective.
 *
 * It takes `MPI_IN_PLACE`, and derived and differing datatypes.
 *
 * - Errors: the same memory on both sides without `MPI_IN_PLACE` gives `MPI_ERR_BUFFER`. A block
 *   that is longer or shorter than its receiver expects gives the receiver `MPI_ERR_TRUNCATE` once
 *   the exchange is over, and nothing outside its blocks is written.
 * - Messages: one sparse exchange.
 * - Memory: a few words for each of the P ranks. `MPI_IN_PLACE` adds a copy of the buffer, and a
 *   datatype with gaps a packed copy of its side.
 */
int graphcomm_alltoall(const void *sendbuf,
                       int sendcount,
                       MPI_Datatype sendtype,
                       void *recvbuf,
                       int recvcount,
                       MPI_Datatype recvtype,
                       MPI_Comm comm);

/**
 * `MPI_Alltoallv` on an intracommunicator. Collective.
 *
 * The displacements may be in any order, and the rest is as for `graphcomm_alltoall`.
 */
int graphcomm_alltoallv(const void *sendbuf,
                        const int *sendcounts,
                        const int *sdispls,
                        MPI_Datatype sendtype,
                        void *recvbuf,
                        const int *recvcounts,
                        const int *rdispls,
                        MPI_Datatype recvtype,
                        MPI_Comm comm);

/**
 * Collective. Sends record i of `n`, each one element of `datatype`, to rank `to[i]`.
 *
 * `received` is the address of a pointer. `*n_received` records arrive there, by source rank and
 * then in their source's order, and record i came from rank `(*from)[i]`. `from` may be null.
 * The caller frees both arrays. A bad argument on one rank fails the call on all, and leaves the
 * outputs 0 and null.
 *
 * The datatype has the same size on every rank. Its lower bound must be 0, and its data must lie
 * within its extent. Gaps arrive as zeros. Time is linear in the records.
 *
 * - Errors: `MPI_ERR_RANK` for an entry of `to` that is no rank, `MPI_ERR_COUNT` for a negative
 *   `n` or sizes that differ, `MPI_ERR_TYPE` for an unfit datatype, and `MPI_ERR_ARG` or
 *   `MPI_ERR_BUFFER` for a null pointer. Only a null communicator can leave the other ranks
 *   waiting, and only a lack of memory for the outputs can fail one rank alone.
 * - Messages: one sparse exchange, with the counts inside. A round holds 32 P KiB, but from 256
 *   KiB to 64 MiB. If some rank has more, there is an exchange for each round, two more, and a
 *   small allreduce.
 * - Memory: the result, and a copy of one round. A datatype with gaps adds a packed copy of each.
 */
int graphcomm_route(MPI_Comm comm,
                    MPI_Datatype datatype,
                    int64_t n,
                    const int *to,
                    const void *records,
                    int64_t *n_received,
                    void *received,
                    int **from);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_EXCHANGES_H */
