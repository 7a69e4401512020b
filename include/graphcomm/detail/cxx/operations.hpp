// The MPI operation of a C++ function object.
#ifndef GRAPHCOMM_DETAIL_CXX_OPERATIONS_HPP
#define GRAPHCOMM_DETAIL_CXX_OPERATIONS_HPP

#include <cstring>
#include <functional>
#include <new>

#include "datatypes.hpp"

namespace graphcomm {

// The operations that <functional> lacks.
struct Min {
  template <class T> T operator()(const T &a, const T &b) const { return b < a ? b : a; }
};
struct Max {
  template <class T> T operator()(const T &a, const T &b) const { return a < b ? b : a; }
};

namespace detail {

template <class Function, template <class> class Standard, class Item>
inline constexpr bool is_standard =
    std::is_same_v<Function, Standard<void>> || std::is_same_v<Function, Standard<Item>>;

// Which of MPI's own operations a function is, if any. The library runs those as vectorised code.
template <class Function, class Item> struct Builtin {
  static constexpr bool ordered = is_integer<Item> || is_real<Item>;
  static constexpr bool number = ordered || is_complex<Item>;
  static constexpr bool sum = number && is_standard<Function, std::plus, Item>;
  static constexpr bool product = number && is_standard<Function, std::multiplies, Item>;
  static constexpr bool min = ordered && std::is_same_v<Function, Min>;
  static constexpr bool max = ordered && std::is_same_v<Function, Max>;
  static constexpr bool exists = sum || product || min || max;

  static MPI_Op handle() { return sum ? MPI_SUM : product ? MPI_PROD : min ? MPI_MIN : MPI_MAX; }
};

// An operation for as long as one reduction needs it.
class Operation {
public:
  template <class T, class Function> static Operation of(Function function) {
    using Own = Builtin<Function, typename Scalar<T>::type>;
    Operation it;
    if constexpr (std::is_same_v<Function, MPI_Op>) {
      it.handle_ = function;
    } else if constexpr (Own::exists) {
      it.handle_ = Own::handle();
    } else {
      static_assert(std::is_invocable_r_v<T, Function &, const T &, const T &>,
                    "graphcomm: the operation must combine two elements into one");
      it.fold_ = [function](const char *left, char *right, int n) mutable {
        for (int i = 0; i < n; i++, left += sizeof(T), right += sizeof(T)) {
          const T result = function(load<T>(left), load<T>(right));
          std::memcpy(right, &result, sizeof(T));
        }
      };
      MPI_Op_create(apply, false, &it.handle_);
    }
    return it;
  }

  Operation() = default;
  Operation(Operation &&other) noexcept : handle_(other.handle_) { fold_.swap(other.fold_); }
  Operation &operator=(Operation &&) = delete;
  ~Operation() {
    int finalized = 1;
    if (fold_) MPI_Finalized(&finalized);
    if (!finalized) MPI_Op_free(&handle_);
  }

  MPI_Op handle() const noexcept { return handle_; }

  // Makes a C call that may apply this operation, and passes its code on.
  template <class Call> int during(Call &&call) {
    Operation *outer = std::exchange(current(), this);
    const int code = call();
    current() = outer;
    thrown_.rethrow();
    return code;
  }

private:
  // MPI gives its function no context, but calls it on the thread that made the call.
  static Operation *&current() {
    static thread_local Operation *it = nullptr;
    return it;
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): MPI's prototype
  static void apply(void *left, void *right, int *n, MPI_Datatype *) {
    Operation &it = *current();
    it.thrown_.run([&] { it.fold_(static_cast<char *>(left), static_cast<char *>(right), *n); });
  }

  // A struct travels as bytes, which need not be aligned.
  template <class T> static T load(const char *bytes) {
    alignas(T) unsigned char copy[sizeof(T)];
    std::memcpy(copy, bytes, sizeof(T));
    return *std::launder(reinterpret_cast<T *>(copy));
  }

  MPI_Op handle_ = MPI_OP_NULL;
  std::function<void(const char *, char *, int)> fold_;
  Deferred thrown_;
};

} // namespace detail
} // namespace graphcomm

#endif
