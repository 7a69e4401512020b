"""Graphs from columns, and their arrays."""

import weakref
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support import MPI, by_vertex, edges_of, fails_everywhere, on_last_rank, share, world

import graphcomm as gc

SOURCES, TARGETS = [5, 7, 7, 100, 5, 3], [7, 100, 7, 5, 7, 5]

NUMBER_COLUMNS = {
    "list": list,
    "uint8": lambda it: np.array(it, np.uint8),
    "big-endian": lambda it: np.array(it, ">i4"),
    "strided": lambda it: np.repeat(np.array(it, int), 2)[::2],
    "floats": lambda it: np.array(it, float),
    "objects": lambda it: np.array(it, object),
    "series": lambda it: pd.Series(it, index=range(len(it), 0, -1), dtype=int),
    "nullable": lambda it: pd.Series(it, dtype="Int32"),
    "categorical": lambda it: pd.Series(it, dtype="category"),
    "sliced arrow": lambda it: pa.array([None, *it], pa.int16())[1:],
    "decimal": lambda it: pa.array(map(Decimal, it), pa.decimal128(38, 0)),
    "chunks": lambda it: pa.chunked_array([it[:1], [], it[1:]], pa.uint64()),
}
NAME_COLUMNS = {
    "list": list,
    "unicode": lambda it: np.array(it, str),
    "objects": lambda it: pd.Series(it, dtype=object),
    "series": lambda it: pd.Series(it, dtype="string"),
    "index": pd.Index,
    "categorical": lambda it: pd.Series(pd.Categorical(it, ["", "unused", *sorted(set(it))])),
    "bare categorical": pd.Categorical,
    "sliced arrow": lambda it: pa.array([None, "x", *it, "y"])[2:-1],
    "large": lambda it: pa.array(it, pa.large_string()),
    "view": lambda it: pa.array(it, pa.string_view()),
    "dictionary": lambda it: pa.array(it, pa.string()).dictionary_encode(),
    "dictionary of views": lambda it: pa.DictionaryArray.from_arrays(
        np.arange(len(it) + 1), pa.array(["x", *it], pa.string_view())
    )[1:],
    "chunks": lambda it: pa.chunked_array([it[:1], [], it[1:2], it[2:]], pa.string()),
}


@pytest.mark.parametrize("column", NUMBER_COLUMNS.values(), ids=NUMBER_COLUMNS)
def test_columns_of_numbers(column):
    g = gc.Graph(column(share(SOURCES)), column(share(TARGETS)), column(share(TARGETS)))
    assert edges_of(g) == sorted(zip(SOURCES, TARGETS, TARGETS, strict=True))
    assert edges_of(g, g.in_edges) == sorted(zip(TARGETS, SOURCES, TARGETS, strict=True))
    assert g.ids.dtype == np.int64


@pytest.mark.parametrize("column", NAME_COLUMNS.values(), ids=NAME_COLUMNS)
def test_columns_of_names(column):
    # Later names are far longer than the first, for which room is made.
    sources, targets = ([f"ü {'x' * v * v}" for v in it] for it in (SOURCES, TARGETS))
    g = gc.Graph(column(share(sources)), column(share(targets)))
    assert edges_of(g) == sorted(zip(sources, targets, strict=True))


def test_bytes_stay_bytes():
    g = gc.Graph(pa.array(share([b"a\0"]), pa.binary(2)), share([b"b"]))
    assert edges_of(g) == [(b"a\0", b"b")]


def test_options():
    edges = share([1, 1, 2, 3]), share([2, 2, 1, 3]), share([4, 2, 1, 1])
    assert edges_of(gc.Graph(*edges, merge="sum")) == [(1, 2, 6), (2, 1, 1), (3, 3, 1)]
    g = gc.Graph(*edges, merge="min", undirected=True, drop_loops=True)
    assert (g.n, edges_of(g)) == (3, [(1, 2, 1), (2, 1, 1)])


@pytest.mark.parametrize(
    ("pattern", "sources", "weights"),
    [
        ("differ in length", [1], None),
        ("differ in length", [1, 2], [1]),
        (r"one dimension, and has the shape \(2, 1\)", np.ones((2, 1), int), None),
        ("has the type str", "ab", None),
        ("has the type NoneType", None, None),
        ("sources: row 1 has no value", [1, None], None),
        ("sources: row 1 has no value", ["a", np.nan], None),
        ("sources: row 1 has no value", np.array([1, np.nan]), None),
        ("sources: row 1 has no value", np.ma.array([1, 2], mask=[0, 1]), None),
        ("sources: row 1 has no value", pd.Series([1, None], dtype="Int64"), None),
        ("sources: row 1 has no value", pd.Series(["a", None], dtype="category"), None),
        ("sources: row 1 has no value", pa.chunked_array([[1], [None]], pa.int8()), None),
        ("sources: row 1 has no value", pa.DictionaryArray.from_arrays([0, 1], ["a", None]), None),
        ("sources: row 1 has an empty name", ["a", ""], None),
        ("row 1 is not a whole number", [1, 2.5], None),
        ("row 0 is a float so large", np.array([2**24 + 1, 1], np.float32), None),
        ("not int and str", [1, "a"], None),
        ("not bool", np.array([True, False]), None),
        ("not datetime64", np.zeros(2, "M8[s]"), None),
        ("neither int64 nor uint64", [-1, 2**63], None),
        ("others are names", ["a", "b"], None),
        ("weights: row 1 has no value", [1, 2], [1, None]),
        ("a weight is a number", [1, 2], ["1", "x"]),
        ("a weight is a number", [1, 2], np.array([1j, 2])),
    ],
)
def test_bad_column_on_one_rank(pattern, sources, weights):
    with fails_everywhere(pattern, gc.ArgumentError):
        gc.Graph(on_last_rank(sources, [1, 2]), [3, 4], on_last_rank(weights, None))


