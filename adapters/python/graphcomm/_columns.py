"""Columns of NumPy, pandas or Arrow as the arrays that the library takes.

A column is filled piece by piece, so that a reader needs no second copy of it. Nothing here
communicates.
"""

from __future__ import annotations

import enum
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError
from ._names import Names

_DECODED_ROWS = 1 << 16


class Kind(enum.IntFlag):
    """What a column of vertices has held so far. An empty one is of no kind."""

    IDS = enum.auto()
    NEGATIVE = enum.auto()
    ABOVE_INT64 = enum.auto()
    TEXT = enum.auto()
    BYTES = enum.auto()
    NAMES = TEXT | BYTES


def require_one_kind(kind: Kind) -> None:
    if kind & Kind.IDS and kind & Kind.NAMES:
        raise ArgumentError("some vertices are numbers and others are names: give all one type")
    if kind & Kind.NEGATIVE and kind & Kind.ABOVE_INT64:
        raise ArgumentError("some ids are negative and others are 2**63 or more: no dtype has both")


@dataclass
class Place:
    """Where the next piece of a column comes from, for messages."""

    column: str
    row: int = 0

    def refuse(self, bad: Any, cause: str) -> None:
        """Fails at the first row of the piece for which `bad` is set."""
        if np.any(bad):
            raise ArgumentError(f"{self.column}: row {self.row + int(np.argmax(bad))} {cause}")


def length(what: str, values: Any) -> int:
    shape = getattr(values, "shape", (0,))
    if isinstance(values, str | bytes) or not hasattr(values, "__len__") or len(shape) != 1:
        found = f"the shape {shape}" if len(shape) != 1 else f"the type {type(values).__name__}"
        raise ArgumentError(f"{what} must be a column of one dimension, and has {found}")
    return len(values)


def _pieces(values: Any, place: Place) -> Iterator[Any]:
    """Arrays of NumPy or Arrow, none empty, with no nulls and no dictionary."""
    is_numpy = isinstance(getattr(values, "dtype", None), np.dtype)
    is_arrow = hasattr(values, "__arrow_c_stream__") or hasattr(values, "__arrow_c_array__")
    if is_arrow and not is_numpy and find_spec("pyarrow"):
        yield from _arrow_pieces(values, place)
    elif len(values):
        if isinstance(values, np.ma.MaskedArray):
            place.refuse(values.mask, "has no value")
        # NumPy would turn a list's numbers into text beside text, and large ones into floats.
        yield np.asarray(values) if hasattr(values, "__array__") else np.fromiter(values, object)
        place.row += len(values)


def _arrow_pieces(values: Any, place: Place) -> Iterator[Any]:
    import pyarrow as pa

    if isinstance(values, pa.Array):
        chunks = [values]
    elif hasattr(values, "__arrow_c_stream__"):
        chunks = pa.chunked_array(values).chunks
    else:
        chunks = [pa.array(values)]
    for piece in (it for chunk in filter(len, chunks) for it in _decoded(chunk)):
        if isinstance(piece, pa.ExtensionArray):
            piece = piece.storage
        if piece.null_count:
            place.refuse(piece.is_null().to_numpy(zero_copy_only=False), "has no value")
        yield piece
        place.row += len(piece)


def _decoded(chunk: Any) -> Iterator[Any]:
    """A dictionary is decoded in slices, as a whole column of text could pass Arrow's 2 GiB."""
    import pyarrow as pa

    if not pa.types.is_dictionary(chunk.type):
        yield chunk
        return
    # Arrow cannot take from views, which Polars gives.
    plain = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    values = chunk.dictionary
    values = values.cast(plain[values.type]) if values.type in plain else values
    for first in range(0, len(chunk), _DECODED_ROWS):
        yield values.take(chunk.indices.slice(first, _DECODED_ROWS))


def _from_arrow(piece: Any, place: Place) -> NDArray[Any] | Names:
    import pyarrow as pa

    kind = piece.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return np.asarray(piece)
    if pa.types.is_decimal(kind):
        try:
            return np.asarray(piece.cast(pa.int64()))
        except pa.ArrowInvalid:
            raise ArgumentError(
                f"{place.column}: a decimal is no whole number of 64 bits"
            ) from None
    is_text = kind in (pa.string(), pa.large_string(), pa.string_view())
    is_bytes = kind in (pa.binary(), pa.large_binary(), pa.binary_view())
    if not (is_text or is_bytes or pa.types.is_fixed_size_binary(kind)):
        raise ArgumentError(f"{place.column}: a vertex is a whole number or a name, not {kind}")
    is_short = kind in (pa.string(), pa.binary())
    if not is_short:
        piece = piece.cast(pa.large_string() if is_text else pa.large_binary())
    _, offsets, data = piece.buffers()
    width = np.dtype(np.int32 if is_short else np.int64)
    start = np.frombuffer(offsets, width, len(piece) + 1, piece.offset * width.itemsize)
    return Names(start, np.frombuffer(data or b"", np.uint8), is_text)


def _from_objects(items: list[Any], place: Place) -> NDArray[Any] | Names:
    types = set(map(type, items))
    if all(issubclass(it, str) for it in types):
        return Names.of([item.encode() for item in items], is_text=True)
    if all(issubclass(it, bytes) for it in types):
        return Names.of(items, is_text=False)
    if bool not in types and all(issubclass(it, Integral) for it in types):
        whole = list(map(int, items))
        if min(whole) < -(2**63) or max(whole) >= (2**63 if min(whole) < 0 else 2**64):
            raise ArgumentError(f"{place.column}: the ids fit neither int64 nor uint64")
        return np.array(whole, np.int64 if min(whole) < 0 else np.uint64)
    if bool not in types and all(issubclass(it, Real) for it in types):
        return np.array(items, np.float64)
    missing = ("None", "nan", "<NA>")
    place.refuse([not isinstance(it, str) and str(it) in missing for it in items], "has no value")
    found = " and ".join(sorted(it.__name__ for it in types))
    raise ArgumentError(f"{place.column}: vertices are all numbers or all names, not {found}")


