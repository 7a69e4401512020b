/* Generated from src/abi/pmpi by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_PMPI_H
#define GRAPHCOMM_GENERATED_PMPI_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * The function that the program would have reached without graphcomm, with its arguments.
 */
typedef struct graphcomm_detail_next {
  /**
   * Makes that call.
   */
  int (*pass)(const struct graphcomm_detail_next *next);
} graphcomm_detail_next;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * `names` stands for the functions that another tool keeps from graphcomm in this process.
 */
void graphcomm_detail_note_bypassed(uint64_t names);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Bcast` with these arguments.
 */
int graphcomm_detail_bcast(const struct graphcomm_detail_next *next,
                           void *buffer,
                           int count,
                           MPI_Datatype datatype,
                           int root,
                           MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Bcast_c` with these arguments.
 */
int graphcomm_detail_bcast_c(const struct graphcomm_detail_next *next,
                             void *buffer,
                             int64_t count,
                             MPI_Datatype datatype,
                             int root,
                             MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Barrier` with these arguments.
 */
int graphcomm_detail_barrier(const struct graphcomm_detail_next *next, MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Alltoall` with these arguments.
 */
int graphcomm_detail_alltoall(const struct graphcomm_detail_next *next,
                              const void *sendbuf,
                              int sendcount,
                              MPI_Datatype sendtype,
                              void *recvbuf,
                              int recvcount,
                              MPI_Datatype recvtype,
                              MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Alltoall_c` with these arguments.
 */
int graphcomm_detail_alltoall_c(const struct graphcomm_detail_next *next,
                                const void *sendbuf,
                                int64_t sendcount,
                                MPI_Datatype sendtype,
                                void *recvbuf,
                                int64_t recvcount,
                                MPI_Datatype recvtype,
                                MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Alltoallv` with these arguments.
 */
int graphcomm_detail_alltoallv(const struct graphcomm_detail_next *next,
                               const void *sendbuf,
                               const int *sendcounts,
                               const int *sdispls,
                               MPI_Datatype sendtype,
                               void *recvbuf,
                               const int *recvcounts,
                               const int *rdispls,
                               MPI_Datatype recvtype,
                               MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Alltoallv_c` with these arguments.
 */
int graphcomm_detail_alltoallv_c(const struct graphcomm_detail_next *next,
                                 const void *sendbuf,
                                 const int64_t *sendcounts,
                                 const ptrdiff_t *sdispls,
                                 MPI_Datatype sendtype,
                                 void *recvbuf,
                                 const int64_t *recvcounts,
                                 const ptrdiff_t *rdispls,
                                 MPI_Datatype recvtype,
                                 MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Neighbor_alltoall` with these arguments.
 */
int graphcomm_detail_neighbor_alltoall(const struct graphcomm_detail_next *next,
                                       const void *sendbuf,
                                       int sendcount,
                                       MPI_Datatype sendtype,
                                       void *recvbuf,
                                       int recvcount,
                                       MPI_Datatype recvtype,
                                       MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Neighbor_alltoall_c` with these arguments.
 */
int graphcomm_detail_neighbor_alltoall_c(const struct graphcomm_detail_next *next,
                                         const void *sendbuf,
                                         int64_t sendcount,
                                         MPI_Datatype sendtype,
                                         void *recvbuf,
                                         int64_t recvcount,
                                         MPI_Datatype recvtype,
                                         MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Neighbor_alltoallv` with these arguments.
 */
int graphcomm_detail_neighbor_alltoallv(const struct graphcomm_detail_next *next,
                                        const void *sendbuf,
                                        const int *sendcounts,
                                        const int *sdispls,
                                        MPI_Datatype sendtype,
                                        void *recvbuf,
                                        const int *recvcounts,
                                        const int *rdispls,
                                        MPI_Datatype recvtype,
                                        MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Neighbor_alltoallv_c` with these arguments.
 */
int graphcomm_detail_neighbor_alltoallv_c(const struct graphcomm_detail_next *next,
                                          const void *sendbuf,
                                          const int64_t *sendcounts,
                                          const ptrdiff_t *sdispls,
                                          MPI_Datatype sendtype,
                                          void *recvbuf,
                                          const int64_t *recvcounts,
                                          const ptrdiff_t *rdispls,
                                          MPI_Datatype recvtype,
                                          MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Allgather` with these arguments.
 */
int graphcomm_detail_allgather(const struct graphcomm_detail_next *next,
                               const void *sendbuf,
                               int sendcount,
                               MPI_Datatype sendtype,
                               void *recvbuf,
                               int recvcount,
                               MPI_Datatype recvtype,
                               MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Allgather_c` with these arguments.
 */
int graphcomm_detail_allgather_c(const struct graphcomm_detail_next *next,
                                 const void *sendbuf,
                                 int64_t sendcount,
                                 MPI_Datatype sendtype,
                                 void *recvbuf,
                                 int64_t recvcount,
                                 MPI_Datatype recvtype,
                                 MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Allgatherv` with these arguments.
 */
int graphcomm_detail_allgatherv(const struct graphcomm_detail_next *next,
                                const void *sendbuf,
                                int sendcount,
                                MPI_Datatype sendtype,
                                void *recvbuf,
                                const int *recvcounts,
                                const int *displs,
                                MPI_Datatype recvtype,
                                MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Allgatherv_c` with these arguments.
 */
int graphcomm_detail_allgatherv_c(const struct graphcomm_detail_next *next,
                                  const void *sendbuf,
                                  int64_t sendcount,
                                  MPI_Datatype sendtype,
                                  void *recvbuf,
                                  const int64_t *recvcounts,
                                  const ptrdiff_t *displs,
                                  MPI_Datatype recvtype,
                                  MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Allreduce` with these arguments.
 */
int graphcomm_detail_allreduce(const struct graphcomm_detail_next *next,
                               const void *sendbuf,
                               void *recvbuf,
                               int count,
                               MPI_Datatype datatype,
                               MPI_Op op,
                               MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Allreduce_c` with these arguments.
 */
int graphcomm_detail_allreduce_c(const struct graphcomm_detail_next *next,
                                 const void *sendbuf,
                                 void *recvbuf,
                                 int64_t count,
                                 MPI_Datatype datatype,
                                 MPI_Op op,
                                 MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Reduce` with these arguments.
 */
int graphcomm_detail_reduce(const struct graphcomm_detail_next *next,
                            const void *sendbuf,
                            void *recvbuf,
                            int count,
                            MPI_Datatype datatype,
                            MPI_Op op,
                            int root,
                            MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Reduce_c` with these arguments.
 */
int graphcomm_detail_reduce_c(const struct graphcomm_detail_next *next,
                              const void *sendbuf,
                              void *recvbuf,
                              int64_t count,
                              MPI_Datatype datatype,
                              MPI_Op op,
                              int root,
                              MPI_Comm comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Comm_free`, and `comm` is null or readable.
 */
int graphcomm_detail_comm_free(const struct graphcomm_detail_next *next, const MPI_Comm *comm);

/**
 * # Safety
 * As for `graphcomm_detail_comm_free`.
 */
int graphcomm_detail_comm_disconnect(const struct graphcomm_detail_next *next,
                                     const MPI_Comm *comm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Comm_idup` with these communicators.
 */
int graphcomm_detail_comm_idup(const struct graphcomm_detail_next *next,
                               MPI_Comm comm,
                               MPI_Comm *newcomm);

/**
 * # Safety
 * As for `graphcomm_detail_comm_idup`. `info` is a handle of either size, and is not used.
 */
int graphcomm_detail_comm_idup_with_info(const struct graphcomm_detail_next *next,
                                         MPI_Comm comm,
                                         size_t _info,
                                         MPI_Comm *newcomm);

/**
 * # Safety
 * `next` is the loader's record of an `MPI_Finalize`.
 */
int graphcomm_detail_finalize(const struct graphcomm_detail_next *next);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_PMPI_H */
