// Runs the groups that are named on the command line.
#include "suite.h"

int procid, nprocs;
bool verbose, debug, verify, output;

static const struct {
  const char *name;
  void (*run)(void);
} groups[] = {
    {"layouts", test_layouts},      {"map", test_map},
    {"utilities", test_utilities},  {"buffers", test_buffers},
    {"exchanges", test_exchanges},  {"faults", test_faults},
    {"random", test_random_graphs}, {"large", test_large_graphs},
    {"edits", test_edits},          {"printing", test_printing},
    {"leaks", test_leaks},          {"leaks_at_length", test_leaks_at_length},
    {"wide_ids", test_wide_ids},
};

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  procid = check_rank();
  nprocs = check_size();
  for (int i = 1; i < argc; i++) {
    size_t group = 0;
    while (group < COUNT_OF(groups) && strcmp(groups[group].name, argv[i]) != 0) group++;
    check_case("%s", argv[i]);
    REQUIRE(group < COUNT_OF(groups));
    groups[group].run();
  }
  return check_finish();
}
