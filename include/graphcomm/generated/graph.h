/* Generated from src/abi/graph by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_GRAPH_H
#define GRAPHCOMM_GENERATED_GRAPH_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "halo.h"

/**
 * Adds each edge's reverse; a loop stays single. A file that says it is undirected gives both
 * directions once, with or without this.
 */
#define GRAPHCOMM_GRAPH_UNDIRECTED 1

/**
 * Builds `in` too.
 */
#define GRAPHCOMM_GRAPH_IN_EDGES 2

/**
 * Drops loops, and keeps their vertices.
 */
#define GRAPHCOMM_GRAPH_DROP_LOOPS 4

/**
 * Keeps one edge for each ordered pair, after the reverses are added, with the least weight.
 */
#define GRAPHCOMM_GRAPH_MERGE_MIN 8

/**
 * The same, with the sum of the weights.
 */
#define GRAPHCOMM_GRAPH_MERGE_SUM 16

/**
 * Orders each row by its neighbours' ids. Otherwise the order is unspecified, but the same in
 * every run on as many ranks.
 */
#define GRAPHCOMM_GRAPH_SORTED 32

/**
 * `graphcomm_graph_load` reads the weights; a file without them is an error.
 */
#define GRAPHCOMM_GRAPH_WEIGHTS 64

/**
 * `graphcomm_graph_load` tells on stderr how far a long load has come.
 */
#define GRAPHCOMM_GRAPH_PROGRESS 128

/**
 * `graphcomm_graph_load` takes the cells of the source and the target for names, which may be any text.
 */
#define GRAPHCOMM_GRAPH_NAMES 256

/**
 * As `GRAPHCOMM_GRAPH_WEIGHTS`, but a file without weights is no error.
 */
#define GRAPHCOMM_GRAPH_WEIGHTS_IF_ANY 512

/**
 * Any share of a graph's edges.
 */
typedef struct graphcomm_edges {
  int64_t n_edges;
  const uint64_t *source;
  const uint64_t *target;
  /**
   * May be null. The graph has weights if any rank gives them; an edge without one weighs 1.
   */
  const double *weight;
  int64_t n_vertices;
  /**
   * More vertices, which may have no edge.
   */
  const uint64_t *vertex;
} graphcomm_edges;

/**
 * A row of neighbours for each owned vertex.
 */
typedef struct graphcomm_rows {
  /**
   * `n_owned + 1` entries: row v is from `start[v]` to below `start[v + 1]`.
   */
  const int64_t *start;
  /**
   * Local indices: owned vertices first, then ghosts.
   */
  const uint32_t *neighbor;
  /**
   * Null without weights.
   */
  const double *weight;
} graphcomm_rows;

/**
 * One rank's part of a graph. The library makes it, and it is read-only. Pass the library's
 * pointer, never that of a copy. Later releases may add fields at the end.
 *
 * A row takes 4 bytes for each edge, and 8 more with weights. An owned vertex takes up to 18
 * bytes, or 26 with in-edges. A ghost takes 12, beside its share of the plan.
 */
typedef struct graphcomm_graph {
  /**
   * The vertices on all ranks.
   */
  int64_t n;
  /**
   * The directed edges on all ranks.
   */
  int64_t m;
  int64_t n_owned;
  int64_t n_ghost;
  /**
   * The id at each local index. The owned ones ascend; ghosts come by owner, and then ascend.
   */
  const uint64_t *id;
  /**
   * `n_ghost` entries.
   */
  const int *ghost_owner;
  struct graphcomm_rows out;
  /**
   * In an undirected graph, the same as `out`. Otherwise null unless asked for.
   */
  struct graphcomm_rows in;
  /**
   * Ghost j is local index `n_owned + j`. The graph frees the plan.
   */
  graphcomm_halo *halo;
  /**
   * The graph's ranks in their order, for the program's own messages. It lasts as long as the
   * graph, and the program does not free it. Graphs made on one communicator share it.
   */
  MPI_Comm comm;
} graphcomm_graph;

