/* Generated from src/abi/library by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_LIBRARY_H
#define GRAPHCOMM_GENERATED_LIBRARY_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * With `GRAPHCOMM_VERSION_MINOR` and `GRAPHCOMM_VERSION_PATCH`, the version of the headers.
 */
#define GRAPHCOMM_VERSION_MAJOR 0

#define GRAPHCOMM_VERSION_MINOR 3

#define GRAPHCOMM_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The version of the library that is running, as "major.minor.patch". Needs no MPI.
 */
const char *graphcomm_version(void);

/**
 * Why this thread's most recent failed call failed, or "" if none has. The library owns the
 * text, which lasts until the thread's next failure.
 */
const char *graphcomm_last_error(void);

/**
 * Prints `message` as a line on stderr, and ends every rank of the job with status 1. It first waits
 * for the launcher to read the line, which MPICH's may drop after a plain `MPI_Abort`. It also works
 * when MPI is not running.
 *
 * # Safety
 * `message` is null or a C string.
 */
void graphcomm_abort(const char *message);

/**
 * The wait of `graphcomm_abort`, for the Python package, whose jobs mpi4py ends.
 */
void graphcomm_detail_wait_until_read(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_LIBRARY_H */
