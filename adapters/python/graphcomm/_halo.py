"""Halo plans, and arrays that are laid out for one."""

from __future__ import annotations

import threading
from ctypes import byref, c_uint64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _buffers, _columns
from . import _library as c
from ._errors import ArgumentError
from ._loader import MPI
from ._ranks import agreed, communicator

_MOST_LAYOUTS = 64
# NumPy's ABI puts an array's address first in its object. `array.ctypes.data` takes a microsecond.
_DATA = object.__basicsize__
_pointer_at: Any = c_void_p.from_address
_argument = c_void_p.from_param


class Halo:
    """A plan: which ghosts mirror which owned elements.

    Owned element i has the id `owned_ids[i]`, and ghost j mirrors the element whose id is
    `ghost_ids[j]`, on whichever rank. The ids are any whole numbers of 64 bits.

    An exchange takes one array with the owned elements and then the ghosts along its first axis,
    or one array of each. It talks only to this rank's peers, so a wrong array raises only here.
    """

    n_owned: int
    n_ghost: int

    def __init__(
        self, owned_ids: ArrayLike, ghost_ids: ArrayLike, *, comm: MPI.Comm | None = None
    ) -> None:
        comm = communicator(comm)
        with agreed(comm):
            owned = _columns.ids("owned_ids", owned_ids)
            ghosts = _columns.ids("ghost_ids", ghost_ids)
        arguments = len(owned), owned.ctypes.data, len(ghosts), ghosts.ctypes.data
        owner = c.create(c.halo_create_ids, c.halo_free, comm.handle, *arguments)
        self._adopt(owner, owner.pointer.value, len(owned), len(ghosts))

    def _adopt(self, owner: c.Owner, plan: int | None, n_owned: int, n_ghost: int) -> Halo:
        self._owner, self._plan = owner, _argument(plan)
        self.n_owned, self.n_ghost = n_owned, n_ghost
        # Calls release the GIL, and one thread at a time may use a plan.
        self._lock = threading.Lock()
        # For the arrays' dtypes and shapes: the datatype, and the bytes owned and in ghosts.
        self._layouts: dict[object, tuple[object, int, int]] = {}
        return self

    def array(self, dtype: DTypeLike = float, shape: int | tuple[int, ...] = ()) -> Array:
        """Local. Zeros, of which each owned element and each ghost has this shape."""
        return Array(self, dtype, shape)

    def update(self, values: NDArray[Any], ghosts: NDArray[Any] | None = None) -> None:
        """Sets each ghost to the element that it mirrors."""
        datatype, source, target = self._buffers(values, ghosts, True)
        with self._lock:
            status = c.halo_update(self._plan, datatype, source, target)
        if status:
            c.check(status)

    def reduce(
        self, values: NDArray[Any], ghosts: NDArray[Any] | None = None, *, op: MPI.Op = MPI.SUM
    ) -> None:
        """Sets `owned = owned op ghost` for each ghost of an element, in rank order."""
        datatype, target, source = self._buffers(values, ghosts, False)
        handle = _buffers.operation(op, values.dtype)
        with self._lock:
            c.check(c.halo_reduce(self._plan, datatype, handle, source, target))

    def begin_update(self, values: NDArray[Any], ghosts: NDArray[Any] | None = None) -> Request:
        """`update` without waiting. The owned elements may change as soon as this returns."""
        arguments = self._buffers(values, ghosts, True)
        return Request(self, c.halo_update_begin, arguments, (values, ghosts))

    def begin_reduce(
        self, values: NDArray[Any], ghosts: NDArray[Any] | None = None, *, op: MPI.Op = MPI.SUM
    ) -> Request:
        """`reduce` without waiting. The ghosts may change as soon as this returns."""
        datatype, target, source = self._buffers(values, ghosts, False)
        arguments = datatype, _buffers.operation(op, values.dtype), source, target
        return Request(self, c.halo_reduce_begin, arguments, (values, ghosts, op))

    def _buffers(
        self, values: NDArray[Any], ghosts: NDArray[Any] | None, writes_ghosts: bool
    ) -> tuple[object, object, object]:
        """The datatype, the owned elements and the ghosts, as arguments that need no conversion.

        A short exchange takes less time than all checks would, so they run once for each layout.
        """
        if type(values) is np.ndarray and values.flags.carray:
            if ghosts is None:
                if layout := self._layouts.get((values.dtype, values.shape)):
                    owned = _pointer_at(id(values) + _DATA)
                    return layout[0], owned, _argument(owned.value + layout[1])
            elif type(ghosts) is np.ndarray and ghosts.flags.carray:
                key = values.dtype, values.shape, ghosts.dtype, ghosts.shape
                if layout := self._layouts.get(key):
                    owned, other = _pointer_at(id(values) + _DATA), _pointer_at(id(ghosts) + _DATA)
                    if not -layout[2] < other.value - owned.value < layout[1]:
                        return layout[0], owned, other
        return self._checked(values, ghosts, writes_ghosts)

    def _checked(
        self, values: NDArray[Any], ghosts: NDArray[Any] | None, writes_ghosts: bool
    ) -> tuple[object, object, object]:
        length = self.n_owned + (self.n_ghost if ghosts is None else 0)
        _buffers.require_array("values", values, length, ghosts is None or not writes_ghosts)
        element = _buffers.element_type(values.dtype, values.shape[1:])
        key: tuple[object, ...] = values.dtype, values.shape
        if ghosts is None:
            ghosts = values[self.n_owned :]
        else:
            _buffers.require_array("ghosts", ghosts, self.n_ghost, writes_ghosts)
            if (other := _buffers.element_type(ghosts.dtype, ghosts.shape[1:])) != element:
                raise ArgumentError(f"values has elements of {element}, and ghosts of {other}")
            if np.may_share_memory(values, ghosts):
                raise ArgumentError("values and ghosts overlap")
            key += ghosts.dtype, ghosts.shape
        if len(self._layouts) == _MOST_LAYOUTS:
            self._layouts.clear()
        datatype = c.Handle(_buffers.datatype(element))
        self._layouts[key] = datatype, self.n_owned * element.itemsize, ghosts.nbytes
        return datatype, _argument(values.ctypes.data), _argument(ghosts.ctypes.data)


