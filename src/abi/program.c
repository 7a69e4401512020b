/* What the program may or may not define. Stable Rust has no weak references. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for the affinity calls */
#include <sched.h>
#include <stdbool.h>
#include <stddef.h>

#define OPTIONAL __attribute__((weak, visibility("default")))

extern int procid OPTIONAL, nprocs OPTIONAL;
extern bool verbose OPTIONAL, debug OPTIONAL, verify OPTIONAL, output OPTIONAL;

int omp_get_thread_num(void) OPTIONAL;
int omp_get_max_threads(void) OPTIONAL;
int omp_in_parallel(void) OPTIONAL;
int omp_get_num_places(void) OPTIONAL;
int omp_get_place_num_procs(int place) OPTIONAL;
void omp_get_place_proc_ids(int place, int *ids) OPTIONAL;

/* Any one of these names could be something else's. */
static bool has_hpcgraph_globals(void) {
  return &procid && &nprocs && &verbose && &debug && &verify && &output;
}

bool graphcomm_program_is_verbose(void) { return has_hpcgraph_globals() && verbose; }

bool graphcomm_program_is_debugging(void) { return has_hpcgraph_globals() && debug; }

int graphcomm_program_thread_number(void) { return omp_get_thread_num ? omp_get_thread_num() : 0; }

int graphcomm_program_thread_count(void) { return omp_get_max_threads ? omp_get_max_threads() : 0; }

bool graphcomm_program_is_in_parallel(void) { return omp_in_parallel && omp_in_parallel(); }

/* Under OMP_PROC_BIND a new thread inherits one core; give it all of OpenMP's places. */
void graphcomm_program_use_all_places(void) {
  if (!omp_get_num_places || !omp_get_place_num_procs || !omp_get_place_proc_ids) return;
  cpu_set_t cores;
  CPU_ZERO(&cores);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    int ids[CPU_SETSIZE];
    const int count = omp_get_place_num_procs(place);
    if (count > CPU_SETSIZE) return;
    omp_get_place_proc_ids(place, ids);
    for (int i = 0; i < count; ++i) CPU_SET(ids[i], &cores);
  }
  if (CPU_COUNT(&cores) > 0) sched_setaffinity(0, sizeof cores, &cores);
}
