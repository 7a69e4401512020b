/* Generated from src/compat/aml by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_AML_H
#define GRAPHCOMM_GENERATED_AML_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * What the inline `aml_send` reads. With no ranks, it leaves every message to the library.
 */
typedef struct graphcomm_aml_view {
  void *lanes;
  /**
   * For each rank, the size of the messages that may be appended, times 2^32, plus their id.
   */
  const uint64_t *kinds;
  size_t ranks;
} graphcomm_aml_view;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Collective. The part of `aml_init` that follows `MPI_Init`.
 *
 * # Safety
 * `view` is a place for the result. The two counters last until `MPI_Finalize`.
 */
void graphcomm_aml_init(struct graphcomm_aml_view *view,
                        uint64_t *bytes_sent,
                        uint64_t *bytes_received);

/**
 * Collective. Returns when all earlier messages are handled, on all ranks.
 */
void graphcomm_aml_barrier(void);

/**
 * Collective. A barrier, after which messages with this id go to `handler`.
 *
 * # Safety
 * `handler` stays valid until another is registered for the id.
 */
void graphcomm_aml_register_handler(void (*handler)(int from, void *data, int size), int id);

/**
 * Local. Copies a message of 0 to 32,763 bytes, for the handler with this id on rank `to`.
 *
 * # Safety
 * `data` has `size` bytes.
 */
void graphcomm_aml_send(const void *data, int id, int size, int to);

/**
 * This rank, in the world.
 */
int graphcomm_aml_my_pe(void);

/**
 * The size of the world.
 */
int graphcomm_aml_n_pes(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_AML_H */
