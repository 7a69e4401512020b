// usage: touch_pages MEBIBYTES
//
// Touches that much memory and ends. A virtual machine's host may take back pages that have been
// free for a while, and supplies them again very slowly. The next program gets these instead.
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int main(int argc, char **argv) {
  const size_t len = argc == 2 ? strtoul(argv[1], NULL, 10) << 20 : 0;
  char *pages = mmap(NULL, len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) {
    perror("touch_pages MEBIBYTES");
    return EXIT_FAILURE;
  }
  madvise(pages, len, MADV_HUGEPAGE);
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  for (size_t at = 0; at < len; at += page) pages[at] = 1;
  return EXIT_SUCCESS;
}
