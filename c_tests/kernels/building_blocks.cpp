// The calls that programs write their own kernels with, each beside a serial computation.
#include <algorithm>
#include <map>

#include "inputs.h"

namespace {

int rank_in(MPI_Comm comm) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int size_of(MPI_Comm comm) {
  int size;
  MPI_Comm_size(comm, &size);
  return size;
}

uint64_t mix(uint64_t a, uint64_t b) {
  rng_t rng = rng_seeded(a * 31 + b);
  return rng_next(&rng);
}

// The ids that a rank names: some often, and on every third rank none.
std::vector<uint64_t> named_by(int rank, const std::vector<uint64_t> &all, size_t count) {
  std::vector<uint64_t> ids;
  rng_t rng = rng_seeded(rank);
  while (ids.size() < count && !all.empty() && rank % 3 != 1)
    ids.push_back(all[rng_below(&rng, rng_below(&rng, all.size()) + 1)]);
  return ids;
}

// The function x -> a * x + b, with a gap that the datatype leaves out. Composing these is
// associative, and shows any change of order.
struct Affine {
  uint64_t a, gap, b;
};

void then(Affine first, Affine *second) {
  second->b += second->a * first.b;
  second->a *= first.a;
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the signature.
void compose(void *left, void *right, int *count, MPI_Datatype * /*type*/) {
  for (int i = 0; i < *count; i++)
    then(static_cast<Affine *>(left)[i], static_cast<Affine *>(right) + i);
}

// `value` gives what a rank pushes at a position, and `fold` applies it to an entry.
template <class T, class Value, class Fold>
void check_push(const graphcomm_graph *g, const std::vector<uint64_t> &all, size_t count,
                MPI_Datatype type, MPI_Op op, Value value, Fold fold) {
  std::vector<T> owned, expected, values;
  for (int64_t v = 0; v < g->n_owned; v++) owned.push_back(value(-1, g->id[v]));
  expected = owned;
  for (int rank = 0; rank < size_of(g->comm); rank++) {
    const std::vector<uint64_t> ids = named_by(rank, all, count);
    for (size_t i = 0; i < ids.size(); i++) {
      const int64_t v = graphcomm_graph_find(g, ids[i]);
      if (v >= 0 && v < g->n_owned) fold(&expected[v], value(rank, i));
      if (rank == rank_in(g->comm)) values.push_back(value(rank, i));
    }
  }
  const std::vector<uint64_t> ids = named_by(rank_in(g->comm), all, count);
  CHECK_OK(graphcomm_graph_push(g, type, op, ids.size(), ids.data(), values.data(), owned.data()));
  CHECK_BYTES(owned.data(), expected.data(), owned.size() * sizeof(T));
}

void check_pushes(const graphcomm_graph *g, const std::vector<uint64_t> &all, size_t count) {
  auto number = [](int rank, uint64_t i) { return mix(rank, i); };
  check_push<uint64_t>(g, all, count, MPI_UINT64_T, MPI_SUM, number,
                       [](uint64_t *entry, uint64_t value) { *entry += value; });
  check_push<uint64_t>(g, all, count, MPI_UINT64_T, MPI_REPLACE, number,
                       [](uint64_t *entry, uint64_t value) { *entry = value; });

  typedef std::pair<float, float> Two;
  MPI_Datatype two, affine;
  MPI_Op op;
  MPI_Type_contiguous(2, MPI_FLOAT, &two);
  MPI_Type_vector(2, 1, 2, MPI_UINT64_T, &affine);
  MPI_Type_commit(&two);
  MPI_Type_commit(&affine);
  MPI_Op_create(compose, 0, &op);
  check_push<Two>(
      g, all, count, two, MPI_MIN,
      [](int rank, uint64_t i) { return Two(mix(rank, i) % 999, mix(i, rank) % 999); },
      [](Two *entry, Two value) {
        *entry = {std::min(entry->first, value.first), std::min(entry->second, value.second)};
      });
  check_push<Affine>(
      g, all, count, affine, op,
      [](int rank, uint64_t i) {
        return Affine{mix(rank, i) | 1, (uint64_t)rank, mix(i, rank)};
      },
      [](Affine *entry, Affine value) {
        then(*entry, &value);
        *entry = {value.a, entry->gap, value.b};
      });
  MPI_Op_free(&op);
  MPI_Type_free(&two);
  MPI_Type_free(&affine);
}

void check_owners(const graphcomm_graph *g, const std::vector<uint64_t> &all) {
  std::vector<int> expected(all.size());
  auto place = [&](uint64_t id) {
    return std::lower_bound(all.begin(), all.end(), id) - all.begin();
  };
  for (int64_t v = 0; v < g->n_owned; v++) expected[place(g->id[v])] = rank_in(g->comm);
  MPI_Allreduce(MPI_IN_PLACE, expected.data(), (int)all.size(), MPI_INT, MPI_SUM, g->comm);
  const std::vector<uint64_t> ids = named_by(rank_in(g->comm), all, 300);
  std::vector<int> owner(ids.size(), -1);
  CHECK_OK(graphcomm_graph_owners(g, ids.size(), ids.data(), owner.data()));
  for (size_t i = 0; i < ids.size(); i++) CHECK_EQ(owner[i], expected[place(ids[i])]);
}

typedef std::map<uint64_t, std::map<uint64_t, double>> Matrix;

void check_rows(const graphcomm_graph *g, const graphcomm_rows &rows, Matrix expected,
                double tolerance) {
  for (int64_t v = 0; v < g->n_owned; v++) {
    REQUIRE(CHECK(expected.count(g->id[v])));
    auto &row = expected[g->id[v]];
    CHECK_EQ(rows.start[v + 1] - rows.start[v], row.size());
    for (int64_t e = rows.start[v]; e < rows.start[v + 1]; e++) {
      const double weight = row[g->id[rows.neighbor[e]]];
      if (rows.weight) CHECK_NEAR(rows.weight[e], weight, tolerance * std::fabs(weight));
    }
  }
}

void check_contraction(const graphcomm_graph *g, const Input &input, unsigned options) {
  auto label_of = [](uint64_t id) { return id % 7 == 0 ? UINT64_MAX : mix(id, 0) % 23 << 40; };
  Matrix out, in;
  for (uint64_t id : input.vertices) out[label_of(id)], in[label_of(id)];
  for (const Edge &edge : input.edges) {
    const double weight = options & GRAPHCOMM_GRAPH_WEIGHTS ? edge.weight : 1;
    const uint64_t a = label_of(edge.source), b = label_of(edge.target);
    out[a][b] += weight, in[b][a] += weight;
    if (options & GRAPHCOMM_GRAPH_UNDIRECTED && edge.source != edge.target)
      out[b][a] += weight, in[a][b] += weight;
  }
  std::vector<uint64_t> label(g->n_owned);
  std::transform(g->id, g->id + g->n_owned, label.begin(), label_of);
  graphcomm_graph *coarse;
  REQUIRE(CHECK_OK(graphcomm_graph_contract(g, label.data(), &coarse)));
  CHECK_EQ(coarse->n, out.size());
  CHECK(coarse->out.weight && coarse->comm == g->comm);
  CHECK_EQ(coarse->in.start == coarse->out.start, g->in.start == g->out.start);
  CHECK_EQ(!coarse->in.start, !g->in.start);
  check_rows(coarse, coarse->out, out, 1e-12);
  if (coarse->in.start) check_rows(coarse, coarse->in, in, 1e-12);
  CHECK_OK(graphcomm_graph_free(&coarse));
}

// Ids go round the ranks but the first, in falling order.
void check_plan_from_ids(MPI_Comm comm, const std::vector<uint64_t> &all) {
  const int rank = rank_in(comm), size = size_of(comm);
  std::vector<uint64_t> owned, values, ghosts = named_by(rank, all, 300), got(ghosts.size());
  for (size_t i = all.size(); i-- > 0;)
    if (rank == size - 1 - (int)(i % std::max(size - 1, 1)))
      owned.push_back(all[i]), values.push_back(mix(all[i], 1));
  graphcomm_halo *halo;
  REQUIRE(CHECK_OK(graphcomm_halo_create_ids(comm, owned.size(), owned.data(), ghosts.size(),
                                             ghosts.data(), &halo)));
  CHECK_OK(graphcomm_halo_update(halo, MPI_UINT64_T, values.data(), got.data()));
  for (size_t i = 0; i < ghosts.size(); i++) CHECK_EQ(got[i], mix(ghosts[i], 1));
  CHECK_OK(graphcomm_halo_free(&halo));
}

} // namespace

void check_building_blocks(MPI_Comm comm, const Input &input, int variant, const Maker &make) {
  const unsigned kinds[] = {0, GRAPHCOMM_GRAPH_UNDIRECTED, GRAPHCOMM_GRAPH_IN_EDGES};
  const unsigned options = kinds[variant % 3] | (variant % 2 ? GRAPHCOMM_GRAPH_WEIGHTS : 0);
  const std::vector<uint64_t> all(input.vertices.begin(), input.vertices.end());
  graphcomm_graph *g = make(options);
  int relation;
  MPI_Comm_compare(comm, g->comm, &relation);
  CHECK_EQ(relation, MPI_CONGRUENT);
  check_pushes(g, all, 2 * all.size());
  check_owners(g, all);
  check_contraction(g, input, options);
  CHECK_OK(graphcomm_graph_free(&g));
  check_plan_from_ids(comm, all);
}

// Edges that repeat enough to be merged before they travel. The weights are whole numbers of up to
// 100 bits, whose sums an integer holds exactly.
void check_merging_in_advance(MPI_Comm comm, bool undirected) {
  Input input;
  rng_t rng = rng_seeded(1);
  std::map<std::pair<uint64_t, uint64_t>, __int128> exact;
  Matrix sums, least;
  for (int e = 0; e < 270000; e++) {
    const uint64_t v = rng_below(&rng, 16), u = rng_below(&rng, 16);
    const double weight = std::ldexp(std::floor(rng_unit(&rng) * 0x1p53) - 0x1p52, e % 48);
    input.edges.push_back({v, u, weight});
    for (int side = 0; side < 1 + (undirected && v != u); side++) {
      const uint64_t a = side ? u : v, b = side ? v : u;
      sums[a][b] = (double)(exact[{a, b}] += (__int128)weight);
      least[a][b] = std::min(least[a][b], weight);
    }
  }
  const unsigned weights = GRAPHCOMM_GRAPH_WEIGHTS, sum = GRAPHCOMM_GRAPH_MERGE_SUM;
  for (unsigned options : {weights | sum, weights | GRAPHCOMM_GRAPH_MERGE_MIN, sum}) {
    check_case("merging with the options %u on %d ranks", options, size_of(comm));
    graphcomm_graph *g =
        create(comm, input, options | (undirected ? GRAPHCOMM_GRAPH_UNDIRECTED : 0));
    CHECK(g->n == 16 && g->m == 256 && !g->out.weight == !(options & weights));
    check_rows(g, g->out, options & sum ? sums : least, 0);
    CHECK_OK(graphcomm_graph_free(&g));
  }
}
