// The fixed-halo pattern: the ids travel once, and after that only the values do.
#ifndef ANALYTICS_FIXED_HALO_H
#define ANALYTICS_FIXED_HALO_H

#include "graph.h"

// Occupies the graph's mpi_data_t while it lives.
class FixedHalo {
public:
  enum class Kind {
    integers_along_all_edges,
    doubles_along_out_edges,
  };

  FixedHalo(const Graph &graph, Kind kind);
  FixedHalo(const FixedHalo &) = delete;
  FixedHalo &operator=(const FixedHalo &) = delete;
  ~FixedHalo() { clear_allbuf_vid_data(comm_); }

  // Copies the owners' values to their ghosts. The element type must be that of the kind.
  void update(std::vector<uint64_t> &values) const;
  void update(std::vector<double> &values) const;

private:
  mpi_data_t *comm_;
};

#endif
