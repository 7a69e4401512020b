// usage: formats_messages FILE [NOTICE]
// Loads a file of inputs/, or writes and loads the one known by that name. That must end the job,
// unless a NOTICE is given: then the load must succeed and, with `verbose` set, say NOTICE on rank
// 0 alone.
#include <fstream>
#include <iterator>
#include <sys/stat.h>

#include "files.h"

int procid, nprocs;
bool verbose, debug, verify, output;

namespace {

std::string times(size_t count, const std::string &piece) {
  std::string text;
  while (count--) text += piece;
  return text;
}

std::string content(const std::string &name) {
  const std::string edges = times(1000, "1 2\n"), arcs = times(1000, "a 1 2 3\n");
  if (name == "two_faults.txt")
    return times(2, edges) + "3 x\r\n" + times(3, edges) + "-1 2\n" + edges;
  // The second rank meets its fault long before the first does.
  if (name == "late_and_early.txt")
    return times(2500000, "10000 20000\n") + "-1 2\n" + times(1000, edges) +
           times(2500000, "10000 2000x\n");
  if (name == "fraction.csv") return "source,target\r\n1,2\r\n1,2.5\r\n";
  if (name == "names.txt") return times(1000, "alice bob\n");
  if (name == "overlong.txt") return "1 2\n3 4 " + std::string(4 << 20, '5') + "\n" + edges;
  if (name == "huge_id.txt") return edges + "1 900000000000000\n" + edges;
  if (name == "empty.txt") return "";
  if (name == "cut.txt") return times(1000, edges);
  if (name == "short.mtx")
    return "%%MatrixMarket matrix coordinate pattern general\n2 2 1001\n" + edges;
  if (name == "short.gr") return "p sp 2 1001\n" + arcs;
  if (name == "long.gr") return "p sp 2 900\n" + arcs + "junk\n";
  if (name == "long.graph") return "900 1000\n" + edges;
  if (name == "large.txt") return times(3000000, "100000 200000\n");
  REQUIRE(name == "good.txt");
  return "1 2\n";
}

void write_case(const std::string &path, const std::string &name) {
  const size_t suffix = name.rfind(".gz");
  const std::string text = content(name.substr(0, suffix));
  if (suffix == std::string::npos) return write_plain(path, text);
  write_gzip(path, text, text.size() / 2);
  struct stat status;
  REQUIRE(stat(path.c_str(), &status) == 0);
  if (name == "cut.txt.gz") REQUIRE(truncate(path.c_str(), status.st_size - 100) == 0);
}

void load(std::string path) {
  graph_gen_data_t loaded;
  CHECK_EQ(load_graph_edges_32(&path[0], &loaded), 0);
  free(loaded.gen_edges);
}

std::string said_while_loading(const std::string &path, const std::string &scratch) {
  const std::string log = scratch + "." + std::to_string(procid) + ".log";
  const int out = dup(STDOUT_FILENO), errors = dup(STDERR_FILENO);
  REQUIRE(freopen(log.c_str(), "w", stdout) && dup2(STDOUT_FILENO, STDERR_FILENO) >= 0);
  verbose = true;
  load(path);
  REQUIRE(fflush(stdout) == 0 && dup2(out, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0);
  std::ifstream file(log);
  CHECK_EQ(remove(log.c_str()), 0);
  return {std::istreambuf_iterator<char>(file), {}};
}

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(argc >= 2);
  procid = check_rank();
  nprocs = check_size();
  // A refused file stays behind, so each test keeps to one name.
  const std::string scratch = "np" + std::to_string(nprocs) + "-" + argv[1];
  const std::string input = std::string(INPUTS "/") + argv[1];
  const std::string path = access(input.c_str(), F_OK) == 0 ? input : scratch;
  if (procid == 0 && path == scratch) write_case(path, argv[1]);
  MPI_Barrier(MPI_COMM_WORLD);
  if (argc == 2) {
    load(path);
    check_fail(__FILE__, __LINE__, "%s was accepted", path.c_str());
    return check_finish();
  }
  const std::string said = said_while_loading(path, scratch);
  if (procid == 0) CHECK_CONTAINS(said.c_str(), argv[2]);
  if (procid != 0) CHECK(said.find(argv[2]) == std::string::npos);
  MPI_Barrier(MPI_COMM_WORLD);
  if (procid == 0 && path == scratch) CHECK_EQ(remove(path.c_str()), 0);
  return check_finish();
}