/**
 * Each is a name in the header row, or a position from "1". Null leaves the choice to the loader.
 */
typedef struct graphcomm_columns {
  const char *source;
  const char *target;
  const char *weight;
} graphcomm_columns;

/**
 * Name i is the bytes from `start[i]` to below `start[i + 1]`, as in Arrow. No NUL ends it.
 */
typedef struct graphcomm_names {
  const int64_t *start;
  const char *bytes;
} graphcomm_names;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Collective. Builds a graph from every rank's edges, which may have any 64-bit ids. `options` are
 * `GRAPHCOMM_GRAPH_*` bits, the same on every rank. A failure is the same on all ranks, and leaves
 * `*graph` null. The graph needs neither the edges nor `comm` later.
 *
 * An empty graph and empty ranks are fine, and a weight of NaN is an error. A rank may have up to
 * 2^32 - 1 owned vertices and ghosts; beyond that, the error says to use more ranks.
 *
 * - Messages: each entry of a row travels once, in 8 bytes, or 16 beyond 2^32 vertices, and 8 more
 *   with a weight. One exchange carries 4,096 P of a rank's edges, from 16,384 to 4 million. About
 *   ten more choose the ranges and find the ghosts.
 * - Memory: 8 bytes for each entry of this rank's rows and 8 for its weight while they are sorted,
 *   and a copy of the longest row.
 * - Repeated edges: under a merge option, a rank merges its own edges before they travel if each
 *   pair comes about four times or more, or 32 times where it has over 2^17 pairs. That takes up
 *   to 100 bytes for each distinct pair. Weights are summed in advance only in a graph of 2^18
 *   edges or more, whose sums are exact and rounded once. A smaller graph adds a pair's weights in
 *   ascending order, so a sum never depends on the number of ranks.
 * - Sparse ids: where a rank's range is longer than twice its share of the edges, the ids are
 *   numbered first. That takes two exchanges, about 50 bytes for each distinct id in a rank's
 *   input, and a copy of the edges' ids.
 */
int graphcomm_graph_create(MPI_Comm comm,
                           const struct graphcomm_edges *edges,
                           unsigned int options,
                           struct graphcomm_graph **graph);

/**
 * Collective. `graphcomm_graph_create` from a file, or a folder of parts, that every rank can read.
 * Ids stay as the file writes them.
 *
 * The vertices that a header declares are added.
 *
 * - Messages: each rank parses its own share of uncompressed UTF-8, with one small reduction for
 *   each 8 MiB of a share and one allgather of 48 bytes a rank. One rank reads a file that is
 *   compressed or in UTF-16, and deals out the edges of each 512 KiB. The rest is as for
 *   `graphcomm_graph_create`.
 * - Folders: rank 0 lists the files, and all ranks read the first header. With more parts than
 *   ranks, each rank reads whole parts. Otherwise each part gets a group of ranks in proportion to
 *   its size.
 * - Memory: 16 bytes for each edge that this rank has read, and 8 for a weight, which it gives
 *   back as the edges leave.
 */
int graphcomm_graph_load(MPI_Comm comm,
                         const char *path,
                         unsigned int options,
                         struct graphcomm_graph **graph);

/**
 * Local, and allowed after `MPI_Finalize`. Sets `*graph` to null. Fails, and keeps the graph, while
 * an exchange is in flight on its plan.
 */
int graphcomm_graph_free(struct graphcomm_graph **graph);

/**
 * Local, and any threads may call it at once. The local index of an owned vertex or a ghost, or -1.
 *
 * It takes about one step for an owned vertex, and a binary search for a ghost.
 */
int64_t graphcomm_graph_find(const struct graphcomm_graph *graph, uint64_t id);

