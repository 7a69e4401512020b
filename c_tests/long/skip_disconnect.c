// Preloaded into MPICH runs over TCP, where even an empty program hangs in MPICH 4.0's
// MPI_Finalize: ranks that have disconnected wait in the launcher's barrier and stop answering
// those that have not (github.com/pmodels/mpich/pull/6596). The connections close at exit instead.
#include <stddef.h>

void *ucp_disconnect_nb(void *endpoint) {
  (void)endpoint;
  return NULL;
}
