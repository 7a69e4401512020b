"""Values for the owned vertices as a table: a DataFrame, Parquet parts or a text file."""

from __future__ import annotations

import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _buffers
from . import _library as c
from ._errors import ArgumentError, Error
from ._halo import Array
from ._loader import MPI
from ._ranks import agreed

if TYPE_CHECKING:
    from ._graph import Graph

# Other programs' parts have other names, so they are never taken for an earlier result.
_PART = "part-*.graphcomm.parquet"
_WHOLE = "_SUCCESS"


def _checked(graph: Graph, given: dict[str, Any]) -> dict[str, NDArray[Any]]:
    if "vertex" in given:
        raise ArgumentError('the column "vertex" is the graph\'s own: choose another name')
    columns = {}
    for name, values in given.items():
        owned = values.owned if isinstance(values, Array) else values
        columns[name] = _buffers.readable(f"the column {name!r}", owned, graph.n_owned)
    return columns


def _holding_names(graph: Graph, given: dict[str, Any]) -> list[str]:
    """The columns whose ids are to be shown as names."""
    return [name for name, it in given.items() if graph._names and id(it) in graph._labels]


def to_pandas(graph: Graph, given: dict[str, Any]) -> Any:
    # Unlike the communicator's own gather, this one takes more than 2 GiB and copies no array.
    from mpi4py.util.pkl5 import Intracomm

    comm = graph.comm
    with agreed(comm) as same:
        columns = _checked(graph, given)
        same["the columns"] = list(columns)
        same["the columns of vertices"] = by_name = _holding_names(graph, given)
    mine = graph._names or graph.owned_ids, columns
    shares = Intracomm(comm).gather(mine) if comm.size > 1 else [mine]
    with agreed(comm):
        return _frame(graph, shares, by_name) if shares else None


def _frame(graph: Graph, shares: list[Any], by_name: list[str]) -> Any:
    import pandas as pd

    vertices = [vertices for vertices, _ in shares]
    if graph._names is None:
        vertex = pd.Series(np.concatenate(vertices), copy=False)
    elif find_spec("pyarrow"):
        import pyarrow as pa

        vertex = pa.concat_arrays([it.to_arrow() for it in vertices]).to_pandas()
    else:
        vertex = pd.Series(np.concatenate([it.to_numpy() for it in vertices]))
    table = {"vertex": vertex}
    for name in shares[0][1]:
        # The dtype of an empty rank's column may be an accident, such as that of `np.array([])`.
        pieces = [columns[name] for _, columns in shares]
        values = np.concatenate([it for it in pieces if len(it)] or pieces[:1])
        if name in by_name:
            # The ids of names are their rows here.
            table[name] = vertex.array.take(values)
        else:
            table[name] = values if values.ndim == 1 else list(values)
    return pd.DataFrame(table, copy=False)


def write(graph: Graph, path: str | os.PathLike[str], given: dict[str, Any]) -> None:
    with agreed(graph.comm) as same:
        target, columns = Path(path).expanduser(), _checked(graph, given)
        same["the path"], same["the columns"] = str(target), list(columns)
        same["the columns of vertices"] = by_name = _holding_names(graph, given)
    if target.suffix.lower() in (".csv", ".txt"):
        _write_text(graph, target, list(columns.values()), bool(by_name))
    else:
        _write_parts(graph.comm, target, _arrow_table(graph, columns, by_name))


def _write_text(graph: Graph, path: Path, columns: list[NDArray[Any]], by_name: bool) -> None:
    with agreed(graph.comm):
        if len(columns) != 1 or columns[0].ndim != 1 or not _buffers.is_number(columns[0].dtype):
            raise ArgumentError(
                f"{path}: a text file takes one column of numbers; for others write Parquet, "
                "or save the table of to_pandas"
            )
        if graph.ids.min(initial=0) < 0:
            raise ArgumentError(f"{path}: a text file takes no negative ids; write Parquet")
    values = columns[0].view(np.uint8) if columns[0].dtype == bool else columns[0]
    datatype = c.vertex_id_type() if by_name else _buffers.datatype(values.dtype)
    c.check(c.graph_write(graph._pointer, os.fsencode(path), datatype, values.ctypes.data))


def _arrow_table(graph: Graph, columns: dict[str, NDArray[Any]], by_name: list[str]) -> Any:
    """Collective. This rank's rows, with the same types on all ranks."""
    comm = graph.comm
    names = {name: graph._distinct_names(columns[name]) for name in by_name}
    with agreed(comm):
        import pyarrow as pa

        arrays = {"vertex": graph._names.to_arrow() if graph._names else pa.array(graph.owned_ids)}
        for name, values in columns.items():
            if name in names:
                distinct, places = names[name]
                arrays[name] = distinct.to_arrow().take(places)
                continue
            arrays[name] = pa.array(values.ravel())
            for width in reversed(values.shape[1:]):
                arrays[name] = pa.FixedSizeListArray.from_arrays(arrays[name], width)
        table = pa.table(arrays)
    schemas = comm.gather(table.schema if graph.n_owned or not graph.n else None)
    schema = None
    with agreed(comm):
        if schemas:
            known = [it for it in schemas if it is not None]
            schema = pa.unify_schemas(known, promote_options="permissive")
    schema = comm.bcast(schema)
    with agreed(comm):
        return table.cast(schema) if graph.n_owned else schema.empty_table()


def _write_parts(comm: MPI.Intracomm, folder: Path, table: Any) -> None:
    """Collective. An earlier result stays until every rank's part is whole and on the disk."""
    from pyarrow.parquet import write_table

    names = [_PART.replace("*", f"{rank:05}") for rank in range(comm.size)]
    draft = folder / f".{names[comm.rank]}"
    with agreed(comm):
        if comm.rank == 0:
            _prepare(folder)
    try:
        with agreed(comm), draft.open("wb") as file:
            write_table(table, file)
            file.flush()
            os.fsync(file.fileno())
    except Error:
        with agreed(comm):
            draft.unlink(missing_ok=True)
        raise
    with agreed(comm):
        if comm.rank == 0:
            (folder / _WHOLE).unlink(missing_ok=True)
            for old in folder.glob(_PART):
                old.unlink()
            # One host renames them all, so no other's cache of the folder matters on NFS.
            for name in names:
                (folder / f".{name}").replace(folder / name)
            (folder / _WHOLE).touch()


def _prepare(folder: Path) -> None:
    if folder.is_file():
        raise Error(f"{folder} is a file, and the result is a folder of parts: choose another path")
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.iterdir():
        if not path.name.startswith((".", "_")) and not path.match(_PART):
            raise Error(f"{folder} holds {path.name}, which is no earlier result: choose another")
    for draft in folder.glob(f".{_PART}"):
        draft.unlink()
