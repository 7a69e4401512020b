// Builders written the way MPIBlib's are: against its header, with unqualified names.
#include "comm_tree.hpp"

namespace MPIB {
namespace BRSG {
using namespace comm_tree;

int bytes_seen;

// A heap in which ranks descend from the root, so that subtrees are not runs of ranks.
class Backward_builder {
public:
  void build(int size, int root, int rank, int count, Graph &g, Vertex &r, Vertex &u, Vertex &v) {
    bytes_seen = count;
    deque<pair<Vertex, int>> placed;
    for (int position = 0; position < size; position++) {
      placed.push_back(make_pair(add_vertex(g), (root + size - position) % size));
      put(vertex_index, g, placed.back().first, placed.back().second);
      if (placed.back().second == rank) v = placed.back().first;
      if (position == 0) continue;
      pair<Edge, bool> added = add_edge(placed[(position - 1) / 2].first, placed.back().first, g);
      if (placed.back().second == rank) u = source(added.first, g);
    }
    r = placed.front().first;
  }
};

enum Flaw { EMPTY, EXTRA_VERTEX, EXTRA_RANK, EXTRA_EDGE, BAD_INDEX, FLAWS };

struct Flawed_builder {
  int flaw;
  void build(int size, int root, int rank, int count, Graph &g, Vertex &r, Vertex &u, Vertex &v) {
    if (flaw == EMPTY) return;
    Backward_builder().build(size + (flaw == EXTRA_RANK), root, rank, count, g, r, u, v);
    if (flaw == EXTRA_VERTEX) put(vertex_index, g, add_vertex(g), root);
    if (flaw == EXTRA_EDGE) add_edge(r, r, g);
    if (flaw == BAD_INDEX) put(vertex_index, g, r, size);
  }
};

} // namespace BRSG
} // namespace MPIB

#include <graphcomm/mpib_tree.hpp>

#include "fronts.h"
#include "printed.h"

using namespace MPIB::BRSG;

template <typename Builder> static void run_at_every_root(const char *name, MPI_Op join) {
  for (int root = 0; root < check_size(); root++) {
    for (MPIB_child_traverse_order order : {L2R, R2L}) {
      check_case("%s, root %d, order %d", name, root, order);
      int own = check_rank() + 1, result = 0;
      CHECK_OK(MPIB_Reduce_tree_algorithm(Builder(), order, &own, &result, 1, MPI_INT, join, root,
                                          MPI_COMM_WORLD));
      CHECK_OK(
          MPIB_Bcast_tree_algorithm(Builder(), order, &result, 1, MPI_INT, root, MPI_COMM_WORLD));
      CHECK_EQ(result, digits_up_to(check_size()));
    }
  }
}

template <typename Builder> static int broadcast(Builder builder, int count, int root) {
  int values[3] = {};
  return MPIB_Bcast_tree_algorithm(builder, R2L, values, count, MPI_INT, root, MPI_COMM_WORLD);
}

static void refuse_bad_input() {
  for (int flaw = 0; flaw < FLAWS; flaw++) {
    check_case("flaw %d", flaw);
    CHECK_EQ(broadcast(Flawed_builder{flaw}, 1, 0), MPI_ERR_TOPOLOGY);
  }
  bytes_seen = -1;
  CHECK_EQ(broadcast(Backward_builder(), 1, check_size()), MPI_ERR_ROOT);
  CHECK_EQ(broadcast(Backward_builder(), -1, 0), MPI_ERR_COUNT);
  CHECK_EQ(bytes_seen, -1);
}

static void pass_bytes_to_the_builder() {
  check_case("bytes");
  CHECK_OK(broadcast(Backward_builder(), 3, 0));
  CHECK_EQ(bytes_seen, 12);
  MPI_Datatype wide;
  MPI_Type_create_resized(MPI_INT, 0, MPI_Aint(3) << 30, &wide);
  MPI_Type_commit(&wide);
  int value = 0;
  CHECK_OK(MPIB_Bcast_tree_algorithm(Backward_builder(), L2R, &value, 1, wide, 0, MPI_COMM_WORLD));
  CHECK_EQ(bytes_seen, INT_MAX);
  MPI_Type_free(&wide);
}

// The template prints through cout, and the C call through C's stdout.
static void print_alike() {
  check_case("verbose");
  int value = 0, root = check_size() / 2;
  printed by_template, by_call;
  mpib_coll_verbose = 1;
  printed_begin(&by_template);
  cout << "<";
  CHECK_OK(broadcast(Binomial_builder(), 1, root));
  printf(">");
  printed_end(&by_template);
  printed_begin(&by_call);
  cout << "<";
  CHECK_OK(MPIB_Bcast_binomial(&value, 1, MPI_INT, root, MPI_COMM_WORLD));
  cout << ">";
  mpib_coll_verbose = 0;
  CHECK(string(printed_end(&by_call)) == by_template.text);
  CHECK_CONTAINS(by_call.text, check_rank() == root ? "<digraph G {\n" : "<>");
  if (check_size() == 7 && check_rank() == root)
    CHECK_CONTAINS(by_call.text, "{\n3;\n4;\n5;\n6;\n0;\n1;\n2;\n"
                                 "3->4 ;\n3->6 ;\n4->5 ;\n6->0 ;\n6->1 ;\n1->2 ;\n}\n>");
}

int main(int argc, char **argv) try {
  MPI_Init(&argc, &argv);
  MPI_Op join;
  MPI_Op_create(join_digits, 0, &join);
  run_at_every_root<Backward_builder>("backward", join);
  run_at_every_root<Flat_builder>("flat", join);
  run_at_every_root<Chain_builder>("chain", join);
  run_at_every_root<Binary_builder>("binary", join);
  run_at_every_root<Binomial_builder>("binomial", join);
  MPI_Op_free(&join);
  refuse_bad_input();
  pass_bytes_to_the_builder();
  print_alike();
  return check_finish();
} catch (...) {
  return CHECK_FAILED;
}
