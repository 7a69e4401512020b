"""Records for other ranks: all at once with `route`, or as they come with a `Stream`."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import byref, c_int64, c_void_p
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _buffers
from . import _library as c
from ._errors import ArgumentError, Error
from ._loader import MPI
from ._ranks import agreed, communicator


def _ranks(to: ArrayLike, count: int, size: int) -> NDArray[np.intc]:
    """A rank for each record, in an array that no handler can change."""
    ranks = np.asarray(to)
    if ranks.shape not in ((), (count,)):
        raise ArgumentError(f"there are {count} records, and `to` has the shape {ranks.shape}")
    if ranks.size and ranks.dtype.kind not in "iu":
        raise ArgumentError(f"`to` must hold ranks, and has the dtype {ranks.dtype}")
    for rank in (ranks.min(), ranks.max()) if ranks.size else ():
        if not 0 <= rank < size:
            raise ArgumentError(f"`to` has the rank {rank}, and the ranks are 0 to {size - 1}")
    return np.full(count, ranks, np.intc)


@overload
def route(
    records: ArrayLike,
    to: ArrayLike,
    *,
    comm: MPI.Comm | None = None,
    return_sources: Literal[False] = False,
) -> NDArray[Any]: ...
@overload
def route(
    records: ArrayLike,
    to: ArrayLike,
    *,
    comm: MPI.Comm | None = None,
    return_sources: Literal[True],
) -> tuple[NDArray[Any], NDArray[np.intc]]: ...
def route(
    records: ArrayLike, to: ArrayLike, *, comm: MPI.Comm | None = None, return_sources: bool = False
) -> NDArray[Any] | tuple[NDArray[Any], NDArray[np.intc]]:
    """Sends `records[i]` to rank `to[i]`, or all to one rank, and returns those that arrive.

    The dtype is any without objects, and the same on all ranks. Records arrive by source rank,
    and then in their source's order. `return_sources` adds the rank that each came from.
    """
    comm = communicator(comm)
    with agreed(comm) as same:
        sent = _buffers.readable("records", records)
        element = _buffers.element_type(sent.dtype, sent.shape[1:])
        same["the records' dtype"] = str(element)
        ranks = _ranks(to, len(sent), comm.size)
    count, received, sources = c_int64(), c_void_p(), c_void_p()
    inputs = _buffers.datatype(element), len(sent), ranks.ctypes.data, sent.ctypes.data
    outputs = byref(count), byref(received), byref(sources) if return_sources else None
    c.check(c.route(comm.handle, *inputs, *outputs))
    mine = c.adopt(received, element, count.value)
    return (mine, c.adopt(sources, np.intc, count.value)) if return_sources else mine


# By communicator, the first exception of a handler since the last drain. It cannot pass through C.
_failures: dict[int, BaseException] = {}
# The library may still call the handler of a stream that it refused to free.
_handlers_in_use: list[object] = []


def _free_stream(pointer: c_void_p, handler: object) -> None:
    if c.stream_free(byref(pointer)):
        _handlers_in_use.append(handler)


class Stream:
    """Carries records of one dtype, in bounded memory, to `handler(source, records)`.

    The handler gets an array of records from one rank, in their order, within a `send` or a
    `drain` of any stream on the communicator. It may send, and makes no other call that
    communicates. Drain before the next collective call. One thread at a time uses the streams.
    """

    def __init__(
        self,
        dtype: DTypeLike,
        handler: Callable[[int, NDArray[Any]], object],
        *,
        comm: MPI.Comm | None = None,
    ) -> None:
        self._comm = comm = communicator(comm)
        with agreed(comm) as same:
            self._element = element = _buffers.element_type(np.dtype(dtype))
            same["the records' dtype"] = str(element)
            if not callable(handler):
                raise ArgumentError(f"the handler must be callable, and is {handler!r}")
        self._size, key = comm.size, comm.handle

        def receive(_: None, source: int, count: int, records: int) -> None:
            try:
                # The library's memory lasts only for this call, and the handler may keep them.
                handler(source, c.view(None, records, element, count).copy())
            except BaseException as error:
                _failures.setdefault(key, error)

        callback, pointer = c.Handler(receive), c_void_p()
        c.check(c.stream_create(key, element.itemsize, callback, None, byref(pointer)))
        self._owner = c.Owner(pointer, _free_stream, pointer, callback)
        self._pending = c_int64()

    @property
    def pending(self) -> int:
        """A count of this rank's, such as its work for the next step. Handlers may change it."""
        return self._pending.value

    @pending.setter
    def pending(self, count: int) -> None:
        self._pending.value = count

    def send(self, records: ArrayLike, to: ArrayLike) -> None:
        """Local. Sends `records[i]` to rank `to[i]`, or one record or all to one rank."""
        element = self._element
        given = getattr(records, "dtype", element.base)
        if given != element.base:
            raise ArgumentError(f"the stream has the dtype {element.base}, and records has {given}")
        sent = np.require(records, element.base, ["C", "A"])
        if sent.shape == element.shape:
            sent = sent[np.newaxis]
        if sent.size and sent.shape[1:] != element.shape:
            raise ArgumentError(
                f"a record has the shape {element.shape}, and records has the shape {sent.shape}"
            )
        count = sent.nbytes // element.itemsize
        ranks = _ranks(to, count, self._size)
        c.check(c.stream_send_many(self._owner.pointer, count, ranks.ctypes.data, sent.ctypes.data))

    def drain(self) -> int:
        """Waits until all records on the communicator are handled, and sums the ranks' `pending`.

        If a handler has raised on any rank since the last drain, this raises on all.
        """
        comm, total = communicator(self._comm), c_int64()
        c.check(c.stream_drain(self._owner.pointer, byref(self._pending), byref(total)))
        with agreed(comm):
            if (failure := _failures.pop(comm.handle, None)) is not None:
                raise Error(f"a handler on rank {comm.rank} raised {failure!r}") from failure
        return total.value
