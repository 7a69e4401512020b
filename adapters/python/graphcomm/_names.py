"""Names as the library and Arrow lay them out."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _library as c


class Names(NamedTuple):
    """Name i is the bytes of `data` from `start[i]` to below `start[i + 1]`."""

    start: NDArray[Any]
    data: NDArray[np.uint8]
    is_text: bool

    @staticmethod
    def of(items: Sequence[bytes], is_text: bool) -> Names:
        start = np.zeros(len(items) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, items), np.int64, len(items)), out=start[1:])
        return Names(start, np.frombuffer(b"".join(items), np.uint8), is_text)

    def is_utf8(self) -> bool:
        try:
            str(self.data.data, "utf-8")
        except UnicodeDecodeError:
            return False
        # No character may lie partly in one name and partly in the next.
        return not np.any(self.data[self.start[:-1]] >> 6 == 0b10)

    def to_c(self) -> c.Names:
        return c.Names(self.start.ctypes.data, self.data.ctypes.data)

    def to_numpy(self) -> NDArray[np.object_]:
        data = self.data[: self.start[-1]].tobytes()
        items = (data[first:end] for first, end in pairwise(self.start.tolist()))
        decoded = map(bytes.decode, items) if self.is_text else items
        return np.fromiter(decoded, object, len(self.start) - 1)

    def to_arrow(self) -> Any:
        import pyarrow as pa

        kind = pa.large_string() if self.is_text else pa.large_binary()
        buffers = [None, pa.py_buffer(self.start), pa.py_buffer(self.data)]
        return pa.Array.from_buffers(kind, len(self.start) - 1, buffers)
