// Views of arrays, which C++17 lacks.
#ifndef GRAPHCOMM_DETAIL_CXX_RANGES_HPP
#define GRAPHCOMM_DETAIL_CXX_RANGES_HPP

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <type_traits>
#include <vector>

namespace graphcomm {

// Elements that lie side by side, and belong to someone else.
template <class T> class Span {
public:
  Span() = default;
  Span(T *data, size_t size) : data_(data), size_(size) {}

  T *data() const noexcept { return data_; }
  size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  T *begin() const noexcept { return data_; }
  T *end() const noexcept { return data_ + size_; }
  T &operator[](size_t i) const noexcept { return data_[i]; }

private:
  T *data_ = nullptr;
  size_t size_ = 0;
};

// The numbers from 0 to below a count.
class Indices {
public:
  struct iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = uint32_t;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = uint32_t;

    uint32_t index;
    uint32_t operator*() const noexcept { return index; }
    iterator &operator++() noexcept { return ++index, *this; }
    iterator operator++(int) noexcept { return {index++}; }
    bool operator==(iterator other) const noexcept { return index == other.index; }
    bool operator!=(iterator other) const noexcept { return index != other.index; }
  };

  explicit Indices(uint32_t count) : count_(count) {}
  iterator begin() const noexcept { return {0}; }
  iterator end() const noexcept { return {count_}; }
  size_t size() const noexcept { return count_; }

private:
  uint32_t count_;
};

namespace detail {

template <class Range>
using Element = std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>;
template <class Range> using Value = std::remove_const_t<Element<Range>>;

// An argument that is any array of numbers which fit in T. It copies only those of another type.
template <class T> class Numbers : public Span<const T> {
public:
  Numbers() = default;
  Numbers(std::initializer_list<T> list) : copy_(list) { show(copy_); }

  template <class Range, class Given = Value<const Range>> Numbers(const Range &range) {
    static_assert(std::is_arithmetic_v<Given> && sizeof(Given) <= sizeof(T) &&
                      (std::is_integral_v<Given> || !std::is_integral_v<T>),
                  "graphcomm: these numbers do not fit the argument's type");
    if constexpr (std::is_same_v<Given, T>) {
      show(range);
    } else {
      copy_.assign(std::data(range), std::data(range) + std::size(range));
      show(copy_);
    }
  }

  Numbers(const Numbers &) = delete;
  Numbers &operator=(const Numbers &) = delete;

private:
  template <class Range> void show(const Range &range) {
    Span<const T>::operator=({std::data(range), std::size(range)});
  }

  std::vector<T> copy_;
};

// An array that the library makes with malloc.
template <class T> struct Malloced {
  static_assert(alignof(T) <= alignof(std::max_align_t), "graphcomm: the type is over-aligned");
  T *data = nullptr;

  Malloced() = default;
  Malloced(const Malloced &) = delete;
  Malloced &operator=(const Malloced &) = delete;
  ~Malloced() { std::free(data); }
  std::vector<T> to_vector(int64_t count) const { return std::vector<T>(data, data + count); }
};

} // namespace detail
} // namespace graphcomm

#endif
