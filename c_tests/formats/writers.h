// Writes a graph in each text format, in a spelling that a seed picks.
#ifndef GRAPHCOMM_TESTS_FORMATS_WRITERS_H
#define GRAPHCOMM_TESTS_FORMATS_WRITERS_H

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "rng.h"

using edge = std::array<uint64_t, 2>;

struct graph {
  uint64_t vertices;
  std::vector<edge> edges;
};

// A file's content, and the graph that loading it must give.
struct sample {
  std::string extension, format, bytes;
  graph expected;
};

class writer {
public:
  explicit writer(uint64_t seed) : rng(rng_seeded(seed)) {
    separator = pick({" ", " ", "\t", ",", ";", ", ", "   "});
    line_end = pick({"\n", "\n", "\r\n", "\r"});
    quote = pick({"", "", "", "\""});
    number_format = pick({"%.0f", "%.0f", "%.0f", "%.1f", "%.18e", "%E"});
    untidy = coin();
  }

  sample edge_list(const graph &input) {
    const bool indexed = rng_below(&rng, 4) == 0 && separator[0] != ' ', weighted = coin();
    if (coin()) text += "Edges of run 12" + line_end + line_end;
    if (indexed) row({"", "a", "b"}, weighted);
    if (!indexed && coin()) row({"Source", "Target"}, weighted);
    graph expected = {0, input.edges};
    for (size_t i = 0; i < input.edges.size(); i++) {
      const edge &ends = input.edges[i];
      if (i > 0) clutter("#");
      if (indexed) text += std::to_string(i) + separator;
      row({number(ends[0]), number(ends[1])}, weighted);
      expected.vertices = std::max({expected.vertices, ends[0] + 1, ends[1] + 1});
    }
    return finish(pick({".txt", ".CSV", ".tsv", ".konect", ".edges", ""}), "edgelist", expected);
  }

  sample matrix_market(const graph &input) {
    const bool symmetric = coin(), weighted = coin();
    text += pick({"%%MatrixMarket matrix coordinate ", "%%MATRIXMARKET MATRIX COORDINATE "});
    text += std::string(weighted ? "real " : "pattern ") + (symmetric ? "symmetric" : "general");
    text += line_end;
    clutter("%");
    row({number(input.vertices), number(input.vertices), number(input.edges.size())}, false);
    graph expected = {input.vertices, {}};
    for (edge ends : input.edges) {
      if (symmetric && ends[0] < ends[1]) std::swap(ends[0], ends[1]);
      clutter("%");
      row({number(ends[0] + 1), number(ends[1] + 1)}, weighted);
      expected.edges.push_back(ends);
      if (symmetric && ends[0] != ends[1]) expected.edges.push_back({ends[1], ends[0]});
    }
    return finish(pick({".mtx", ".MTX", ".dat"}), "mtx", expected);
  }

  sample metis(const graph &input) {
    std::vector<std::vector<uint64_t>> neighbours(input.vertices);
    uint64_t count = 0;
    for (const edge &ends : input.edges) {
      if (ends[0] == ends[1]) continue;
      neighbours[ends[0]].push_back(ends[1]);
      neighbours[ends[1]].push_back(ends[0]);
      count++;
    }
    const std::string format = pick({"0", "001", "10", "111"});
    const size_t leading = format == "111" ? 3 : format == "10" ? 2 : 0;
    std::vector<std::string> cells = {number(input.vertices), number(count), format};
    if (leading) cells.emplace_back("2");
    row(cells, false);
    graph expected = {input.vertices, {}};
    for (uint64_t vertex = 0; vertex < input.vertices; vertex++) {
      if (untidy && rng_below(&rng, 8) == 0) text += "% 1 2" + line_end;
      cells.assign(leading, "5");
      for (uint64_t neighbour : neighbours[vertex]) {
        cells.push_back(number(neighbour + 1));
        if (format.back() == '1') cells.emplace_back("9");
        expected.edges.push_back({vertex, neighbour});
      }
      row(cells, false);
    }
    // Without its line end, an empty last line would not be there.
    if (cells.empty()) text += line_end;
    return finish(pick({".graph", ".Graph", ".metis"}), "metis", expected);
  }

  sample dimacs(const graph &input) {
    const bool capitals = coin();
    clutter("c");
    row({capitals ? "P" : "p", capitals ? "SP" : "sp", number(input.vertices),
         number(input.edges.size())},
        false);
    for (const edge &ends : input.edges) {
      clutter("c");
      row({capitals ? "A" : "a", number(ends[0] + 1), number(ends[1] + 1)}, true);
    }
    return finish(pick({".gr", ".GR", ".dimacs"}), "dimacs", input);
  }

private:
  rng_t rng;
  std::string text, separator, line_end, quote, number_format;
  bool untidy;

  bool coin() { return rng_below(&rng, 2); }

  std::string pick(std::initializer_list<const char *> choices) {
    return choices.begin()[rng_below(&rng, choices.size())];
  }

  std::string number(uint64_t value) const {
    char digits[32];
    snprintf(digits, sizeof digits, number_format.c_str(), (double)value);
    return digits;
  }

  void row(std::vector<std::string> cells, bool weighted) {
    if (weighted) cells.push_back(separator == ";" ? "0,25" : "0.25");
    for (size_t i = 0; i < cells.size(); i++)
      text += (i ? separator : "") + quote + cells[i] + quote;
    text += line_end;
  }

  void clutter(const char *comment) {
    if (!untidy || rng_below(&rng, 8) != 0) return;
    text += coin() ? comment + std::string(" 1 2") : coin() ? separator : "";
    text += line_end;
  }

  sample finish(const std::string &extension, const char *format, const graph &expected) {
    if (coin()) text.resize(text.size() - line_end.size());
    const uint64_t encoding = rng_below(&rng, 6);
    if (encoding > 2) return {extension, format, text, expected};
    if (encoding == 2) return {extension, format, "\xef\xbb\xbf" + text, expected};
    std::string wide = encoding == 0 ? "\xff\xfe" : "\xfe\xff";
    wide.resize(2 + 2 * text.size());
    for (size_t i = 0; i < text.size(); i++) wide[2 + 2 * i + encoding] = text[i];
    return {extension, format, wide, expected};
  }
};

#endif
