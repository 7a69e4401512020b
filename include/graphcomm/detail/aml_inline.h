/* The usual case of aml_send: a message like the last one to its rank, for which there is room. */
#ifndef GRAPHCOMM_DETAIL_AML_INLINE_H
#define GRAPHCOMM_DETAIL_AML_INLINE_H

#include "../generated/aml.h"
#include "lane.h"

#ifdef __cplusplus
extern "C" {
#endif

/* It is linked into the program with the forwarders, and aml_init fills it. */
extern graphcomm_aml_view graphcomm_detail_aml __attribute__((visibility("hidden")));

GRAPHCOMM_DETAIL_INLINE void graphcomm_detail_aml_send(const void *data, int id, int size, int to) {
  const graphcomm_aml_view *view = &graphcomm_detail_aml;
  const size_t bytes = (unsigned)size, stride = bytes ? (bytes + 3) / 4 * 4 : 4;
  const uint64_t kind = (uint64_t)bytes << 32 | (unsigned)id;
  if (__builtin_expect((size_t)to < view->ranks && view->kinds[to] == kind && (data || !size), 1))
    if (graphcomm_detail_append((struct graphcomm_detail_lane *)view->lanes + to, data, bytes,
                                stride))
      return;
  if (GRAPHCOMM_DETAIL_IS_SHORT(bytes) && data && bytes) {
    char copy[GRAPHCOMM_DETAIL_SHORT_BYTES];
    graphcomm_detail_copy(copy, (const char *)data, bytes);
    graphcomm_aml_send(copy, id, size, to);
  } else {
    graphcomm_aml_send(data, id, size, to);
  }
}

#ifdef __cplusplus
}
#endif

#endif