/**
 * Collective. `values[i]` becomes the entry of `owned` that the owner of `ids[i]` has for it: any
 * vertices, repeats too. An unknown id is an error on all ranks, and `values` then stays as it was.
 *
 * `values` may be `owned` or `ids`, so that one call does a step of pointer jumping.
 *
 * - Messages: each distinct id travels once, and so does its value. That takes two exchanges, or
 *   four in a repartitioned graph.
 * - Memory: 8 bytes and a value for each id, and about 50 bytes and two values for each distinct
 *   one.
 */
int graphcomm_graph_fetch(const struct graphcomm_graph *graph,
                          MPI_Datatype datatype,
                          const void *owned,
                          int64_t n,
                          const uint64_t *ids,
                          void *values);

/**
 * Collective. Makes a second graph with the same rows, in which owned vertex v belongs to rank
 * `new_owner[v]`. To move values, fetch the ids of `*moved` from `graph`.
 *
 * The new graph's ranks own no ranges of ids, but every call works on it, and it keeps any names.
 *
 * - Messages: as for `graphcomm_graph_create`, and five more exchanges of the vertices and ghosts.
 * - Memory: as for `graphcomm_graph_create`. The new graph keeps 14 more bytes for each vertex, to
 *   find its owner.
 */
int graphcomm_graph_repartition(const struct graphcomm_graph *graph,
                                const int *new_owner,
                                struct graphcomm_graph **moved);

/**
 * Collective. Writes a line "id value" for each vertex, in the order of the ids, to a path that
 * every rank can reach. The datatype is one of MPI's integer or floating-point types. Floats read
 * back exactly. A graph with names has those in place of its ids, also in values of the datatype
 * `GRAPHCOMM_VERTEX_ID`. A path in `.csv` gets a header row and commas. Afterwards the path holds
 * the whole result or, after a failure, what it held before.
 *
 * An old file's permissions, group and access control list stay, and until the end only the caller
 * can read its replacement. A symbolic link is followed. A device or a pipe is refused. Infinity
 * is written as `infinity`.
 *
 * - Messages: each rank sends up to 1 MiB of its first lines to an earlier rank, so that each
 *   aligned mebibyte of the file has one writer, as NFS needs. A repartitioned graph adds two
 *   exchanges of the values.
 * - Memory: 16,384 lines of text for each thread, and 2 MiB.
 */
int graphcomm_graph_write(const struct graphcomm_graph *graph,
                          const char *path,
                          MPI_Datatype datatype,
                          const void *owned);

/**
 * Collective, and the reverse of `graphcomm_graph_fetch`. The owner of `ids[i]` sets its entry of
 * `owned` to `entry op values[i]`, in rank order and then in the caller's. `op` is built-in, a
 * user's, or `MPI_REPLACE`. A rank's values for one id are combined before they travel. An unknown
 * id is an error on all ranks, and `owned` then stays as it was.
 *
 * `op` must be associative, and the last digits of a floating-point sum depend on which rank gave
 * which value.
 *
 * - Messages: as for `graphcomm_graph_fetch`.
 * - Memory: about 70 bytes and three values for each distinct id.
 *
 * # Safety
 * `ids` and `values` have `n` entries, and `owned` has `n_owned`. They may overlap.
 */
int graphcomm_graph_push(const struct graphcomm_graph *graph,
                         MPI_Datatype datatype,
                         MPI_Op op,
                         int64_t n,
                         const uint64_t *ids,
                         const void *values,
                         void *owned);

/**
 * Collective. `owner[i]` becomes the rank that owns `ids[i]`: any vertices, repeats too. An
 * unknown id is an error on all ranks, and `owner` then stays as it was.
 *
 * # Safety
 * `ids` and `owner` have `n` entries.
 */
int graphcomm_graph_owners(const struct graphcomm_graph *graph,
                           int64_t n,
                           const uint64_t *ids,
                           int *owner);

