// The C calls with Fortran's integer handles, for the module. Nothing here depends on the Fortran
// compiler, so the module's source can be compiled with any.
#define _POSIX_C_SOURCE 200809L // for strdup
#include "handles.h"

#include <graphcomm/graphcomm.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// A Fortran array whose last dimension counts its elements: `array` in module/base.f90.in.
typedef struct {
  void *data;
  int64_t length, width;
  int code;
} array;

// The datatypes of elements that have several numbers. They last until MPI_Finalize.
typedef struct row_type {
  struct row_type *next;
  int64_t width;
  int code;
  MPI_Datatype handle;
} row_type;

static _Atomic(row_type *) row_types;

static int free_row_types(MPI_Comm comm, int key, void *value, void *extra) {
  (void)comm, (void)key, (void)value, (void)extra;
  for (row_type *it = atomic_exchange(&row_types, NULL), *next; it; it = next) {
    next = it->next;
    MPI_Type_free(&it->handle);
    free(it);
  }
  return MPI_SUCCESS;
}

static void free_row_types_at_finalize(void) {
  int key;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_row_types, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  MPI_Comm_free_keyval(&key);
}

// Null for a negative width, by which the module makes a collective call fail on every rank.
static MPI_Datatype datatype(const array *of) {
  // In the order of Expand.cmake.
  static const MPI_Datatype numbers[] = {MPI_INT32_T, MPI_INT64_T,         MPI_FLOAT,
                                         MPI_DOUBLE,  MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX};
  if (of->width == 1) return numbers[of->code];
  for (const row_type *it = row_types; it; it = it->next)
    if (it->width == of->width && it->code == of->code) return it->handle;

  if (of->width < 0 || of->width > INT32_MAX || !is_running()) return MPI_DATATYPE_NULL;
  row_type *it = malloc(sizeof *it);
  if (!it) return MPI_DATATYPE_NULL;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, free_row_types_at_finalize);
  *it = (row_type){row_types, of->width, of->code, MPI_DATATYPE_NULL};
  MPI_Type_contiguous((int)of->width, numbers[of->code], &it->handle);
  MPI_Type_commit(&it->handle);
  while (!atomic_compare_exchange_weak(&row_types, &it->next, it)) continue;
  return it->handle;
}

static void *after(const array *values, int64_t n_owned) {
  static const int sizes[] = {4, 8, 4, 8, 8, 16};
  return values->data ? (char *)values->data + n_owned * values->width * sizes[values->code] : NULL;
}

static MPI_Op c_op(MPI_Fint op) { return is_running() ? MPI_Op_f2c(op) : MPI_OP_NULL; }

static _Thread_local char *last_error;

const char *graphcomm_f_last_error(void) { return last_error ? last_error : ""; }

// Records a failure, whose cause is the library's if `cause` is empty. Gives the error class.
int graphcomm_f_fail(int code, const char *cause, bool ends_job) {
  if (!*cause) cause = graphcomm_last_error();
  free(last_error);
  last_error = strdup(cause);
  if (ends_job) graphcomm_abort(cause);
  return code == MPI_SUCCESS ? MPI_ERR_ARG : code;
}

// A collective call is told of a wrong shape through an argument that it refuses, so that every
// rank fails. Only then do the ranks learn the true `cause`, which is blank on those that have
// none. Gives the first rank that has one, or -1. The ranks are those of `comm`, or else of
// `graph`.
int graphcomm_f_share_cause(int code, const MPI_Fint *comm, const graphcomm_graph *graph,
                            char *cause, int length) {
  const bool is_refusal = code == MPI_ERR_COUNT || code == MPI_ERR_TYPE || code == MPI_ERR_ARG;
  if (!is_refusal || (!comm && !graph) || !is_running()) return -1;
  const MPI_Comm ranks = comm ? c_comm(comm) : graph->comm;
  int first = INT_MAX;
  if (*cause != ' ') MPI_Comm_rank(ranks, &first);
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, ranks);
  if (first == INT_MAX) return -1;
  MPI_Bcast(cause, length, MPI_CHAR, first, ranks);
  return first;
}

int graphcomm_f_halo_create(MPI_Fint comm, int64_t n_owned, int64_t n_ghost, const int *ghost_rank,
                            const int64_t *ghost_index, graphcomm_halo **halo) {
  return graphcomm_halo_create(c_comm(&comm), n_owned, n_ghost, ghost_rank, ghost_index, halo);
}

int graphcomm_f_halo_create_ids(MPI_Fint comm, int64_t n_owned, const uint64_t *owned_ids,
                                int64_t n_ghost, const uint64_t *ghost_ids, graphcomm_halo **halo) {
  return graphcomm_halo_create_ids(c_comm(&comm), n_owned, owned_ids, n_ghost, ghost_ids, halo);
}

