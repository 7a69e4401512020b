// A file that rank 0 writes and every rank reads.
#ifndef GRAPHCOMM_TESTS_FORMATS_FILES_H
#define GRAPHCOMM_TESTS_FORMATS_FILES_H

#include <string>
#include <unistd.h>
#include <zlib.h>

#include "check.h"

// Tests that run side by side differ in rank 0's process id.
inline std::string scratch_prefix() {
  int id = getpid();
  MPI_Bcast(&id, 1, MPI_INT, 0, MPI_COMM_WORLD);
  return "scratch-" + std::to_string(id) + "-";
}

inline void write_plain(const std::string &path, const std::string &bytes) {
  FILE *file = fopen(path.c_str(), "wb");
  REQUIRE(file && fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size());
  REQUIRE(fclose(file) == 0);
}

// In two members, the second of which begins at `cut`.
inline void write_gzip(const std::string &path, const std::string &bytes, size_t cut) {
  const char *mode = "wb1";
  for (const std::string &member : {bytes.substr(0, cut), bytes.substr(cut)}) {
    gzFile file = gzopen(path.c_str(), mode);
    REQUIRE(file && gzfwrite(member.data(), 1, member.size(), file) == member.size());
    REQUIRE(gzclose(file) == Z_OK);
    mode = "ab1";
  }
}

#endif
