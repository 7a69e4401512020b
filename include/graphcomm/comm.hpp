// An owning communicator for C++11, which keeps a distributed graph's neighbour lists at hand.
#ifndef GRAPHCOMM_COMM_HPP
#define GRAPHCOMM_COMM_HPP

#include <stdexcept>
#include <utility>
#include <vector>

#include "graphcomm.h"

namespace graphcomm {

// A failed call. what() names the cause.
class Error : public std::runtime_error {
public:
  Error(int error_class, const char *cause) : std::runtime_error(cause), class_(error_class) {}
  int error_class() const noexcept { return class_; }

private:
  int class_;
};

class Comm {
public:
  // Local. Takes `impl` over, unless it throws: Error for MPI_COMM_NULL or when MPI is not running.
  explicit Comm(MPI_Comm impl) {
    int indegree = 0, outdegree = 0, weighted = 0;
    int code = graphcomm_dist_graph_neighbors_count(impl, &indegree, &outdegree, &weighted);
    if (code == MPI_SUCCESS) {
      sources_.resize(static_cast<size_t>(indegree));
      destinations_.resize(static_cast<size_t>(outdegree));
      code = graphcomm_dist_graph_neighbors(impl, indegree, sources_.data(), nullptr, outdegree,
                                            destinations_.data(), nullptr);
    }
    if (code != MPI_SUCCESS && code != MPI_ERR_TOPOLOGY) throw Error(code, graphcomm_last_error());
    MPI_Comm_rank(impl, &rank_);
    MPI_Comm_size(impl, &size_);
    impl_ = impl;
  }

  // Frees the communicator, which is collective. It leaves MPI_COMM_WORLD and MPI_COMM_SELF alone,
  // and does nothing after MPI_Finalize.
  ~Comm() {
    if (impl_ == MPI_COMM_NULL || impl_ == MPI_COMM_WORLD || impl_ == MPI_COMM_SELF) return;
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (!finalized) MPI_Comm_free(&impl_);
  }

  Comm(const Comm &) = delete;
  Comm &operator=(const Comm &) = delete;

  // `other` is left with MPI_COMM_NULL and empty lists.
  Comm(Comm &&other) noexcept { swap(other); }
  Comm &operator=(Comm &&other) noexcept {
    Comm taken(std::move(other));
    swap(taken);
    return *this;
  }

  MPI_Comm get_impl() const noexcept { return impl_; }
  int rank() const noexcept { return rank_; }
  int size() const noexcept { return size_; }

  // In MPI's order. Both are empty unless the communicator is a distributed graph.
  const std::vector<int> &sources() const noexcept { return sources_; }
  const std::vector<int> &destinations() const noexcept { return destinations_; }

private:
  void swap(Comm &other) noexcept {
    std::swap(impl_, other.impl_);
    std::swap(rank_, other.rank_);
    std::swap(size_, other.size_);
    sources_.swap(other.sources_);
    destinations_.swap(other.destinations_);
  }

  MPI_Comm impl_ = MPI_COMM_NULL;
  int rank_ = MPI_UNDEFINED;
  int size_ = 0;
  std::vector<int> sources_;
  std::vector<int> destinations_;
};

} // namespace graphcomm

#endif
