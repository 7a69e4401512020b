// Preloaded into MPICH test runs. MPICH polls UCX without ever yielding, so with more ranks than
// cores each message would cost a whole time slice.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>

typedef unsigned (*progress_function)(void *worker);

unsigned ucp_worker_progress(void *worker) {
  static _Atomic progress_function progress;
  if (!progress) {
    // Not RTLD_NEXT, which misses a UCX that came in through dlopen, as in a JVM.
    void *ucx = dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD);
    progress = (progress_function)dlsym(ucx, "ucp_worker_progress");
  }
  unsigned events = progress(worker);
  if (events == 0) sched_yield();
  return events;
}
