// A folder of parts loads as one graph, or gives one error on all ranks.
#include "loaded.h"
#include "rng.h"

namespace {

using files = std::vector<std::pair<std::string, std::string>>;

std::string save_folder(const files &parts) {
  std::string folder = make_folder("parts");
  for (const auto &part : parts) save("parts/" + part.first, part.second);
  return folder;
}

void seeded_parts(uint64_t seed) {
  rng_t rng = rng_seeded(seed);
  const bool is_undirected = seed % 3 == 0;
  const std::string header = is_undirected ? "% sym weighted\n" : "ts,payer,payee,amount\n";
  files parts = {{"_SUCCESS", "done"}, {".part-0.crc", "crc"}, {"part-empty", ""}};
  graph expected;
  const uint64_t count = 1 + rng_below(&rng, 9);
  for (uint64_t part = 0; part < count; part++) {
    std::string text = header;
    const uint64_t rows =
        part + 1 < count && rng_below(&rng, 3) == 0 ? 0 : 1 + rng_below(&rng, 200);
    for (uint64_t row = 0; row < rows; row++) {
      const uint64_t source = rng_below(&rng, 50), target = rng_below(&rng, 50);
      text += "17," + std::to_string(source) + "," + std::to_string(target) + "," +
              std::to_string(row) + "\n";
      expected.add(source, target, (double)row, is_undirected);
    }
    parts.emplace_back("part-" + std::to_string(part) + (rng_below(&rng, 2) ? ".csv.gz" : ".csv"),
                       text);
  }
  const graphcomm_columns named = {"payer", "payee", "amount"}, placed = {"2", "3", "4"};
  check_load(save_folder(parts), WEIGHTS, expected, is_undirected ? &placed : &named);
  remove_saved();
}

std::string binary(const std::vector<uint32_t> &ids) {
  return {(const char *)ids.data(), ids.size() * sizeof ids[0]};
}

void other_formats() {
  const graph expected = of_pairs({1, 2, 1, 3, 3, 4, 4, 1}, false, 0);
  for (const files &parts :
       {files{{"a.bin", binary({1, 2})}, {"b.bin", binary({1, 3, 3, 4, 4, 1})}},
        files{{"a.adj", "1 2 3\n"}, {"b.adj.gz", "3 4\n4 1\n"}},
        files{{"a.gz", ""}, {"b", "1 2\n1 3\n"}, {"c", "3 4\n4 1"}},
        files{{"only.gr", "p sp 4 4\na 1 2\na 1 3\na 3 4\na 4 1\n"}}}) {
    check_load(save_folder(parts), 0, expected);
    remove_saved();
  }
}

void refused(const files &parts, const std::string &message, unsigned options = 0) {
  check_refusal(save_folder(parts), options, message);
  remove_saved();
}

void bad_folders() {
  const std::string good = "src,dst\n1,2\n";
  std::string many = good;
  for (int row = 0; row < 1000; row++) many += "3,4\n";
  refused({}, "parts: the folder is empty");
  refused({{"_SUCCESS", "x"}, {"a", ""}}, "parts: the folder is empty");
  refused({{"a", "src,dst\n"}, {"b", "src,dst\n"}}, "parts: the parts have no edges");
  refused({{"a", good}, {"b", good}, {"c.gz", "dst,src\n1,2\n"}},
          R"(c.gz: the parts' headers differ: this one has the header row "dst,src", but "a" has)");
  refused({{"a", good}, {"b", "1,2\n"}},
          "b: the parts' headers differ: this one has no header row");
  refused({{"a", "ann,bob\n"}, {"b", good}}, "a: the parts' headers differ");
  refused({{"a", "1 2\n"}, {"b", "% sym positive\n1 2\n"}}, "this one has undirected edges");
  refused({{"a", "1 2 0.5\n"}, {"b", "1 2\n"}}, "no weights", IF_ANY);
  refused({{"a", "1 2\n"}, {"b.bin", binary({1, 2})}}, "b.bin: the file is binary");
  refused({{"a.bin", binary({1, 2})}, {"b", "1 2\n3 4\n"}}, "b: the parts' headers differ");
  refused({{"a.gr", "p sp 2 1\na 1 2\n"}, {"b.gr", "p sp 2 1\na 1 2\n"}}, "by its own path");
  refused({{"a", "# Nodes: 2 Edges: 2\n1 2\n"}, {"b", "1 2\n"}},
          "a: line 1: this comment counts 2");
  refused({{"a", "1 2\n"}, {"b", "# Nodes: 2 Edges: 2\n1 2\n"}},
          "b: line 1: this comment counts 2");
  for (const std::string name : {"b", "b.gz"})
    refused({{"a", good}, {name, many + "5,x\n"}, {"c", good + "-1,2\n"}},
            name + ": line 1003: the target");

  const std::string folder = save_folder({{"a", good}});
  make_folder("parts/year=2020");
  check_refusal(folder, 0, "year=2020: not a regular file");
  remove_saved();
}

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  prefix = scratch_prefix();
  for (uint64_t seed = 0; seed < 12; seed++) seeded_parts(100 * (uint64_t)check_size() + seed);
  other_formats();
  bad_folders();
  return check_finish();
}
