// HPCGraph's conformance suite. These files are both C11 and C++11, and are built once for each
// way of getting the five headers: see ../CMakeLists.txt.
//
// OLD_PROBE        the map's calls are inline and unchecked, as in a relinked object
// OLD_EXCHANGES    so are the exchanges, with the original's faults
#ifndef HPCGRAPH_SUITE_H
#define HPCGRAPH_SUITE_H

#include "comms.h"
#include "dist_graph.h"
#include "fast_map.h"
#include "io_pp.h"
#include "util.h"

#include "../model.h"

#ifdef OLD_EXCHANGES
// The original defines these, but its comms.h leaves them out.
void clear_thread_comm_flt(thread_comm_t *tc);
void clear_thread_queue_comm_data(mpi_data_t *comm);
#endif

typedef struct {
  model_t model;
  dist_graph_t g;
  mpi_data_t comm;
  queue_data_t q;
  bool identity_map;
} fixture_t;

// Where the program stops and the library takes over.
typedef enum {
  FROM_FILE_32,
  FROM_FILE_64,
  FROM_FILE_SERIALLY, // create_graph_serial on one rank, otherwise as FROM_FILE_32
  FROM_OWN_EDGES,
  FROM_OWN_EXCHANGED_EDGES,
  FROM_OWN_UNLABELLED_GRAPH,
  FROM_OWN_GRAPH,
  ORIGIN_COUNT
} origin_t;

// Takes the model, and checks each step of the build against it.
void fixture_build(fixture_t *f, model_t model, origin_t origin);
void fixture_free(fixture_t *f);

// Fill structs as a program would, on uneven blocks.
void fill_edges(model_t *model, graph_gen_data_t *ggi);
void fill_exchanged_edges(model_t *model, graph_gen_data_t *ggi);
void fill_unlabelled_graph(model_t *model, dist_graph_t *g);
void label_graph(const model_t *model, dist_graph_t *g);

void check_edges(const fixture_t *f, bool relabelled);
void check_graph(fixture_t *f);
void check_frontier(fixture_t *f);
void check_values(fixture_t *f);
void check_repartitioning(fixture_t *f, uint64_t seed);

// These run a whole analytic and compare it with the model. The first returns how many vertices it
// reached, the second the highest id that each vertex finds by following `direction`.
uint64_t check_search(fixture_t *f, uint64_t root);
list_t check_colouring(fixture_t *f, direction_t direction);

void test_layouts(void);
void test_map(void);
void test_utilities(void);
void test_buffers(void);
void test_exchanges(void);
void test_faults(void);
void test_random_graphs(void);
void test_large_graphs(void);
void test_wide_ids(void);
void test_edits(void);
void test_printing(void);
void test_leaks(void);
void test_leaks_at_length(void);

static inline void fill_with_garbage(void *object, size_t size) { memset(object, 0xa5, size); }

// Programs exchange inside `omp single`, which any thread may run: pick the least likely one.
static inline bool is_last_thread(void) {
  return omp_get_thread_num() == omp_get_num_threads() - 1;
}

static inline uint64_t global_id(const dist_graph_t *g, uint64_t index) {
  return index < g->n_local ? g->local_unmap[index] : g->ghost_unmap[index - g->n_local];
}

static inline void add_send_counts(thread_comm_t *tc, mpi_data_t *comm) {
  for (int rank = 0; rank < nprocs; rank++) {
#pragma omp atomic
    comm->sendcounts_temp[rank] += tc->sendcounts_thread[rank];
    tc->sendcounts_thread[rank] = 0;
  }
}

static inline void zero_send_counts(mpi_data_t *comm) {
  memset(comm->sendcounts_temp, 0, (size_t)nprocs * sizeof(uint64_t));
}

// Compares one sender's ids, in any order if its threads raced to send them. Frees `want`.
static inline void check_group(const uint64_t *got, list_t want) {
  list_t copy = list_of(got, want.count);
  if (omp_get_max_threads() > 1) {
    list_sort(&copy);
    list_sort(&want);
  }
  CHECK_BYTES(copy.items, want.items, want.count * sizeof(uint64_t));
  free(copy.items);
  free(want.items);
}

#endif
