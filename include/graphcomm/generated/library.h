/* Generated from src/abi/library by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_LIBRARY_H
#define GRAPHCOMM_GENERATED_LIBRARY_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_LIBRARY_H */
