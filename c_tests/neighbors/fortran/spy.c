// Stands between the Fortran adapter and graphcomm, and counts the calls that pass.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <graphcomm/graphcomm.h>

static int calls;

// How many there were since the last time.
int spy_take_calls(void) {
  int seen = calls;
  calls = 0;
  return seen;
}

#define PASS_ON(name) (calls++, (__typeof__(name) *)dlsym(RTLD_NEXT, #name))

int graphcomm_dist_graph_neighbors_count(MPI_Comm comm, int *in, int *out, int *weighted) {
  return PASS_ON(graphcomm_dist_graph_neighbors_count)(comm, in, out, weighted);
}

int graphcomm_dist_graph_neighbors(MPI_Comm comm, int in, int *from, int *from_weights, int out,
                                   int *to, int *to_weights) {
  return PASS_ON(graphcomm_dist_graph_neighbors)(comm, in, from, from_weights, out, to, to_weights);
}