def _whole(numbers: NDArray[Any], place: Place) -> NDArray[Any]:
    if numbers.dtype.kind == "f":
        # pandas makes floats of whole numbers when one is missing.
        place.refuse(np.isnan(numbers), "has no value")
        exact = 2.0 ** (np.finfo(numbers.dtype).nmant + 1)
        place.refuse(abs(numbers) >= exact, "is a float so large that it may have been rounded")
        place.refuse(numbers % 1 != 0, "is not a whole number")
        return numbers.astype(np.int64)
    if numbers.dtype.kind not in "iu":
        raise ArgumentError(
            f"{place.column}: a vertex is a whole number or a name, not {numbers.dtype}"
        )
    return numbers


class Vertices:
    """A column of `count` ids or names."""

    def __init__(self, count: int) -> None:
        self.kind = Kind(0)
        self.count = count
        self._filled = 0
        # The ids, or where each name starts.
        self._words = np.zeros(count + 1, np.int64)
        self._data = np.empty(0, np.uint8)

    @staticmethod
    def of(what: str, values: Any) -> Vertices:
        column = Vertices(length(what, values))
        column.add(values, Place(what))
        return column

    @property
    def ids(self) -> NDArray[np.uint64]:
        """A negative id stands as its two's complement."""
        return self._words[: self.count].view(np.uint64)

    @property
    def names(self) -> Names:
        return Names(self._words, self._data, not self.kind & Kind.BYTES)

    def add(self, values: Any, place: Place) -> None:
        for given in _pieces(values, place):
            if not isinstance(given, np.ndarray):
                piece = _from_arrow(given, place)
            elif given.dtype.kind in "OUST":
                piece = _from_objects(given.tolist(), place)
            else:
                piece = given
            if isinstance(piece, Names):
                self._add_names(piece, place)
            else:
                self._add_ids(_whole(piece, place))

    def _add_ids(self, ids: NDArray[Any]) -> None:
        self.kind |= Kind.IDS
        if ids.dtype.kind == "i" and ids.min() < 0:
            self.kind |= Kind.NEGATIVE
        if ids.dtype.kind == "u" and int(ids.max()) >= 2**63:
            self.kind |= Kind.ABOVE_INT64
        require_one_kind(self.kind)
        self._words[self._filled : self._filled + len(ids)] = ids
        self._filled += len(ids)

    def _add_names(self, names: Names, place: Place) -> None:
        self.kind |= Kind.TEXT if names.is_text else Kind.BYTES
        require_one_kind(self.kind)
        place.refuse(names.start[1:] == names.start[:-1], "has an empty name")
        first, end = self._filled, self._filled + len(names.start) - 1
        data = names.data[names.start[0] : names.start[-1]]
        used = int(self._words[first])
        needed = used + len(data)
        if end - first == self.count:
            self._data = data
        else:
            if needed > len(self._data):
                # Room for the rows to come, if they are like these. Unused pages cost nothing.
                room = min(needed * self.count // end * 5 // 4, needed * 256)
                self._data, old = np.empty(room, np.uint8), self._data
                self._data[:used] = old[:used]
            self._data[used:needed] = data
        shift = np.int64(used - int(names.start[0]))
        np.add(names.start, shift, out=self._words[first : end + 1], dtype=np.int64)
        self._filled = end


class Weights:
    """A column of `count` weights."""

    def __init__(self, count: int) -> None:
        self.values = np.empty(count)
        self._filled = 0

    def add(self, values: Any, place: Place) -> None:
        for piece in _pieces(values, place):
            part = self.values[self._filled : self._filled + len(piece)]
            try:
                if not isinstance(piece, np.ndarray):
                    part[:] = piece.cast("float64", safe=False)
                else:
                    np.copyto(part, piece, "unsafe" if piece.dtype.kind in "OUS" else "same_kind")
            except (TypeError, ValueError, NotImplementedError) as error:
                raise ArgumentError(f"{place.column}: a weight is a number: {error}") from None
            place.refuse(np.isnan(part), "has no value")
            self._filled += len(piece)


@dataclass
class Edges:
    """One rank's share of a graph."""

    sources: Vertices
    targets: Vertices
    weights: Weights | None
    vertices: Vertices

    @staticmethod
    def of(sources: Any, targets: Any, weights: Any, vertices: Any) -> Edges:
        given = {"sources": sources, "targets": targets, "weights": weights}
        if weights is None:
            del given["weights"]
        lengths = {what: length(what, values) for what, values in given.items()}
        if len(set(lengths.values())) > 1:
            raise ArgumentError(f"the columns differ in length: {lengths}")
        edges = Edges(
            Vertices.of("sources", sources),
            Vertices.of("targets", targets),
            None if weights is None else Weights(len(weights)),
            Vertices.of("vertices", () if vertices is None else vertices),
        )
        if edges.weights:
            edges.weights.add(weights, Place("weights"))
        return edges


def ids(what: str, values: Any) -> NDArray[np.uint64]:
    """A column that holds no names."""
    column = Vertices.of(what, values)
    if column.kind & Kind.NAMES:
        raise ArgumentError(f"{what} must be whole numbers, not names")
    return column.ids
