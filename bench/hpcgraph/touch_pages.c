// usage: touch_pages MEBIBYTES
#include "../support/touch_pages.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (touch_pages(argc == 2 ? strtoul(argv[1], NULL, 10) : 0)) return EXIT_SUCCESS;
  perror("touch_pages MEBIBYTES");
  return EXIT_FAILURE;
}
