/* Graph500's active messages, on graphcomm's streams. Put this folder on the include path in place
 * of the original's, and link with -lgraphcomm in place of aml.c.
 *
 * A program that reads nbytes_sent or nbytes_rcvd declares them itself, with any type of 64 bits.
 */
#ifndef GRAPHCOMM_AML_H
#define GRAPHCOMM_AML_H

#include "../mpi_check.h"

#include "../detail/aml_inline.h"
#include "../generated/collectives.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Calls MPI_Init, and returns what that does. */
int aml_init(int *argc, char ***argv);
/* A barrier, and then MPI_Finalize. */
void aml_finalize(void);
/* Collective. Returns when all earlier messages are handled, on all ranks. */
void aml_barrier(void);
/* Collective. A barrier, after which messages with this id, from 0 to 255, go to the handler.
 * An id may be registered again. A handler may write to its data, which is aligned to 4 bytes, and
 * to 8 if its size is a multiple of 8. */
void aml_register_handler(void (*handler)(int from, void *data, int size), int id);
/* Copies a message of 0 to 32,763 bytes. It may be handled as late as the next barrier, even
 * if it is for the sender. One id may get several sizes, but sends are fastest when those to one
 * rank repeat their id and size. */
void aml_send(void *data, int id, int size, int to);
/* This rank in the world. The macro `my_pe` names it too. */
int aml_my_pe(void);

/* The size of the world. The macro `num_pes` names it too. */
int aml_n_pes(void);

GRAPHCOMM_DETAIL_INLINE void aml_send(void *data, int id, int size, int to) {
  graphcomm_detail_aml_send(data, id, size, to);
}

#ifdef __cplusplus
}
#endif

#define my_pe aml_my_pe
#define num_pes aml_n_pes
/* The seconds of `MPI_Wtime`. */
#define aml_time() MPI_Wtime()

#define GRAPHCOMM_DETAIL_AML_REDUCE(p, op)                                                         \
  graphcomm_allreduce(MPI_IN_PLACE, p, 1, MPI_LONG_LONG, op, MPI_COMM_WORLD)
/* Collective. Sums one `long long` in place over the world. `aml_long_allmin` and `aml_long_allmax`
 * are alike. */
#define aml_long_allsum(p) GRAPHCOMM_DETAIL_AML_REDUCE(p, MPI_SUM)
#define aml_long_allmin(p) GRAPHCOMM_DETAIL_AML_REDUCE(p, MPI_MIN)
#define aml_long_allmax(p) GRAPHCOMM_DETAIL_AML_REDUCE(p, MPI_MAX)

#endif
