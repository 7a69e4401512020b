// The kernels as the Graphalytics specification defines them, on one rank and without graphcomm.
#ifndef KERNELS_TESTS_SERIAL_H
#define KERNELS_TESTS_SERIAL_H

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

// Vertices are numbered in the order of their ids.
struct Serial {
  std::vector<uint64_t> id;
  typedef std::pair<size_t, double> Arc; // the other end, and the weight
  std::vector<std::vector<Arc>> out, in;

  explicit Serial(const std::set<uint64_t> &ids)
      : id(ids.begin(), ids.end()), out(ids.size()), in(ids.size()) {}

  size_t index(uint64_t of) const {
    return std::lower_bound(id.begin(), id.end(), of) - id.begin();
  }

  void add(uint64_t source, uint64_t target, double weight) {
    if (source == target) return;
    out[index(source)].emplace_back(index(target), weight);
  }

  // After the last `add`. Keeps the lightest of equal edges.
  void finish() {
    for (size_t v = 0; v < id.size(); v++) {
      std::sort(out[v].begin(), out[v].end());
      auto same = [](Arc a, Arc b) { return a.first == b.first; };
      out[v].erase(std::unique(out[v].begin(), out[v].end(), same), out[v].end());
      for (Arc edge : out[v]) in[edge.first].emplace_back(v, edge.second);
    }
  }

  // Dijkstra's algorithm. Without weights, each edge has 1.
  std::vector<double> distances(uint64_t source, bool weighted) const {
    std::vector<double> distance(id.size(), INFINITY);
    std::set<std::pair<double, size_t>> open{{distance[index(source)] = 0, index(source)}};
    while (!open.empty()) {
      const auto from = *open.begin();
      open.erase(open.begin());
      for (const auto &edge : out[from.second]) {
        const double through = from.first + (weighted ? edge.second : 1);
        if (through < distance[edge.first])
          open.emplace(distance[edge.first] = through, edge.first);
      }
    }
    return distance;
  }

  std::vector<double> pagerank(double damping, double tolerance, int most, bool weighted) const {
    const double n = (double)id.size();
    std::vector<double> rank(id.size(), 1 / n), leaving(id.size());
    for (size_t v = 0; v < id.size(); v++)
      for (const auto &edge : out[v]) leaving[v] += weighted ? edge.second : 1;
    for (double change = INFINITY; most > 0 && change >= tolerance; most--) {
      double sinks = 0;
      for (size_t v = 0; v < id.size(); v++) sinks += leaving[v] == 0 ? rank[v] : 0;
      std::vector<double> next(id.size(), (1 - damping) / n + damping / n * sinks);
      for (size_t v = 0; v < id.size(); v++)
        for (const auto &edge : out[v])
          if (leaving[v] > 0)
            next[edge.first] += damping * rank[v] * (weighted ? edge.second : 1) / leaving[v];
      change = 0;
      for (size_t v = 0; v < id.size(); v++) change += std::fabs(next[v] - rank[v]);
      rank = next;
    }
    return rank;
  }

  std::set<size_t> neighbors(size_t v) const {
    std::set<size_t> all;
    for (const auto *side : {&out[v], &in[v]})
      for (const auto &edge : *side) all.insert(edge.first);
    return all;
  }

  std::vector<uint64_t> wcc() const {
    std::vector<uint64_t> label(id.size());
    std::vector<bool> seen(id.size());
    for (size_t root = 0; root < id.size(); root++) {
      for (std::vector<size_t> stack{root}; !stack.empty();) {
        const size_t v = stack.back();
        stack.pop_back();
        if (seen[v]) continue;
        seen[v] = true, label[v] = id[root];
        for (size_t u : neighbors(v)) stack.push_back(u);
      }
    }
    return label;
  }

  std::vector<uint64_t> cdlp(int iterations) const {
    std::vector<uint64_t> label = id, next = id;
    for (; iterations > 0; iterations--, label = next) {
      for (size_t v = 0; v < id.size(); v++) {
        std::map<uint64_t, int> histogram;
        for (const auto *side : {&out[v], &in[v]})
          for (const auto &edge : *side) histogram[label[edge.first]]++;
        int most = 0;
        for (const auto &bar : histogram)
          if (bar.second > most) most = bar.second, next[v] = bar.first;
      }
    }
    return label;
  }

  std::vector<double> lcc() const {
    std::vector<double> coefficient(id.size());
    std::vector<size_t> neighbor_of(id.size(), SIZE_MAX);
    for (size_t v = 0; v < id.size(); v++) {
      const std::set<size_t> around = neighbors(v);
      for (size_t u : around) neighbor_of[u] = v;
      size_t joined = 0, d = around.size();
      for (size_t u : around)
        for (const auto &edge : out[u]) joined += neighbor_of[edge.first] == v;
      if (d >= 2) coefficient[v] = (double)joined / (double)(d * (d - 1));
    }
    return coefficient;
  }
};

#endif
