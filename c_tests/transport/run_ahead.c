// A rank that only sends cannot fill the memory of a slow rank that only receives.
#include <graphcomm/graphcomm.h>
#include <unistd.h>

#include "resources.h"

enum { CALLS = 500, DOUBLES = 16 << 10, MOST_GROWTH = 16 << 20 };

static double own[DOUBLES], total[DOUBLES];

// MPI takes in whatever arrives meanwhile, as it would in any call of the program's.
static void be_slow(void) {
  usleep(300);
  for (int turn = 0, found; turn < 100; turn++)
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

static void reduce(int call) {
  own[DOUBLES - 1] = call;
  CHECK_OK(graphcomm_reduce(own, total, DOUBLES, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD));
  if (check_rank() == 0) CHECK(total[DOUBLES - 1] == call * check_size());
}

static void broadcast(int call) {
  const int root = check_size() - 1;
  total[DOUBLES - 1] = check_rank() == root ? call : -1;
  CHECK_OK(graphcomm_bcast(total, DOUBLES, MPI_DOUBLE, root, MPI_COMM_WORLD));
  CHECK(total[DOUBLES - 1] == call);
}

static void check_bounded(const char *name, void (*run)(int call)) {
  check_case("%s", name);
  run(0);
  const long before = heap_in_use();
  long most = before;
  for (int call = 0; call < CALLS; call++) {
    if (check_rank() == 0) be_slow();
    run(call);
    const long now = call % 20 ? 0 : heap_in_use();
    most = now > most ? now : most;
  }
  CHECK(most - before < MOST_GROWTH);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  check_bounded("reduce", reduce);
  check_bounded("broadcast", broadcast);
  return check_finish();
}
