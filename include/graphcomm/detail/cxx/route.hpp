// Sends each record to a rank of its own.
#ifndef GRAPHCOMM_DETAIL_CXX_ROUTE_HPP
#define GRAPHCOMM_DETAIL_CXX_ROUTE_HPP

#include <functional>

#include "datatypes.hpp"
#include "ranges.hpp"

// The C call, with an array where the address of a pointer belongs.
template <class T, std::enable_if_t<std::is_object_v<T> && !std::is_pointer_v<T>, int> = 0>
int graphcomm_route(MPI_Comm, MPI_Datatype, int64_t, const int *, const void *, int64_t *,
                    T *address_of_a_pointer, int **) = delete;

namespace graphcomm {

// Collective. `to` has each record's rank, or is a function of the record that gives it. Returns
// the records that arrive, by source rank and then in their source's order. `*from` gets their
// sources.
template <class Range, class To>
std::vector<detail::Value<const Range>> route(MPI_Comm comm, const Range &records, To &&to,
                                              std::vector<int> *from = nullptr) {
  using T = detail::Value<const Range>;
  const size_t n = std::size(records);
  if constexpr (std::is_invocable_v<To &, const T &>) {
    std::vector<int> ranks(n);
    for (size_t i = 0; i < n; i++) {
      // A rank that no int holds must not wrap round to a valid one.
      const auto rank = static_cast<int64_t>(std::invoke(to, std::data(records)[i]));
      ranks[i] = rank == static_cast<int>(rank) ? static_cast<int>(rank) : -1;
    }
    return route(comm, records, ranks, from);
  } else {
    const detail::Numbers<int> ranks(to);
    const auto cause = detail::wrong_length("to", ranks.size(), n);
    detail::Malloced<T> received;
    detail::Malloced<int> sources;
    int64_t n_received;
    detail::check(graphcomm_route(comm, datatype<T>(), detail::count_unless(cause, n), ranks.data(),
                                  std::data(records), &n_received, &received.data,
                                  from ? &sources.data : nullptr),
                  cause, comm);
    if (from) *from = sources.to_vector(n_received);
    return received.to_vector(n_received);
  }
}

} // namespace graphcomm

#endif
