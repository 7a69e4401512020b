/* The functions of HPCGraph's util module. */
#include "forward.h"

HIDDEN void throw_err(const char *message) { graphcomm_hpc_throw_err(message); }
HIDDEN void OVERLOAD(throw_err, throw_err_task)(const char *message, int32_t task) {
  graphcomm_hpc_throw_err_task(message, task);
}
HIDDEN void OVERLOAD(throw_err, throw_err_thread)(const char *message, int32_t task,
                                                  int32_t thread) {
  graphcomm_hpc_throw_err_thread(message, task, thread);
}
HIDDEN void quicksort_dec(uint64_t *keys, uint64_t *values, int64_t first, int64_t last) {
  graphcomm_hpc_quicksort_dec(keys, values, first, last);
}
HIDDEN uint64_t *str_to_array(char *list, uint64_t *count) {
  return graphcomm_hpc_str_to_array(list, count);
}
