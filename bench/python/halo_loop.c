// The loop in C that halo.py times. It gets the call, so that both use one library and one plan.
#include <graphcomm/graphcomm.h>

typedef int update_call(graphcomm_halo *, MPI_Datatype, const void *, void *);

int repeat_update(update_call *update, graphcomm_halo *halo, const double *owned, double *ghosts,
                  int count) {
  int status = MPI_SUCCESS;
  for (int i = 0; i < count && status == MPI_SUCCESS; i++)
    status = update(halo, MPI_DOUBLE, owned, ghosts);
  return status;
}
