"""NumPy arrays as the library's buffers: their addresses and their MPI datatypes."""

import atexit
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import ArgumentError
from ._loader import MPI

_derived: dict[tuple[int, int], MPI.Datatype] = {}


def element_type(dtype: np.dtype[Any], shape: tuple[int, ...] = ()) -> np.dtype[Any]:
    """The dtype of a whole element, which is what an array's first axis counts."""
    if dtype.hasobject:
        raise ArgumentError(f"the dtype {dtype} holds Python objects, which cannot be sent")
    if not dtype.itemsize * math.prod(shape):
        raise ArgumentError(f"an element of the dtype {dtype} and the shape {shape} has no bytes")
    return np.dtype((dtype, shape)) if shape else dtype


def is_number(dtype: np.dtype[Any]) -> bool:
    """Whether MPI has a type for it."""
    return dtype.kind in "biufc" and dtype.isnative and dtype != np.float16


def datatype(element: np.dtype[Any]) -> int:
    """The handle of an element's datatype. Anything but numbers travels as bytes."""
    base = MPI.Datatype.fromcode(element.base.char) if is_number(element.base) else MPI.BYTE
    count = element.itemsize // base.size
    if count == 1:
        return base.handle
    if (base.handle, count) not in _derived:
        if not _derived:
            keyval = MPI.Comm.Create_keyval(delete_fn=_free_datatypes)
            MPI.COMM_SELF.Set_attr(keyval, None)
        _derived[base.handle, count] = base.Create_contiguous(count).Commit()
    return _derived[base.handle, count].handle


@atexit.register
def _free_datatypes(*_: object) -> None:
    """MPICH complains of any that outlast MPI, which the program or Python's exit finalizes."""
    while _derived:
        _derived.popitem()[1].Free()


def operation(op: MPI.Op, dtype: np.dtype[Any]) -> int:
    """The handle of an operation on such values."""
    if not isinstance(op, MPI.Op):
        raise ArgumentError(f"op must be one of mpi4py's, such as MPI.SUM, and is {op!r}")
    if op.is_predefined and op != MPI.REPLACE and not is_number(dtype):
        raise ArgumentError(f"MPI has no arithmetic for the dtype {dtype}")
    return op.handle


def readable(what: str, values: ArrayLike, length: int | None = None) -> NDArray[Any]:
    """Values for the library to read, copied if they do not lie side by side."""
    array = np.asarray(values)
    if array.ndim == 0 or length not in (None, len(array)):
        wanted = "an array" if length is None else f"{length} elements"
        raise ArgumentError(f"{what} must have {wanted}, and has the shape {array.shape}")
    return np.require(array, requirements=["C", "A"])


def require_array(what: str, values: object, length: int, is_written: bool) -> None:
    """For an array that is used in place."""
    if not isinstance(values, np.ndarray):
        raise ArgumentError(f"{what} must be a NumPy array, and is a {type(values).__name__}")
    if values.shape[:1] != (length,):
        raise ArgumentError(f"{what} must have {length} elements, and has the shape {values.shape}")
    if not values.flags.c_contiguous:
        raise ArgumentError(f"{what} must be C-contiguous, and has the strides {values.strides}")
    if is_written and not values.flags.writeable:
        raise ArgumentError(f"{what} is read-only")
