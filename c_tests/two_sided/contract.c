// Every case under every algorithm. With a number, only that many rounds of the ring.
#include "api.h"

int main(int argc, char **argv) {
  api_begin(&argc, &argv);
  long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  for (int algorithm = GRAPHCOMM_TWO_SIDED_DEFAULT; algorithm <= GRAPHCOMM_TWO_SIDED_REDSCATTER;
       algorithm++) {
    api_use(algorithm);
    if (rounds == 0) {
      test_examples(algorithm);
      test_random_traffic(algorithm);
      test_bad_input(algorithm);
    }
    check_case("algorithm %d, rounds of the ring", algorithm);
    for (int round = 0; round < rounds; round++) check_ring(PLAIN, round);
  }
  api_end();
  return check_finish();
}
