// Halo plans, and arrays that know theirs.
#ifndef GRAPHCOMM_DETAIL_CXX_HALO_HPP
#define GRAPHCOMM_DETAIL_CXX_HALO_HPP

#include "operations.hpp"
#include "ranges.hpp"

// The C call, with an array where the address of a pointer belongs.
template <class T, std::enable_if_t<std::is_object_v<T> && !std::is_pointer_v<T>, int> = 0>
int graphcomm_halo_updatev(graphcomm_halo *, MPI_Datatype, const int64_t *, const void *,
                           int64_t **, T *address_of_a_pointer) = delete;

namespace graphcomm {

// The two sides of an exchange have types of their own, so that they cannot be swapped.
template <class T> struct Owned : Span<T> { using Span<T>::Span; };
template <class T> struct Ghosts : Span<T> { using Span<T>::Span; };

template <class Range> Owned<detail::Element<Range>> owned(Range &&range) {
  return {std::data(range), std::size(range)};
}
template <class Range> Ghosts<detail::Element<Range>> ghosts(Range &&range) {
  return {std::data(range), std::size(range)};
}

// Element i is the items from start[i] to below start[i + 1].
template <class T> struct Runs {
  std::vector<int64_t> start;
  std::vector<T> items;

  Span<const T> operator[](size_t i) const {
    return {items.data() + start[i], static_cast<size_t>(start[i + 1] - start[i])};
  }
};

// What a listed exchange wrote, and the sum of every rank's `pending`.
struct Arrivals {
  std::vector<int64_t> indices;
  int64_t total;
};

// An exchange that has begun. Its arrays must outlive it, because the destructor ends it.
class [[nodiscard]] Request {
public:
  Request(Request &&) noexcept = default;
  ~Request() {
    detail::Deferred ignored;
    ignored.run([&] { end(); });
  }

  // Waits for the peers to have begun, and writes the results. Later calls do nothing.
  void end() {
    if (const auto plan = std::move(plan_))
      detail::check(operation_.during([&] { return graphcomm_halo_end(plan.get(), handle_); }));
  }

private:
  friend class Halo;
  Request(std::shared_ptr<graphcomm_halo> plan, graphcomm_halo_request handle,
          detail::Operation operation)
      : plan_(std::move(plan)), handle_(handle), operation_(std::move(operation)) {}

  std::shared_ptr<graphcomm_halo> plan_;
  graphcomm_halo_request handle_;
  detail::Operation operation_;
};

template <class T> class Array;

// A halo plan. Copies share it, and the last one frees it. Making one is collective, and so is
// every exchange.
class Halo {
public:
  // Ghost i mirrors the element whose id is ghost_ids[i].
  Halo(MPI_Comm comm, const detail::Numbers<uint64_t> &owned_ids,
       const detail::Numbers<uint64_t> &ghost_ids)
      : n_owned_(owned_ids.size()), n_ghost_(ghost_ids.size()) {
    graphcomm_halo *plan;
    detail::check(graphcomm_halo_create_ids(comm, static_cast<int64_t>(n_owned_), owned_ids.data(),
                                            static_cast<int64_t>(n_ghost_), ghost_ids.data(),
                                            &plan));
    plan_ = own(plan);
  }

  // Ghost i mirrors element ghost_index[i] of rank ghost_rank[i].
  static Halo from_owners(MPI_Comm comm, size_t n_owned, const detail::Numbers<int> &ghost_rank,
                          const detail::Numbers<int64_t> &ghost_index) {
    const auto cause = detail::wrong_length("ghost_index", ghost_index.size(), ghost_rank.size());
    graphcomm_halo *plan;
    detail::check(graphcomm_halo_create(comm, static_cast<int64_t>(n_owned),
                                        detail::count_unless(cause, ghost_rank.size()),
                                        ghost_rank.data(), ghost_index.data(), &plan),
                  cause, comm);
    return {own(plan), n_owned, ghost_rank.size()};
  }

  // The elements are numbered from 0 through all ranks, in rank order.
  static Halo from_global(MPI_Comm comm, size_t n_owned,
                          const detail::Numbers<int64_t> &global_index) {
    graphcomm_halo *plan;
    detail::check(graphcomm_halo_create_global(comm, static_cast<int64_t>(n_owned),
                                               static_cast<int64_t>(global_index.size()),
                                               global_index.data(), &plan));
    return {own(plan), n_owned, global_index.size()};
  }

