// Graphs whose vertices have names, from files and from arrays, against a serial list of their
// edges.
#include <fstream>
#include <iterator>
#include <map>

#include "loaded.h"
#include "rng.h"

namespace {

const unsigned NAMES = GRAPHCOMM_GRAPH_NAMES;

using named_arc = std::tuple<std::string, std::string, double>;
using named_arcs = std::vector<named_arc>;

struct name_list {
  std::vector<int64_t> start = {0};
  std::string bytes;

  name_list(std::initializer_list<std::string> names = {}) {
    for (const std::string &name : names) add(name);
  }

  void add(const std::string &name) {
    bytes += name;
    start.push_back((int64_t)bytes.size());
  }

  int64_t size() const { return (int64_t)start.size() - 1; }
  graphcomm_names view() const { return {start.data(), bytes.data()}; }
};

std::string name_of(const graphcomm_graph *g, int64_t v) {
  const graphcomm_names names = graphcomm_graph_names(g);
  return {names.bytes + names.start[v], names.bytes + names.start[v + 1]};
}

// Of every length around a word's, and alike but for their ends.
named_arcs random_arcs(uint64_t seed, uint64_t vertices, uint64_t count) {
  rng_t rng = rng_seeded(seed);
  const auto name = [&] {
    const uint64_t vertex = rng_below(&rng, 1 + rng_below(&rng, vertices));
    const char *const kinds[] = {"-", "", "user ", "Zo\xc3\xab, \"Z\" "};
    return kinds[vertex % 4] + std::string(vertex / 4 % 29, '0') + std::to_string(vertex);
  };
  named_arcs arcs;
  while (arcs.size() < count) {
    const std::string source = name();
    arcs.emplace_back(source, name(), (double)rng_below(&rng, 100));
  }
  return arcs;
}

// Rank 0 of several brings nothing.
graphcomm_graph *create(MPI_Comm comm, const named_arcs &arcs) {
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  name_list sources, targets;
  std::vector<double> weights;
  for (size_t i = 0; i < arcs.size(); i++) {
    if (size > 1 && (int)(1 + i % (size - 1)) != rank) continue;
    sources.add(std::get<0>(arcs[i]));
    targets.add(std::get<1>(arcs[i]));
    weights.push_back(std::get<2>(arcs[i]));
  }
  graphcomm_graph *g = nullptr;
  REQUIRE(!graphcomm_graph_create_named(comm, sources.size(), sources.view(), targets.view(),
                                        weights.data(), 0, &g));
  return g;
}

// The ids that one rank alone gives the names.
std::map<std::string, uint64_t> serial_ids(const named_arcs &arcs) {
  graphcomm_graph *alone = create(MPI_COMM_SELF, arcs);
  std::map<std::string, uint64_t> ids;
  for (int64_t v = 0; v < alone->n_owned; v++) ids[name_of(alone, v)] = alone->id[v];
  CHECK_EQ(ids.size(), alone->n);
  CHECK_OK(graphcomm_graph_free(&alone));
  return ids;
}

void check_named(const graphcomm_graph *g, const named_arcs &arcs,
                 const std::map<std::string, uint64_t> &ids) {
  graph expected;
  for (const named_arc &it : arcs)
    expected.add(ids.at(std::get<0>(it)), ids.at(std::get<1>(it)), std::get<2>(it), false);
  check_graph(g, WEIGHTS, expected);
  for (int64_t v = 0; v < g->n_owned; v++) CHECK_EQ(ids.at(name_of(g, v)), g->id[v]);

  name_list asked;
  std::vector<uint64_t> wanted;
  for (size_t i = check_rank(); i < arcs.size() && check_rank() != 1; i += 3) {
    asked.add(std::get<1>(arcs[i]));
    wanted.push_back(ids.at(std::get<1>(arcs[i])));
  }
  std::vector<uint64_t> found(wanted.size());
  CHECK_OK(graphcomm_graph_ids_of(g, asked.size(), asked.view(), found.data()));
  CHECK(found == wanted);
}

std::string cell(const std::string &name) {
  if (name.find('"') == std::string::npos) return name;
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string csv(const named_arcs &arcs, size_t part, size_t parts) {
  std::string text = "amount,payee,payer\n";
  for (size_t i = part; i < arcs.size(); i += parts)
    text += std::to_string((int)std::get<2>(arcs[i])) + "," + cell(std::get<1>(arcs[i])) + "," +
            cell(std::get<0>(arcs[i])) + "\n";
  return text;
}

graphcomm_graph *scattered(const graphcomm_graph *g) {
  std::vector<int> owners(g->n_owned);
  for (int64_t v = 0; v < g->n_owned; v++) owners[v] = (int)(g->id[v] * 5 % check_size());
  graphcomm_graph *moved = nullptr;
  REQUIRE(!graphcomm_graph_repartition(g, owners.data(), &moved));
  return moved;
}

void seeded_graph(uint64_t seed, uint64_t vertices, uint64_t count) {
  check_case("%llu named edges", (unsigned long long)count);
  const named_arcs arcs = random_arcs(seed, vertices, count);
  const auto ids = serial_ids(arcs);
  graphcomm_graph *g = create(MPI_COMM_WORLD, arcs), *moved = scattered(g);
  check_named(g, arcs, ids);
  CHECK_OK(graphcomm_graph_free(&g));
  check_named(moved, arcs, ids);
  CHECK_OK(graphcomm_graph_free(&moved));

  const std::string folder = make_folder("parts");
  for (size_t part = 0; part < 3; part++)
    save("parts/" + std::to_string(part) + (part == 1 ? ".gz" : ""), csv(arcs, part, 3));
  const graphcomm_columns columns = {"payer", "payee", "amount"};
  for (const std::string &path :
       {folder, save("g.csv", csv(arcs, 0, 1)), save("g.csv.gz", csv(arcs, 0, 1))}) {
    if (!CHECK_OK(load(path, &columns, NAMES | WEIGHTS, &g))) continue;
    check_named(g, arcs, ids);
    CHECK_OK(graphcomm_graph_free(&g));
  }
  remove_saved();
}

// Hundreds of names share two hashes, and so two homes at most.
void colliding_hashes() {
  const named_arcs arcs = random_arcs(7, 600, 2000);
  const auto usual = serial_ids(arcs);
  setenv("GRAPHCOMM_TEST_NAME_HASH_BITS", "1", 1);
  CHECK(serial_ids(arcs) != usual);
  seeded_graph(7, 600, 2000);
  unsetenv("GRAPHCOMM_TEST_NAME_HASH_BITS");
}

// The lines that a write gives, sorted below the header.
std::vector<std::string> written(const graphcomm_graph *g, const std::string &name,
                                 MPI_Datatype type, const void *values, size_t header_rows) {
  check_case("writing %s", name.c_str());
  saved.push_back(prefix + name);
  CHECK_OK(graphcomm_graph_write(g, saved.back().c_str(), type, values));
  std::ifstream file(saved.back());
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  std::sort(lines.begin() + (long)std::min(header_rows, lines.size()), lines.end());
  remove_saved();
  return lines;
}

void writing() {
  using lines = std::vector<std::string>;
  graphcomm_graph *first =
      create(MPI_COMM_WORLD, {{"ann", "New York", 0}, {"=1+1", "a,\"b\"", 0}, {"-5", "@x,y", 0}});
  const name_list hub = {"New York"};
  for (graphcomm_graph *g : {scattered(first), first}) {
    uint64_t id = 0;
    CHECK_OK(graphcomm_graph_ids_of(g, 1, hub.view(), &id));
    std::vector<uint64_t> lengths, labels;
    for (int64_t v = 0; v < g->n_owned; v++) {
      lengths.push_back(name_of(g, v).size());
      labels.push_back(name_of(g, v) == "ann" ? id : g->id[v]);
    }
    CHECK(written(g, "out.txt", MPI_UINT64_T, lengths.data(), 0) ==
          (lines{"\"New York\" 8", "\"a,\"\"b\"\"\" 5", "-5 2", "=1+1 4", "@x,y 4", "ann 3"}));
    CHECK(written(g, "out.CSV", GRAPHCOMM_VERTEX_ID, labels.data(), 1) ==
          (lines{"name,value", "\"'@x,y\",\"'@x,y\"", "\"a,\"\"b\"\"\",\"a,\"\"b\"\"\"",
                 "'=1+1,'=1+1", "-5,-5", "New York,New York", "ann,New York"}));
    labels.assign(labels.size(), 99);
    CHECK_EQ(graphcomm_graph_write(g, "never.csv", GRAPHCOMM_VERTEX_ID, labels.data()),
             MPI_ERR_ARG);
    check_error("no vertex 99");
    CHECK_OK(graphcomm_graph_free(&g));
  }

  graphcomm_graph *numbered = nullptr;
  REQUIRE(!load(save("g.txt", "7 900\n"), nullptr, 0, &numbered));
  CHECK(!graphcomm_graph_names(numbered).start && !graphcomm_graph_names(numbered).bytes);
  CHECK(written(numbered, "out.csv", GRAPHCOMM_VERTEX_ID, numbered->id, 1) ==
        (lines{"id,value", "7,7", "900,900"}));
  uint64_t id;
  CHECK_EQ(graphcomm_graph_ids_of(numbered, 1, hub.view(), &id), MPI_ERR_ARG);
  check_error("has no names");
  CHECK_OK(graphcomm_graph_free(&numbered));
}

void bad_names() {
  const bool is_last = check_rank() == check_size() - 1;
  graphcomm_graph *g = create(MPI_COMM_WORLD, {{"ann", "bob", 0}});
  const name_list good = {"ann", "bob"};
  uint64_t ids[2] = {77, 77};
  for (const char *name : {"cy", ""}) {
    const name_list asked = {"ann", is_last ? name : "bob"};
    CHECK_EQ(graphcomm_graph_ids_of(g, 2, asked.view(), ids), MPI_ERR_ARG);
    check_error(*name ? "no vertex named \"cy\"" : "name 1 is empty");
    CHECK(ids[0] == 77 && ids[1] == 77);
  }
  CHECK_OK(graphcomm_graph_free(&g));

  const auto refused = [&](graphcomm_names bad, const char *message) {
    CHECK_EQ(graphcomm_graph_create_named(MPI_COMM_WORLD, 2, good.view(),
                                          is_last ? bad : good.view(), nullptr, 0, &g),
             MPI_ERR_ARG);
    check_error(message);
    CHECK(g == nullptr);
  };
  const int64_t backwards[] = {0, 3, 1};
  refused(name_list{"ann", ""}.view(), "target: name 1 is empty");
  refused(name_list{"ann", std::string(1 << 20, 'x')}.view(), "under 1 MiB");
  refused({backwards, "ann"}, "from byte 3 to 1");
  refused({nullptr, nullptr}, "null");

  std::string many = "src,dst\n";
  for (int row = 0; row < 1000; row++) many += "ann,bob\n";
  const std::string one_empty = many + "cy,\n" + many;
  for (const char *name : {"g.csv", "g.csv.gz"})
    check_refusal(save(name, one_empty), NAMES, "line 1002: the target name is empty");
  check_refusal(save("bare.csv", "ann,bob\n"), NAMES, "could be a header or an edge");
  check_refusal(save("g.bin32", "12345678"), NAMES, "only an edge list");
  remove_saved();
}

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  prefix = scratch_prefix();
  seeded_graph(check_size(), 2, 3);
  seeded_graph(check_size(), 200, 500);
  // Large enough for several rounds, and for the table of names to grow.
  if (check_size() <= 3) seeded_graph(1, 20000, 50000);
  colliding_hashes();
  writing();
  bad_names();
  graphcomm_graph *empty = create(MPI_COMM_WORLD, {});
  CHECK(empty->n == 0 && graphcomm_graph_names(empty).start[0] == 0);
  CHECK_OK(graphcomm_graph_free(&empty));
  return check_finish();
}
