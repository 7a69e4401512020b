// Every built-in operation on every predefined type, against C's own arithmetic.
#include <complex.h>

#include "fronts.h"

enum { SUM, PROD, MAX, MIN, LAND, LOR, LXOR, BAND, BOR, BXOR, MAXLOC, MINLOC, OPERATIONS };

// The operations that each group of types takes, as bits.
enum {
  COMPLEX = 1 << SUM | 1 << PROD,
  REAL = COMPLEX | 1 << MAX | 1 << MIN,
  LOGICAL = 1 << LAND | 1 << LOR | 1 << LXOR,
  BITS = 1 << BAND | 1 << BOR | 1 << BXOR,
  INTEGER = REAL | LOGICAL | BITS,
  PAIR = 1 << MAXLOC | 1 << MINLOC
};

typedef struct {
  size_t extent;
  void (*draw)(rng_t *rng, void *element);
  void (*fold)(int op, void *total, const void *next);
  bool (*equal)(const void *left, const void *right);
} arithmetic;

// Unsigned arithmetic wraps, and truncating it gives the wrapped signed result too.
static uint64_t fold_bits(int op, uint64_t a, uint64_t b, bool b_is_larger) {
  const uint64_t results[] = {
      a + b, a * b, b_is_larger ? b : a, b_is_larger ? a : b, a && b, a || b, !a != !b, a & b,
      a | b, a ^ b};
  return results[op];
}

