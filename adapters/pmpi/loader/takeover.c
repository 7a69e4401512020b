#define _GNU_SOURCE
#include "takeover.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "graphcomm_config.h"
#include "objects.h"

// The MPIs that share a binary interface all export one symbol that their mpi.h puts into programs.
#if GRAPHCOMM_BUILT_WITH_OPEN_MPI
#define FAMILY "Open MPI"
#define FAMILY_SYMBOL "ompi_mpi_comm_world"
#else
#define FAMILY "MPICH"
#define FAMILY_SYMBOL "MPIR_Dup_fn"
#endif

// Every MPI has it, and neither a profiler nor a serial stand-in for MPI does.
#define MPI_SYMBOL "PMPI_Get_version"

void *linked_mpi(const void *function) { return symbol_near(function, MPI_SYMBOL); }

static void *mpi_behind(const void *function) {
  void *mpi = linked_mpi(function);
  // A tool that wraps a few calls need not be linked with MPI. A stand-in has the basic ones too.
  return mpi || symbol_near(function, "MPI_Comm_rank") ? mpi : dlsym(RTLD_NEXT, MPI_SYMBOL);
}

static bool is_switched_off;

// Only the launch can switch a rank off: by the time the program runs, others may count on it.
__attribute__((constructor)) static void read_switch(void) {
  const char *calls = getenv("GRAPHCOMM_PMPI");
  is_switched_off = calls && strcasecmp(calls, "none") == 0;
}

// MPI cannot be asked: its handles are unknown.
static bool is_first_rank(void) {
  const char *variables[] = {"PMIX_RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID"};
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
    const char *rank = getenv(variables[i]);
    if (rank) return strcmp(rank, "0") == 0;
  }
  return true;
}

static void explain(const char *cause, const char *detail) {
  static atomic_flag explained = ATOMIC_FLAG_INIT;
  if (is_first_rank() && !atomic_flag_test_and_set(&explained))
    fprintf(stderr, "graphcomm: libgraphcomm_pmpi takes over nothing: %s%s\n", cause, detail);
}

// Such a library may export its family's symbol too, but has other handles.
static bool has_standard_abi(const struct object *mpi) {
  int (*version)(int *, int *) = (int (*)(int *, int *))symbol_within(mpi, "PMPI_Abi_get_version");
  int major = -1, minor = -1;
  if (version) version(&major, &minor);
  return major > 0 || strstr(mpi->path, "/libmpi_abi.");
}

// Rather than a tool's wrapper, or a stand-in within a library that also uses MPI.
static bool is_mpis_fortran(const void *function) {
  const char *spellings[] = {"pmpi_init", "pmpi_init_", "pmpi_init__", "PMPI_INIT",
                             "pmpi_init_f08_"};
  for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
    if (is_in_same_object(function, symbol_near(function, spellings[i]))) return true;
  return false;
}

// A hash of the names whose calls may reach MPI without graphcomm, through a tool's wrappers.
static uint64_t bypassed_names(void) {
  uint64_t hash = 0;
  for (struct entry *const *entry = entries; *entry; entry++) {
    const void *first = dlsym(RTLD_DEFAULT, (*entry)->name);
    const void *next = (*entry)->is_fortran ? dlsym(RTLD_NEXT, (*entry)->name) : NULL;
    const bool is_wrapped_behind = next && linked_mpi(next) && !is_mpis_fortran(next);
    hash = 31 * hash + (is_wrapped_behind || !is_in_same_object(entries, first));
  }
  return hash;
}

// `theirs` is in the program's MPI.
static void *load_takeover(void *theirs) {
  const char *other_mpi = "it was built with " FAMILY ", but the program uses another MPI, ";
  struct object mpi;
  if (!object_at(theirs, &mpi)) return NULL;
  if (has_standard_abi(&mpi)) {
    explain("the program uses MPI's standard ABI, in ", mpi.path);
    return NULL;
  }
  if (!symbol_within(&mpi, FAMILY_SYMBOL)) {
    explain(other_mpi, mpi.path);
    return NULL;
  }
  // Our run path leads to our own folder.
  void *library = dlopen(TAKEOVER_SONAME, RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    explain("", dlerror());
    return NULL;
  }
  // It binds to a relative of our MPI only if that is in the global scope.
  const void *global = dlsym(RTLD_NEXT, MPI_SYMBOL);
  if ((global ? global : dlsym(library, MPI_SYMBOL)) != theirs) {
    explain(other_mpi, mpi.path);
    return NULL;
  }
  void (*note)(uint64_t) = (void (*)(uint64_t))dlsym(library, "graphcomm_detail_note_bypassed");
  if (!note) {
    explain("another version of libgraphcomm is loaded", "");
    return NULL;
  }
  note(bypassed_names());
  return library;
}

void *server_of(const struct entry *entry, const void *next) {
  void *mpi = mpi_behind(next);
  if (!mpi || (entry->is_fortran && !is_mpis_fortran(next))) return NULL;
  if (is_switched_off) {
    const char *profile = getenv("GRAPHCOMM_PROFILE");
    if (profile && *profile && strcmp(profile, "0") != 0) explain("GRAPHCOMM_PMPI is none", "");
    return NULL;
  }
  // No lock, which a thread inside dlopen could be waiting for: loading twice does no harm.
  static void *_Atomic served_mpi, *_Atomic takeover;
  if (served_mpi != mpi) {
    void *library = load_takeover(mpi);
    if (!library) return NULL;
    takeover = library;
    served_mpi = mpi;
  }
  return dlsym(takeover, entry->server);
}
