// Preloaded: counts the adapter's calls on their way into libgraphcomm.
#include <dlfcn.h>
#include <graphcomm/graphcomm.h>

long spied_calls;

#define FORWARD(name, ...)                                                                         \
  spied_calls++;                                                                                   \
  return ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))(__VA_ARGS__, options)
#define PARAMETERS                                                                                 \
  MPI_Comm comm, int count, MPI_Datatype datatype, int nto, const int *toranks,                    \
      const void *todata, int *nfrom, int **fromranks, void *fromdata
#define ARGUMENTS comm, count, datatype, nto, toranks, todata, nfrom, fromranks, fromdata
#define CALLBACKS graphcomm_two_sided_send send, graphcomm_two_sided_receive receive, void *state
#define OPTIONS const graphcomm_two_sided_options *options

int graphcomm_build_two_sided_with(PARAMETERS, OPTIONS) {
  FORWARD(graphcomm_build_two_sided_with, ARGUMENTS);
}

int graphcomm_build_two_sided_callbacks(PARAMETERS, int ntags, CALLBACKS, OPTIONS) {
  FORWARD(graphcomm_build_two_sided_callbacks, ARGUMENTS, ntags, send, receive, state);
}

int graphcomm_build_two_sided_requests(PARAMETERS, int ntags, MPI_Request **toreqs,
                                       MPI_Request **fromreqs, CALLBACKS, OPTIONS) {
  FORWARD(graphcomm_build_two_sided_requests, ARGUMENTS, ntags, toreqs, fromreqs, send, receive,
          state);
}
