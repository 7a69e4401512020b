// How far this process's resident size rises during a call.
#ifndef GRAPHCOMM_PEAK_MEMORY_H
#define GRAPHCOMM_PEAK_MEMORY_H

#include <malloc.h>

#include "check.h"

static inline double peak_mebibytes(void) {
  FILE *status = fopen("/proc/self/status", "r");
  REQUIRE(status);
  double kibibytes = 0;
  for (char line[256]; fgets(line, sizeof line, status);)
    if (strncmp(line, "VmHWM:", 6) == 0) kibibytes = strtod(line + 6, NULL);
  fclose(status);
  return kibibytes / 1024;
}

// Gives freed memory back, lowers the peak to what is left, and returns that in MiB.
static inline double reset_peak(void) {
  malloc_trim(0);
  FILE *control = fopen("/proc/self/clear_refs", "w");
  REQUIRE(control && fputs("5", control) >= 0 && fclose(control) == 0);
  return peak_mebibytes();
}

#endif
