// Runs the groups of cases that the arguments name.
#include <ftw.h>

#include <fstream>
#include <sstream>

#include "model.h"

const std::string &folder() {
  static const std::string path = [] {
    char name[] = "graph-XXXXXX";
    if (check_rank() == 0) REQUIRE(mkdtemp(name));
    MPI_Bcast(name, sizeof name, MPI_CHAR, 0, MPI_COMM_WORLD);
    return std::string(name);
  }();
  return path;
}

std::string contents_of(const std::string &path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::string save(const std::string &name, const std::string &text) {
  std::string path = folder() + "/" + name;
  MPI_Barrier(MPI_COMM_WORLD);
  if (check_rank() == 0) std::ofstream(path) << text;
  MPI_Barrier(MPI_COMM_WORLD);
  return path;
}

static int remove_entry(const char *path, const struct stat * /*status*/, int /*kind*/,
                        FTW * /*place*/) {
  return remove(path);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const std::map<std::string, void (*)()> groups = {
      {"random", test_random},       {"large", test_large},         {"files", test_files},
      {"datatypes", test_datatypes}, {"bad_input", test_bad_input}, {"lifetime", test_lifetime},
      {"writing", test_writing}};
  const std::string &scratch = folder();
  for (int i = 1; i < argc; i++) {
    REQUIRE(groups.count(argv[i]));
    groups.find(argv[i])->second();
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (check_rank() == 0) nftw(scratch.c_str(), remove_entry, 4, FTW_DEPTH | FTW_PHYS);

  graphcomm_graph *late = create(Listing(), EVENLY, 0);
  const int status = check_finish();
  const bool refuses = graphcomm_graph_write(late, "unwritten", MPI_INT, nullptr) == MPI_ERR_OTHER;
  return graphcomm_graph_free(&late) == MPI_SUCCESS && refuses ? status : CHECK_FAILED;
}
