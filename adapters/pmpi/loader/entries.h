// The exported names. The program's MPI may be any, so each argument is passed on as a whole word,
// which holds a pointer, an integer or either kind of handle.
#ifndef PMPI_ENTRIES_H
#define PMPI_ENTRIES_H

#include <stdint.h>

// Six go in registers, so a function that has fewer can be given these too.
#define WORDS_6(T) T a, T b, T c, T d, T e, T f
#define WORDS_7(T) WORDS_6(T), T g
#define WORDS_8(T) WORDS_7(T), T h
#define WORDS_9(T) WORDS_8(T), T i
#define WORDS_10(T) WORDS_9(T), T j

// ENTRY(name, its server, whether it is Fortran's, its arguments)
#define IN_C(ENTRY, c, lower, words) ENTRY(MPI_##c, "graphcomm_detail_" #lower, false, words)

// mpif.h and `use mpi`, as different compilers spell them, and `use mpi_f08`.
#define IN_BOTH(ENTRY, c, lower, upper, c_words, words)                                            \
  IN_C(ENTRY, c, lower, c_words)                                                                   \
  ENTRY(mpi_##lower, "graphcomm_fortran_" #lower, true, words)                                     \
  ENTRY(mpi_##lower##_, "graphcomm_fortran_" #lower, true, words)                                  \
  ENTRY(mpi_##lower##__, "graphcomm_fortran_" #lower, true, words)                                 \
  ENTRY(MPI_##upper, "graphcomm_fortran_" #lower, true, words)                                     \
  ENTRY(mpi_##lower##_f08_, "graphcomm_f08_" #lower, true, words)

#define WITH_COUNTS(ENTRY, name, lower, upper, c_words, words)                                     \
  IN_BOTH(ENTRY, name, lower, upper, c_words, words)                                               \
  IN_C(ENTRY, name##_c, lower##_c, c_words)

// The last five are always passed. graphcomm only needs to know of them.
#define EVERY_ENTRY(E)                                                                             \
  WITH_COUNTS(E, Allgather, allgather, ALLGATHER, WORDS_7, WORDS_8)                                \
  WITH_COUNTS(E, Allgatherv, allgatherv, ALLGATHERV, WORDS_8, WORDS_9)                             \
  WITH_COUNTS(E, Allreduce, allreduce, ALLREDUCE, WORDS_6, WORDS_7)                                \
  WITH_COUNTS(E, Alltoall, alltoall, ALLTOALL, WORDS_7, WORDS_8)                                   \
  WITH_COUNTS(E, Alltoallv, alltoallv, ALLTOALLV, WORDS_9, WORDS_10)                               \
  WITH_COUNTS(E, Bcast, bcast, BCAST, WORDS_6, WORDS_6)                                            \
  WITH_COUNTS(E, Neighbor_alltoall, neighbor_alltoall, NEIGHBOR_ALLTOALL, WORDS_7, WORDS_8)        \
  WITH_COUNTS(E, Neighbor_alltoallv, neighbor_alltoallv, NEIGHBOR_ALLTOALLV, WORDS_9, WORDS_10)    \
  WITH_COUNTS(E, Reduce, reduce, REDUCE, WORDS_7, WORDS_8)                                         \
  IN_BOTH(E, Barrier, barrier, BARRIER, WORDS_6, WORDS_6)                                          \
  IN_BOTH(E, Comm_disconnect, comm_disconnect, COMM_DISCONNECT, WORDS_6, WORDS_6)                  \
  IN_BOTH(E, Comm_free, comm_free, COMM_FREE, WORDS_6, WORDS_6)                                    \
  IN_BOTH(E, Comm_idup, comm_idup, COMM_IDUP, WORDS_6, WORDS_6)                                    \
  IN_BOTH(E, Comm_idup_with_info, comm_idup_with_info, COMM_IDUP_WITH_INFO, WORDS_6, WORDS_6)      \
  IN_BOTH(E, Finalize, finalize, FINALIZE, WORDS_6, WORDS_6)

// A Fortran subroutine has no result, and its caller ignores the one given here.
#define DECLARE(name, server, is_fortran, words) uintptr_t name(words(uintptr_t));
EVERY_ENTRY(DECLARE)

#endif
