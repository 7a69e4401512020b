/* The handler's type, and the inline form of graphcomm_stream_send. */
#ifndef GRAPHCOMM_DETAIL_STREAM_INLINE_H
#define GRAPHCOMM_DETAIL_STREAM_INLINE_H

#include "../generated/stream.h"
#include "lane.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Gets n > 0 records that rank `from` sent, side by side, aligned for any type of their size. */
typedef void graphcomm_handler(void *context, int from, int64_t n, const void *records);

/* How every graphcomm_stream starts. */
struct graphcomm_detail_stream {
  struct graphcomm_detail_lane *lanes;
  size_t record_size, ranks;
};

GRAPHCOMM_DETAIL_INLINE int graphcomm_stream_send(graphcomm_stream *stream, int to,
                                                  const void *record, size_t size) {
  const struct graphcomm_detail_stream *head = (const struct graphcomm_detail_stream *)stream;
  if (__builtin_expect(head && record && size == head->record_size && (size_t)to < head->ranks, 1))
    if (graphcomm_detail_append(head->lanes + to, record, size, size)) return MPI_SUCCESS;
  if (!GRAPHCOMM_DETAIL_IS_SHORT(size) || !record || !size)
    return graphcomm_stream_send_out_of_line(stream, to, record, size);
  char copy[GRAPHCOMM_DETAIL_SHORT_BYTES];
  graphcomm_detail_copy(copy, (const char *)record, size);
  return graphcomm_stream_send_out_of_line(stream, to, copy, size);
}

#ifdef __cplusplus
}
#endif

#endif