def test_other_refusals():
    with fails_everywhere("no dtype has both"):
        gc.Graph([-1], [2**63])
    with fails_everywhere("merge must be"):
        gc.Graph([1], [2], merge=on_last_rank("max", None))
    with fails_everywhere("takes no `vertices`"):
        gc.Graph(["a"], ["b"], vertices=on_last_rank(["c"], None))
    with fails_everywhere("intracommunicator"):
        gc.Graph([1], [2], comm=MPI.COMM_NULL)


def test_views_are_read_only_and_keep_the_graph_alive():
    g = gc.Graph(share(SOURCES), share(TARGETS), share(SOURCES))
    owner = weakref.ref(g.halo._owner)
    views = [g.ids, g.ghost_owners, *g.out_edges, *g.in_edges]
    assert not any(it.flags.writeable for it in views)
    with pytest.raises(ValueError, match="WRITEABLE"):
        g.out_edges.start.flags.writeable = True
    start, copy = g.out_edges.start, g.out_edges.start.copy()
    del g, views
    assert owner() is not None
    assert np.array_equal(start, copy)
    del start
    assert owner() is None


def test_sparse_product():
    rng = np.random.default_rng(3)
    sources, targets, weights = rng.integers(40, size=(3, 300))
    features, dense = rng.integers(9, size=(40, 8)), np.zeros((40, 40))
    np.add.at(dense, (sources, targets), weights)
    g = gc.Graph(share(sources), share(targets), share(weights))
    x = g.array("float32", 8)
    x.owned[:] = features[g.owned_ids]
    x.update()
    assert np.array_equal(x.ghosts, features[g.ids[g.n_owned :]])
    rows = g.to_scipy()
    # SciPy sorts and sums in place.
    rows.sum_duplicates()
    assert np.array_equal(rows @ x.local, (dense @ features)[g.owned_ids])
    assert np.array_equal(g.owners(g.ids), [world.rank] * g.n_owned + g.ghost_owners.tolist())


def test_fetch_push_and_contract():
    g = gc.Graph(share(SOURCES), share(TARGETS))
    assert g.fetch(np.outer(g.owned_ids, [1, 2]), [7, 3, 7]).tolist() == [[7, 14], [3, 6], [7, 14]]
    counts = np.zeros(g.n_owned, np.int32)
    g.push(counts, share(TARGETS), 1)
    assert by_vertex(g, counts) == {3: 0, 5: 2, 7: 3, 100: 1}
    assert edges_of(g.contract(g.owned_ids % 2 - 1)) == [(-1, 0, 1), (0, -1, 1), (0, 0, 4)]
    with fails_everywhere("no vertex 4"):
        g.fetch(counts, on_last_rank([4], []))
    with fails_everywhere("owned must have"):
        g.fetch(on_last_rank(np.zeros(9), counts), [])
    with fails_everywhere("same_kind"):
        g.push(counts, [3], on_last_rank([0.5], [1]))


def test_graph_outlives_its_communicator():
    half = world.Split(world.rank % 2)
    g, size = gc.Graph([half.rank], [half.rank + 1], comm=half), half.size
    half.Free()
    assert by_vertex(g, g.bfs(0)) == {v: v for v in range(size + 1)}
    table = g.to_pandas()
    assert table is None if g.comm.rank else len(table) == size + 1
    comm = g.comm
    del g
    assert comm.allreduce(1) == size


def test_threads_take_turns_on_a_plan():
    g = gc.Graph(np.arange(2000), np.arange(2000) // 2, comm=MPI.COMM_SELF)
    with ThreadPoolExecutor(3) as pool:
        assert all(not it.any() for it in pool.map(lambda _: g.wcc(), range(30)))


@pytest.mark.skipif(world.size > 1, reason="such a launcher starts each process alone")
def test_launcher_of_another_mpi(monkeypatch):
    monkeypatch.setenv("PMI_SIZE", "4")
    monkeypatch.setenv("OMPI_COMM_WORLD_SIZE", "4")
    with pytest.raises(gc.Error, match="another MPI's launcher"):
        gc.Graph([1], [2])
