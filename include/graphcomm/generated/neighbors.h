/* Generated from src/abi/neighbors by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_NEIGHBORS_H
#define GRAPHCOMM_GENERATED_NEIGHBORS_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NBC_OK 0

#define NBC_INVALID_PARAM 7

#define NBC_INVALID_TOPOLOGY_COMM 8

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Collective. MPI_Neighbor_alltoall as MPI 4.1 defines it: in a grid the block of slot s arrives
 * in slot s ^ 1, and in a graph the k-th copy of an edge meets the k-th copy. MPI_PROC_NULL slots
 * stay as they are. A rank that is sent another length than it expects gets MPI_ERR_TRUNCATE.
 *
 * The two sides may use different datatypes. With a predefined type that has no gaps, a repeated
 * exchange allocates nothing.
 *
 * - Errors: no topology gives `MPI_ERR_TOPOLOGY`, and so does, on every rank, an edge that only
 *   one of its two ranks lists. `MPI_IN_PLACE`, or the same memory on both sides, gives
 *   `MPI_ERR_BUFFER`. After `MPI_ERR_TRUNCATE` the received blocks are undefined, nothing outside
 *   them has been written, and the communicator still works.
 * - Messages: one for each slot, even an empty one. Where a rank has many neighbours on other
 *   nodes, short blocks travel together, down to about Q + N messages. The first exchange waits
 *   for all ranks, as it checks the lists and chooses the routes in a small allreduce and up to
 *   four sparse exchanges. Later ones wait only for neighbours.
 * - Memory: 8 KiB for each source that is reached through MPI, and a copy of the blocks that
 *   travel together. A datatype with gaps adds a packed copy of its side.
 */
int graphcomm_neighbor_alltoall(const void *sendbuf,
                                int sendcount,
                                MPI_Datatype sendtype,
                                void *recvbuf,
                                int recvcount,
                                MPI_Datatype recvtype,
                                MPI_Comm comm);

/**
 * Collective. As graphcomm_neighbor_alltoall, with a count and a displacement for each slot. The
 * two buffers may be one array, if no received block overlaps another block.
 */
int graphcomm_neighbor_alltoallv(const void *sendbuf,
                                 const int *sendcounts,
                                 const int *sdispls,
                                 MPI_Datatype sendtype,
                                 void *recvbuf,
                                 const int *recvcounts,
                                 const int *rdispls,
                                 MPI_Datatype recvtype,
                                 MPI_Comm comm);

/**
 * The symbol behind NBC_Comm_neighbors_count: graphcomm_neighbors_count with the NBC_* codes.
 */
int graphcomm_nbc_neighbors_count(MPI_Comm comm, int *indegree, int *outdegree, int *weighted);

/**
 * The symbol behind NBC_Comm_neighbors: graphcomm_neighbors with the NBC_* codes.
 */
int graphcomm_nbc_neighbors(MPI_Comm comm,
                            int maxindegree,
                            int *sources,
                            int *sourceweights,
                            int maxoutdegree,
                            int *destinations,
                            int *destweights);

/**
 * As graphcomm_neighbors_count, but no topology gives MPI_ERR_ARG.
 */
int ompi_comm_neighbors_count(MPI_Comm comm, int *indegree, int *outdegree, int *weighted);

/**
 * As graphcomm_neighbors, but no topology gives MPI_ERR_ARG.
 */
int ompi_comm_neighbors(MPI_Comm comm,
                        int maxindegree,
                        int *sources,
                        int *sourceweights,
                        int maxoutdegree,
                        int *destinations,
                        int *destweights);

/**
 * Local. Returns 1 and both neighbour lists in one block, which the caller releases with
 * free(*send_procs); or 0, having written nothing. `rank` says whose lists are wanted in an
 * MPI_GRAPH topology, and is ignored in the others.
 */
int create_proclists_from_mpi_comm_topology(MPI_Comm comm,
                                            int rank,
                                            int *nsend_procs,
                                            int **send_procs,
                                            int *nrecv_procs,
                                            int **recv_procs);

/**
 * Local. The lengths of this rank's two neighbour lists, and whether they have weights, for a
 * Cartesian, graph or distributed-graph communicator. Any other gives MPI_ERR_TOPOLOGY.
 */
int graphcomm_neighbors_count(MPI_Comm comm, int *indegree, int *outdegree, int *weighted);

/**
 * Local. This rank's neighbours. A grid lists, per dimension, the rank below and then the rank
 * above, either of which may be MPI_PROC_NULL. Graphs have MPI's own order.
 *
 * A capacity below the degree gives MPI_ERR_TRUNCATE, and a failed call writes nothing. Weights
 * are written only if the graph has them and their array is not NULL or MPI_UNWEIGHTED.
 *
 * An empty list may be NULL, and entries beyond the degree stay as they are. A null communicator
 * gives `MPI_ERR_COMM`, and a null output `MPI_ERR_ARG`. The first query keeps a copy of the lists
 * with the communicator. Under `MPI_THREAD_MULTIPLE`, any number of threads may query at once.
 */
int graphcomm_neighbors(MPI_Comm comm,
                        int maxindegree,
                        int *sources,
                        int *sourceweights,
                        int maxoutdegree,
                        int *destinations,
                        int *destweights);

/**
 * As graphcomm_neighbors_count, but anything other than a distributed graph gives
 * MPI_ERR_TOPOLOGY.
 */
int graphcomm_dist_graph_neighbors_count(MPI_Comm comm,
                                         int *indegree,
                                         int *outdegree,
                                         int *weighted);

/**
 * As graphcomm_neighbors, but with the rules of MPI_Dist_graph_neighbors: distributed graphs
 * only, short arrays get the leading entries, and a negative capacity gives MPI_ERR_ARG.
 */
int graphcomm_dist_graph_neighbors(MPI_Comm comm,
                                   int maxindegree,
                                   int *sources,
                                   int *sourceweights,
                                   int maxoutdegree,
                                   int *destinations,
                                   int *destweights);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_NEIGHBORS_H */