/**
 * Collective. Makes a graph with a vertex for each label, whose id is that label. Every entry of a
 * row adds its weight, or 1, to the edge between the labels of its ends. So the edges within a
 * label become one loop, in which an undirected edge counts twice. The new graph is undirected or
 * has in-edges if `graph` is or has. A failure is the same on all ranks, and leaves `*coarse` null.
 *
 * The new graph always has weights, and never names. The last digits of its weights may depend on
 * the number of ranks.
 *
 * - Messages: one update of the labels, and then as for `graphcomm_graph_create`. A rank sends
 *   each pair of labels once.
 * - Memory: about 60 bytes for each vertex and ghost and 48 for each such pair, and then as for
 *   `graphcomm_graph_create`.
 *
 * # Safety
 * `label` has `n_owned` entries, and no other thread uses the graph's plan.
 */
int graphcomm_graph_contract(const struct graphcomm_graph *graph,
                             const uint64_t *label,
                             struct graphcomm_graph **coarse);

/**
 * Collective. `graphcomm_graph_load` with a choice of columns, the same on every rank. If
 * `columns` or all its fields are null, `GRAPHCOMM_COLUMNS` or the header row chooses.
 *
 * The weight column is read only under `GRAPHCOMM_GRAPH_WEIGHTS` or
 * `GRAPHCOMM_GRAPH_WEIGHTS_IF_ANY`.
 *
 * # Safety
 * `path` and each column are null or C strings, and `graph` has room for a pointer.
 */
int graphcomm_graph_load_table(MPI_Comm comm,
                               const char *path,
                               const struct graphcomm_columns *columns,
                               unsigned int options,
                               struct graphcomm_graph **graph);

/**
 * Collective. `graphcomm_graph_create` for edges whose ends are names: any bytes, from one to
 * under 1 MiB. `weight` may be null.
 *
 * No rank holds all the names. A name's hash decides which rank keeps it, and its vertex's owner
 * has a copy. A rank keeps at most 2^31 names.
 *
 * - Messages: the names at both ends of an edge travel once, in 8 bytes more than their length
 *   rounded up to 8, and an id comes back. A name that was sent just before is not sent again.
 * - Memory: the graph keeps each name twice, and 24 bytes for it. While it is built, a name takes
 *   about 100 bytes more, and an edge 24.
 *
 * # Safety
 * `source` and `target` hold `n_edges` names, `weight` is null or holds as many numbers, and
 * `graph` has room for a pointer.
 */
int graphcomm_graph_create_named(MPI_Comm comm,
                                 int64_t n_edges,
                                 struct graphcomm_names source,
                                 struct graphcomm_names target,
                                 const double *weight,
                                 unsigned int options,
                                 struct graphcomm_graph **graph);

/**
 * Local. The names of the owned vertices, by local index, which last as long as the graph. Both
 * pointers are null without names.
 *
 * # Safety
 * `graph` is null or a graph of ours.
 */
struct graphcomm_names graphcomm_graph_names(const struct graphcomm_graph *graph);

/**
 * Collective. `ids[i]` becomes the id of name i: any vertices, repeats too. An unknown name is an
 * error on all ranks, and `ids` then stays as it was.
 *
 * It takes two exchanges.
 *
 * # Safety
 * `graph` is a graph of ours, `names` holds `n` names, and `ids` has room for as many ids.
 */
int graphcomm_graph_ids_of(const struct graphcomm_graph *graph,
                           int64_t n,
                           struct graphcomm_names names,
                           uint64_t *ids);

/**
 * Local. `GRAPHCOMM_VERTEX_ID`: a duplicate of `MPI_UINT64_T`, whose values `graphcomm_graph_write`
 * takes for ids and writes as names. Do not free it. It is null unless MPI is running.
 *
 * In a graph with names, writing a value that is no vertex's id is an error.
 */
MPI_Datatype graphcomm_vertex_id_type(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_GRAPH_H */
