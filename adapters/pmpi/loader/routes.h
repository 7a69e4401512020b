// Where a call of one of our exported names goes.
#ifndef PMPI_ROUTES_H
#define PMPI_ROUTES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

struct route {
  // It holds for the callers at these addresses.
  uintptr_t start, end;
  // What they would have reached without this library.
  void *next;
  // Null if their calls go straight there.
  void *server;
  const struct route *older;
};

struct entry {
  const char *name, *server;
  bool is_fortran;
  const struct route *_Atomic routes;
};

// Every exported name, and then null.
extern struct entry *const entries[];

const struct route *add_route(struct entry *entry, const void *caller);

static inline const struct route *route_of(struct entry *entry, const void *caller) {
  const struct route *route = atomic_load_explicit(&entry->routes, memory_order_acquire);
  while (route && ((uintptr_t)caller < route->start || (uintptr_t)caller >= route->end))
    route = route->older;
  return route ? route : add_route(entry, caller);
}

// A function of the program's MPI, wherever that is loaded. Ends the process if there is none.
void *mpi_function(const char *name);
// Our substitute for a function that only newer MPIs have, or null.
void *substitute_for(const char *name);

#pragma GCC visibility pop

#endif
