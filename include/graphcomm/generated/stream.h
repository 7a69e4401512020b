/* Generated from src/abi/stream by tools/headers. */

#ifndef GRAPHCOMM_GENERATED_STREAM_H
#define GRAPHCOMM_GENERATED_STREAM_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * Records of one size, and the handler that gets them.
 *
 * The buffers of a communicator's streams take at most 16 MiB a rank together, at any number of
 * ranks. They start small and grow with use. Only handlers' sends can take a rank past that, and
 * its other sends then wait. Each stream also has a table of 16 bytes for each rank. The first
 * stream makes the rings and the receive buffers, which stay until the communicator and its
 * streams are freed.
 */
typedef struct graphcomm_stream graphcomm_stream;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Collective. Makes a stream of records of `record_size` bytes, from 1 to 65,536 and the same on
 * all ranks. A bad argument on one rank fails the call on all, and leaves `*stream` null.
 *
 * `handler` gets `context`, and `n` > 0 records that rank `from` sent, side by side and aligned
 * for any type of their size. It runs within a send or a drain on any stream of the communicator.
 * It may send on those streams, and makes no other call that communicates.
 *
 * A size that is out of range or differs between ranks gives `MPI_ERR_COUNT`, and a null pointer
 * `MPI_ERR_ARG`.
 *
 * # Safety
 * `handler` and `context` stay valid until the stream is freed.
 */
int graphcomm_stream_create(MPI_Comm comm,
                            size_t record_size,
                            void (*handler)(void *context, int from, int64_t n, const void *records),
                            void *context,
                            struct graphcomm_stream **stream);

/**
 * Local. Copies a record for rank `to`. `size` repeats the stream's record size. Outside a handler
 * it may wait for room, and run handlers. After `MPI_ERR_RANK` or `MPI_ERR_COUNT` nothing is sent.
 *
 * # Safety
 * `record` has `size` bytes. One thread at a time uses a communicator's streams.
 */
int graphcomm_stream_send(struct graphcomm_stream *stream, int to, const void *record, size_t size);

/**
 * `graphcomm_stream_send` under the name by which its inline form calls it.
 *
 * # Safety
 * As for `graphcomm_stream_send`.
 */
int graphcomm_stream_send_out_of_line(struct graphcomm_stream *stream,
                                      int to,
                                      const void *record,
                                      size_t size);

/**
 * Local. Sends record i of `n` to rank `to[i]`, as `graphcomm_stream_send` would. If any rank is
 * out of range, none is sent.
 *
 * It is for languages that cannot use the inline form.
 *
 * # Safety
 * Both arrays have `n` items, which no handler changes during the call.
 */
int graphcomm_stream_send_many(struct graphcomm_stream *stream,
                               int64_t n,
                               const int *to,
                               const void *records);

/**
 * Collective. Returns when every record of every stream on the communicator has been handled, on
 * all ranks, those sent by handlers too. Unless `total` is null, `*total` becomes the sum of the
 * ranks' `*pending`, each read after that rank's last handler has run. A null `pending` counts 0.
 *
 * Ranks may pass different streams. A drain with nothing to move sends the messages of one
 * allreduce. It gives `MPI_ERR_OTHER` within a handler, and on all ranks if records reached a rank
 * that had freed their stream.
 *
 * # Safety
 * `pending` and `total` are null or valid, and may be the same.
 */
int graphcomm_stream_drain(struct graphcomm_stream *stream, const int64_t *pending, int64_t *total);

/**
 * Local. Frees `*stream`, unless it is null, and leaves it null. It fails, and keeps the stream,
 * if this rank has sent on it since the last drain.
 *
 * That failure is `MPI_ERR_OTHER`, as is a call from a handler. A stream may outlive its
 * communicator.
 *
 * # Safety
 * No copy of the pointer is used afterwards.
 */
int graphcomm_stream_free(struct graphcomm_stream **stream);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRAPHCOMM_GENERATED_STREAM_H */
