// MPI 4's functions on an older MPI. A program that looks for them at run time, as mpi4py does,
// finds ours, and then no longer falls back on the older ones itself.
#include <stdlib.h>
#include <string.h>

#include "entries.h"
#include "objects.h"
#include "routes.h"

// Open MPI and MPICH number these alike.
enum { ERR_COUNT = 2, DIST_GRAPH = 3 };

// The program's MPI decides which of the words it reads.
#define ASK(name, a, b, c, d)                                                                      \
  do {                                                                                             \
    static int (*_Atomic function)(uintptr_t, uintptr_t, uintptr_t, uintptr_t);                    \
    if (!function) function = (__typeof__(&*function))mpi_function(name);                          \
    function((uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c), (uintptr_t)(d));                      \
  } while (0)

static bool fits(uintptr_t word) { return (intptr_t)word == (int)word; }

static uintptr_t refuse(uintptr_t comm) {
  ASK("PMPI_Comm_call_errhandler", comm, ERR_COUNT, 0, 0);
  return ERR_COUNT;
}

// The entries in the arrays of the two sides.
struct slots {
  int out, in;
};

static struct slots ranks_of(uintptr_t comm) {
  int is_inter = 0, ranks = 0;
  ASK("PMPI_Comm_test_inter", comm, &is_inter, 0, 0);
  if (is_inter)
    ASK("PMPI_Comm_remote_size", comm, &ranks, 0, 0);
  else
    ASK("PMPI_Comm_size", comm, &ranks, 0, 0);
  return (struct slots){ranks, ranks};
}

// MPI_GRAPH is the other of 1 and 2.
static int cartesian_kind(void) {
  static _Atomic int kind;
  if (!kind) kind = symbol_near(mpi_function("PMPI_Topo_test"), "ompi_mpi_comm_world") ? 1 : 2;
  return kind;
}

static struct slots neighbors_of(uintptr_t comm) {
  int kind = 0, out = 0, in = 0, other;
  ASK("PMPI_Topo_test", comm, &kind, 0, 0);
  if (kind == DIST_GRAPH) {
    ASK("PMPI_Dist_graph_neighbors_count", comm, &in, &out, &other);
  } else if (kind == cartesian_kind()) {
    ASK("PMPI_Cartdim_get", comm, &in, 0, 0);
    out = in = 2 * in;
  } else if (kind > 0) {
    ASK("PMPI_Comm_rank", comm, &other, 0, 0);
    ASK("PMPI_Graph_neighbors_count", comm, other, &in, 0);
    out = in;
  }
  return (struct slots){out, in};
}

// Room for the arrays of one call.
struct narrowed {
  int *first, *next;
  bool fits;
};

static struct narrowed make_room(struct slots slots) {
  int *room = malloc((2 * ((size_t)slots.out + (size_t)slots.in) + 1) * sizeof(int));
  return (struct narrowed){room, room, room != NULL};
}

// Replaces the address of an array of 64-bit integers by that of a copy in ints.
static void narrow(struct narrowed *room, uintptr_t *array, int len) {
  const int64_t *wide = (const int64_t *)*array; // NOLINT(performance-no-int-to-ptr)
  if (!wide || !room->fits) return;
  *array = (uintptr_t)room->next;
  for (int i = 0; i < len; i++) {
    room->fits &= fits((uintptr_t)wide[i]);
    *room->next++ = (int)wide[i];
  }
}

static uintptr_t allgatherv(WORDS_8(uintptr_t)) {
  const struct slots slots = ranks_of(h);
  struct narrowed room = make_room(slots);
  narrow(&room, &e, slots.in), narrow(&room, &f, slots.in);
  const uintptr_t code = room.fits && fits(b) ? MPI_Allgatherv(WORDS_8()) : refuse(h);
  free(room.first);
  return code;
}

static uintptr_t varied(__typeof__(MPI_Alltoallv) *call, struct slots slots, WORDS_9(uintptr_t)) {
  struct narrowed room = make_room(slots);
  narrow(&room, &b, slots.out), narrow(&room, &c, slots.out);
  narrow(&room, &f, slots.in), narrow(&room, &g, slots.in);
  const uintptr_t code = room.fits ? call(WORDS_9()) : refuse(i);
  free(room.first);
  return code;
}

static uintptr_t alltoallv(WORDS_9(uintptr_t)) {
  return varied(MPI_Alltoallv, ranks_of(i), WORDS_9());
}

static uintptr_t neighbor_alltoallv(WORDS_9(uintptr_t)) {
  return varied(MPI_Neighbor_alltoallv, neighbors_of(i), WORDS_9());
}

#define NARROWED(name, call, words, counts_fit, comm)                                              \
  static uintptr_t name(words(uintptr_t)) { return (counts_fit) ? call(words()) : refuse(comm); }
NARROWED(allgather, MPI_Allgather, WORDS_7, fits(b) && fits(e), g)
NARROWED(allreduce, MPI_Allreduce, WORDS_6, fits(c), f)
NARROWED(alltoall, MPI_Alltoall, WORDS_7, fits(b) && fits(e), g)
NARROWED(bcast, MPI_Bcast, WORDS_6, fits(b), e)
NARROWED(neighbor_alltoall, MPI_Neighbor_alltoall, WORDS_7, fits(b) && fits(e), g)
NARROWED(reduce, MPI_Reduce, WORDS_7, fits(c), g)

// MPI may ignore hints.
static uintptr_t comm_idup_with_info(WORDS_6(uintptr_t)) { return MPI_Comm_idup(a, c, d, b, e, f); }

// No MPI is loaded, and the program would have skipped the call had it not found the name.
static uintptr_t nothing(void) { return 0; }

void *substitute_for(const char *name) {
  const struct {
    const char *name;
    void *function;
  } substitutes[] = {{"MPI_Allgather_c", (void *)allgather},
                     {"MPI_Allgatherv_c", (void *)allgatherv},
                     {"MPI_Allreduce_c", (void *)allreduce},
                     {"MPI_Alltoall_c", (void *)alltoall},
                     {"MPI_Alltoallv_c", (void *)alltoallv},
                     {"MPI_Bcast_c", (void *)bcast},
                     {"MPI_Neighbor_alltoall_c", (void *)neighbor_alltoall},
                     {"MPI_Neighbor_alltoallv_c", (void *)neighbor_alltoallv},
                     {"MPI_Reduce_c", (void *)reduce},
                     {"MPI_Comm_idup_with_info", (void *)comm_idup_with_info},
                     {"MPI_Barrier", (void *)nothing},
                     {"MPI_Finalize", (void *)nothing}};
  for (size_t i = 0; i < sizeof substitutes / sizeof *substitutes; i++)
    if (strcmp(substitutes[i].name, name) == 0) return substitutes[i].function;
  return NULL;
}
