// A virtual machine's host may take back pages that have been free for a while, and supplies them
// again very slowly. What is timed just after touch_pages gets the touched ones instead.
#ifndef GRAPHCOMM_TOUCH_PAGES_H
#define GRAPHCOMM_TOUCH_PAGES_H

#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

// Touches that much memory and frees it. On failure, errno says why.
static inline bool touch_pages(size_t mebibytes) {
  const size_t len = mebibytes << 20, page = (size_t)sysconf(_SC_PAGESIZE);
  char *pages = mmap(NULL, len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return false;
  madvise(pages, len, MADV_HUGEPAGE);
  for (size_t at = 0; at < len; at += page) pages[at] = 1;
  return munmap(pages, len) == 0;
}

#endif