  size_t n_owned() const noexcept { return n_owned_; }
  size_t n_ghost() const noexcept { return n_ghost_; }
  graphcomm_halo *get() const noexcept { return plan_.get(); }

  template <class T> Array<T> array(const T &value = T()) const { return {*this, value}; }

  template <class S, class T> void update(Owned<S> owned, Ghosts<T> ghosts) const {
    detail::check(
        graphcomm_halo_update(get(), checked(owned, ghosts), owned.data(), ghosts.data()));
  }

  template <class Op, class S, class T> void reduce(Op op, Ghosts<S> ghosts, Owned<T> owned) const {
    const MPI_Datatype type = checked(owned, ghosts);
    auto it = detail::Operation::of<T>(std::move(op));
    detail::check(it.during([&] {
      return graphcomm_halo_reduce(get(), type, it.handle(), ghosts.data(), owned.data());
    }));
  }

  template <class S, class T> Request update_begin(Owned<S> owned, Ghosts<T> ghosts) const {
    graphcomm_halo_request request;
    detail::check(graphcomm_halo_update_begin(get(), checked(owned, ghosts), owned.data(),
                                              ghosts.data(), &request));
    return {plan_, request, {}};
  }

  template <class Op, class S, class T>
  Request reduce_begin(Op op, Ghosts<S> ghosts, Owned<T> owned) const {
    auto it = detail::Operation::of<T>(std::move(op));
    graphcomm_halo_request request;
    detail::check(graphcomm_halo_reduce_begin(get(), checked(owned, ghosts), it.handle(),
                                              ghosts.data(), owned.data(), &request));
    return {plan_, request, std::move(it)};
  }

  // Gives each ghost a copy of its element, which is the items from start[i] to below start[i + 1].
  template <class Range>
  auto updatev(const detail::Numbers<int64_t> &start, const Range &items) const {
    using T = detail::Value<const Range>;
    auto cause = detail::wrong_length("start", start.size(), n_owned_ + 1);
    if (cause.empty())
      cause = detail::wrong_length("items", std::size(items), static_cast<size_t>(start[n_owned_]));
    detail::Malloced<int64_t> ghost_start;
    detail::Malloced<T> ghost_items;
    // A null `start` fails every rank, unless this one has no element and so needs none.
    const int code =
        graphcomm_halo_updatev(get(), datatype<T>(), cause.empty() ? start.data() : nullptr,
                               std::data(items), &ghost_start.data, &ghost_items.data);
    if (code != MPI_SUCCESS && !cause.empty()) throw Error(code, cause.c_str());
    detail::check(code);
    return Runs<T>{ghost_start.to_vector(static_cast<int64_t>(n_ghost_) + 1),
                   ghost_items.to_vector(ghost_start.data[n_ghost_])};
  }

private:
  friend class Graph;
  Halo(std::shared_ptr<graphcomm_halo> plan, size_t n_owned, size_t n_ghost)
      : plan_(std::move(plan)), n_owned_(n_owned), n_ghost_(n_ghost) {}

  static std::shared_ptr<graphcomm_halo> own(graphcomm_halo *plan) {
    return {plan, [](graphcomm_halo *it) { graphcomm_halo_free(&it); }};
  }

  template <class S, class T> MPI_Datatype checked(Owned<S> owned, Ghosts<T> ghosts) const {
    static_assert(std::is_same_v<const S, const T>,
                  "graphcomm: the owned elements and the ghosts must have the same type");
    detail::require_length("the owned elements", owned.size(), n_owned_);
    detail::require_length("the ghosts", ghosts.size(), n_ghost_);
    return datatype<std::remove_const_t<T>>();
  }

