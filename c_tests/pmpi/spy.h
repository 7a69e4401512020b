// Tells whether calls were taken over, by counting those that reach MPI. It is a profiler that
// lies between the library and MPI.
#ifndef PMPI_SPY_H
#define PMPI_SPY_H

#include "check.h"

// This thread's collective calls that have reached MPI, those of a set-up included.
long spy_passed(void);
// Those that came by the name without the P, as they do without the library.
long spy_wrapped(void);
// The communicators that graphcomm has asked MPI for.
long spy_set_ups(void);
// Collective. Makes enough calls for `comm` to be set up on trust.
static inline void spy_warm_up(MPI_Comm comm) {
  for (int i = 0; i < 8; i++) MPI_Barrier(comm);
}

static inline int class_of(int code) {
  MPI_Error_class(code, &code);
  return code;
}

#define CHECK_ROUTE(call, is_taken)                                                                \
  do {                                                                                             \
    const long before = spy_passed();                                                              \
    CHECK_OK(call);                                                                                \
    CHECK_EQ(spy_passed() - before, !(is_taken));                                                  \
  } while (0)

#endif
