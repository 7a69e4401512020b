// graphcomm.hpp against values that follow from the shape of a ring.
#include <graphcomm/graphcomm.hpp>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <numeric>
#include <sstream>

#include "check.h"

namespace {

using graphcomm::Graph;
using graphcomm::Halo;
using Ids = std::vector<uint64_t>;

int rank, ranks;

// Gives the text of the error.
template <class Call> std::string failure(int error_class, Call call) {
  try {
    call();
  } catch (const graphcomm::Error &error) {
    CHECK_EQ(error.error_class(), error_class);
    return error.what();
  }
  return "no error";
}
#define CHECK_THROWS(call, error_class, part)                                                      \
  CHECK_CONTAINS(failure(error_class, [&] { (void)(call); }).c_str(), part)

// Rank 0 owns the ids 10 and 11, and every rank mirrors 11 twice. The others own nothing.
Halo star() { return {MPI_COMM_WORLD, rank == 0 ? Ids{10, 11} : Ids{}, std::vector<int>{11, 11}}; }

template <class T> void sums(T one) {
  check_case("sums of %zu bytes", sizeof(T));
  auto x = star().array<T>();
  std::fill(x.ghosts().begin(), x.ghosts().end(), one);
  x.reduce(std::plus<>{});
  x.update();
  CHECK(x.ghosts()[1] == one * static_cast<T>(2 * ranks));
}

struct Digits {
  uint64_t value;
  char count;
};

void operations() {
  sums<int8_t>(-3), sums<unsigned short>(7), sums(-5), sums(1ULL << 40), sums(0.5F), sums(0.25);
  sums(0.125L), sums(std::complex<double>(1, -2));
  check_case("operations");
  const Halo halo = star();
  auto signs = halo.array<int>(rank - 1);
  signs.reduce(graphcomm::Max{});
  auto wide = halo.array<unsigned>(rank == 0 ? 1U << 31 : 1);
  wide.reduce(graphcomm::Min{});
  auto rows = halo.array<std::array<double, 3>>({1, 2, 3});
  rows.reduce(std::multiplies<>{});
  auto last = halo.array<int>(rank);
  last.reduce(MPI_REPLACE);

  // Appending digits does not commute.
  auto digits = halo.array<Digits>({9, 1});
  digits.ghosts()[0].value = rank, digits.ghosts()[1].value = 8;
  const uint64_t base = 10;
  auto request = digits.reduce_begin([base](const Digits &a, const Digits &b) {
    return Digits{a.value * base + b.value, static_cast<char>(a.count + b.count)};
  });
  auto other = signs.update_begin();
  other.end();
  request.end();
  uint64_t expected = 9;
  for (int r = 0; r < ranks; r++) expected = expected * 100 + r * 10 + 8;
  CHECK_EQ(signs.ghosts()[0], ranks - 2);
  if (rank == 0) {
    CHECK_EQ(wide[1], ranks == 1 ? 1U << 31 : 1);
    CHECK(rows[1][2] == std::pow(3, 2 * ranks + 1) && rows[0][2] == 3);
    CHECK_EQ(last[1], ranks - 1);
    CHECK(digits[1].value == expected && digits[1].count == 2 * ranks + 1);
  }
  const auto refuse = [](int, int) -> int { throw graphcomm::Error(MPI_ERR_OP, "mine"); };
  CHECK(failure(MPI_ERR_OP, [&] { last.reduce(refuse); }) == (rank == 0 ? "mine" : "no error"));
}

// Each rank owns three elements, and mirrors elements 2 and 0 of the next.
void exchanges(const Halo &halo) {
  const int next = (rank + 1) % ranks;
  const std::vector<int> mine = {10 * rank, 10 * rank + 1, 10 * rank + 2};
  std::vector<int> copies(2), sums(3, 1);
  { auto ends_itself = halo.update_begin(graphcomm::owned(mine), graphcomm::ghosts(copies)); }
  CHECK(copies == std::vector<int>({10 * next + 2, 10 * next}));
  halo.reduce(std::plus<int>{}, graphcomm::ghosts(copies), graphcomm::owned(sums));
  CHECK(sums == std::vector<int>({10 * rank + 1, 1, 10 * rank + 3}));
  CHECK_THROWS(halo.update(graphcomm::owned(copies), graphcomm::ghosts(sums)), MPI_ERR_COUNT,
               "the length of the owned elements is 2, not 3");

  auto x = halo.array<int>(-1);
  auto flags = halo.array<uint8_t>();
  CHECK(!x.update_changed(flags));
  x[0] = x[2] = rank, flags[2] = 1;
  CHECK(x.update_changed(flags) && x[3] == next && x[4] == -1 && flags[3] && !flags[4]);
  flags[2] = 0;
  CHECK(x.reduce_changed(std::plus<>{}, flags) && x[2] == 2 * rank && x[0] == rank && flags[2]);
  auto arrived = x.update_listed({0}, 2);
  CHECK(arrived.indices == std::vector<int64_t>{1} && arrived.total == 2 * ranks && x[4] == next);
  x[4] = -7;
  CHECK(x.reduce_listed(graphcomm::Min{}, {1}).indices == std::vector<int64_t>{0} && x[0] == -7);
  auto strangers = star().array<uint8_t>();
  CHECK_THROWS(x.update_changed(strangers), MPI_ERR_ARG, "another plan's");

  const auto runs = halo.updatev({0, 0, 1, 3}, mine);
  CHECK(runs[0].size() == 2 && runs[0][1] == 10 * next + 2 && runs[1].empty());
  CHECK_THROWS(halo.updatev({0, 0, 1, rank == 0 ? 4 : 3}, mine), MPI_ERR_ARG,
               rank == 0 ? "items is 3, not 4" : "start");
  // As in C, a rank without elements needs no `start`.
  const auto mirror = Halo::from_global(MPI_COMM_WORLD, rank == 0 ? 1 : 0, {0});
  const auto start = rank == 0 ? std::vector<int64_t>{0, 3} : std::vector<int64_t>{};
  CHECK(mirror.updatev(start, mine).items.size() == 3);
}

void plans() {
  check_case("plans");
  const int next = (rank + 1) % ranks;
  exchanges(Halo::from_owners(MPI_COMM_WORLD, 3, {next, next}, {2, 0}));
  exchanges(Halo::from_global(MPI_COMM_WORLD, 3, {3 * next + 2, 3 * next}));
  CHECK_THROWS(Halo(MPI_COMM_WORLD, {}, {4242}), MPI_ERR_ARG, "4242");
}

// The directed ring 0, 10, ..., 110, whose edges weigh 0.5. The last rank gives them all.
Graph ring(unsigned options) {
  Ids sources, targets;
  for (uint64_t v = 0; v < 12 && rank == ranks - 1; v++)
    sources.push_back(10 * v), targets.push_back(10 * ((v + 1) % 12));
  return Graph::create(MPI_COMM_WORLD, sources, targets, options,
                       std::vector<float>(sources.size(), 0.5F));
}

void kernels() {
  check_case("kernels");
  const Graph g = ring(GRAPHCOMM_GRAPH_IN_EDGES);
  CHECK(g.n() == 12 && g.m() == 12 && !g.find(5));
  const auto depth = g.bfs(10);
  const auto distance = g.sssp(0), score = g.pagerank(), clustering = g.lcc();
  const auto component = g.wcc(), label = g.cdlp(1);
  for (auto v : g.vertices()) {
    const uint64_t id = g.id(v), after = (id + 10) % 120, before = (id + 110) % 120;
    CHECK(g.find(id) == v && g.neighbors(v).size() == 1 && g.weights(v)[0] == 0.5);
    CHECK(g.id(g.neighbors(v)[0]) == after && g.id(g.in_neighbors(v)[0]) == before);
    CHECK(depth[v] * 10 == static_cast<int64_t>(before) && distance[v] * 20 == double(id));
    CHECK(component[v] == 0 && clustering[v] == 0 && label[v] == std::min(after, before));
    CHECK_NEAR(score[v], 1.0 / 12, 1e-12);
  }
  CHECK_THROWS(g.bfs(5), MPI_ERR_ARG, "5");
  CHECK_THROWS(ring(0).in_neighbors(0), MPI_ERR_ARG, "no in-edges");
}

void by_id() {
  check_case("by id");
  const Graph g = ring(0);
  CHECK(g.fetch(g.owned_ids(), {110, 0, 110}) == Ids({110, 0, 110}));
  const auto owners = g.owners(g.ghost_ids());
  CHECK(std::equal(owners.begin(), owners.end(), g.ghost_owners().begin()));
  auto counts = g.array<int>();
  g.push([](int a, int b) { return a + b; }, {70, 70}, std::array<int, 2>{1, 2}, counts);
  for (auto v : g.vertices()) CHECK_EQ(counts[v], g.id(v) == 70 ? 3 * ranks : 0);
  CHECK_EQ(g.repartition(std::vector<int>(g.n_owned(), 0)).n_owned(), rank == 0 ? 12 : 0);
  CHECK_EQ(g.contract(Ids(g.n_owned(), 3)).n(), 1);

  // One rank's mistake fails every rank.
  const std::vector<int> values(rank == 0 ? 99 : g.n_owned());
  CHECK_THROWS(g.fetch(values, {0}), MPI_ERR_COUNT, "on rank 0, the length of values is 99");
  CHECK_THROWS(g.write("unwritten", values), MPI_ERR_TYPE, "on rank 0, the length of values is 99");
  CHECK_THROWS(Graph::create(MPI_COMM_WORLD, Ids(rank == 0), {}), MPI_ERR_COUNT,
               "on rank 0, the length of targets is 0, not 1");

  auto outlives_its_graph = ring(0).array<int>(rank);
  outlives_its_graph.update();
  for (size_t j = 0; j < g.n_ghost(); j++) CHECK_EQ(outlives_its_graph.ghosts()[j], owners[j]);
}

void files() {
  check_case("files");
  const std::string path = "pairs" + std::to_string(ranks) + ".csv";
  if (rank == 0) std::ofstream(path) << "day,payer,payee\n1,ann,bob\n2,cy,di\n";
  MPI_Barrier(MPI_COMM_WORLD);
  const Graph g =
      Graph::load(MPI_COMM_WORLD, path, GRAPHCOMM_GRAPH_NAMES | GRAPHCOMM_GRAPH_UNDIRECTED,
                  {"payer", "payee", nullptr});
  const auto found = g.louvain();
  CHECK_NEAR(found.modularity, 0.5, 1e-12);
  const Ids ids = g.ids_of(std::vector<std::string>{"ann", "bob", "di"});
  const Ids community = g.fetch(found.community, ids);
  CHECK(community[0] == community[1] && community[0] != community[2]);
  for (auto v : g.vertices()) CHECK((g.name(v) == "di") == (g.id(v) == ids[2]));
  g.write_ids(path, g.owned_ids());
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  CHECK_CONTAINS(text.str().c_str(), "\nbob,bob\n");
  const std::vector<std::string> from{"a", "b"}, to{"b", "c"};
  CHECK_EQ(Graph::create_named(MPI_COMM_WORLD, from, to).n(), 3);
  CHECK_THROWS(Graph::load(MPI_COMM_WORLD, "absent"), MPI_ERR_IO, "absent");
}

struct Visit {
  int hops;
  double weight;
};

void routes() {
  check_case("routes");
  std::vector<Visit> visits(ranks - 1);
  for (int to = 0; to < ranks - 1; to++) visits[to] = {to, 0.5 + rank};
  std::vector<int> from;
  const auto mine = graphcomm::route(
      MPI_COMM_WORLD, visits, [](const Visit &it) { return it.hops; }, &from);
  REQUIRE(mine.size() == size_t(rank == ranks - 1 ? 0 : ranks) && from.size() == mine.size());
  for (int i = 0; i < int(mine.size()); i++)
    CHECK(mine[i].hops == rank && mine[i].weight == 0.5 + i && from[i] == i);
  const std::vector<std::pair<int, char>> pairs = {{rank, 'x'}};
  CHECK(graphcomm::route(MPI_COMM_WORLD, pairs, std::vector<int>{rank}) == pairs);
  CHECK_THROWS(graphcomm::route(MPI_COMM_WORLD, pairs, std::vector<int>(rank == 0 ? 2 : 1)),
               MPI_ERR_COUNT, "on rank 0, the length of to is 2, not 1");
  CHECK_THROWS(graphcomm::route(MPI_COMM_WORLD, pairs, [](auto) { return 1ULL << 32; }),
               MPI_ERR_RANK, "-1");
}

void streams() {
  check_case("streams");
  int64_t handled = 0;
  graphcomm::Stream<Visit> visits(MPI_COMM_WORLD, [&](int from, const Visit &visit) {
    CHECK(from == (rank + ranks - 1) % ranks && visit.weight == 1.5);
    handled++;
    if (visit.hops > 0) visits.send((rank + 1) % ranks, {visit.hops - 1, visit.weight});
  });
  for (int i = 0; i < 20000; i++) visits.send((rank + 1) % ranks, {2, 1.5});
  CHECK_EQ(visits.drain(handled), 60000 * ranks);
  CHECK_THROWS(visits.send(ranks, {}), MPI_ERR_RANK, "no rank");

  int seen = 0;
  graphcomm::Stream<int> first(MPI_COMM_WORLD, [&](int, int record) {
    seen++;
    throw graphcomm::Error(MPI_ERR_OP, record == 1 ? "first" : "later");
  });
  auto moved = std::move(first);
  moved.send(rank, 1), moved.send(rank, 2);
  CHECK_THROWS(visits.drain(), MPI_ERR_OP, "first");
  CHECK_EQ(seen, 2);
  moved.drain();
}

} // namespace

int main(int argc, char **argv) try {
  MPI_Init(&argc, &argv);
  rank = check_rank(), ranks = check_size();
  if (argc > 1) graphcomm::Stream<int>(MPI_COMM_WORLD, [](int, int) {}).send(0, 1);
  operations(), plans(), kernels(), by_id(), files(), routes(), streams();
  // These are destroyed after MPI_Finalize.
  const auto array = ring(0).array<Visit>();
  const graphcomm::Stream<int> stream(MPI_COMM_WORLD, [](int, int) {});
  return check_finish();
} catch (const std::exception &error) {
  check_abort(error.what(), __FILE__, __LINE__);
}
