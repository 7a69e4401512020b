// Plans from a dist_graph_t that the program filled. The example tests those of loaded graphs.
#include <graphcomm/hpcgraph.h>

#include "model.h"

// Rank r owns r % 3 * 2 + 1 vertices, with ids that are far apart and descend, or that count up.
static std::vector<uint64_t> ids_of(int rank) {
  std::vector<uint64_t> ids;
  for (uint64_t i = 0; i <= (uint64_t)rank % 3 * 2; i++)
    ids.push_back(rank % 2 ? UINT64_MAX - rank - (i << 40) : 100 * rank + 7 + i);
  return ids;
}

void test_plan_from_graph() {
  check_case("plan from a graph");
  std::vector<uint64_t> owned = ids_of(check_rank()), ids, owners;
  for (int rank = check_size() - 1; rank >= 0; rank--)
    for (uint64_t id : ids_of(rank)) ids.push_back(id), owners.push_back(rank);
  dist_graph_t g;
  memset(&g, 0xab, sizeof g);
  g.n_local = owned.size(), g.local_unmap = owned.data();
  g.n_ghost = ids.size(), g.ghost_unmap = ids.data(), g.ghost_tasks = owners.data();

  graphcomm_halo *halo;
  std::vector<uint64_t> ghosts(ids.size());
  CHECK_OK(graphcomm_halo_create_from_graph(&g, &halo));
  CHECK_OK(graphcomm_halo_update(halo, MPI_UINT64_T, owned.data(), ghosts.data()));
  CHECK(ghosts == ids);
  CHECK_OK(graphcomm_halo_free(&halo));

  const bool errs = check_rank() == 0;
  CHECK_FAILS(graphcomm_halo_create_from_graph(errs ? nullptr : &g, &halo), MPI_ERR_ARG,
              "g is null");
  if (errs) ids[0] = 6;
  CHECK_FAILS(graphcomm_halo_create_from_graph(&g, &halo), MPI_ERR_ARG, "mirrors vertex 6 of rank");
  if (errs) owners[0] = UINT64_C(1) << 32;
  CHECK_FAILS(graphcomm_halo_create_from_graph(&g, &halo), MPI_ERR_RANK, "names rank 4294967296");
  CHECK(!halo);
}
