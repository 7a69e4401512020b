// The library, its headers and its CMake package (the argument) agree on the version.
#include <graphcomm/graphcomm.h>

#include "check.h"

int main(int argc, char **argv) {
  const char *before_init = graphcomm_version();
  MPI_Init(&argc, &argv);
  REQUIRE(argc == 2);
  char from_macros[64];
  snprintf(from_macros, sizeof from_macros, "%d.%d.%d", GRAPHCOMM_VERSION_MAJOR,
           GRAPHCOMM_VERSION_MINOR, GRAPHCOMM_VERSION_PATCH);
  CHECK(strcmp(before_init, from_macros) == 0);
  CHECK(strcmp(graphcomm_version(), argv[1]) == 0);
  CHECK(strcmp(graphcomm_last_error(), "") == 0);
  return check_finish();
}
