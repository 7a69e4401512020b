// graphcomm::Comm: its cached lists, and whom it frees when. On 3 ranks.
#include <graphcomm/comm.hpp>
#include <type_traits>

#include "topologies.h"
#include "unfreed_communicator.h"

using graphcomm::Comm;
using Ranks = std::vector<int>;

static_assert(!std::is_copy_constructible<Comm>::value, "ownership is unique");
static_assert(!std::is_copy_assignable<Comm>::value, "ownership is unique");
static_assert(!std::is_convertible<MPI_Comm, Comm>::value, "ownership is taken only on request");

static int freed;

static MPI_Comm watched(MPI_Comm comm) {
  int key;
  MPI_Comm_create_keyval(
      MPI_COMM_NULL_COPY_FN, [](MPI_Comm, int, void *, void *) { return freed++, MPI_SUCCESS; },
      &key, nullptr);
  MPI_Comm_set_attr(comm, key, nullptr);
  MPI_Comm_free_keyval(&key);
  return comm;
}

static void check_triangle(const Comm &comm) {
  const Ranks sources[] = {{2}, {0}, {0}}, destinations[] = {{1, 2}, {}, {0}};
  CHECK(comm.rank() == check_rank() && comm.size() == 3);
  CHECK(comm.sources() == sources[check_rank()]);
  CHECK(comm.destinations() == destinations[check_rank()]);
}

static void ownership() {
  MPI_Comm handle = watched(weighted_triangle());
  {
    Comm first(handle), target(watched(ring(3)));
    check_triangle(first);
    CHECK(target.sources().empty() && target.destinations().empty());
    Comm second(std::move(first));
    CHECK_EQ(freed, 0);
    target = std::move(second);
    CHECK_EQ(freed, 1);
    CHECK(target.get_impl() == handle);
    check_triangle(target);
  }
  CHECK_EQ(freed, 2);
}

static void other_communicators() {
  CHECK(Comm(MPI_COMM_WORLD).sources().empty());
  CHECK_EQ(Comm(MPI_COMM_SELF).size(), 1);
  CHECK(Comm(multigraph()).destinations().empty());
  MPI_Comm pair = unweighted_pair();
  if (pair != MPI_COMM_NULL) CHECK(Comm(pair).sources() == Ranks{1 - check_rank()});
  try {
    Comm null(MPI_COMM_NULL);
    CHECK(!"a null communicator throws");
  } catch (const graphcomm::Error &error) {
    CHECK_EQ(error.error_class(), MPI_ERR_COMM);
    CHECK_CONTAINS(error.what(), "the communicator is null");
  }
}

int main(int argc, char **argv) try {
  MPI_Init(&argc, &argv);
  ownership();
  other_communicators();
  Comm outlives_mpi(weighted_triangle());
  check_triangle(outlives_mpi);
  return check_finish();
} catch (const std::exception &error) {
  check_abort(error.what(), __FILE__, __LINE__);
}
