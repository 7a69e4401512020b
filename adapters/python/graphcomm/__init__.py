"""Distributed graphs, their kernels, halo plans, route and streams, on MPI.

    import graphcomm as gc

    g = gc.read("payments/", source="payer", target="payee")
    table = g.to_pandas(component=g.wcc(), score=g.pagerank())

The same script runs under `python` and under `mpiexec -n 64 python`. Every rank makes every
call, in the same order, unless the call is marked as local.
"""

from ._errors import ArgumentError, Error
from ._graph import Graph, Rows
from ._halo import Array, Halo, Request
from ._library import version as __version__
from ._ranks import COMM_WORLD
from ._read import read
from ._records import Stream, route

__all__ = [
    "COMM_WORLD",
    "ArgumentError",
    "Array",
    "Error",
    "Graph",
    "Halo",
    "Request",
    "Rows",
    "Stream",
    "__version__",
    "read",
    "route",
]
