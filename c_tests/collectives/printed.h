// Captures what the program and the library write to stdout.
#ifndef COLLECTIVES_PRINTED_H
#define COLLECTIVES_PRINTED_H

#include <unistd.h>

#include "check.h"

typedef struct {
  FILE *file;
  int original;
  char text[1024];
} printed;

static inline void printed_begin(printed *output) {
  fflush(stdout);
  output->file = tmpfile();
  output->original = dup(STDOUT_FILENO);
  REQUIRE(output->file && dup2(fileno(output->file), STDOUT_FILENO) >= 0);
}

static inline const char *printed_end(printed *output) {
  fflush(stdout);
  REQUIRE(dup2(output->original, STDOUT_FILENO) >= 0);
  close(output->original);
  rewind(output->file);
  output->text[fread(output->text, 1, sizeof output->text - 1, output->file)] = '\0';
  fclose(output->file);
  return output->text;
}

#endif
