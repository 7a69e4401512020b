// Calls graphcomm, another Rust library and libm.
#include <graphcomm/graphcomm.h>

#include <errno.h>
#include <math.h>

size_t other_digits(uint64_t number);

int main(void) {
#ifdef OTHER_LIBRARY
  if (other_digits(12345) != 5) return 1;
#else
  // glibc's sqrt sets errno, and the one in Rust's runtime does not.
  volatile double negative = -1;
  errno = 0;
  if (!isnan(sqrt(negative)) || errno != EDOM) return 2;
#endif
  return graphcomm_version()[0] == '\0';
}
