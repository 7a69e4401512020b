// The ways to reach one collective, so that every test can run through each.
#ifndef COLLECTIVES_FRONTS_H
#define COLLECTIVES_FRONTS_H

#include <graphcomm/graphcomm.h>

#include "check.h"

enum { MOST_RANKS = 64 };

// Allgather has the first two. The others are trees, whose order and edges follow `seed`.
enum { CHOSEN, LEGACY, FLAT, CHAIN, BINARY, BINOMIAL, RANDOM_TREE, FRONTS };

typedef struct {
  int kind;
  uint64_t seed;
  MPI_Comm comm;
} front;

static inline front front_of(int kind, uint64_t seed) {
  front result = {kind, seed, MPI_COMM_WORLD};
  return result;
}

int front_allgather(front via, void *send, int sendcount, MPI_Datatype sendtype, void *recv,
                    int recvcount, MPI_Datatype recvtype);
int front_bcast(front via, void *buffer, int count, MPI_Datatype type, int root);
int front_reduce(front via, void *send, void *recv, int count, MPI_Datatype type, MPI_Op op,
                 int root);

// A user operation on ints that does not commute: 12 and 34 give 1234.
static inline void join_digits(void *left, void *right, int *count, MPI_Datatype *type) {
  (void)type;
  for (int i = 0; i < *count; i++) {
    int shifted = ((int *)left)[i], *result = (int *)right + i;
    for (int rest = *result; rest > 0; rest /= 10) shifted *= 10;
    *result += shifted;
  }
}

// What join_digits makes of 1, 2, ... `last`.
static inline int digits_up_to(int last) {
  int number = 0;
  for (int digit = 1; digit <= last; digit++) number = 10 * number + digit;
  return number;
}

void check_cases(void);
void check_mistakes(void);
void check_repeats(void);
void check_operations(void);
void check_properties(int trials);

#endif
