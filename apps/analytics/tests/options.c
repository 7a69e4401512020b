// Wrong command lines are refused with their cause.
#include "../options.h"
#include "check.h"

static options parse(const char *line) {
  static char text[100];
  char *words[10] = {text};
  snprintf(text, sizeof text, "%s", line);
  for (int i = 1; (words[i] = strtok(i == 1 ? text : NULL, " ")); i++) continue;
  return parse_options(words);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const char *const cases[][2] = {
      {"", "expected KERNEL INPUT OUTPUT"},
      {"wcc a", "expected KERNEL INPUT OUTPUT"},
      {"wcc a b c", "'c' is one argument too many"},
      {"scc a b", "no kernel 'scc'"},
      {"wcc a b --fast", "no option '--fast'"},
      {"wcc a b --source 1", "wcc has no use for --source"},
      {"sssp a b --source", "--source needs a value"},
      {"sssp a b --source -1", "not '-1'"},
      {"sssp a b --source=", "not ''"},
      {"bfs a b --source 18446744073709551616", "from 0 to 18446744073709551615"},
      {"cdlp a b --iterations 1e3", "not '1e3'"},
      {"cdlp a b --iterations 2147483648", "from 0 to 2147483647"},
      {"pagerank a b --damping 85", "from 0 to 1, not '85'"},
      {"pagerank a b --damping nan", "from 0 to 1, not 'nan'"},
      {"pagerank a b --tolerance -1e-9", "from 0 up, not '-1e-9'"},
      {"wcc a b --columns payer", "SOURCE,TARGET,WEIGHT, not 'payer'"},
      {"wcc a b --columns=1,2,3,4", "not '1,2,3,4'"},
      {"cdlp a b --tolerance 1e-9", "cdlp has no use for --tolerance"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const options it = parse(cases[i][0]);
    CHECK_CONTAINS(it.mistake, cases[i][1]);
  }
  const options it = parse("--source 18446744073709551615 bfs a b");
  CHECK(!it.mistake[0] && it.kernel == BFS && it.source == UINT64_MAX);
  CHECK_EQ(parse("pagerank a b").iterations, 10);
  CHECK_EQ(parse("pagerank a b --tolerance 1e-9").iterations, 10000);
  CHECK_EQ(parse("pagerank a b --tolerance 1e-9 --iterations 7").iterations, 7);
  const options named = parse("bfs a b --source -5 --names --columns=,to,3");
  CHECK(!named.mistake[0] && strcmp(named.source_name, "-5") == 0 && !named.columns[0]);
  CHECK(strcmp(named.columns[1], "to") == 0 && strcmp(named.columns[2], "3") == 0);
  return check_finish();
}
