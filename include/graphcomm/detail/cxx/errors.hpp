// Error classes as exceptions, and exceptions kept out of the library's frames.
#ifndef GRAPHCOMM_DETAIL_CXX_ERRORS_HPP
#define GRAPHCOMM_DETAIL_CXX_ERRORS_HPP

#include <climits>
#include <exception>
#include <string>

#include "../../comm.hpp"

namespace graphcomm::detail {

inline void check(int code) {
  if (code != MPI_SUCCESS) throw Error(code, graphcomm_last_error());
}

// A collective call is told of a wrong length through an argument that it refuses, so that every
// rank fails. Only then do the ranks learn the true `cause`, from the first one that has it.
inline void check(int code, std::string cause, MPI_Comm comm) {
  if (code != MPI_ERR_COUNT && code != MPI_ERR_TYPE && code != MPI_ERR_ARG) return check(code);
  const Error refusal(code, graphcomm_last_error());
  int first = INT_MAX;
  if (!cause.empty()) MPI_Comm_rank(comm, &first);
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm);
  if (first == INT_MAX) throw Error(refusal);
  cause.resize(128);
  MPI_Bcast(cause.data(), static_cast<int>(cause.size()), MPI_CHAR, first, comm);
  throw Error(code, ("on rank " + std::to_string(first) + ", " + cause).c_str());
}

// Empty if the length is right.
inline std::string wrong_length(const char *name, size_t length, size_t wanted) {
  if (length == wanted) return {};
  return "the length of " + std::string(name) + " is " + std::to_string(length) + ", not " +
         std::to_string(wanted);
}

inline void require_length(const char *name, size_t length, size_t wanted) {
  if (length != wanted) throw Error(MPI_ERR_COUNT, wrong_length(name, length, wanted).c_str());
}

inline int64_t count_unless(const std::string &cause, size_t count) {
  return cause.empty() ? static_cast<int64_t>(count) : -1;
}

// Keeps the first exception of a user's function until the library has returned.
class Deferred {
public:
  template <class Function> void run(Function &&function) noexcept {
    try {
      function();
    } catch (...) {
      if (!first_) first_ = std::current_exception();
    }
  }

  void rethrow() {
    if (first_) std::rethrow_exception(std::exchange(first_, nullptr));
  }

private:
  std::exception_ptr first_;
};

} // namespace graphcomm::detail

#endif
