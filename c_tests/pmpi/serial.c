// A module that uses the serial solver, and no MPI.
#include <stdio.h>

#include "solver.h"

int main(void) {
  int result = 0, error = 0;
  solve(&result, &error);
  printf("%d %d\n", result, error);
  return result != 42 || error != 7;
}
