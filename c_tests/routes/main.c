// Every family against a serial computation, on any number of ranks and however they lie on nodes.
//
//   routes_trials SEEDS [NAME...]
//
// Runs the named trials, or all, with each seed. Every other round of the shapes runs on two
// communicators whose ranks are shuffled. A name that starts with "-" leaves that trial out, and
// "-gaps" keeps to contiguous datatypes.
#include "trial.h"

static const struct {
  const char *name;
  void (*run)(const trial *);
} trials[] = {{"collectives", try_collectives},
              {"halo", try_halo},
              {"neighbors", try_neighbors},
              {"two_sided", try_two_sided},
              {"hpcgraph", try_hpcgraph},
              {"graph", try_graph},
              {"route", try_route},
              {"streams", try_streams},
              {"alltoall", try_alltoall},
              {"alltoallv", try_alltoallv},
              {"allreduce", try_allreduce},
              {"wrong_lengths", try_wrong_lengths}};

static bool is_left_out(char **names, const char *name) {
  for (; *names; names++)
    if (**names == '-' && strcmp(*names + 1, name) == 0) return true;
  return false;
}

static bool is_wanted(char **names, const char *name) {
  bool any_named = false;
  for (char **each = names; *each; each++) {
    if (strcmp(*each, name) == 0) return true;
    any_named |= **each != '-';
  }
  return !any_named && !is_left_out(names, name);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(argc > 1);
  rng_t rng = rng_seeded(check_rank());
  MPI_Comm shuffled;
  MPI_Comm_split(MPI_COMM_WORLD, check_rank() % 5 == 3, rng_between(&rng, 0, 1000), &shuffled);
  const uint64_t seeds = strtoull(argv[1], NULL, 10);
  for (uint64_t seed = 0; seed < seeds; seed++) {
    trial t = {.comm = seed / SHAPES % 2 ? shuffled : MPI_COMM_WORLD,
               .seed = seed,
               .has_gaps = !is_left_out(argv + 2, "gaps")};
    MPI_Comm_rank(t.comm, &t.rank);
    MPI_Comm_size(t.comm, &t.size);
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
      check_case("%s, seed %d", trials[i].name, (int)seed);
      if (is_wanted(argv + 2, trials[i].name)) trials[i].run(&t);
    }
  }
  MPI_Comm_free(&shuffled);
  return check_finish();
}
