// Every check of the collectives in one launch. The argument is the number of random trials.
#include "fronts.h"

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (check_size() > 9) return check_skip("joining digits needs at most 9 ranks");
  check_cases();
  check_mistakes();
  check_repeats();
  check_operations();
  check_properties(argc > 1 ? (int)strtol(argv[1], NULL, 10) : 150);
  return check_finish();
}
