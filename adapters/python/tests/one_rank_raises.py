"""One rank dies of an exception while the others wait for it. The job must end."""

import graphcomm as gc

g = gc.Graph([1], [2])
if g.comm.rank == 1:
    raise KeyError("only on rank 1")
g.wcc()
