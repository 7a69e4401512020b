// The adapter `scotch` gives even parts with a short boundary, for graphs of every kind.
#include <algorithm>
#include <numeric>

#include "inputs.h"

namespace {

struct Quality {
  int64_t cut, largest;
};

// Frees the graph.
Quality partition(graphcomm_graph *g, double imbalance) {
  std::vector<int> owner(g->n_owned, -1), again(g->n_owned, -2);
  REQUIRE(CHECK_OK(graphcomm_graph_partition(g, imbalance, owner.data())));
  CHECK_OK(graphcomm_graph_partition(g, imbalance, again.data()));
  CHECK(owner == again);
  graphcomm_graph *moved;
  REQUIRE(CHECK_OK(graphcomm_graph_repartition(g, owner.data(), &moved)));
  const uint32_t *first = moved->out.neighbor, *end = first + moved->out.start[moved->n_owned];
  Quality it = {std::count_if(first, end, [&](uint32_t u) { return u >= moved->n_owned; }),
                moved->n_owned};
  MPI_Allreduce(MPI_IN_PLACE, &it.cut, 1, MPI_INT64_T, MPI_SUM, moved->comm);
  MPI_Allreduce(MPI_IN_PLACE, &it.largest, 1, MPI_INT64_T, MPI_MAX, moved->comm);
  CHECK_OK(graphcomm_graph_free(&g));
  CHECK_OK(graphcomm_graph_free(&moved));
  return it;
}

// Strips would cut `side` edges between each two ranks.
void check_mesh(MPI_Comm comm, int ranks, unsigned options) {
  const uint64_t side = 60;
  std::vector<uint64_t> id(side * side);
  std::iota(id.begin(), id.end(), 0);
  rng_t rng = rng_seeded(ranks);
  for (size_t v = 1; v < id.size(); v++) std::swap(id[v], id[rng_below(&rng, v + 1)]);
  Input input;
  for (uint64_t v = 0; v < id.size(); v++) {
    if ((v + 1) % side) input.add(id[v], id[v + 1], 1);
    if (v + side < id.size()) input.add(id[v], id[v + side], 1);
  }
  check_case("a mesh on %d ranks, with options %u", ranks, options);
  const Quality it = partition(create(comm, input, options), 0.05);
  const int64_t directions = options & GRAPHCOMM_GRAPH_UNDIRECTED ? 2 : 1;
  CHECK(it.cut / directions <= (int64_t)side * (ranks - 1) * 3 / 2);
  CHECK((double)it.largest <= 1.05 * (double)id.size() / ranks + 1);
}

void check_shapes(MPI_Comm comm, int ranks) {
  for (int shape = 0; shape < SHAPES; shape++) {
    check_case("shape %d on %d ranks", shape, ranks);
    rng_t rng = rng_seeded(100 * ranks + shape);
    const Input input = make_input((Shape)shape, 1, shape % 2, &rng);
    const unsigned options = (ranks + shape) % 2 ? GRAPHCOMM_GRAPH_UNDIRECTED : 0;
    const Quality it = partition(create(comm, input, options), 0.1);
    CHECK((double)it.largest <= 1.1 * (double)input.vertices.size() / ranks + 2);
  }
}

void check_mistakes() {
  Input input;
  for (uint64_t v = 0; v < 50; v++) input.add(v, v + 1, 1);
  graphcomm_graph *g = create(MPI_COMM_WORLD, input, 0);
  int owner[64];
  refused(graphcomm_graph_partition(g, -1, owner), MPI_ERR_ARG,
          "graphcomm_graph_partition: imbalance is -1");
  refused(graphcomm_graph_partition(g, check_rank(), owner), MPI_ERR_ARG, "values for imbalance");
  refused(graphcomm_graph_partition(g, 0.1, check_rank() ? owner : nullptr), MPI_ERR_ARG,
          "new_owner is null");
  CHECK_OK(graphcomm_graph_free(&g));
}

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  on_every_count([](MPI_Comm comm, int ranks) {
    check_mesh(comm, ranks, ranks % 2 ? 0 : GRAPHCOMM_GRAPH_UNDIRECTED | SIMPLE);
    check_shapes(comm, ranks);
  });
  check_mistakes();
  return check_finish();
}
