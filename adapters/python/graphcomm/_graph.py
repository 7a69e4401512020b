"""The distributed graph and its kernels."""

from __future__ import annotations

import operator
import os
import weakref
from collections.abc import Callable
from ctypes import byref, c_double, c_void_p
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _buffers, _columns, _results
from . import _library as c
from ._columns import Edges, Kind, Vertices
from ._errors import ArgumentError, Error
from ._halo import Array, Halo
from ._loader import MPI
from ._names import Names
from ._ranks import agreed, communicator, union

if TYPE_CHECKING:
    import pandas
    import scipy.sparse

Merge = Literal["sum", "min"] | None
Vertex = int | np.integer[Any] | str | bytes


class Rows(NamedTuple):
    """Row v is `neighbor[start[v]:start[v + 1]]`, as local indices, and the same of `weight`."""

    start: NDArray[np.int64]
    neighbor: NDArray[np.uint32]
    weight: NDArray[np.float64] | None


class _GraphComm(MPI.Intracomm):
    """The library's communicator, which lasts only as long as the graph that this keeps alive."""

    owner: c.Owner


def options(undirected: bool, merge: Merge, drop_loops: bool) -> int:
    merges = {None: 0, "sum": c.MERGE_SUM, "min": c.MERGE_MIN}
    if merge not in merges:
        raise ArgumentError(f'merge must be "sum", "min" or None, and is {merge!r}')
    direction = c.UNDIRECTED if undirected else c.IN_EDGES
    return direction | merges[merge] | (c.DROP_LOOPS if drop_loops else 0)


def build(comm: MPI.Intracomm, edges: Edges, bits: int) -> tuple[c.Owner, Kind]:
    """Collective. The library's graph, and the kind of its vertices."""
    sources, targets, more = edges.sources, edges.targets, edges.vertices
    kind = Kind(union(comm, sources.kind | targets.kind | more.kind))
    _columns.require_one_kind(kind)
    weights = edges.weights and edges.weights.values.ctypes.data
    if kind & Kind.NAMES:
        if union(comm, more.count > 0):
            raise ArgumentError("a graph with names takes no `vertices`: give each such one a loop")
        ends = sources.count, sources.names.to_c(), targets.names.to_c(), weights
        return c.create(c.graph_create_named, c.graph_free, comm.handle, *ends, bits), kind
    source, target, vertex = (it.ids.ctypes.data for it in (sources, targets, more))
    given = c.Edges(sources.count, source, target, weights, more.count, vertex)
    return c.create(c.graph_create, c.graph_free, comm.handle, byref(given), bits), kind


def _iterations(count: int) -> int:
    if not 0 <= operator.index(count) < 2**31:
        raise ArgumentError(f"iterations must be from 0 to 2**31 - 1, and is {count}")
    return int(count)


