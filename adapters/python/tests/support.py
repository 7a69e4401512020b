"""What the tests share."""

from contextlib import contextmanager

import numpy as np
import pytest

import graphcomm as gc

# After graphcomm, which helps mpi4py to find Debian's MPICH.
# isort: split
from mpi4py import MPI

world = MPI.COMM_WORLD


def share(values):
    """This rank's part of what all ranks know. The second rank gets nothing."""
    takers = [rank for rank in range(world.size) if rank != 1]
    return values[takers.index(world.rank) :: len(takers)] if world.rank in takers else values[:0]


def on_last_rank(wrong, right):
    return wrong if world.rank == world.size - 1 else right


@contextmanager
def rank_0():
    """Tells whether this is rank 0, and holds the others before and after."""
    world.Barrier()
    yield world.rank == 0
    world.Barrier()


@contextmanager
def fails_everywhere(pattern, kind=gc.Error):
    with pytest.raises(kind, match=pattern) as caught:
        yield
    assert len(set(world.allgather((caught.type, str(caught.value))))) == 1


def vertices_of(graph):
    return (graph.owned_ids if graph.names is None else graph.names).tolist()


def by_vertex(graph, values):
    """All ranks' values, by id or name."""
    pairs = list(zip(vertices_of(graph), np.asarray(values).tolist(), strict=True))
    return dict(pair for some in graph.comm.allgather(pairs) for pair in some)


def edges_of(graph, rows=None):
    """All ranks' edges in order, by id or name, each with its weight if there are any."""
    start, neighbor, weight = rows or graph.out_edges
    ends = [np.repeat(graph.owned_ids, np.diff(start)), graph.ids[neighbor]]
    columns = ends if graph.names is None else [graph.names_of(it) for it in ends]
    columns += [] if weight is None else [weight]
    mine = list(zip(*(it.tolist() for it in columns), strict=True))
    return sorted(edge for some in graph.comm.allgather(mine) for edge in some)
