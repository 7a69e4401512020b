// Creates, uses and frees a communicator's state, a tree and a discovery's results, round after
// round. Halo plans and HPCGraph's structs have such tests beside their others.
#include "../transport/ring.h"

enum { ROUNDS = 10000 };

static void use_communicator(int round, void *unused) {
  (void)unused;
  MPI_Comm ring = new_ring(MPI_COMM_WORLD);
  check_ring(ring, 1, round);
  MPI_Comm_free(&ring);
}

static void use_tree(int round, void *unused) {
  (void)unused;
  graphcomm_tree *tree;
  int root = round % check_size(), value = check_rank();
  CHECK_OK(graphcomm_tree_create_shape(GRAPHCOMM_TREE_BINOMIAL, check_size(), root, &tree));
  CHECK_OK(graphcomm_tree_bcast(tree, L2R, &value, 1, MPI_INT, MPI_COMM_WORLD));
  CHECK_EQ(value, root);
  CHECK_OK(graphcomm_tree_free(&tree));
}

static void use_discovery(int round, void *unused) {
  (void)unused;
  int next = (check_rank() + 1) % check_size(), arrivals, *sources, *records;
  REQUIRE(CHECK_OK(graphcomm_build_two_sided(MPI_COMM_WORLD, 1, MPI_INT, 1, &next, &round,
                                             &arrivals, &sources, &records)));
  CHECK(arrivals == 1 && records[0] == round);
  free(sources);
  free(records);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  CHECK(heap_settles(ROUNDS, use_tree, NULL));
  CHECK(heap_settles(ROUNDS, use_discovery, NULL));
  long rings = count_rings(), files = count_open_files();
  CHECK(heap_settles(ROUNDS, use_communicator, NULL));
  CHECK_EQ(count_rings(), rings);
  CHECK_EQ(count_open_files(), files);
  return check_finish();
}
