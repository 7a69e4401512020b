// The MPI datatype of a C++ type.
#ifndef GRAPHCOMM_DETAIL_CXX_DATATYPES_HPP
#define GRAPHCOMM_DETAIL_CXX_DATATYPES_HPP

#include <array>
#include <complex>
#include <type_traits>

#include "errors.hpp"

namespace graphcomm {
namespace detail {

// std::pair qualifies, although its assignment keeps it from being trivially copyable.
template <class T> constexpr void require_plain() {
  static_assert(std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T> &&
                    !std::is_pointer_v<T>,
                "graphcomm: only plain data can travel, not a pointer or a type that owns memory");
}

// What a type is made of, so that built-in operations apply to each number of a std::array.
template <class T> struct Scalar { using type = T; };
template <class T, size_t N> struct Scalar<std::array<T, N>> : Scalar<T> {};

template <class T>
inline constexpr bool is_integer = std::is_integral_v<T> && sizeof(T) <= 8 &&
                                   !std::is_same_v<T, bool>;
template <class T>
inline constexpr bool is_real =
    std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, long double>;
template <class T> inline constexpr bool is_complex = false;
template <class T> inline constexpr bool is_complex<std::complex<T>> = is_real<T>;

template <class T, class Real>
inline constexpr bool is_made_of = std::is_same_v<T, Real> || std::is_same_v<T, std::complex<Real>>;

template <class T> MPI_Datatype predefined() {
  constexpr bool is_signed = std::is_signed_v<T>;
  if constexpr (is_made_of<T, float>) return is_real<T> ? MPI_FLOAT : MPI_C_FLOAT_COMPLEX;
  if constexpr (is_made_of<T, double>) return is_real<T> ? MPI_DOUBLE : MPI_C_DOUBLE_COMPLEX;
  if constexpr (is_made_of<T, long double>)
    return is_real<T> ? MPI_LONG_DOUBLE : MPI_C_LONG_DOUBLE_COMPLEX;
  if constexpr (sizeof(T) == 1) return is_signed ? MPI_INT8_T : MPI_UINT8_T;
  if constexpr (sizeof(T) == 2) return is_signed ? MPI_INT16_T : MPI_UINT16_T;
  if constexpr (sizeof(T) == 4) return is_signed ? MPI_INT32_T : MPI_UINT32_T;
  return is_signed ? MPI_INT64_T : MPI_UINT64_T;
}

// A row of `count` items, which MPI_Finalize frees.
class Contiguous {
public:
  Contiguous(size_t count, MPI_Datatype item) {
    MPI_Type_contiguous(static_cast<int>(count), item, &handle);
    MPI_Type_commit(&handle);
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release, &key, nullptr);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &handle);
    MPI_Comm_free_keyval(&key);
  }

  MPI_Datatype handle = MPI_DATATYPE_NULL;

private:
  static int release(MPI_Comm, int, void *handle, void *) {
    return MPI_Type_free(static_cast<MPI_Datatype *>(handle));
  }
};

} // namespace detail

// The datatype in which a T travels. Do not free it.
template <class T> MPI_Datatype datatype() {
  detail::require_plain<T>();
  using Item = typename detail::Scalar<T>::type;
  if constexpr (!detail::is_integer<Item> && !detail::is_real<Item> && !detail::is_complex<Item>) {
    static detail::Contiguous bytes(sizeof(T), MPI_BYTE);
    return bytes.handle;
  } else if constexpr (std::is_same_v<T, Item>) {
    return detail::predefined<T>();
  } else {
    static detail::Contiguous numbers(sizeof(T) / sizeof(Item), detail::predefined<Item>());
    return numbers.handle;
  }
}

} // namespace graphcomm

#endif
