// How a result reaches the disk. The program replaces the C library's calls, to watch them.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <set>

#include "model.h"

namespace {

// The largest page that Linux has.
constexpr off_t PAGE = 64 << 10;

struct Watch {
  std::mutex lock;
  std::set<off_t> pages;
  std::string draft;
  mode_t mode = 0;
  bool is_on = false, fails_to_sync = false, has_unsynced_bytes = false;
  double synced_at = 0, renamed_at = 0;
} watch;

// The same clock on all ranks of a machine.
double now() {
  timespec time = {};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int synchronise(long call, int file) {
  struct stat status = {};
  if (watch.is_on && fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
    if (watch.fails_to_sync) return errno = ENOSPC, -1;
    watch.has_unsynced_bytes = false;
    watch.synced_at = now();
  }
  return (int)syscall(call, file);
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset) {
  if (watch.is_on && size > 0) {
    const std::lock_guard<std::mutex> alone(watch.lock);
    for (off_t page = offset / PAGE; page * PAGE < offset + (off_t)size; page++)
      watch.pages.insert(page);
    char path[4096] = "";
    struct stat status = {};
    REQUIRE(readlink(("/proc/self/fd/" + std::to_string(file)).c_str(), path, sizeof path - 1) > 0);
    REQUIRE(fstat(file, &status) == 0);
    watch.draft = path;
    watch.mode |= status.st_mode & 0777;
    watch.has_unsynced_bytes = true;
  }
  return syscall(SYS_pwrite64, file, bytes, size, offset);
}

int fdatasync(int file) { return synchronise(SYS_fdatasync, file); }

int fsync(int file) { return synchronise(SYS_fsync, file); }

int rename(const char *from, const char *to) noexcept {
  watch.renamed_at = now();
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace {

int watched_write(const graphcomm_graph *graph, const std::string &path) {
  watch.pages.clear();
  watch.mode = 0;
  watch.synced_at = watch.renamed_at = 0;
  watch.is_on = true;
  const int status = graphcomm_graph_write(graph, path.c_str(), MPI_UINT64_T, graph->id);
  watch.is_on = false;
  return status;
}

void check_write_of(uint64_t count) {
  check_case("a result of %d lines", (int)count);
  const std::string path = save("private", "old\n");
  REQUIRE(chmod(path.c_str(), 0600) == 0);
  graphcomm_graph *graph = isolated(count, 1000003);
  CHECK_OK(watched_write(graph, path));
  std::string expected;
  for (uint64_t id = 0; id < count; id++) {
    const std::string number = std::to_string(id * 1000003);
    expected.append(number).append(" ").append(number).append("\n");
  }
  CHECK(contents_of(path) == expected);

  std::vector<int> writers((expected.size() + PAGE - 1) / PAGE);
  for (const off_t page : watch.pages) writers.at(page) = 1;
  MPI_Allreduce(MPI_IN_PLACE, writers.data(), (int)writers.size(), MPI_INT, MPI_SUM,
                MPI_COMM_WORLD);
  for (const int ranks : writers) CHECK_EQ(ranks, 1);

  CHECK(!watch.has_unsynced_bytes);
  MPI_Allreduce(MPI_IN_PLACE, &watch.renamed_at, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  CHECK(watch.synced_at <= watch.renamed_at);
  CHECK_EQ(watch.mode & ~0600U, 0);

  watch.fails_to_sync = check_rank() == 0;
  save("private", "old\n");
  CHECK_EQ(watched_write(graph, path), MPI_ERR_IO);
  CHECK_CONTAINS(graphcomm_last_error(), "No space left");
  CHECK(contents_of(path) == "old\n");
  watch.fails_to_sync = false;
  CHECK_OK(graphcomm_graph_free(&graph));
}

// A draft's name is .graphcomm-HOST-PROCESS-TOKEN.
void check_abandoned_drafts_go(const graphcomm_graph *graph) {
  check_case("abandoned drafts");
  const std::string path = folder() + "/result";
  CHECK_OK(watched_write(graph, path));
  char own[128] = "";
  if (check_rank() == 0) snprintf(own, sizeof own, "%s", strrchr(watch.draft.c_str(), '/') + 1);
  MPI_Bcast(own, sizeof own, MPI_CHAR, 0, MPI_COMM_WORLD);
  const std::string name = own, host = name.substr(0, name.find('-', strlen(".graphcomm-")));

  // No process id is this high.
  const std::string killed = save(host + "-7ffffff0-1", "0 0\n"), running = save(name, "0 0\n");
  const std::string elsewhere = save(".graphcomm-1-7ffffff0-1", "0 0\n");
  const std::string old = save(".graphcomm-1-7ffffff0-2", "0 0\n");
  const std::string unrelated = save(".graphcomm-notes", "0 0\n");
  const timespec long_ago[2] = {{1000, 0}, {1000, 0}};
  for (const std::string &file : {old, unrelated})
    REQUIRE(utimensat(AT_FDCWD, file.c_str(), long_ago, 0) == 0);
  CHECK_OK(watched_write(graph, path));
  for (const std::string &file : {killed, old}) CHECK(access(file.c_str(), F_OK) != 0);
  for (const std::string &file : {running, elsewhere, unrelated})
    if (check_rank() == 0) CHECK_EQ(remove(file.c_str()), 0);
}

void check_readers_stay(const graphcomm_graph *graph) {
  check_case("a new file follows the umask");
  struct stat status = {};
  const std::string path = folder() + "/shared";
  const mode_t usual = umask(027);
  CHECK_OK(watched_write(graph, path));
  umask(usual);
  CHECK(stat(path.c_str(), &status) == 0 && (status.st_mode & 0777) == 0640);

  check_case("the group and the access control list stay, where this user can set them");
  // A version, then (tag, rights, id): the owner, user 7, no group, a mask, no others.
  const uint32_t list[] = {2, 0x60001, ~0U, 0x40002, 7, 4, ~0U, 0x40010, ~0U, 0x20, ~0U};
  const char *key = "system.posix_acl_access";
  MPI_Barrier(MPI_COMM_WORLD);
  const bool has_list = setxattr(path.c_str(), key, list, sizeof list, 0) == 0;
  const bool has_group = chown(path.c_str(), -1, 4242) == 0;
  CHECK_OK(watched_write(graph, path));
  uint32_t kept[sizeof list / sizeof *list] = {};
  if (has_list && CHECK_EQ(getxattr(path.c_str(), key, kept, sizeof kept), sizeof kept))
    CHECK_BYTES(kept, list, sizeof list);
  if (has_group) CHECK(stat(path.c_str(), &status) == 0 && status.st_gid == 4242);
}

} // namespace

void test_writing() {
  // No line, ranks without one, all in one page, a rank within a block, and several blocks each.
  for (const uint64_t count : {0, 1, 1001, 70000, 300000}) check_write_of(count);
  graphcomm_graph *graph = isolated(1);
  check_abandoned_drafts_go(graph);
  check_readers_stay(graph);
  CHECK_OK(graphcomm_graph_free(&graph));
}
