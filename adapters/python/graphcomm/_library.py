"""The C ABI as ctypes sees it, and the library's memory as NumPy arrays.

ctypes releases the GIL in every call.
"""

import ctypes
import weakref
from collections.abc import Callable
from ctypes import c_char_p, c_double, c_int, c_int64, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._errors import Error
from ._loader import family, library

# The type of MPI_Comm, MPI_Datatype and MPI_Op.
Handle: Any = c_void_p if family == "openmpi" else c_uint

UNDIRECTED = 1
IN_EDGES = 2
DROP_LOOPS = 4
MERGE_MIN = 8
MERGE_SUM = 16
WEIGHTS = 64
NAMES = 256
WEIGHTS_IF_ANY = 512


class Edges(ctypes.Structure):
    _fields_ = (
        ("n_edges", c_int64),
        ("source", c_void_p),
        ("target", c_void_p),
        ("weight", c_void_p),
        ("n_vertices", c_int64),
        ("vertex", c_void_p),
    )


class Rows(ctypes.Structure):
    _fields_ = (("start", c_void_p), ("neighbor", c_void_p), ("weight", c_void_p))


class Graph(ctypes.Structure):
    _fields_ = (
        ("n", c_int64),
        ("m", c_int64),
        ("n_owned", c_int64),
        ("n_ghost", c_int64),
        ("id", c_void_p),
        ("ghost_owner", c_void_p),
        ("outgoing", Rows),
        ("incoming", Rows),
        ("halo", c_void_p),
        ("comm", Handle),
    )


class Columns(ctypes.Structure):
    _fields_ = (("source", c_char_p), ("target", c_char_p), ("weight", c_char_p))


class Names(ctypes.Structure):
    _fields_ = (("start", c_void_p), ("bytes", c_void_p))


Handler = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_int64, c_void_p)


def _declare(name: str, *arguments: Any, result: Any = c_int) -> Callable[..., Any]:
    function = library["graphcomm_" + name]
    function.argtypes, function.restype = arguments, result
    return function


_p = c_void_p
version: str = _declare("version", result=c_char_p)().decode()
_last_error = _declare("last_error", result=c_char_p)
wait_until_read = _declare("detail_wait_until_read", result=None)
vertex_id_type = _declare("vertex_id_type", result=Handle)

graph_create = _declare("graph_create", Handle, _p, c_uint, _p)
graph_create_named = _declare("graph_create_named", Handle, c_int64, Names, Names, _p, c_uint, _p)
graph_load_table = _declare("graph_load_table", Handle, c_char_p, _p, c_uint, _p)
graph_contract = _declare("graph_contract", _p, _p, _p)
graph_free = _declare("graph_free", _p)
graph_names = _declare("graph_names", _p, result=Names)
graph_ids_of = _declare("graph_ids_of", _p, c_int64, Names, _p)
graph_owners = _declare("graph_owners", _p, c_int64, _p, _p)
graph_fetch = _declare("graph_fetch", _p, Handle, _p, c_int64, _p, _p)
graph_push = _declare("graph_push", _p, Handle, Handle, c_int64, _p, _p, _p)
graph_write = _declare("graph_write", _p, c_char_p, Handle, _p)

bfs = _declare("bfs", _p, c_uint64, _p)
sssp = _declare("sssp", _p, c_uint64, _p)
wcc = _declare("wcc", _p, _p)
cdlp = _declare("cdlp", _p, c_int, _p)
lcc = _declare("lcc", _p, _p)
pagerank = _declare("pagerank", _p, c_double, c_double, c_int, _p)
louvain = _declare("louvain", _p, c_double, _p, _p)

halo_create = _declare("halo_create", Handle, c_int64, c_int64, _p, _p, _p)
halo_create_ids = _declare("halo_create_ids", Handle, c_int64, _p, c_int64, _p, _p)
halo_free = _declare("halo_free", _p)
# Its callers convert their arguments in advance, which halves the cost of the call.
halo_update = library["graphcomm_halo_update"]
halo_reduce = _declare("halo_reduce", _p, Handle, Handle, _p, _p)
halo_update_begin = _declare("halo_update_begin", _p, Handle, _p, _p, _p)
halo_reduce_begin = _declare("halo_reduce_begin", _p, Handle, Handle, _p, _p, _p)
halo_end = _declare("halo_end", _p, c_uint64)
halo_updatev = _declare("halo_updatev", _p, Handle, _p, _p, _p, _p)

route = _declare("route", Handle, Handle, c_int64, _p, _p, _p, _p, _p)
stream_create = _declare("stream_create", Handle, c_size_t, Handler, _p, _p)
stream_send_many = _declare("stream_send_many", _p, c_int64, _p, _p)
stream_drain = _declare("stream_drain", _p, _p, _p)
stream_free = _declare("stream_free", _p)

_free = ctypes.CDLL(None).free
_free.argtypes, _free.restype = (c_void_p,), None


def check(status: int) -> None:
    if status:
        raise Error(_last_error().decode(errors="backslashreplace"))


class Owner:
    """Holds a pointer from the library, and frees it when nothing refers to this any more."""

    def __init__(self, pointer: c_void_p, free: Callable[..., Any], *arguments: Any) -> None:
        self.pointer = pointer
        # The program's own exit handlers may still use it.
        weakref.finalize(self, free, *arguments).atexit = False


def create(call: Callable[..., int], free: Callable[..., int], *arguments: Any) -> Owner:
    """Makes a call whose last argument gets a new object."""
    pointer = c_void_p()
    check(call(*arguments, ctypes.byref(pointer)))
    return Owner(pointer, free, ctypes.byref(pointer))


class _Memory:
    """The base of a NumPy array, which keeps the memory's owner alive."""

    def __init__(self, owner: object, address: int, size: int, is_read_only: bool) -> None:
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            "typestr": "|u1",
            "shape": (size,),
            "data": (address, is_read_only),
        }


def view(
    owner: object, address: int | None, dtype: DTypeLike, count: int, *, is_read_only: bool = True
) -> NDArray[Any]:
    """`count` elements of the library's memory. A dtype with a shape adds its axes."""
    if not address or not count:
        empty = np.empty(0, dtype)
        empty.flags.writeable = not is_read_only
        return empty
    memory = _Memory(owner, address, count * np.dtype(dtype).itemsize, is_read_only)
    return np.ndarray(count, dtype, np.asarray(memory))


def adopt(pointer: c_void_p, dtype: DTypeLike, count: int) -> NDArray[Any]:
    """An array that the library has allocated for the caller to free."""
    return view(Owner(pointer, _free, pointer), pointer.value, dtype, count, is_read_only=False)