// Reals are small whole numbers, so that any order gives the same result.
static int small(rng_t *rng) { return rng_between(rng, -2, 3); }

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define ARITHMETIC(name, T, drawn, folded, same)                                                   \
  static void draw_##name(rng_t *rng, void *element) { *(T *)element = drawn; }                    \
  static void fold_##name(int op, void *total, const void *next) {                                 \
    T a = *(T *)total, b = *(const T *)next;                                                       \
    *(T *)total = folded;                                                                          \
  }                                                                                                \
  static bool equal_##name(const void *left, const void *right) {                                  \
    T a = *(const T *)left, b = *(const T *)right;                                                 \
    return same;                                                                                   \
  }                                                                                                \
  static const arithmetic name = {sizeof(T), draw_##name, fold_##name, equal_##name}
#define INTEGERS(name, T)                                                                          \
  ARITHMETIC(name, T, (T)(rng_below(rng, 8) ? rng_next(rng) : 0),                                  \
             (T)fold_bits(op, (uint64_t)a, (uint64_t)b, b > a), a == b)
#define TRUTHS(name, T)                                                                            \
  ARITHMETIC(name, T, (T)rng_below(rng, 2), (T)fold_bits(op, a, b, false), a == b)
#define REALS(name, T)                                                                             \
  ARITHMETIC(name, T, (T)small(rng),                                                               \
             op == SUM ? a + b : (op == PROD ? a * b : ((op == MAX) == (b > a) ? b : a)), a == b)
#define COMPLEXES(name, T)                                                                         \
  ARITHMETIC(name, T, (T)small(rng) + (T)small(rng) * I, op == SUM ? a + b : a * b, a == b)
#define PAIRS(name, V, X)                                                                          \
  typedef struct {                                                                                 \
    V value;                                                                                       \
    X index;                                                                                       \
  } name##_t;                                                                                      \
  ARITHMETIC(name, name##_t, ((name##_t){(V)small(rng), (X)small(rng)}),                           \
             (a.value == b.value ? b.index < a.index : (op == MAXLOC) == (b.value > a.value)) ? b  \
                                                                                              : a, \
             a.value == b.value && a.index == b.index)
// NOLINTEND(bugprone-macro-parentheses)

INTEGERS(chars, char);
INTEGERS(i8, int8_t);
INTEGERS(i16, int16_t);
INTEGERS(i32, int32_t);
INTEGERS(i64, int64_t);
INTEGERS(u8, uint8_t);
INTEGERS(u16, uint16_t);
INTEGERS(u32, uint32_t);
INTEGERS(u64, uint64_t);
TRUTHS(bools, bool);
TRUTHS(logicals, uint32_t);
REALS(f32, float);
REALS(f64, double);
REALS(extended, long double);
COMPLEXES(c32, float complex);
COMPLEXES(c64, double complex);
COMPLEXES(extended_complex, long double complex);
PAIRS(short_int, short, int);
PAIRS(int_int, int, int);
PAIRS(long_int, long, int);
PAIRS(float_int, float, int);
PAIRS(double_int, double, int);
PAIRS(extended_int, long double, int);
PAIRS(two_floats, float, float);
PAIRS(two_doubles, double, double);

typedef struct {
  MPI_Datatype type;
  const arithmetic *as;
  int operations;
} predefined;

static void draw_all(const arithmetic *as, int rank, char *elements, int count) {
  rng_t rng = rng_seeded(rank);
  for (int i = 0; i < count; i++) as->draw(&rng, elements + i * as->extent);
}

static void check_operation(const predefined *entry, int op, int count, int root) {
  const MPI_Op ops[OPERATIONS] = {MPI_SUM,  MPI_PROD, MPI_MAX, MPI_MIN,  MPI_LAND,   MPI_LOR,
                                  MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MAXLOC, MPI_MINLOC};
  const arithmetic *as = entry->as;
  char *own = calloc(3 * count, as->extent);
  REQUIRE(own);
  char *result = own + count * as->extent, *expected = result + count * as->extent;
  draw_all(as, check_rank(), own, count);
  int error = graphcomm_reduce(own, result, count, entry->type, ops[op], root, MPI_COMM_WORLD);
  CHECK_EQ(error, entry->operations >> op & 1 ? MPI_SUCCESS : MPI_ERR_OP);
  if (error == MPI_SUCCESS && check_rank() == root) {
    draw_all(as, 0, expected, count);
    for (int rank = 1; rank < check_size(); rank++) {
      draw_all(as, rank, own, count);
      for (size_t at = 0; at < count * as->extent; at += as->extent)
        as->fold(op, expected + at, own + at);
    }
    for (size_t at = 0; at < count * as->extent; at += as->extent)
      if (!CHECK(as->equal(result + at, expected + at))) break;
  }
  free(own);
}

void check_operations(void) {
  MPI_Datatype f90_integer, f90_real;
  MPI_Type_create_f90_integer(9, &f90_integer);
  MPI_Type_create_f90_real(15, MPI_UNDEFINED, &f90_real);
  // clang-format off
  const predefined types[] = {
      {MPI_CHAR, &chars, INTEGER}, {MPI_SIGNED_CHAR, &i8, INTEGER},
      {MPI_UNSIGNED_CHAR, &u8, INTEGER}, {MPI_SHORT, &i16, INTEGER},
      {MPI_UNSIGNED_SHORT, &u16, INTEGER}, {MPI_INT, &i32, INTEGER}, {MPI_UNSIGNED, &u32, INTEGER},
      {MPI_LONG, &i64, INTEGER}, {MPI_UNSIGNED_LONG, &u64, INTEGER}, {MPI_LONG_LONG, &i64, INTEGER},
      {MPI_UNSIGNED_LONG_LONG, &u64, INTEGER}, {MPI_INT8_T, &i8, INTEGER},
      {MPI_INT16_T, &i16, INTEGER}, {MPI_INT32_T, &i32, INTEGER}, {MPI_INT64_T, &i64, INTEGER},
      {MPI_UINT8_T, &u8, INTEGER}, {MPI_UINT16_T, &u16, INTEGER}, {MPI_UINT32_T, &u32, INTEGER},
      {MPI_UINT64_T, &u64, INTEGER}, {MPI_AINT, &i64, INTEGER}, {MPI_OFFSET, &i64, INTEGER},
      {MPI_COUNT, &i64, INTEGER}, {MPI_INTEGER, &i32, INTEGER}, {MPI_INTEGER1, &i8, INTEGER},
      {MPI_INTEGER2, &i16, INTEGER}, {MPI_INTEGER4, &i32, INTEGER}, {MPI_INTEGER8, &i64, INTEGER},
      {f90_integer, &i32, INTEGER},
      {MPI_BYTE, &u8, BITS}, {MPI_PACKED, &u8, 0}, {MPI_WCHAR, &i32, 0},
      {MPI_C_BOOL, &bools, LOGICAL}, {MPI_CXX_BOOL, &bools, LOGICAL},
      {MPI_LOGICAL, &logicals, LOGICAL},
      {MPI_FLOAT, &f32, REAL}, {MPI_DOUBLE, &f64, REAL}, {MPI_LONG_DOUBLE, &extended, REAL},
      {MPI_REAL, &f32, REAL}, {MPI_DOUBLE_PRECISION, &f64, REAL}, {MPI_REAL4, &f32, REAL},
      {MPI_REAL8, &f64, REAL}, {f90_real, &f64, REAL},
      {MPI_C_FLOAT_COMPLEX, &c32, COMPLEX}, {MPI_C_DOUBLE_COMPLEX, &c64, COMPLEX},
      {MPI_C_LONG_DOUBLE_COMPLEX, &extended_complex, COMPLEX},
      {MPI_CXX_FLOAT_COMPLEX, &c32, COMPLEX}, {MPI_CXX_DOUBLE_COMPLEX, &c64, COMPLEX},
      {MPI_CXX_LONG_DOUBLE_COMPLEX, &extended_complex, COMPLEX}, {MPI_COMPLEX, &c32, COMPLEX},
      {MPI_DOUBLE_COMPLEX, &c64, COMPLEX}, {MPI_COMPLEX8, &c32, COMPLEX},
      {MPI_COMPLEX16, &c64, COMPLEX},
      {MPI_SHORT_INT, &short_int, PAIR}, {MPI_2INT, &int_int, PAIR},
      {MPI_LONG_INT, &long_int, PAIR}, {MPI_FLOAT_INT, &float_int, PAIR},
      {MPI_DOUBLE_INT, &double_int, PAIR}, {MPI_LONG_DOUBLE_INT, &extended_int, PAIR},
      {MPI_2INTEGER, &int_int, PAIR}, {MPI_2REAL, &two_floats, PAIR},
      {MPI_2DOUBLE_PRECISION, &two_doubles, PAIR}};
  // clang-format on
  for (int t = 0; t < (int)(sizeof types / sizeof *types); t++) {
    if (types[t].type == MPI_DATATYPE_NULL) continue;
    for (int op = 0; op < OPERATIONS; op++) {
      check_case("type %d, operation %d", t, op);
      // Pairs are not a power of two long, so pieces and segments would cut through them.
      int count = types[t].operations == PAIR && op == MAXLOC ? 25000 : 301;
      check_operation(&types[t], op, count, (t + op) % check_size());
    }
  }
}
