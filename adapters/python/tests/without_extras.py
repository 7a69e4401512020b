"""NumPy and mpi4py are all that the package needs, and a missing extra is a clear error."""

import sys

import pytest

sys.modules.update(dict.fromkeys(["pandas", "pyarrow", "scipy"]))

from support import MPI, by_vertex, fails_everywhere, share  # noqa: E402

import graphcomm as gc  # noqa: E402

g = gc.Graph(share(["a", "b"]), share(["b", "c"]))
assert by_vertex(g, g.bfs("a")) == {"a": 0, "b": 1, "c": 2}
with fails_everywhere("pandas"):
    g.to_pandas()
with fails_everywhere("pyarrow"):
    g.write("unwritten")

MPI.Finalize()
with pytest.raises(gc.Error, match="MPI is not running"):
    g.pagerank()
