// The datatypes and operations that the tests exchange.
#include "model.h"

namespace {

template <class T> T load(const uint8_t *at) {
  T value;
  memcpy(&value, at, sizeof value);
  return value;
}

template <class T> void store(uint8_t *at, T value) { memcpy(at, &value, sizeof value); }

// Of very different magnitudes, so that a sum in another order has other bits.
template <class T, size_t N> void fill_real(uint8_t *element, rng_t *rng) {
  for (size_t i = 0; i < N; i++)
    store(element + i * sizeof(T), (T)ldexp(rng_unit(rng) - 0.5, rng_between(rng, -20, 20)));
}

template <class T, size_t N> void add(uint8_t *owned, const uint8_t *ghost) {
  for (size_t at = 0; at < N * sizeof(T); at += sizeof(T))
    store(owned + at, (T)(load<T>(owned + at) + load<T>(ghost + at)));
}

template <class T> void keep_least(uint8_t *owned, const uint8_t *ghost) {
  if (load<T>(ghost) < load<T>(owned)) memcpy(owned, ghost, sizeof(T));
}

void fill_located(uint8_t *element, rng_t *rng) {
  store(element, (double)rng_below(rng, 3));
  store(element + 8, rng_between(rng, -9, 9));
}

void keep_least_located(uint8_t *owned, const uint8_t *ghost) {
  double a = load<double>(owned), b = load<double>(ghost);
  if (b < a || (b == a && load<int>(ghost + 8) < load<int>(owned + 8))) memcpy(owned, ghost, 12);
}

// Composes the maps x -> a x + b, whose two numbers lie at these offsets. Order matters.
template <size_t A, size_t B> void compose(uint8_t *left, const uint8_t *right) {
  uint32_t a = load<uint32_t>(right + A) | 1;
  store(left + A, a * (load<uint32_t>(left + A) | 1));
  store(left + B, a * load<uint32_t>(left + B) + load<uint32_t>(right + B));
}

template <size_t A, size_t B, size_t Extent>
void compose_for_mpi(void *in, void *inout, int *count, MPI_Datatype *) {
  for (size_t at = 0; at < (size_t)*count * Extent; at += Extent) {
    uint8_t left[8], right[8], *from = (uint8_t *)in + at, *to = (uint8_t *)inout + at;
    memcpy(left, from + A, 4), memcpy(left + 4, from + B, 4);
    memcpy(right, to + A, 4), memcpy(right + 4, to + B, 4);
    compose<0, 4>(left, right);
    memcpy(to + A, left, 4), memcpy(to + B, left + 4, 4);
  }
}

std::vector<size_t> span(size_t first, size_t count, std::vector<size_t> offsets = {}) {
  for (size_t i = 0; i < count; i++) offsets.push_back(first + i);
  return offsets;
}

std::vector<MPI_Datatype> made_types;
std::vector<MPI_Op> made_ops;

MPI_Datatype contiguous(int count, MPI_Datatype part) {
  MPI_Datatype type;
  MPI_Type_contiguous(count, part, &type);
  MPI_Type_commit(&type);
  made_types.push_back(type);
  return type;
}

MPI_Datatype fields(std::vector<MPI_Aint> offsets, MPI_Datatype part, MPI_Aint extent) {
  MPI_Datatype bare, type;
  MPI_Type_create_hindexed_block((int)offsets.size(), 1, offsets.data(), part, &bare);
  MPI_Type_create_resized(bare, 0, extent, &type);
  MPI_Type_free(&bare);
  MPI_Type_commit(&type);
  made_types.push_back(type);
  return type;
}

template <size_t A, size_t B, size_t Extent> Kind maps(const char *name, MPI_Datatype type) {
  MPI_Op op;
  MPI_Op_create(compose_for_mpi<A, B, Extent>, 0, &op);
  made_ops.push_back(op);
  return {name, type, op, Extent, span(A, 4, span(B, 4)), nullptr, compose<A, B>};
}

} // namespace

const std::vector<Kind> &kinds() {
  static const std::vector<Kind> all{
      {"double sum", MPI_DOUBLE, MPI_SUM, 8, span(0, 8), fill_real<double, 1>, add<double, 1>},
      {"float sum", MPI_FLOAT, MPI_SUM, 4, span(0, 4), fill_real<float, 1>, add<float, 1>},
      {"int min", MPI_INT, MPI_MIN, 4, span(0, 4), nullptr, keep_least<int>},
      {"uint64 min", MPI_UINT64_T, MPI_MIN, 8, span(0, 8), nullptr, keep_least<uint64_t>},
      {"uint8 sum", MPI_UINT8_T, MPI_SUM, 1, span(0, 1), nullptr, add<uint8_t, 1>},
      {"short replace", MPI_SHORT, MPI_REPLACE, 2, span(0, 2), nullptr, nullptr},
      {"7 bytes", contiguous(7, MPI_UINT8_T), MPI_SUM, 7, span(0, 7), nullptr, add<uint8_t, 7>},
      {"3 doubles", contiguous(3, MPI_DOUBLE), MPI_SUM, 24, span(0, 24), fill_real<double, 3>,
       add<double, 3>},
      {"minloc", MPI_DOUBLE_INT, MPI_MINLOC, 16, span(0, 12), fill_located, keep_least_located},
      {"one field", fields({8}, MPI_DOUBLE, 24), MPI_REPLACE, 24, span(8, 8), nullptr, nullptr},
      {"no data", fields({}, MPI_INT, 4), MPI_REPLACE, 4, {}, nullptr, nullptr},
      maps<0, 4, 8>("maps", contiguous(2, MPI_UINT32_T)),
      maps<4, 0, 8>("maps, swapped", fields({4, 0}, MPI_UINT32_T, 8)),
      maps<16, 4, 24>("maps with gaps", fields({16, 4}, MPI_UINT32_T, 24)),
      maps<4, 280, 288>("wide maps", fields({4, 280}, MPI_UINT32_T, 288)),
      {"125 words", contiguous(125, MPI_UINT64_T), MPI_SUM, 1000, span(0, 1000), nullptr,
       add<uint64_t, 125>},
  };
  return all;
}

void free_kinds() {
  for (MPI_Datatype &type : made_types) MPI_Type_free(&type);
  for (MPI_Op &op : made_ops) MPI_Op_free(&op);
}
