// The distributed graph, and its kernels.
#ifndef GRAPHCOMM_DETAIL_CXX_GRAPH_HPP
#define GRAPHCOMM_DETAIL_CXX_GRAPH_HPP

#include <optional>
#include <string_view>

#include "halo.hpp"

namespace graphcomm {
namespace detail {

// Any range of strings, laid out as the C calls take them.
class Names {
public:
  template <class Range> explicit Names(const Range &names) {
    for (const auto &name : names) {
      bytes_ += std::string_view(name);
      start_.push_back(static_cast<int64_t>(bytes_.size()));
    }
  }
  size_t size() const noexcept { return start_.size() - 1; }
  graphcomm_names get() const noexcept { return {start_.data(), bytes_.data()}; }

private:
  std::vector<int64_t> start_{0};
  std::string bytes_;
};

} // namespace detail

struct Communities {
  std::vector<uint64_t> community;
  double modularity;
};

// One rank's part of a graph. Copies share it, and the last one frees it. `options` are
// GRAPHCOMM_GRAPH_* bits. An array of `values` has one for each owned vertex, or is an Array.
class Graph {
  using Ids = detail::Numbers<uint64_t>;
  using Weights = detail::Numbers<double>;

public:
  // Collective.

  static Graph load(MPI_Comm comm, const std::string &path, unsigned options = 0,
                    const graphcomm_columns &columns = {}) {
    return made({}, comm, graphcomm_graph_load_table, comm, path.c_str(), &columns, options);
  }

  // `weights` is empty, or has one for each edge. `vertices` need have no edge.
  static Graph create(MPI_Comm comm, const Ids &sources, const Ids &targets, unsigned options = 0,
                      const Weights &weights = {}, const Ids &vertices = {}) {
    const auto cause = uneven(sources.size(), targets.size(), weights);
    const graphcomm_edges edges = {detail::count_unless(cause, sources.size()),
                                   sources.data(),
                                   targets.data(),
                                   weights.empty() ? nullptr : weights.data(),
                                   static_cast<int64_t>(vertices.size()),
                                   vertices.data()};
    return made(cause, comm, graphcomm_graph_create, comm, &edges, options);
  }

  template <class Strings>
  static Graph create_named(MPI_Comm comm, const Strings &sources, const Strings &targets,
                            unsigned options = 0, const Weights &weights = {}) {
    const detail::Names from(sources), to(targets);
    const auto cause = uneven(from.size(), to.size(), weights);
    return made(cause, comm, graphcomm_graph_create_named, comm,
                detail::count_unless(cause, from.size()), from.get(), to.get(),
                weights.empty() ? nullptr : weights.data(), options);
  }

  Graph repartition(const detail::Numbers<int> &new_owner) const {
    const auto cause = unfit("new_owner", new_owner.size());
    return made(cause, comm(), graphcomm_graph_repartition, get(),
                cause.empty() ? new_owner.data() : nullptr);
  }

  Graph contract(const Ids &labels) const {
    const auto cause = unfit("labels", labels.size());
    return made(cause, comm(), graphcomm_graph_contract, get(),
                cause.empty() ? labels.data() : nullptr);
  }

  // New owners that cut few edges. Link with the adapter `scotch`.
  std::vector<int> partition(double imbalance = 0.03) const {
    return each_vertex<int>(graphcomm_graph_partition, imbalance);
  }

  // The value that the owner of each id has for it.
  template <class Range> auto fetch(const Range &values, const Ids &ids) const {
    using T = detail::Value<const Range>;
    const auto cause = unfit("values", std::size(values));
    std::vector<T> fetched(ids.size());
    detail::check(graphcomm_graph_fetch(get(), datatype<T>(), std::data(values),
                                        detail::count_unless(cause, ids.size()), ids.data(),
                                        fetched.data()),
                  cause, comm());
    return fetched;
  }

  // The owner of ids[i] folds given[i] into its entry of `values`.
  template <class Op, class Given, class Range>
  void push(Op op, const Ids &ids, const Given &given, Range &&values) const {
    using T = detail::Element<Range>;
    static_assert(std::is_same_v<detail::Value<const Given>, T>,
                  "graphcomm: the pushed values and their targets must have the same type");
    auto cause = detail::wrong_length("the pushed values", std::size(given), ids.size());
    if (cause.empty()) cause = unfit("values", std::size(values));
    auto it = detail::Operation::of<T>(std::move(op));
    detail::check(it.during([&] {
      return graphcomm_graph_push(get(), datatype<T>(), it.handle(),
                                  detail::count_unless(cause, ids.size()), ids.data(),
                                  std::data(given), std::data(values));
    }),
                  cause, comm());
  }

  std::vector<int> owners(const Ids &ids) const {
    std::vector<int> ranks(ids.size());
    detail::check(
        graphcomm_graph_owners(get(), static_cast<int64_t>(ids.size()), ids.data(), ranks.data()));
    return ranks;
  }

  template <class Strings> std::vector<uint64_t> ids_of(const Strings &names) const {
    const detail::Names asked(names);
    std::vector<uint64_t> ids(asked.size());
    detail::check(
        graphcomm_graph_ids_of(get(), static_cast<int64_t>(ids.size()), asked.get(), ids.data()));
    return ids;
  }

  template <class Range> void write(const std::string &path, const Range &values) const {
    using T = detail::Value<const Range>;
    static_assert(detail::is_integer<T> || detail::is_real<T>, "graphcomm: write takes numbers");
    write_as(datatype<T>(), path, std::data(values), std::size(values));
  }

