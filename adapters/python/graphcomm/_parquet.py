"""Reads the edges in Parquet files. Each rank reads some footers, and then its own row groups."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from ._columns import Edges, Place, Vertices, Weights
from ._errors import Error
from ._loader import MPI
from ._ranks import agreed

Column = str | int | None

_PAIRS = ("source", "target"), ("src", "dst"), ("from", "to"), ("u", "v"), ("origin", "destination")
# Few enough for a batch to stay in the cache, and so many that Python's share is small.
_BATCH_ROWS = 1 << 16


class _RowGroup(NamedTuple):
    path: Path
    number: int
    first_row: int
    rows: int


def _is_parquet(path: Path) -> bool:
    """Text may begin like Parquet, but does not end like it too."""
    with path.open("rb") as file:
        head = file.read(4)
        file.seek(-len(head), os.SEEK_END)
        return path.suffix == ".parquet" or head == file.read() == b"PAR1"


def _files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name == "_delta_log":
            raise Error(
                f"{folder} is a Delta table, whose files may hold deleted rows: "
                "save it as Parquet, or read it yourself and pass the columns to Graph"
            )
        # A partition's name may begin with an underscore too.
        if path.name.startswith(".") or (path.name.startswith("_") and "=" not in path.name):
            continue
        if path.is_dir():
            yield from _files_in(path)
        elif path.stat().st_size or path.suffix == ".parquet":
            yield path


def parts_of(path: Path) -> list[Path]:
    """The Parquet files at a path, or none if it is for the library to read or to refuse."""
    if not path.is_dir():
        return [path] if path.is_file() and _is_parquet(path) else []
    files = list(_files_in(path))
    is_parquet = any(it.suffix == ".parquet" for it in files) or any(map(_is_parquet, files[:1]))
    return files if is_parquet else []


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        import pyarrow as pa
        from pyarrow.parquet import ParquetFile
    except ImportError as error:
        raise Error(f"{path}: Parquet needs pyarrow: {error}") from error
    try:
        with ParquetFile(path) as file:
            yield file
    except (pa.ArrowException, OSError) as error:
        raise Error(f"{path}: {error}") from error


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _choose(path: Path, schema: Any, ends: list[Column], weight: Column | bool) -> list[str]:
    """The names of the source, the target and, if there is one, the weight."""
    # pandas saves an index that has no name as a column.
    names: list[str] = [it for it in schema.names if not it.startswith("__index_level_")]
    listing = f"the columns are {', '.join(map(repr, names))}"

    def find(column: str | int) -> str:
        if isinstance(column, int):
            found = names[column : column + 1]
        else:
            found = [it for it in names if it == column]
            found = found or [it for it in names if _plain(it) == _plain(column)]
        if len(found) != 1:
            raise Error(f"{path}: there is no single column {column!r}; {listing}")
        return found[0]

    stems = [re.sub("(node)?(id)?$", "", _plain(it)) for it in names]
    usual = [pair for pair in _PAIRS if all(stems.count(it) == 1 for it in pair)]
    pairs = [[names[stems.index(it)] for it in pair] for pair in usual]
    if len(names) == 2 and not pairs:
        pairs = [names]
    if None in ends and len(pairs) != 1:
        raise Error(f"{path}: pass source= and target= to say where the vertices are; {listing}")
    chosen = [pairs[0][side] if it is None else find(it) for side, it in enumerate(ends)]
    if None in ends and chosen[0] == chosen[1]:
        raise Error(f"{path}: pass both source= and target=; {listing}")
    if weight is True or (weight is None and "weight" in map(_plain, set(names) - set(chosen))):
        return [*chosen, find("weight")]
    return chosen if weight is None or weight is False else [*chosen, find(weight)]


def _row_groups(path: Path) -> list[_RowGroup]:
    groups, first_row = [], 0
    with _opened(path) as file:
        for number in range(file.num_row_groups):
            if rows := file.metadata.row_group(number).num_rows:
                groups.append(_RowGroup(path, number, first_row, rows))
                first_row += rows
    return groups


def _share(comm: MPI.Intracomm, parts: list[Path]) -> tuple[list[_RowGroup], Path]:
    """Collective. This rank's row groups, and a part whose columns stand for all."""
    first, end = (len(parts) * rank // comm.size for rank in (comm.rank, comm.rank + 1))
    with agreed(comm):
        found = [group for path in parts[first:end] for group in _row_groups(path)]
    groups: list[_RowGroup] = [group for some in comm.allgather(found) for group in some]
    total, before, mine = sum(group.rows for group in groups), 0, []
    for group in groups:
        if (before + group.rows // 2) * comm.size // total == comm.rank:
            mine.append(group)
        before += group.rows
    return mine, groups[0].path if groups else parts[0]


def read(
    comm: MPI.Intracomm, parts: list[Path], source: Column, target: Column, weight: Column | bool
) -> Edges:
    """Collective."""
    mine, model = _share(comm, parts)
    names = []
    with agreed(comm):
        if comm.rank == 0:
            with _opened(model) as file:
                names = _choose(model, file.schema_arrow, [source, target], weight)
    names = comm.bcast(names)
    with agreed(comm):
        count = sum(group.rows for group in mine)
        weights = Weights(count) if len(names) == 3 else None
        edges = Edges(Vertices(count), Vertices(count), weights, Vertices(0))
        for path, groups in groupby(mine, lambda group: group.path):
            _read_part(path, list(groups), names, edges)
    return edges


def _read_part(path: Path, groups: list[_RowGroup], names: list[str], edges: Edges) -> None:
    import pyarrow as pa

    columns: list[Vertices | Weights] = [edges.sources, edges.targets]
    columns += [edges.weights] if edges.weights else []
    places = [Place(f"{path}: column {name!r}", groups[0].first_row) for name in names]
    with _opened(path) as file:
        if missing := [name for name in names if name not in file.schema_arrow.names]:
            raise Error(f"{path}: there is no column {missing[0]!r}, which other parts have")
        numbers = [group.number for group in groups]
        # Each batch of a categorical column gets its own copy of the row group's dictionary.
        is_categorical = any(
            pa.types.is_dictionary(file.schema_arrow.field(it).type) for it in names
        )
        rows = max(group.rows for group in groups) if is_categorical else _BATCH_ROWS
        for batch in file.iter_batches(rows, numbers, list(dict.fromkeys(names))):
            for name, column, place in zip(names, columns, places, strict=True):
                column.add(batch.column(name), place)
    if places[0].row != groups[-1].first_row + groups[-1].rows:
        raise Error(f"{path}: the file does not have the rows that its footer counts")
