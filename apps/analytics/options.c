#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char usage[] =
    "Usage: mpirun -n RANKS graphcomm-analytics KERNEL INPUT OUTPUT [options]\n"
    "\n"
    "Runs a kernel on the graph in INPUT, and writes a line \"id value\" for each vertex\n"
    "to OUTPUT. Every rank must reach both paths.\n"
    "\n"
    "  bfs       edges on a shortest path from the source, or 9223372036854775807\n"
    "  sssp      weight of a lightest path from the source, or infinity\n"
    "  pagerank  PageRank\n"
    "  wcc       least id in the weakly connected component\n"
    "  cdlp      community, by label propagation\n"
    "  lcc       local clustering coefficient\n"
    "  louvain   community, by the Louvain method; edges go both ways\n"
    "\n"
    "  --undirected    each edge of INPUT goes both ways\n"
    "  --columns SOURCE,TARGET[,WEIGHT]\n"
    "                  the columns of INPUT, by their names in its header or positions from 1\n"
    "  --names         the ids in INPUT are names, and so are those in --source and OUTPUT\n"
    "  --source ID     where bfs and sssp start; they need it\n"
    "  --iterations N  for pagerank and cdlp (default 10, or 10000 with --tolerance)\n"
    "  --damping D     for pagerank, from 0 to 1 (default 0.85)\n"
    "  --tolerance T   pagerank stops once the ranks change by less than T in sum\n"
    "  --help          show this text\n"
    "  --version       show the library's version\n"
    "\n"
    "INPUT is an edge list, Graphalytics's NAME.e, any other file that graphcomm reads, or a\n"
    "folder of parts. An OUTPUT that ends in .csv gets a header row and commas.\n"
    "Loops are ignored, and a repeated edge counts once, with its least weight.\n";

static const char *const names[KERNELS] = {"bfs",  "sssp", "pagerank", "wcc",
                                           "cdlp", "lcc",  "louvain"};

// Keeps the first mistake.
#define REFUSE(it, ...)                                                                            \
  ((it)->mistake[0] ? 0 : snprintf((it)->mistake, sizeof(it)->mistake, __VA_ARGS__))

static uint64_t parse_whole(options *it, const char *option, const char *text, uint64_t most) {
  char *end;
  errno = 0;
  uint64_t value = strtoull(text, &end, 10);
  if (!isdigit((unsigned char)*text) || *end || errno || value > most)
    REFUSE(it, "%s takes a whole number from 0 to %llu, not '%s'", option, (unsigned long long)most,
           text);
  return value;
}

// `range` says in words which numbers are from 0 to `most`.
static double parse_real(options *it, const char *option, const char *text, double most,
                         const char *range) {
  char *end;
  const double value = strtod(text, &end);
  if (end == text || *end || !(value >= 0 && value <= most))
    REFUSE(it, "%s takes a number %s, not '%s'", option, range, text);
  return value;
}

// The options that take a value, and the kernels that have a use for each.
enum { SOURCE, ITERATIONS, DAMPING, TOLERANCE, COLUMNS, VALUED };
static const struct {
  const char *name;
  unsigned kernels;
} valued[VALUED] = {{"--source", 1U << BFS | 1U << SSSP},
                    {"--iterations", 1U << PAGERANK | 1U << CDLP},
                    {"--damping", 1U << PAGERANK},
                    {"--tolerance", 1U << PAGERANK},
                    {"--columns", ~0U}};

// Takes "--name value" or "--name=value" from a list that ends with null, and gives what is left.
static char **take_value(options *it, char **word, char *value[VALUED]) {
  const size_t length = strcspn(*word, "=");
  for (int i = 0; i < VALUED; i++) {
    if (strlen(valued[i].name) != length || strncmp(*word, valued[i].name, length) != 0) continue;
    if ((*word)[length])
      value[i] = *word + length + 1;
    else if (word[1])
      value[i] = *++word;
    else
      REFUSE(it, "%s needs a value", *word);
    return word;
  }
  REFUSE(it, "there is no option '%s'", *word);
  return word;
}

static void parse_columns(options *it, char *text) {
  int commas = 0;
  for (const char *at = text; *at; at++) commas += *at == ',';
  if (commas < 1 || commas > 2) {
    REFUSE(it, "--columns takes SOURCE,TARGET or SOURCE,TARGET,WEIGHT, not '%s'", text);
    return;
  }
  for (int i = 0; i <= commas; i++) {
    text[strcspn(text, ",")] = 0;
    text += strspn(text, " ");
    it->columns[i] = *text ? text : NULL;
    text += strlen(text) + 1;
  }
}

static void apply_values(options *it, char *value[VALUED]) {
  for (int i = 0; i < VALUED; i++)
    if (value[i] && !(valued[i].kernels >> it->kernel & 1U))
      REFUSE(it, "%s has no use for %s", it->name, valued[i].name);
  it->has_source = valued[SOURCE].kernels >> it->kernel & 1U;
  if (value[COLUMNS]) parse_columns(it, value[COLUMNS]);
  if (value[SOURCE] && it->has_names)
    it->source_name = value[SOURCE];
  else if (value[SOURCE])
    it->source = parse_whole(it, valued[SOURCE].name, value[SOURCE], UINT64_MAX);
  else if (it->has_source)
    REFUSE(it, "%s needs --source ID", it->name);
  if (value[ITERATIONS])
    it->iterations = (int)parse_whole(it, valued[ITERATIONS].name, value[ITERATIONS], INT_MAX);
  else if (value[TOLERANCE])
    it->iterations = 10000;
  if (value[DAMPING])
    it->damping = parse_real(it, valued[DAMPING].name, value[DAMPING], 1, "from 0 to 1");
  if (value[TOLERANCE])
    it->tolerance = parse_real(it, valued[TOLERANCE].name, value[TOLERANCE], DBL_MAX, "from 0 up");
}

options parse_options(char **argv) {
  options it = {.damping = 0.85, .iterations = 10};
  char *value[VALUED] = {NULL};
  for (char **word = argv + 1; *word; word++) {
    if (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0)
      it.wants_help = true;
    else if (strcmp(*word, "--version") == 0)
      it.wants_version = true;
    else if (strcmp(*word, "--undirected") == 0)
      it.is_undirected = true;
    else if (strcmp(*word, "--names") == 0)
      it.has_names = true;
    else if (**word == '-')
      word = take_value(&it, word, value);
    else if (it.output)
      REFUSE(&it, "'%s' is one argument too many", *word);
    else
      *(!it.name ? &it.name : !it.input ? &it.input : &it.output) = *word;
  }
  while (it.name && it.kernel < KERNELS && strcmp(it.name, names[it.kernel]) != 0) it.kernel++;
  if (it.kernel == KERNELS)
    REFUSE(&it, "there is no kernel '%s'; choose bfs, sssp, pagerank, wcc, cdlp, lcc or louvain",
           it.name);
  if (!it.output) REFUSE(&it, "expected KERNEL INPUT OUTPUT");
  if (!it.mistake[0]) apply_values(&it, value);
  return it;
}
