// The command line.
#ifndef ANALYTICS_OPTIONS_H
#define ANALYTICS_OPTIONS_H

#include <cstdint>
#include <string>
#include <vector>

struct Options {
  char *graph_file = nullptr;
  char *part_file = nullptr;
  std::vector<std::string> analytics; // empty for all
  std::string output_prefix;
  bool has_root = false;
  uint64_t root = 0;
  uint64_t iterations = 20;
  bool wide_ids = false;
  bool verbose = false;
  bool help = false;
};

extern const char *const usage;

// Throws std::invalid_argument.
Options parse_options(int argc, char **argv);

#endif
