/* What the inline sends share. Programs are compiled with this layout, so it cannot change. */
#ifndef GRAPHCOMM_DETAIL_LANE_H
#define GRAPHCOMM_DETAIL_LANE_H

#include <stddef.h>
#include <stdint.h>

/* The room for one rank's records. Both are null where there is none. */
struct graphcomm_detail_lane {
  char *next, *end;
};

/* A body for calls only: the function's address is the library's. */
#define GRAPHCOMM_DETAIL_INLINE extern __inline __attribute__((__gnu_inline__, __always_inline__))

/* A record whose address went to the library would have to lie in memory, where reading it whole
 * just after its fields were written stalls the processor. So the library gets a copy of a short
 * one. */
#define GRAPHCOMM_DETAIL_SHORT_BYTES 32
#define GRAPHCOMM_DETAIL_IS_SHORT(size)                                                            \
  (__builtin_constant_p(size) && (size_t)(size) <= GRAPHCOMM_DETAIL_SHORT_BYTES)

/* After a memcpy, which may write anything, a caller's loop must load all its variables again.
 * These types spare it most of that. Only the library reads what they write. */
struct __attribute__((__packed__)) graphcomm_detail_word {
  unsigned long long bits;
};
struct __attribute__((__packed__)) graphcomm_detail_half_word {
  unsigned bits;
};

GRAPHCOMM_DETAIL_INLINE void graphcomm_detail_copy(char *to, const char *from, size_t size) {
  size_t done = 0;
  if (GRAPHCOMM_DETAIL_IS_SHORT(size)) {
    for (; size % 8 == 0 && done + 8 <= size; done += 8) {
      unsigned long long bits;
      __builtin_memcpy(&bits, from + done, 8);
      ((struct graphcomm_detail_word *)(to + done))->bits = bits;
    }
    for (; done + 4 <= size; done += 4) {
      unsigned bits;
      __builtin_memcpy(&bits, from + done, 4);
      /* Keeps the loads apart: one that spanned two fields just written would stall. */
      __asm__("" : "+r"(bits));
      ((struct graphcomm_detail_half_word *)(to + done))->bits = bits;
    }
  }
  if (done < size) __builtin_memcpy(to + done, from + done, size - done);
}

/* Copies `size` bytes and takes `stride`, unless the lane has no room for that. */
GRAPHCOMM_DETAIL_INLINE int graphcomm_detail_append(struct graphcomm_detail_lane *lane,
                                                    const void *record, size_t size,
                                                    size_t stride) {
  char *next = lane->next;
  if (__builtin_expect((uintptr_t)next + stride > (uintptr_t)lane->end, 0)) return 0;
  graphcomm_detail_copy(next, (const char *)record, size);
  lane->next = next + stride;
  return 1;
}

#endif
