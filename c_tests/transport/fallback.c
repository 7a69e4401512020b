// When rank 1 cannot get shared memory, its pairs use messages and the others keep theirs. No
// segment keeps its name. The faults are injected by standing in for libc's calls. On 3 ranks.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include "ring.h"

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

typedef enum { HEALTHY, CREATE, OPEN, ALLOCATE, LITTLE_SPACE, FILE_SIZE_LIMIT, FAULTS } fault_t;

static fault_t fault;
static char created[64];
static int segment = -1;

int shm_open(const char *name, int flags, mode_t mode) {
  if (!strstr(name, "graphcomm")) return REAL(shm_open)(name, flags, mode);
  bool creates = flags & O_CREAT;
  if (fault == (creates ? CREATE : OPEN)) return errno = EACCES, -1;
  int descriptor = REAL(shm_open)(name, flags, mode);
  if (creates) {
    snprintf(created, sizeof created, "%s", name);
    segment = descriptor;
  }
  return descriptor;
}

int posix_fallocate(int descriptor, off_t offset, off_t length) {
  if (fault == ALLOCATE && descriptor == segment) return ENOSPC;
  return REAL(posix_fallocate)(descriptor, offset, length);
}

int fstatvfs(int descriptor, struct statvfs *space) {
  int result = REAL(fstatvfs)(descriptor, space);
  if (fault == LITTLE_SPACE && descriptor == segment) space->f_blocks = space->f_bavail = 16;
  return result;
}

static void connect_with(fault_t injected) {
  check_case("fault %d", injected);
  MPI_Comm ring = new_ring(MPI_COMM_WORLD);
  fault = check_rank() == 1 ? injected : HEALTHY;
  struct rlimit usual, lowered;
  getrlimit(RLIMIT_FSIZE, &usual);
  lowered = (struct rlimit){4096, usual.rlim_max};
  if (fault == FILE_SIZE_LIMIT) setrlimit(RLIMIT_FSIZE, &lowered);
  created[0] = '\0';
  check_ring(ring, 1, 0);
  setrlimit(RLIMIT_FSIZE, &usual);

  CHECK_EQ(linked_peers(), injected == HEALTHY ? 2 : check_rank() != 1);
  if (fault != CREATE) CHECK(created[0] && REAL(shm_open)(created, O_RDONLY, 0) < 0);
  fault = HEALTHY;
  check_ring(ring, 300000, 1);
  MPI_Comm_free(&ring);
  CHECK_EQ(linked_peers(), 0);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (!all_ranks_share_a_node()) return check_skip("the ranks are on several nodes");
  for (fault_t injected = HEALTHY; injected < FAULTS; injected++) connect_with(injected);
  return check_finish();
}
