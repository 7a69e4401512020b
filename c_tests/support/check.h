// Checks for MPI test programs, in C11 and C++11.
//
//   int main(int argc, char **argv) {
//     MPI_Init(&argc, &argv);
//     check_case("ring of %d", check_size());
//     CHECK_EQ(received, expected);
//     return check_finish();
//   }
//
// A failed CHECK prints and carries on, so that the ranks stay in step. Each is an expression that
// says whether it held. None communicates, and any thread may use them.
#ifndef GRAPHCOMM_TESTS_CHECK_H
#define GRAPHCOMM_TESTS_CHECK_H

#include <math.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rng.h"

#define CHECK(condition) check_true((condition) ? true : false, #condition, __FILE__, __LINE__)
// Integers of any type.
#define CHECK_EQ(got, want) check_eq((long long)(got), (long long)(want), #got, __FILE__, __LINE__)
#define CHECK_OK(call) CHECK_EQ(call, MPI_SUCCESS)
#define CHECK_NEAR(got, want, tolerance) check_near(got, want, tolerance, #got, __FILE__, __LINE__)
#define CHECK_BYTES(got, want, size) check_bytes(got, want, size, #got, __FILE__, __LINE__)
#define CHECK_CONTAINS(text, part) check_contains(text, part, __FILE__, __LINE__)
// Ends the whole job: for a condition without which the test cannot go on.
#define REQUIRE(condition)                                                                         \
  ((condition) ? (check_count(), (void)0) : check_abort(#condition, __FILE__, __LINE__))

enum { CHECK_SKIPPED = 77, CHECK_FAILED = 2, CHECK_MOST_REPORTS = 10 };

// Weak, so that all of a program's C and C++ files share one copy.
// NOLINTBEGIN(misc-definitions-in-headers)
__attribute__((weak)) long check_made;
__attribute__((weak)) long check_failures;
__attribute__((weak)) char check_current_case[256];
// NOLINTEND(misc-definitions-in-headers)

static inline int check_rank(void) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

static inline int check_size(void) {
  int size;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

// Names what the next checks are about, such as a seed. Failures print it.
__attribute__((format(printf, 1, 2))) static inline void check_case(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(check_current_case, sizeof check_current_case, format, arguments);
  va_end(arguments);
}

static inline void check_count(void) {
  if (!__atomic_load_n(&check_made, __ATOMIC_RELAXED))
    __atomic_store_n(&check_made, 1, __ATOMIC_RELAXED);
}

__attribute__((format(printf, 3, 4))) static inline void check_fail(const char *file, int line,
                                                                    const char *format, ...) {
  if (__atomic_fetch_add(&check_failures, 1, __ATOMIC_RELAXED) >= CHECK_MOST_REPORTS) return;
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  int started, finished;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  int rank = started && !finished ? check_rank() : -1;
  fprintf(stderr, "%s:%d: FAILED on rank %d [%s]: %s\n", file, line, rank, check_current_case,
          message);
}

__attribute__((noreturn)) static inline void check_abort(const char *text, const char *file,
                                                         int line) {
  check_fail(file, line, "%s", text);
  MPI_Abort(MPI_COMM_WORLD, CHECK_FAILED);
  abort();
}

static inline bool check_true(bool held, const char *text, const char *file, int line) {
  check_count();
  if (!held) check_fail(file, line, "%s", text);
  return held;
}

static inline bool check_eq(long long got, long long want, const char *text, const char *file,
                            int line) {
  check_count();
  if (got != want) check_fail(file, line, "%s is %lld, not %lld", text, got, want);
  return got == want;
}

static inline bool check_near(double got, double want, double tolerance, const char *text,
                              const char *file, int line) {
  check_count();
  bool held = fabs(got - want) <= tolerance;
  if (!held) check_fail(file, line, "%s is %.17g, not %.17g", text, got, want);
  return held;
}

static inline bool check_bytes(const void *got, const void *want, size_t size, const char *text,
                               const char *file, int line) {
  check_count();
  if (size == 0 || memcmp(got, want, size) == 0) return true;
  size_t at = 0;
  while (at + 1 < size && memcmp((const char *)got + at, (const char *)want + at, 1) == 0) at++;
  check_fail(file, line, "%s differs at byte %zu of %zu", text, at, size);
  return false;
}

static inline bool check_contains(const char *text, const char *part, const char *file, int line) {
  check_count();
  bool held = text && strstr(text, part);
  if (!held) check_fail(file, line, "\"%s\" lacks \"%s\"", text ? text : "(null)", part);
  return held;
}

// Collective. Finalizes MPI and gives main's status. A program that checked nothing fails.
static inline int check_finish(void) {
  long mine[2] = {check_made, check_failures}, all[2];
  MPI_Allreduce(mine, all, 2, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  if (check_rank() == 0 && all[0] == 0) fputs("FAILED: no check was made\n", stderr);
  if (check_rank() == 0 && all[1] != 0) fprintf(stderr, "%ld checks FAILED\n", all[1]);
  MPI_Finalize();
  return all[0] != 0 && all[1] == 0 ? 0 : CHECK_FAILED;
}

// Collective. Finalizes MPI and gives the status that CTest reports as skipped.
static inline int check_skip(const char *reason) {
  if (check_rank() == 0) printf("Skipped: %s\n", reason);
  MPI_Finalize();
  return CHECK_SKIPPED;
}

#endif
