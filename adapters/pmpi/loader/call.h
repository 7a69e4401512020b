// What the loader hands to a server, before the program's own arguments.
#ifndef PMPI_CALL_H
#define PMPI_CALL_H

#include <stdint.h>

enum { MOST_ARGUMENTS = 10 };

// It begins as a graphcomm_detail_next does, whose header needs an MPI.
struct call {
  // Calls `next` with the arguments.
  int (*pass)(const struct call *call);
  void *next;
  uintptr_t arguments[MOST_ARGUMENTS];
};

#endif
