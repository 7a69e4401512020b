// The command line of graphcomm-analytics.
#ifndef ANALYTICS_OPTIONS_H
#define ANALYTICS_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { BFS, SSSP, PAGERANK, WCC, CDLP, LCC, LOUVAIN, KERNELS } kernel;

typedef struct {
  kernel kernel;
  const char *name, *input, *output;
  const char *columns[3];  // of the source, the target and the weight; null unless chosen
  const char *source_name; // with --names
  uint64_t source;
  double damping, tolerance;
  int iterations;
  bool has_source, has_names, is_undirected, wants_help, wants_version;
  char mistake[512]; // empty unless the command line is wrong
} options;

extern const char usage[];

// `argv` is main's. The value of --columns is cut up in place.
options parse_options(char **argv);

#endif
