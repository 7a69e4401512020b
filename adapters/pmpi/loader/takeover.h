// Loads graphcomm, but only for the MPI that it was built with.
#ifndef PMPI_TAKEOVER_H
#define PMPI_TAKEOVER_H

#include "routes.h"

#pragma GCC visibility push(hidden)

// An address in the MPI that `function` belongs to or is linked with. Null for a serial stand-in.
void *linked_mpi(const void *function);
// graphcomm's function for the calls of `entry` that would have gone to `next`, or null.
void *server_of(const struct entry *entry, const void *next);

#pragma GCC visibility pop

#endif
