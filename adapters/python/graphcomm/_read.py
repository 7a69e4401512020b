"""Makes a graph from a file or a folder: Parquet through pyarrow, the rest through the library."""

from __future__ import annotations

import os
import re
from ctypes import byref
from pathlib import Path

import numpy as np

from . import _library as c
from . import _parquet
from ._columns import Kind
from ._errors import ArgumentError, Error
from ._graph import Graph, Merge, build, options
from ._loader import MPI
from ._ranks import agreed, communicator

_SAMPLE = 1000
_NUMBER = re.compile(rb"[-+]?(\d{1,20}[.,]?\d*|\.\d+)([eE][-+]?\d{1,3})?")


def read(
    path: str | os.PathLike[str],
    source: str | int | None = None,
    target: str | int | None = None,
    weight: str | int | bool | None = None,
    *,
    names: bool | None = None,
    undirected: bool = False,
    merge: Merge = None,
    drop_loops: bool = False,
    comm: MPI.Comm | None = None,
) -> Graph:
    """Reads Parquet, CSV or any graph file, or a folder of parts, that every rank can reach.

    A column is given by its name, or by its position from 0. None leaves the choice to the file's
    header. The graph has weights if the file does: `weight=False` skips them, and True demands
    them. `names` says whether the vertices of a text file are names or numbers. By default they
    are names if most of them are no numbers. The other options are those of `Graph`.
    """
    comm = communicator(comm)
    with agreed(comm) as same:
        file = Path(path).expanduser()
        columns = [source, target, None if isinstance(weight, bool) else weight]
        for column in columns:
            if not (isinstance(column, str | None) or (type(column) is int and column >= 0)):
                raise ArgumentError(f"a column is a name or a position from 0, not {column!r}")
        bits = options(undirected, merge, drop_loops)
        same.update(path=str(file), columns=(source, target, weight), names=names)
        parts = _parquet.parts_of(file) if comm.rank == 0 else None
    if parts := comm.bcast(parts):
        edges = _parquet.read(comm, parts, source, target, weight)
        graph = Graph._of(*build(comm, edges, bits))
        if names is not None and graph.n and names != (graph._names is not None):
            raise ArgumentError(f"names is {names}, but in Parquet the columns' types decide that")
        return graph
    if weight is not False:
        bits |= c.WEIGHTS_IF_ANY if weight is None else c.WEIGHTS
    cells = [str(it + 1) if isinstance(it, int) else it for it in columns]
    chosen = c.Columns(*(None if it is None else it.encode() for it in cells))
    if names is not None:
        return _load(comm, file, chosen, bits | (c.NAMES if names else 0))
    return _load_numbers_or_names(comm, file, chosen, bits)


def _load(comm: MPI.Intracomm, path: Path, columns: c.Columns, bits: int) -> Graph:
    arguments = comm.handle, os.fsencode(path), byref(columns), bits
    try:
        return Graph._of(c.create(c.graph_load_table, c.graph_free, *arguments), Kind(0))
    except Error as error:
        if "GRAPHCOMM_COLUMNS" not in str(error):
            raise
        raise Error(f"{error}. In Python, pass source=, target= and weight=") from None


def _load_numbers_or_names(comm: MPI.Intracomm, path: Path, columns: c.Columns, bits: int) -> Graph:
    """A few words among numbers, such as NULL or a title, are damage and must not be vertices."""
    try:
        return _load(comm, path, columns, bits)
    except Error as error:
        if not re.search(r'the (source|target) id "', str(error)):
            raise
        as_numbers = str(error)
    try:
        graph = _load(comm, path, columns, bits | c.NAMES)
    except Error as error:
        raise Error(f"{error}. Nor can the vertices be read as numbers: {as_numbers}") from None
    if not _has_mostly_words(graph):
        raise Error(f"{as_numbers}. If the vertices are names, pass names=True")
    return graph


def _has_mostly_words(graph: Graph) -> bool:
    """Hashes order the ids, so the lowest are a fair sample, and the same on any ranks."""
    assert graph._names is not None
    count = np.searchsorted(graph.owned_ids, _SAMPLE)
    sample = graph._names._replace(start=graph._names.start[: count + 1], is_text=False).to_numpy()
    lead = np.array([sum(-1 if _NUMBER.fullmatch(name) else 1 for name in sample)], np.int64)
    graph.comm.Allreduce(MPI.IN_PLACE, lead)
    return bool(lead[0] > 0)
