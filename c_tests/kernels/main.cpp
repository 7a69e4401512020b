// The kernels agree with serial ones: on small seeded graphs, on "large" ones that give every
// thread work, or on the public files in a given folder.
#include "inputs.h"

namespace {

// Deals the vertices out by their ids, so that no rank owns a range.
graphcomm_graph *scatter(graphcomm_graph *g) {
  int size;
  MPI_Comm_size(g->comm, &size);
  std::vector<int> owner(g->n_owned);
  for (int64_t v = 0; v < g->n_owned; v++) owner[v] = (int)(g->id[v] / 3 % size);
  graphcomm_graph *moved;
  REQUIRE(CHECK_OK(graphcomm_graph_repartition(g, owner.data(), &moved)));
  CHECK_OK(graphcomm_graph_free(&g));
  return moved;
}

void check_shape(MPI_Comm comm, Shape shape, uint64_t scale, int variant) {
  int ranks;
  MPI_Comm_size(comm, &ranks);
  rng_t rng = rng_seeded(100 * ranks + shape);
  const Input input = make_input(shape, scale, variant & 1, &rng);
  const std::string name = "shape " + std::to_string(shape) + " on " + std::to_string(ranks);
  const Maker make = [&](unsigned options) {
    graphcomm_graph *g = create(comm, input, options);
    return variant % 5 == 0 ? scatter(g) : g;
  };
  check_kernels(name, input, variant & 2, variant % 3 == 0, make);
  check_case("building blocks on %s", name.c_str());
  check_building_blocks(comm, input, variant, make);
  check_case("louvain on %s", name.c_str());
  if (scale == 1 ? variant % 3 == 1 : shape == GRID) check_louvain(comm, input, variant);
}

void check_seeded_graphs() {
  on_every_count([](MPI_Comm comm, int ranks) {
    for (int shape = 0; shape < SHAPES; shape++) check_shape(comm, (Shape)shape, 1, ranks + shape);
    if (ranks == 2 || ranks == 7) check_planted_communities(comm, 34, ranks % 2);
    if (ranks == 5) check_merging_in_advance(comm, true);
  });
  check_bad_input();
}

// The first rank works alone, and the others together.
void check_large_graphs() {
  MPI_Comm comm;
  MPI_Comm_split(MPI_COMM_WORLD, check_rank() == 0, 0, &comm);
  const int other = check_rank() == 0 ? 0 : 2;
  check_shape(comm, SKEWED, 200, 1 + other);
  check_shape(comm, GRID, 200, 6 - other);
  check_planted_communities(comm, 200, other);
  check_merging_in_advance(comm, false);
  MPI_Comm_free(&comm);
}

void check_public_graphs(const std::string &folder) {
  for (const char *name :
       {"wiki-Vote.txt", "foodweb-baydry.konect", "GD01_b.mtx", "chesapeake.mtx", "power.graph"}) {
    const std::string path = folder + "/" + name;
    const Input input = read_input(path);
    for (bool undirected : {false, true})
      check_kernels(name, input, undirected, false, [&](unsigned options) {
        graphcomm_graph *g;
        REQUIRE(CHECK_OK(graphcomm_graph_load(MPI_COMM_WORLD, path.c_str(), options, &g)));
        return g;
      });
  }
}

} // namespace

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  if (argc == 1)
    check_seeded_graphs();
  else if (strcmp(argv[1], "large") == 0)
    check_large_graphs();
  else
    check_public_graphs(argv[1]);
  return check_finish();
}
