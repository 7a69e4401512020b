// LibNBC's neighbour queries. They return NBC_OK, NBC_INVALID_PARAM or NBC_INVALID_TOPOLOGY_COMM.
//
// Open MPI has internal functions of these names, whose calls a shared library that exported them
// would capture. So the labels below send each call to a symbol of ours, and a program may still
// repeat the prototypes. One that has only its own prototypes gets hidden forwarders.
#ifndef GRAPHCOMM_NBC_H
#define GRAPHCOMM_NBC_H

#include "generated/neighbors.h"

#ifdef __cplusplus
extern "C" {
#endif

int NBC_Comm_neighbors_count(MPI_Comm comm, int *indegree, int *outdegree,
                             int *weighted) __asm__("graphcomm_nbc_neighbors_count");

int NBC_Comm_neighbors(MPI_Comm comm, int maxindegree, int sources[], int sourceweights[],
                       int maxoutdegree, int destinations[],
                       int destweights[]) __asm__("graphcomm_nbc_neighbors");

#ifdef __cplusplus
}
#endif

#endif
