/* Generated from src/abi/collectives by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_COLLECTIVES_H
#define GRAPHCOMM_GENERATED_COLLECTIVES_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * The supplied trees. Position p stands for rank (root + p) mod size.
 */
typedef enum graphcomm_tree_shape {
  /**
   * Every position is a child of 0.
   */
  GRAPHCOMM_TREE_FLAT,
  /**
   * The child of p is p + 1.
   */
  GRAPHCOMM_TREE_CHAIN,
  /**
   * The children of p are 2p + 1 and 2p + 2.
   */
  GRAPHCOMM_TREE_BINARY,
  /**
   * The tree of `MPIB_Bcast_binomial`.
   */
  GRAPHCOMM_TREE_BINOMIAL,
} graphcomm_tree_shape;

/**
 * Whether a rank turns to its children in the order of their edges, or in reverse.
 */
typedef enum MPIB_child_traverse_order {
  L2R,
  R2L,
} MPIB_child_traverse_order;

/**
 * A spanning tree over the ranks 0 to size - 1. It belongs to no communicator, never changes,
 * and may be used by several threads at once.
 */
typedef struct graphcomm_tree graphcomm_tree;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * While this is not 0, the root of each `MPIB_*` call prints its tree to stdout, for Graphviz.
 */
extern int mpib_coll_verbose;

/**
 * `MPI_Allgather` on an intracommunicator. Collective.
 *
 * - Method: short blocks go by recursive doubling, and long ones round a ring. With two levels, a
 *   short block crosses to each node once, and the ring enters each node once.
 * - Messages: about log P for short blocks, or up to Q + N across nodes, and P - 1 for long ones.
 * - Memory: a few buffers of up to 4 MiB, and 8 KiB for each message. Blocks of under 64 KiB need
 *   a packed copy of the result if the datatype has gaps.
 */
int graphcomm_allgather(const void *sendbuf,
                        int sendcount,
                        MPI_Datatype sendtype,
                        void *recvbuf,
                        int recvcount,
                        MPI_Datatype recvtype,
                        MPI_Comm comm);

/**
 * `MPI_Allgatherv` on an intracommunicator. Collective.
 *
 * It runs as an allgather of blocks that are padded to the longest, with a packed copy of the
 * result, or else round the ring.
 */
int graphcomm_allgatherv(const void *sendbuf,
                         int sendcount,
                         MPI_Datatype sendtype,
                         void *recvbuf,
                         const int *recvcounts,
                         const int *displs,
                         MPI_Datatype recvtype,
                         MPI_Comm comm);

/**
 * `MPI_Barrier` on an intracommunicator. Collective.
 *
 * It runs as a short allreduce.
 */
int graphcomm_barrier(MPI_Comm comm);

/**
 * `MPI_Bcast` on an intracommunicator. Collective.
 *
 * - Method: a binomial tree for short messages, a binary tree for longer ones, and a chain for the
 *   longest. With two levels there is a tree of the nodes' leaders and one below each, and the
 *   binomial trees are in base four. A long message moves in segments, one behind another.
 * - Messages: for each segment, one along each edge of the tree, so at most about 2 log P at a
 *   rank. With two levels, only N - 1 edges join different nodes.
 * - Memory: a few buffers of up to 1 MiB. A rank that only sends never gets more than about 4 MiB
 *   ahead of its peer.
 */
int graphcomm_bcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm);

/**
 * `MPI_Reduce` on an intracommunicator. Collective. A built-in operation also takes a derived
 * datatype that is made of one predefined type.
 *
 * The trees and the costs are those of `graphcomm_bcast`, but an operation that does not commute
 * takes one level, and a binomial tree in place of the binary one. `MPI_REPLACE`, or an operation
 * that the datatype lacks, gives `MPI_ERR_OP`.
 */
int graphcomm_reduce(const void *sendbuf,
                     void *recvbuf,
                     int count,
                     MPI_Datatype datatype,
                     MPI_Op op,
                     int root,
                     MPI_Comm comm);