class Graph:
    """One rank's part of a graph, which is made from every rank's share of the edges.

    `sources`, `targets` and `weights` are columns of NumPy, pandas or Arrow, or lists. A vertex
    is any whole number of 64 bits, or a name. `vertices` adds ids that may have no edge.
    `undirected` adds each edge's reverse. `merge` keeps one edge for each pair, with the "sum" or
    the "min" of the weights.

    A rank owns some vertices, and has a ghost of each neighbour that another rank owns. Local
    indices count the owned vertices and then the ghosts. A kernel returns an array with a value
    for each owned vertex. The graph's own arrays are read-only, and keep it alive.
    """

    n: int
    """The vertices on all ranks."""
    m: int
    """The directed edges on all ranks."""
    n_owned: int
    n_ghost: int
    is_undirected: bool
    ids: NDArray[Any]
    """The id at each local index: int64, unless one is too large. Names are numbered from 0."""
    ghost_owners: NDArray[np.intc]
    out_edges: Rows
    in_edges: Rows
    halo: Halo
    comm: MPI.Intracomm
    """The graph's ranks, for your own messages. Do not free it."""

    def __init__(
        self,
        sources: ArrayLike,
        targets: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        vertices: ArrayLike | None = None,
        undirected: bool = False,
        merge: Merge = None,
        drop_loops: bool = False,
        comm: MPI.Comm | None = None,
    ) -> None:
        comm = communicator(comm)
        with agreed(comm):
            bits = options(undirected, merge, drop_loops)
            edges = Edges.of(sources, targets, weights, vertices)
        self._adopt(*build(comm, edges, bits))

    @staticmethod
    def _of(owner: c.Owner, kind: Kind) -> Graph:
        graph = Graph.__new__(Graph)
        graph._adopt(owner, kind)
        return graph

    def _adopt(self, owner: c.Owner, kind: Kind) -> None:
        self._pointer = owner.pointer
        shown = c.Graph.from_address(owner.pointer.value or 0)
        self.n, self.m, self.n_owned, self.n_ghost = shown.n, shown.m, shown.n_owned, shown.n_ghost
        self.is_undirected = shown.incoming.start == shown.outgoing.start
        self.halo = Halo.__new__(Halo)._adopt(owner, shown.halo, self.n_owned, self.n_ghost)
        self.comm = comm = _GraphComm(MPI.Intracomm.fromhandle(shown.comm))
        comm.owner = owner

        def rows(given: c.Rows) -> Rows:
            start = c.view(owner, given.start, np.int64, self.n_owned + 1)
            count = int(start[-1])
            weight = c.view(owner, given.weight, np.float64, count) if given.weight else None
            return Rows(start, c.view(owner, given.neighbor, np.uint32, count), weight)

        self.out_edges, self.in_edges = rows(shown.outgoing), rows(shown.incoming)
        self.ghost_owners = c.view(owner, shown.ghost_owner, np.intc, self.n_ghost)
        self.ids = c.view(owner, shown.id, np.int64, self.n_owned + self.n_ghost)
        if not kind & Kind.NEGATIVE and union(comm, self.ids.min(initial=0) < 0):
            self.ids = self.ids.view(np.uint64)

        self._names: Names | None = None
        if (names := c.graph_names(self._pointer)).start:
            start = c.view(owner, names.start, np.int64, self.n_owned + 1)
            mine = Names(start, c.view(owner, names.bytes, np.uint8, int(start[-1])), False)
            has_bytes = union(comm, bool(kind & Kind.BYTES) or not mine.is_utf8())
            self._names = mine._replace(is_text=not has_bytes)
        # The kernels' results that hold vertices, which tables show by name.
        self._labels: weakref.WeakValueDictionary[int, NDArray[Any]] = weakref.WeakValueDictionary()

    def __repr__(self) -> str:
        direction = "undirected" if self.is_undirected else "directed"
        return f"<graphcomm.Graph: {direction}, n={self.n}, m={self.m}, n_owned={self.n_owned}>"

    @property
    def owned_ids(self) -> NDArray[Any]:
        return self.ids[: self.n_owned]

    @property
    def names(self) -> NDArray[np.object_] | None:
        """Local. A new array of the owned vertices' names, or None in a graph without names."""
        return self._names and self._names.to_numpy()

    def array(self, dtype: DTypeLike = float, shape: int | tuple[int, ...] = ()) -> Array:
        """Local. Zeros, of which each owned vertex and each ghost has this shape."""
        return self.halo.array(dtype, shape)

    def to_scipy(self) -> scipy.sparse.csr_array:
        """Local. A copy of this rank's rows, with a column for each local index.

        An edge without a weight is 1, and repeated edges add up.
        """
        from scipy.sparse import csr_array

        start, neighbor, weight = self.out_edges
        shape = self.n_owned, self.n_owned + self.n_ghost
        index = np.int32 if max(len(neighbor), *shape) < 2**31 else np.int64
        data = np.ones(len(neighbor)) if weight is None else weight.copy()
        return csr_array((data, neighbor.astype(index), start.astype(index)), shape)

    def to_pandas(self, /, **columns: ArrayLike | Array) -> pandas.DataFrame | None:
        """On rank 0, a table of all vertices: "vertex", and then the columns. Elsewhere None.

        A column has a value for each owned vertex. In a graph with names, the arrays that `wcc`,
        `cdlp` and `louvain` return are shown as names.
        """
        return _results.to_pandas(self, columns)

    def write(self, path: str | os.PathLike[str], /, **columns: ArrayLike | Array) -> None:
        """Writes the table of `to_pandas` to a folder, as a Parquet part from each rank.

        It replaces an earlier result there, and refuses a folder that holds anything else. A path
        that ends in .csv or .txt becomes one text file, which takes one column of numbers.
        """
        _results.write(self, path, columns)

    def ids_of(self, names: ArrayLike) -> NDArray[np.int64]:
        """The ids of any vertices in a graph with names."""
        with agreed(self.comm):
            given = Vertices.of("names", names)
            if self._names is None:
                raise ArgumentError("the graph's vertices are numbers, not names")
            if given.kind & Kind.IDS:
                raise ArgumentError("the graph's vertices are names, not numbers")
        ids = np.empty(given.count, np.int64)
        c.check(c.graph_ids_of(self._pointer, given.count, given.names.to_c(), ids.ctypes.data))
        return ids

    def names_of(self, ids: ArrayLike) -> NDArray[np.object_]:
        """The names of any vertices in a graph with names."""
        names, places = self._distinct_names(ids)
        return names.to_numpy()[places]

    def _distinct_names(self, ids: ArrayLike) -> tuple[Names, NDArray[np.intp]]:
        """Each name once, and the place there of each id's. They travel as a plan's ghosts."""
        if self._names is None:
            raise ArgumentError("the graph's vertices are numbers, not names")
        with agreed(self.comm):
            wanted, places = np.unique(_columns.ids("ids", ids), return_inverse=True)
        ranks, indices = self.owners(wanted), self.fetch(np.arange(self.n_owned), wanted)
        ghosts = len(wanted), ranks.ctypes.data, indices.ctypes.data
        plan = c.create(c.halo_create, c.halo_free, self.comm.handle, self.n_owned, *ghosts)
        mine, start, data = self._names.to_c(), c_void_p(), c_void_p()
        outputs = byref(start), byref(data)
        c.check(c.halo_updatev(plan.pointer, MPI.BYTE.handle, mine.start, mine.bytes, *outputs))
        starts = c.adopt(start, np.int64, len(wanted) + 1)
        return Names(starts, c.adopt(data, np.uint8, int(starts[-1])), self._names.is_text), places

    def owners(self, ids: ArrayLike) -> NDArray[np.intc]:
        """The ranks that own any vertices."""
        with agreed(self.comm):
            wanted = _columns.ids("ids", ids)
        ranks = np.empty(len(wanted), np.intc)
        c.check(c.graph_owners(self._pointer, len(wanted), wanted.ctypes.data, ranks.ctypes.data))
        return ranks

    def fetch(self, owned: ArrayLike, ids: ArrayLike) -> NDArray[Any]:
        """For any vertices, the entries of `owned` that their owners have."""
        with agreed(self.comm) as same:
            wanted, mine = _columns.ids("ids", ids), _buffers.readable("owned", owned, self.n_owned)
            element = _buffers.element_type(mine.dtype, mine.shape[1:])
            same["the dtype of owned"] = str(element)
        values = np.empty(len(wanted), element)
        buffers = mine.ctypes.data, len(wanted), wanted.ctypes.data, values.ctypes.data
        c.check(c.graph_fetch(self._pointer, _buffers.datatype(element), *buffers))
        return values

    def push(
        self, owned: NDArray[Any], ids: ArrayLike, values: ArrayLike, op: MPI.Op = MPI.SUM
    ) -> None:
        """The owner of `ids[i]` sets its entry of `owned` to `entry op values[i]`."""
        with agreed(self.comm) as same:
            _buffers.require_array("owned", owned, self.n_owned, is_written=True)
            element = _buffers.element_type(owned.dtype, owned.shape[1:])
            same["the dtype of owned"] = str(element)
            handle, wanted = _buffers.operation(op, owned.dtype), _columns.ids("ids", ids)
            sent = np.empty(len(wanted), element)
            if len(wanted):
                np.copyto(sent, values)
        buffers = len(wanted), wanted.ctypes.data, sent.ctypes.data, owned.ctypes.data
        c.check(c.graph_push(self._pointer, _buffers.datatype(element), handle, *buffers))

    def contract(self, labels: ArrayLike) -> Graph:
        """A graph with a vertex for each label, whose edges sum the weights between labels."""
        with agreed(self.comm):
            given = Vertices.of("labels", _buffers.readable("labels", labels, self.n_owned))
            if given.kind & Kind.NAMES:
                raise ArgumentError("labels must be whole numbers, not names")
        kind = Kind(union(self.comm, given.kind))
        _columns.require_one_kind(kind)
        with self.halo._lock:
            owner = c.create(c.graph_contract, c.graph_free, self._pointer, given.ids.ctypes.data)
        return Graph._of(owner, kind)

    def _run(self, kernel: Callable[..., int], dtype: DTypeLike, *arguments: Any) -> NDArray[Any]:
        result = np.empty(self.n_owned, dtype)
        with self.halo._lock:
            c.check(kernel(self._pointer, *arguments, result.ctypes.data))
        return result

    def _as_labels(self, result: NDArray[Any]) -> NDArray[Any]:
        self._labels[id(result)] = result
        return result

    def _id_of(self, source: Vertex) -> int:
        if self._names is not None:
            return int(self.ids_of(np.array([source], object))[0])
        with agreed(self.comm):
            if isinstance(source, str | bytes):
                raise ArgumentError("the graph's vertices are numbers, not names")
            limits = np.iinfo(self.ids.dtype)
            if not limits.min <= operator.index(source) <= limits.max:
                raise ArgumentError(f"the graph has no vertex {source} to be the source")
        return int(source) % 2**64

    def bfs(self, source: Vertex) -> NDArray[np.int64]:
        """The number of edges on a shortest path from the source, or the largest int64."""
        return self._run(c.bfs, np.int64, self._id_of(source))

    def sssp(self, source: Vertex) -> NDArray[np.float64]:
        """The weight of a lightest path from the source, or infinity. No weight means 1."""
        if self.out_edges.weight is not None:
            return self._run(c.sssp, np.float64, self._id_of(source))
        depth = self.bfs(source)
        return np.where(depth == np.iinfo(np.int64).max, np.inf, depth)

    def wcc(self) -> NDArray[Any]:
        """The id of one vertex of the weakly connected component, the same for all its members."""
        return self._as_labels(self._run(c.wcc, self.ids.dtype))

    def cdlp(self, iterations: int = 10) -> NDArray[Any]:
        """Label propagation: the id that a vertex holds after so many rounds."""
        with agreed(self.comm):
            count = _iterations(iterations)
        return self._as_labels(self._run(c.cdlp, self.ids.dtype, count))

    def lcc(self) -> NDArray[np.float64]:
        """The local clustering coefficient."""
        return self._run(c.lcc, np.float64)

    def pagerank(
        self, damping: float = 0.85, tolerance: float = 1e-9, iterations: int = 10_000
    ) -> NDArray[np.float64]:
        """PageRank after so many iterations, or once it changes by under `tolerance` in sum.

        It follows the weights, and those of repeated edges add up. Without weights a repeated
        edge counts once. Loops are ignored.
        """
        with agreed(self.comm):
            arguments = float(damping), float(tolerance), _iterations(iterations)
        try:
            return self._run(c.pagerank, np.float64, *arguments)
        except Error as error:
            if "GRAPHCOMM_GRAPH_MERGE_SUM" not in str(error):
                raise
        merged = self.contract(self.owned_ids)
        return merged.fetch(merged._run(c.pagerank, np.float64, *arguments), self.owned_ids)

    @overload
    def louvain(
        self, resolution: float = 1.0, *, return_modularity: Literal[False] = False
    ) -> NDArray[Any]: ...
    @overload
    def louvain(
        self, resolution: float = 1.0, *, return_modularity: Literal[True]
    ) -> tuple[NDArray[Any], float]: ...
    def louvain(
        self, resolution: float = 1.0, *, return_modularity: bool = False
    ) -> NDArray[Any] | tuple[NDArray[Any], float]:
        """The id of one vertex of the community. A higher resolution gives smaller communities.

        A directed edge counts as an undirected one.
        """
        with agreed(self.comm):
            resolution = float(resolution)
        graph = self if self.is_undirected else self._undirected()
        community, modularity = np.empty(graph.n_owned, self.ids.dtype), c_double()
        with graph.halo._lock:
            c.check(c.louvain(graph._pointer, resolution, community.ctypes.data, byref(modularity)))
        if graph is not self:
            community = graph.fetch(community, self.owned_ids)
        self._as_labels(community)
        return (community, modularity.value) if return_modularity else community

    def _undirected(self) -> Graph:
        start, neighbor, weight = self.out_edges
        with agreed(self.comm):
            sources = np.repeat(self.owned_ids, np.diff(start))
            edges = Edges.of(sources, self.ids[neighbor], weight, self.owned_ids)
        return Graph._of(*build(self.comm, edges, c.UNDIRECTED))
