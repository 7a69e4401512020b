#include "results.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <limits>
#include <unordered_map>

namespace {

struct Parcel {
  uint64_t key, value;
  int32_t rank;
};

// Sends each parcel to its rank, and calls receive(key, value) for each that arrives.
template <class Receive>
void deliver(const Graph &graph, const std::vector<Parcel> &parcels, Receive receive) {
  mpi_data_t *comm = graph.comm;
  std::fill_n(comm->sendcounts_temp, nprocs, 0);
  for (const Parcel &parcel : parcels) ++comm->sendcounts_temp[parcel.rank];
  init_sendbuf_vid_data(comm);

  thread_comm_t tc;
  init_thread_comm(&tc);
  for (const Parcel &parcel : parcels)
    add_vid_data_to_send(&tc, comm, parcel.key, parcel.value, parcel.rank);
  empty_vid_data(&tc, comm);
  clear_thread_comm(&tc);

  exchange_vert_data(graph.g, comm, graph.q);
  for (uint64_t i = 0; i < comm->total_recv; ++i)
    receive(comm->recvbuf_vert[i], comm->recvbuf_data[i]);
  clear_allbuf_vid_data(comm);
}

// `values` holds 8 bytes for each owned vertex, which are printed as a Printed.
template <class Printed>
void save_as(const Graph &graph, const void *values, const std::string &path) {
  std::vector<Parcel> parcels(graph.g->n_local);
  for (uint64_t vertex = 0; vertex < graph.g->n_local; ++vertex) {
    parcels[vertex] = {graph.g->local_unmap[vertex], 0, 0};
    memcpy(&parcels[vertex].value, static_cast<const Printed *>(values) + vertex, sizeof(Printed));
  }
  std::vector<Printed> all(procid == 0 ? graph.g->n : 0);
  deliver(graph, parcels,
          [&](uint64_t id, uint64_t bits) { memcpy(&all[id], &bits, sizeof bits); });
  if (procid != 0) return;

  std::ofstream file(path);
  file.precision(std::numeric_limits<double>::max_digits10);
  for (const Printed value : all) file << value << '\n';
  file.close();
  if (!file) throw_err(("cannot write " + path + ": " + strerror(errno)).c_str(), procid);
}

} // namespace

Groups count_groups(const Graph &graph, const Values &labels) {
  std::unordered_map<uint64_t, uint64_t> sizes;
  for (uint64_t vertex = 0; vertex < graph.g->n_local; ++vertex) ++sizes[labels[vertex]];
  std::vector<Parcel> parcels;
  parcels.reserve(sizes.size());
  for (const auto &group : sizes)
    parcels.push_back({group.first, group.second, static_cast<int32_t>(group.first % nprocs)});

  sizes.clear();
  uint64_t largest = 0;
  deliver(graph, parcels, [&](uint64_t label, uint64_t size) {
    largest = std::max(largest, sizes[label] += size);
  });
  return {over_ranks(MPI_SUM, sizes.size()), over_ranks(MPI_MAX, largest)};
}

Top top_vertex(const Graph &graph, const std::vector<double> &values) {
  double highest = std::numeric_limits<double>::lowest();
  for (uint64_t vertex = 0; vertex < graph.g->n_local; ++vertex)
    highest = std::max(highest, values[vertex]);
  MPI_Allreduce(MPI_IN_PLACE, &highest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);

  uint64_t lowest_id = graph.g->n;
  for (uint64_t vertex = 0; vertex < graph.g->n_local; ++vertex)
    if (values[vertex] == highest) lowest_id = std::min(lowest_id, graph.g->local_unmap[vertex]);
  return {over_ranks(MPI_MIN, lowest_id), highest};
}

void save(const Graph &graph, const Values &values, const std::string &path) {
  save_as<int64_t>(graph, values.data(), path);
}

void save(const Graph &graph, const std::vector<double> &values, const std::string &path) {
  save_as<double>(graph, values.data(), path);
}