class Request:
    """An exchange that has begun. `wait`, or the end of a `with` block, completes it."""

    def __init__(self, halo: Halo, begin: Any, arguments: tuple[object, ...], used: object) -> None:
        self._halo, self._used, self._number = halo, used, c_uint64()
        with halo._lock:
            c.check(begin(halo._plan, *arguments, byref(self._number)))

    def wait(self) -> None:
        """Local. Waits for the peers to have begun, and writes the results."""
        with self._halo._lock:
            if number := self._number.value:
                self._number.value = 0
                c.check(c.halo_end(self._halo._plan, number))

    def __enter__(self) -> Request:
        return self

    def __exit__(self, *_: object) -> None:
        self.wait()


class Array:
    """Values for a plan's owned elements and ghosts. Assigning to a view writes into it."""

    def __init__(self, halo: Halo, dtype: DTypeLike, shape: int | tuple[int, ...]) -> None:
        self._halo = halo
        self._local = np.zeros(halo.n_owned + halo.n_ghost, (dtype, shape))
        self._arguments = halo._plan, *halo._checked(self._local, None, True)

    @property
    def local(self) -> NDArray[Any]:
        """The owned elements and then the ghosts, by local index."""
        return self._local[:]

    @local.setter
    def local(self, values: ArrayLike) -> None:
        self._local[:] = values

    @property
    def owned(self) -> NDArray[Any]:
        return self._local[: self._halo.n_owned]

    @owned.setter
    def owned(self, values: ArrayLike) -> None:
        self.owned[:] = values

    @property
    def ghosts(self) -> NDArray[Any]:
        return self._local[self._halo.n_owned :]

    @ghosts.setter
    def ghosts(self, values: ArrayLike) -> None:
        self.ghosts[:] = values

    def update(self) -> None:
        """Sets each ghost to the element that it mirrors."""
        with self._halo._lock:
            status = c.halo_update(*self._arguments)
        if status:
            c.check(status)

    def reduce(self, op: MPI.Op = MPI.SUM) -> None:
        """Sets `owned = owned op ghost` for each ghost of an element, in rank order."""
        self._halo.reduce(self._local, op=op)

    def begin_update(self) -> Request:
        return self._halo.begin_update(self._local)

    def begin_reduce(self, op: MPI.Op = MPI.SUM) -> Request:
        return self._halo.begin_reduce(self._local, op=op)

    def copy(self) -> Array:
        """Local. The same values in memory of their own."""
        other = Array(self._halo, self._local.dtype, self._local.shape[1:])
        other.local = self._local
        return other
