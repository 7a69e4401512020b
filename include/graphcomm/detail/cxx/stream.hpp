// Streams of records of one type.
#ifndef GRAPHCOMM_DETAIL_CXX_STREAM_HPP
#define GRAPHCOMM_DETAIL_CXX_STREAM_HPP

#include <functional>
#include <memory>

#include "datatypes.hpp"

namespace graphcomm {
namespace detail {

// One for all streams, because a drain runs the handlers of each stream on its communicator.
inline Deferred &thrown_by_handlers() {
  static thread_local Deferred it;
  return it;
}

} // namespace detail

template <class T> class Stream {
  using Batch = std::function<void(int, const T *, int64_t)>;

public:
  // Collective. `handler(from, record)` runs within a send or a drain, and may send. If it throws,
  // the other records are still handled, and this rank's next drain throws the first exception.
  template <class Handler> Stream(MPI_Comm comm, Handler handler) {
    detail::require_plain<T>();
    static_assert(std::is_invocable_v<Handler &, int, const T &>,
                  "graphcomm: a handler takes (int from, const T &record)");
    auto shared = std::make_shared<Handler>(std::move(handler));
    batch_ = std::make_unique<Batch>([shared](int from, const T *records, int64_t n) {
      detail::Deferred &thrown = detail::thrown_by_handlers();
      for (int64_t i = 0; i < n; i++) thrown.run([&] { (*shared)(from, records[i]); });
    });
    detail::check(graphcomm_stream_create(comm, sizeof(T), handle, batch_.get(), &stream_));
  }

  Stream(Stream &&other) noexcept
      : stream_(std::exchange(other.stream_, nullptr)), batch_(std::move(other.batch_)) {}
  Stream &operator=(Stream &&) = delete;

  // Records that were sent and not drained would be lost, so that ends the job, unless an
  // exception is already on its way.
  ~Stream() {
    int finalized;
    MPI_Finalized(&finalized);
    if (finalized || graphcomm_stream_free(&stream_) == MPI_SUCCESS) return;
    if (std::uncaught_exceptions() == 0) graphcomm_abort(graphcomm_last_error());
    // The library keeps the stream, and may still call it.
    *batch_.release() = nullptr;
  }

  void send(int to, const T &record) {
    detail::check(graphcomm_stream_send(stream_, to, &record, sizeof(T)));
  }

  // Collective. Returns when every record on the communicator has been handled, on all ranks.
  void drain() { finish(nullptr, nullptr); }

  // Also sums `pending` over the ranks, reading it after each rank's last handler has run.
  int64_t drain(const int64_t &pending) {
    int64_t total;
    finish(&pending, &total);
    return total;
  }
  // A variable of another type would be copied before the handlers had run.
  template <class Other> int64_t drain(const Other &pending) = delete;

private:
  static void handle(void *context, int from, int64_t n, const void *records) {
    detail::thrown_by_handlers().run([&] {
      const Batch &batch = *static_cast<Batch *>(context);
      if (!batch) throw Error(MPI_ERR_OTHER, "records reached a stream that was destroyed");
      batch(from, static_cast<const T *>(records), n);
    });
  }

  void finish(const int64_t *pending, int64_t *total) {
    const int code = graphcomm_stream_drain(stream_, pending, total);
    detail::thrown_by_handlers().rethrow();
    detail::check(code);
  }

  graphcomm_stream *stream_ = nullptr;
  std::unique_ptr<Batch> batch_;
};

} // namespace graphcomm

#endif
