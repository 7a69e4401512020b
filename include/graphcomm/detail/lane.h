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

/* Copies `size` bytes and takes `stride`, unless the lane has no room for that. */
GRAPHCOMM_DETAIL_INLINE int graphcomm_detail_append(struct graphcomm_detail_lane *lane,
                                                    const void *record, size_t size,
                                                    size_t stride) {
  char *next = lane->next;
  if (__builtin_expect((uintptr_t)next + stride > (uintptr_t)lane->end, 0)) return 0;
  if (size) __builtin_memcpy(next, record, size);
  lane->next = next + stride;
  return 1;
}

#endif