  // For values that are ids, such as components: a graph with names writes those.
  void write_ids(const std::string &path, const Ids &values) const {
    write_as(GRAPHCOMM_VERTEX_ID, path, values.data(), values.size());
  }

  // The kernels, which are collective too.

  std::vector<int64_t> bfs(uint64_t source) const {
    return each_vertex<int64_t>(graphcomm_bfs, source);
  }
  std::vector<double> sssp(uint64_t source) const {
    return each_vertex<double>(graphcomm_sssp, source);
  }
  std::vector<uint64_t> wcc() const { return each_vertex<uint64_t>(graphcomm_wcc); }
  std::vector<uint64_t> cdlp(int iterations = 10) const {
    return each_vertex<uint64_t>(graphcomm_cdlp, iterations);
  }
  std::vector<double> lcc() const { return each_vertex<double>(graphcomm_lcc); }
  std::vector<double> pagerank(double damping = 0.85, double tolerance = 1e-9,
                               int iterations = 10000) const {
    return each_vertex<double>(graphcomm_pagerank, damping, tolerance, iterations);
  }
  Communities louvain(double resolution = 1) const {
    Communities it{std::vector<uint64_t>(n_owned()), 0};
    detail::check(graphcomm_louvain(get(), resolution, it.community.data(), &it.modularity));
    return it;
  }

  // Local. `v` is a local index, and an owned vertex where it stands for a row or a name.

  int64_t n() const noexcept { return graph_->n; }
  int64_t m() const noexcept { return graph_->m; }
  size_t n_owned() const noexcept { return static_cast<size_t>(graph_->n_owned); }
  size_t n_ghost() const noexcept { return static_cast<size_t>(graph_->n_ghost); }
  MPI_Comm comm() const noexcept { return graph_->comm; }
  const graphcomm_graph *get() const noexcept { return graph_.get(); }

  Halo halo() const { return {{graph_, graph_->halo}, n_owned(), n_ghost()}; }
  template <class T> Array<T> array(const T &value = T()) const { return {halo(), value}; }

  Indices vertices() const noexcept { return Indices(static_cast<uint32_t>(graph_->n_owned)); }
  uint64_t id(size_t v) const noexcept { return graph_->id[v]; }
  Span<const uint64_t> owned_ids() const noexcept { return {graph_->id, n_owned()}; }
  Span<const uint64_t> ghost_ids() const noexcept { return {graph_->id + n_owned(), n_ghost()}; }
  Span<const int> ghost_owners() const noexcept { return {graph_->ghost_owner, n_ghost()}; }

  Span<const uint32_t> neighbors(size_t v) const noexcept {
    return row(graph_->out, graph_->out.neighbor, v);
  }
  Span<const double> weights(size_t v) const { return weights_of(graph_->out, v); }
  Span<const uint32_t> in_neighbors(size_t v) const { return row(in(), in().neighbor, v); }
  Span<const double> in_weights(size_t v) const { return weights_of(in(), v); }

  std::optional<uint32_t> find(uint64_t id) const noexcept {
    const int64_t v = graphcomm_graph_find(get(), id);
    return v < 0 ? std::nullopt : std::optional(static_cast<uint32_t>(v));
  }

  std::string_view name(size_t v) const {
    const graphcomm_names names = graphcomm_graph_names(get());
    if (!names.start) throw Error(MPI_ERR_ARG, "the graph has no names");
    return {names.bytes + names.start[v], static_cast<size_t>(names.start[v + 1] - names.start[v])};
  }

private:
  explicit Graph(graphcomm_graph *graph)
      : graph_(graph, [](graphcomm_graph *it) { graphcomm_graph_free(&it); }) {}

  template <class Call, class... Arguments>
  static Graph made(const std::string &cause, MPI_Comm comm, Call call, Arguments... arguments) {
    graphcomm_graph *graph;
    detail::check(call(arguments..., &graph), cause, comm);
    return Graph(graph);
  }

  template <class T, class Call, class... Arguments>
  std::vector<T> each_vertex(Call call, Arguments... arguments) const {
    std::vector<T> values(n_owned());
    detail::check(call(get(), arguments..., values.data()));
    return values;
  }

  static std::string uneven(size_t sources, size_t targets, const Weights &weights) {
    if (targets != sources || weights.empty())
      return detail::wrong_length("targets", targets, sources);
    return detail::wrong_length("weights", weights.size(), sources);
  }

  std::string unfit(const char *name, size_t length) const {
    return length == n_owned() + n_ghost() ? "" : detail::wrong_length(name, length, n_owned());
  }

  void write_as(MPI_Datatype type, const std::string &path, const void *values, size_t n) const {
    const auto cause = unfit("values", n);
    detail::check(graphcomm_graph_write(get(), path.c_str(),
                                        cause.empty() ? type : MPI_DATATYPE_NULL, values),
                  cause, comm());
  }

  const graphcomm_rows &in() const {
    if (!graph_->in.start)
      throw Error(MPI_ERR_ARG, "the graph has no in-edges: use GRAPHCOMM_GRAPH_IN_EDGES");
    return graph_->in;
  }

  template <class T> static Span<const T> row(const graphcomm_rows &rows, const T *all, size_t v) {
    return {all + rows.start[v], static_cast<size_t>(rows.start[v + 1] - rows.start[v])};
  }

  static Span<const double> weights_of(const graphcomm_rows &rows, size_t v) {
    if (!rows.weight) throw Error(MPI_ERR_ARG, "the graph has no weights");
    return row(rows, rows.weight, v);
  }

  std::shared_ptr<graphcomm_graph> graph_;
};

} // namespace graphcomm

#endif