/**
 * `MPI_Allreduce` on an intracommunicator, with the same bits on every rank. Collective. The
 * operations are those of `graphcomm_reduce`.
 *
 * - Method: recursive doubling for a short value, and recursive halving and then doubling for a
 *   long one. With two levels, a short value goes up to the node's leader, among the leaders and
 *   down again, and the largest halves of a long one stay within a node.
 * - Messages: at most about 2 log P. Of a long value, each rank sends about twice its length in
 *   all.
 * - Memory: a few buffers of up to 2 MiB.
 */
int graphcomm_allreduce(const void *sendbuf,
                        void *recvbuf,
                        int count,
                        MPI_Datatype datatype,
                        MPI_Op op,
                        MPI_Comm comm);

/**
 * `MPI_Allgather` by recursive doubling, on any number of ranks. Collective.
 */
int smpi_coll_tuned_allgather_rdb(void *sbuf,
                                  int send_count,
                                  MPI_Datatype send_type,
                                  void *rbuf,
                                  int recv_count,
                                  MPI_Datatype recv_type,
                                  MPI_Comm comm);

/**
 * `MPI_Bcast` over the binomial tree, in the order `R2L`. Collective.
 */
int MPIB_Bcast_binomial(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm);

/**
 * `MPI_Reduce` over the binomial tree, in the order `L2R`. Collective.
 */
int MPIB_Reduce_binomial(void *sendbuf,
                         void *recvbuf,
                         int count,
                         MPI_Datatype datatype,
                         MPI_Op op,
                         int root,
                         MPI_Comm comm);

/**
 * For `graphcomm/mpib_tree.hpp`: checks a call's arguments, and gives what a `Builder` needs.
 * `bytes` is `count` times the extent, at most `INT_MAX`. Local.
 */
int graphcomm_mpib_builder_arguments(int count,
                                     MPI_Datatype datatype,
                                     int root,
                                     MPI_Comm comm,
                                     int *size,
                                     int *rank,
                                     int *bytes);

/**
 * Makes the tree whose edge i leads from `parents[i]` to `children[i]`. Anything but a spanning
 * tree from `root` gives `MPI_ERR_TOPOLOGY`. Local; release it with `graphcomm_tree_free`.
 *
 * The tree copies the edges, in a few words for each rank.
 */
int graphcomm_tree_create(int size,
                          int root,
                          int nedges,
                          const int *parents,
                          const int *children,
                          struct graphcomm_tree **tree);

/**
 * Makes one of the supplied trees. Local; release it with `graphcomm_tree_free`.
 */
int graphcomm_tree_create_shape(enum graphcomm_tree_shape shape,
                                int size,
                                int root,
                                struct graphcomm_tree **tree);

/**
 * Writes the size - 1 edges, depth first. The arrays have room for `maxedges`. Local.
 *
 * Too little room gives `MPI_ERR_TRUNCATE`.
 */
int graphcomm_tree_edges(const struct graphcomm_tree *tree,
                         int maxedges,
                         int *parents,
                         int *children);

/**
 * Releases `*tree`, unless it is null, and sets it to null. Local.
 */
int graphcomm_tree_free(struct graphcomm_tree **tree);

/**
 * `MPI_Bcast` from the tree's root. Collective, with the same tree on every rank.
 */
int graphcomm_tree_bcast(const struct graphcomm_tree *tree,
                         enum MPIB_child_traverse_order order,
                         void *buffer,
                         int count,
                         MPI_Datatype datatype,
                         MPI_Comm comm);

/**
 * `MPI_Reduce` to the tree's root. Collective, with the same tree on every rank. An operation
 * that does not commute applies in rank order, whatever the tree and `order`.
 *
 * With such an operation, a rank sends its parent one message for each run of consecutive ranks in
 * its subtree.
 */
int graphcomm_tree_reduce(const struct graphcomm_tree *tree,
                          enum MPIB_child_traverse_order order,
                          const void *sendbuf,
                          void *recvbuf,
                          int count,
                          MPI_Datatype datatype,
                          MPI_Op op,
                          MPI_Comm comm);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_COLLECTIVES_H */
