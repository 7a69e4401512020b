// Once warm, a query or an exchange of a plain type allocates nothing, at any degree. On 3 ranks.
#include <graphcomm/graphcomm.h>

#include "topologies.h"

enum { DEGREE = 40, MOST_INTS = 8192, ROUNDS = 20 };

// glibc's own entry points, so that the definitions below only count.
void *__libc_malloc(size_t);
void *__libc_calloc(size_t, size_t);
void *__libc_realloc(void *, size_t);

static _Thread_local long allocations;

void *malloc(size_t size) { return allocations++, __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return allocations++, __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { return allocations++, __libc_realloc(old, size); }

static long allocations_of_one_round(MPI_Comm comm, int count) {
  static int sent[DEGREE * MOST_INTS], got[DEGREE * MOST_INTS];
  int counts[DEGREE], places[DEGREE];
  for (int slot = 0; slot < DEGREE; slot++) counts[slot] = count, places[slot] = slot * count;
  long before = allocations;
  CHECK_OK(graphcomm_neighbor_alltoall(sent, count, MPI_INT, got, count, MPI_INT, comm));
  CHECK_OK(graphcomm_neighbor_alltoallv(sent, counts, places, MPI_INT, got, counts, places, MPI_INT,
                                        comm));
  CHECK_OK(graphcomm_neighbors(comm, DEGREE, got, NULL, DEGREE, got, NULL));
  return allocations - before;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  edge_t edges[3 * DEGREE];
  for (int e = 0; e < LENGTH(edges); e++) edges[e] = (edge_t){e % 3, (e + e / 3) % 3, 0};
  MPI_Comm comm = distributed_graph(3, edges, LENGTH(edges), false);
  CHECK(allocations_of_one_round(comm, MOST_INTS) > 0);
  for (int count = 1; count <= MOST_INTS; count *= MOST_INTS) {
    check_case("%d ints", count);
    // MPI may allocate now and then while we let it make progress.
    int clean_rounds = 0;
    for (int round = 0; round < ROUNDS; round++)
      clean_rounds += allocations_of_one_round(comm, count) == 0;
    CHECK(clean_rounds >= ROUNDS - 3);
  }
  release(comm);
  return check_finish();
}
