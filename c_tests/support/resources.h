// What this process holds, for tests of leaks and of shared memory.
#ifndef GRAPHCOMM_TESTS_RESOURCES_H
#define GRAPHCOMM_TESTS_RESOURCES_H

#include <dirent.h>
#include <malloc.h>

#include "check.h"

static inline long heap_in_use(void) {
#if __GLIBC_PREREQ(2, 33)
  struct mallinfo2 heap = mallinfo2();
#else
  struct mallinfo heap = mallinfo();
#endif
  return (long)heap.uordblks + (long)heap.hblkhd;
}

// Runs the rounds, and says whether they leak nothing. MPI's pools grow now and then, but a leak
// shows in every batch.
static inline bool heap_settles(int rounds, void (*run)(int round, void *state), void *state) {
  enum { BATCHES = 5 };
  bool settles = false;
  for (int batch = 0; batch < BATCHES; batch++) {
    long before = heap_in_use();
    for (int round = 0; round < rounds / BATCHES; round++) run(round, state);
    settles |= heap_in_use() - before < rounds / BATCHES;
  }
  return settles;
}

static inline long count_open_files(void) {
  DIR *folder = opendir("/proc/self/fd");
  REQUIRE(folder);
  long count = 0;
  while (readdir(folder)) count++;
  closedir(folder);
  return count;
}

static inline long count_rings(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  REQUIRE(maps);
  long count = 0;
  for (char line[4096]; fgets(line, sizeof line, maps);)
    count += strstr(line, "/shm/graphcomm-") != NULL;
  fclose(maps);
  return count;
}

// Collective.
static inline bool all_ranks_share_a_node(void) {
  MPI_Comm node;
  int size;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_size(node, &size);
  MPI_Comm_free(&node);
  return size == check_size();
}

#endif
