// Each slip beside its correction. A slip's comment gives the error that its line must cause.
#include <graphcomm/graphcomm.hpp>

using graphcomm::ghosts;
using graphcomm::owned;

void calls(const graphcomm::Graph &graph, MPI_Comm comm, std::vector<double> &mine,
           std::vector<double> &copies, std::vector<float> &floats, const std::vector<int> &to) {
  const graphcomm::Halo halo = graph.halo();
  double buffer[8], *pointer;
  int64_t n, *start;
  const int64_t runs[] = {0, 0};
#if SLIP == 0
  halo.update(owned(mine), ghosts(copies));
  halo.reduce(std::plus<>{}, ghosts(copies), owned(mine));
  graph.push(std::plus<>{}, {1}, copies, mine);
  graphcomm_route(comm, MPI_DOUBLE, 1, to.data(), mine.data(), &n, &pointer, nullptr);
  graphcomm_halo_updatev(halo.get(), MPI_DOUBLE, runs, mine.data(), &start, &pointer);
  mine = graphcomm::route(comm, mine, to);
#elif SLIP == 1 // a datatype that does not fit the array
  halo.update(owned(mine), ghosts(floats));            // must have the same type
  graph.push(std::plus<>{}, {1}, floats, mine);        // their targets must have the same type
  halo.update(MPI_FLOAT, owned(mine), ghosts(copies)); // no matching .*update
#elif SLIP == 2 // a buffer where the address of a pointer belongs
  graphcomm_route(comm, MPI_DOUBLE, 1, &to[0], &mine[0], &n, buffer, nullptr);     // deleted
  graphcomm_halo_updatev(halo.get(), MPI_DOUBLE, runs, &mine[0], &start, pointer); // deleted
  graphcomm::route(comm, mine, to, buffer);                                        // no matching .*route|cannot convert
#elif SLIP == 3 // reduce with update's order of arguments
  halo.reduce(std::plus<>{}, owned(mine), ghosts(copies));       // no matching .*reduce
  halo.reduce_begin(std::plus<>{}, owned(mine), ghosts(copies)); // no matching .*reduce_begin
  halo.reduce(std::plus<>{}, mine, copies);                      // no matching .*reduce
#endif
}