// A reduce if there is an `op`, split if there is a `request`, changed-only if there are `flags`.
int graphcomm_f_halo_exchange(graphcomm_halo *halo, int64_t n_owned, const array *values,
                              const MPI_Fint *op, graphcomm_halo_request *request, uint8_t *flags,
                              int *any) {
  const MPI_Datatype type = datatype(values);
  void *owned = values->data, *ghosts = after(values, n_owned);
  if (!op) {
    if (request) return graphcomm_halo_update_begin(halo, type, owned, ghosts, request);
    if (!flags) return graphcomm_halo_update(halo, type, owned, ghosts);
    return graphcomm_halo_update_changed(halo, type, owned, ghosts, flags, flags + n_owned, any);
  }
  const MPI_Op by = c_op(*op);
  if (request) return graphcomm_halo_reduce_begin(halo, type, by, ghosts, owned, request);
  if (!flags) return graphcomm_halo_reduce(halo, type, by, ghosts, owned);
  return graphcomm_halo_reduce_changed(halo, type, by, ghosts, owned, flags + n_owned, flags, any);
}

// A reduce if there is an `op`. Owned elements and ghosts each count from 0.
int graphcomm_f_halo_listed(graphcomm_halo *halo, int64_t n_owned, const array *values,
                            const MPI_Fint *op, int64_t n, const int64_t *list, int64_t *n_arrived,
                            int64_t *arrived, int64_t pending, int64_t *total) {
  const MPI_Datatype type = datatype(values);
  void *owned = values->data, *ghosts = after(values, n_owned);
  if (!op)
    return graphcomm_halo_update_listed(halo, type, owned, ghosts, n, list, n_arrived, arrived,
                                        pending, total);
  return graphcomm_halo_reduce_listed(halo, type, c_op(*op), ghosts, owned, n, list, n_arrived,
                                      arrived, pending, total);
}

int graphcomm_f_halo_updatev(graphcomm_halo *halo, const int64_t *start, const array *items,
                             int64_t **ghost_start, void **ghost_items) {
  return graphcomm_halo_updatev(halo, datatype(items), start, items->data, ghost_start,
                                ghost_items);
}

int graphcomm_f_graph_create(MPI_Fint comm, int64_t n_edges, const uint64_t *source,
                             const uint64_t *target, const double *weight, int64_t n_vertices,
                             const uint64_t *vertex, int options, graphcomm_graph **graph) {
  const graphcomm_edges edges = {n_edges, source, target, weight, n_vertices, vertex};
  return graphcomm_graph_create(c_comm(&comm), &edges, (unsigned)options, graph);
}

// An empty column is left to the loader.
int graphcomm_f_graph_load(MPI_Fint comm, const char *path, const char *source, const char *target,
                           const char *weight, int options, graphcomm_graph **graph) {
  const graphcomm_columns columns = {*source ? source : NULL, *target ? target : NULL,
                                     *weight ? weight : NULL};
  return graphcomm_graph_load_table(c_comm(&comm), path, &columns, (unsigned)options, graph);
}

int graphcomm_f_graph_fetch(const graphcomm_graph *graph, const array *owned, const uint64_t *ids,
                            const array *values) {
  return graphcomm_graph_fetch(graph, datatype(owned), owned->data, values->length, ids,
                               values->data);
}

int graphcomm_f_graph_push(const graphcomm_graph *graph, MPI_Fint op, const uint64_t *ids,
                           const array *values, const array *owned) {
  return graphcomm_graph_push(graph, datatype(owned), c_op(op), values->length, ids, values->data,
                              owned->data);
}

int graphcomm_f_graph_write(const graphcomm_graph *graph, const char *path, const array *owned,
                            bool are_ids) {
  const MPI_Datatype type = are_ids && owned->width == 1 ? GRAPHCOMM_VERTEX_ID : datatype(owned);
  return graphcomm_graph_write(graph, path, type, owned->data);
}

int graphcomm_f_graph_id_of(const graphcomm_graph *graph, const char *name, int64_t length,
                            uint64_t *id) {
  const int64_t start[] = {0, length};
  return graphcomm_graph_ids_of(graph, 1, (graphcomm_names){start, name}, id);
}

// Null for a graph without names.
const char *graphcomm_f_graph_name(const graphcomm_graph *graph, int64_t v, int64_t *length) {
  const graphcomm_names names = graphcomm_graph_names(graph);
  if (!names.start) return NULL;
  *length = names.start[v + 1] - names.start[v];
  return names.bytes + names.start[v];
}

int graphcomm_f_route(MPI_Fint comm, const int *to, const array *records, int64_t *n_received,
                      void **received, int **from) {
  return graphcomm_route(c_comm(&comm), datatype(records), records->length, to, records->data,
                         n_received, received, from);
}

int graphcomm_f_stream_create(MPI_Fint comm, size_t record_size, graphcomm_handler *handler,
                              void *context, graphcomm_stream **stream) {
  return graphcomm_stream_create(c_comm(&comm), record_size, handler, context, stream);
}