  std::shared_ptr<graphcomm_halo> plan_;
  size_t n_owned_, n_ghost_;
};

// A value for each owned element, and then for each ghost. It keeps its plan alive.
template <class T> class Array {
  static_assert(!std::is_same_v<T, bool>, "graphcomm: use uint8_t for an array of flags");

public:
  Array(Halo halo, const T &value)
      : halo_(std::move(halo)), values_(halo_.n_owned() + halo_.n_ghost(), value) {}

  T *data() noexcept { return values_.data(); }
  const T *data() const noexcept { return values_.data(); }
  size_t size() const noexcept { return values_.size(); }
  T *begin() noexcept { return data(); }
  T *end() noexcept { return data() + size(); }
  const T *begin() const noexcept { return data(); }
  const T *end() const noexcept { return data() + size(); }
  T &operator[](size_t i) noexcept { return values_[i]; }
  const T &operator[](size_t i) const noexcept { return values_[i]; }

  Owned<T> owned() noexcept { return {data(), halo_.n_owned()}; }
  Owned<const T> owned() const noexcept { return {data(), halo_.n_owned()}; }
  Ghosts<T> ghosts() noexcept { return {data() + halo_.n_owned(), halo_.n_ghost()}; }
  Ghosts<const T> ghosts() const noexcept { return {data() + halo_.n_owned(), halo_.n_ghost()}; }

  void update() { halo_.update(owned(), ghosts()); }
  template <class Op> void reduce(Op op) { halo_.reduce(std::move(op), ghosts(), owned()); }

  Request update_begin() { return halo_.update_begin(owned(), ghosts()); }
  template <class Op> Request reduce_begin(Op op) {
    return halo_.reduce_begin(std::move(op), ghosts(), owned());
  }

  // Sends the owned elements whose flag is set, and sets the flag of each ghost that it writes.
  // Says whether any rank has an owned element's flag set.
  bool update_changed(Array<uint8_t> &changed) {
    require_same_plan(changed);
    int any;
    detail::check(graphcomm_halo_update_changed(halo_.get(), datatype<T>(), data(), ghosts().data(),
                                                changed.data(), changed.ghosts().data(), &any));
    return any != 0;
  }

  // The same from the ghosts to their owners.
  template <class Op> bool reduce_changed(Op op, Array<uint8_t> &changed) {
    require_same_plan(changed);
    auto it = detail::Operation::of<T>(std::move(op));
    int any;
    detail::check(it.during([&] {
      return graphcomm_halo_reduce_changed(halo_.get(), datatype<T>(), it.handle(), ghosts().data(),
                                           data(), changed.ghosts().data(), changed.data(), &any);
    }));
    return any != 0;
  }

  // Sends the listed owned elements. The ghosts that arrive are counted from 0.
  Arrivals update_listed(const detail::Numbers<int64_t> &list, int64_t pending = 0) {
    return listed(halo_.n_ghost(), [&](int64_t *n, int64_t *arrived, int64_t *total) {
      return graphcomm_halo_update_listed(halo_.get(), datatype<T>(), data(), ghosts().data(),
                                          static_cast<int64_t>(list.size()), list.data(), n,
                                          arrived, pending, total);
    });
  }

  // Sends the listed ghosts, counted from 0. The owned elements that change arrive.
  template <class Op>
  Arrivals reduce_listed(Op op, const detail::Numbers<int64_t> &list, int64_t pending = 0) {
    auto it = detail::Operation::of<T>(std::move(op));
    return listed(halo_.n_owned(), [&](int64_t *n, int64_t *arrived, int64_t *total) {
      return it.during([&] {
        return graphcomm_halo_reduce_listed(
            halo_.get(), datatype<T>(), it.handle(), ghosts().data(), data(),
            static_cast<int64_t>(list.size()), list.data(), n, arrived, pending, total);
      });
    });
  }

private:
  template <class> friend class Array;

  void require_same_plan(const Array<uint8_t> &flags) const {
    if (flags.halo_.get() != halo_.get()) throw Error(MPI_ERR_ARG, "the flags are another plan's");
  }

  // The room is kept, so that a step costs what its list does.
  template <class Call> Arrivals listed(size_t room, Call &&call) {
    if (arrived_.size() < room) arrived_.resize(room);
    int64_t n = 0, total = 0;
    detail::check(call(&n, arrived_.data(), &total));
    return {{arrived_.begin(), arrived_.begin() + n}, total};
  }

  Halo halo_;
  std::vector<T> values_;
  std::vector<int64_t> arrived_;
};

} // namespace graphcomm

#endif
