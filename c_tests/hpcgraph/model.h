// A whole graph on every rank, and the serial computations that give the expected values.
#ifndef HPCGRAPH_MODEL_H
#define HPCGRAPH_MODEL_H

#include "check.h"

#ifdef __cplusplus
extern "C" {
#endif

void *allocate(uint64_t count, size_t size);
#define NEW(type, count) ((type *)allocate(count, sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Its items come from malloc, and are never NULL.
typedef struct {
  uint64_t *items, count, capacity;
} list_t;

list_t list_empty(void);
list_t list_of(const uint64_t *items, uint64_t count);
void list_push(list_t *list, uint64_t item);
void list_sort(list_t *list);
uint64_t list_count_distinct(list_t list); // and frees it

typedef enum { OUT, IN, BOTH } direction_t;

typedef struct {
  uint64_t n, m;
  uint64_t *pairs;
  // Set by model_distribute. The last two are indexed by OUT and IN.
  int32_t *owner;
  uint64_t *start[2], *neighbours[2];
} model_t;

model_t model_parse(const char *edges); // "0>1 2>3"
model_t model_cycle(uint64_t n);
// Has loops, duplicates, hubs and, if `m` is small, isolated vertices.
model_t model_random(uint64_t n, uint64_t m, uint64_t seed);
void model_free(model_t *model);

// Collective. Gives this rank its block, and orders the edges as the build must.
void model_distribute(model_t *model, uint64_t first, uint64_t count);
// The pairs whose source (OUT) or target (IN) this rank owns, in the order of the exchanges.
list_t model_owned_pairs(const model_t *model, direction_t direction);

uint64_t model_degree(const model_t *model, uint64_t vertex, direction_t direction);
// Whether `rank` owns a neighbour of the vertex, but not the vertex.
bool model_borders(const model_t *model, uint64_t vertex, direction_t direction, int rank);
// Along out-edges; UINT64_MAX where there is no path.
list_t model_distances(const model_t *model, uint64_t root);
// The highest id that each vertex finds by following `direction`.
list_t model_highest_found(const model_t *model, direction_t direction);

// Collective. Rank 0 writes a file in the working directory; the result is its malloc'ed name.
char *write_file(const void *bytes, size_t size);
char *write_edge_file(const model_t *model, int bytes_per_id);
void remove_file(char *path);

#ifdef __cplusplus
}
#endif
#endif
