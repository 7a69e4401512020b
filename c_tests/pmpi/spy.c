#define _GNU_SOURCE
#include "spy.h"

#include <dlfcn.h>

static _Thread_local long wrapped, direct;
static _Atomic long set_ups;

long spy_passed(void) { return wrapped + direct; }
long spy_wrapped(void) { return wrapped; }
long spy_set_ups(void) { return set_ups; }

#define COUNTED(counter, name, parameters, ...)                                                    \
  int name parameters {                                                                            \
    static __typeof__(name) *_Atomic next;                                                         \
    if (!next) next = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                 \
    (counter)++;                                                                                   \
    return next(__VA_ARGS__);                                                                      \
  }
// Open MPI's Fortran bindings call the second name.
#define BOTH(name, ...)                                                                            \
  COUNTED(wrapped, MPI_##name, __VA_ARGS__) COUNTED(direct, PMPI_##name, __VA_ARGS__)
#define UNIFORM(name, count)                                                                       \
  BOTH(name,                                                                                       \
       (const void *a, count b, MPI_Datatype c, void *d, count e, MPI_Datatype f, MPI_Comm g), a,  \
       b, c, d, e, f, g)
#define VARIED(name, count, place)                                                                 \
  BOTH(name,                                                                                       \
       (const void *a, const count b[], const place c[], MPI_Datatype d, void *e, const count f[], \
        const place g[], MPI_Datatype h, MPI_Comm i),                                              \
       a, b, c, d, e, f, g, h, i)
#define WITH_COUNTS(form, count, place)                                                            \
  UNIFORM(Allgather##form, count)                                                                  \
  UNIFORM(Alltoall##form, count)                                                                   \
  UNIFORM(Neighbor_alltoall##form, count)                                                          \
  VARIED(Alltoallv##form, count, place)                                                            \
  VARIED(Neighbor_alltoallv##form, count, place)                                                   \
  BOTH(Allgatherv##form,                                                                           \
       (const void *a, count b, MPI_Datatype c, void *d, const count e[], const place f[],         \
        MPI_Datatype g, MPI_Comm h),                                                               \
       a, b, c, d, e, f, g, h)                                                                     \
  BOTH(Bcast##form, (void *a, count b, MPI_Datatype c, int d, MPI_Comm e), a, b, c, d, e)          \
  BOTH(Allreduce##form, (const void *a, void *b, count c, MPI_Datatype d, MPI_Op e, MPI_Comm f),   \
       a, b, c, d, e, f)                                                                           \
  BOTH(Reduce##form,                                                                               \
       (const void *a, void *b, count c, MPI_Datatype d, MPI_Op e, int f, MPI_Comm g), a, b, c, d, \
       e, f, g)

WITH_COUNTS(, int, int)
#if MPI_VERSION >= 4
WITH_COUNTS(_c, MPI_Count, MPI_Aint)
#endif
BOTH(Barrier, (MPI_Comm a), a)
COUNTED(set_ups, MPI_Comm_create, (MPI_Comm a, MPI_Group b, MPI_Comm *c), a, b, c)
