"""usage: tables.py FOLDER LAUNCHER...

From Parquet to a DataFrame of components and PageRank, beside pandas with SciPy, igraph and
NetworKit. LAUNCHER ends with its flag for the number of ranks. A peer that is not installed is left
out.

  TABLES_RUNS  runs of each contender, in turns (default 5)
  TABLES_ONLY  the contenders besides SciPy, separated by commas (default all)

The table has 8 million random edges among a million names such as account-123, in 8 parts that
pyarrow wrote with its defaults. Every run is a new process, which may use all cores, and whose
imports and start of MPI are not timed. All peers number the names with pandas.factorize. PageRank
makes 20 rounds, but igraph's has no such setting and solves exactly. Every result is compared with
SciPy's.
"""

import os
import statistics
import subprocess
import sys
import time
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet

VERTICES, EDGES, PARTS, ROUNDS, DAMPING = 1_000_000, 8_000_000, 8, 20, 0.85


def make_table(folder):
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(1)
    names = pa.array([f"account-{number}" for number in range(VERTICES)])
    for part in range(PARTS):
        payer, payee = (names.take(it) for it in rng.integers(VERTICES, size=(2, EDGES // PARTS)))
        table = pa.table({"payer": payer, "payee": payee})
        pyarrow.parquet.write_table(table, folder / f"part-{part}.parquet")
    (folder / "_SUCCESS").touch()


def with_graphcomm(folder):
    import graphcomm as gc

    g = gc.read(folder, source="payer", target="payee")
    return g.to_pandas(component=g.wcc(), score=g.pagerank(DAMPING, 0, ROUNDS))


def numbered(folder):
    """The names, and the ends of the edges that are no loops."""
    table = pd.read_parquet(folder)
    codes, names = pd.factorize(pd.concat([table["payer"], table["payee"]], ignore_index=True))
    source, target = codes[: len(table)], codes[len(table) :]
    is_kept = source != target
    return names, source[is_kept], target[is_kept]


def with_scipy(folder):
    from scipy.sparse import csgraph, csr_array

    names, source, target = numbered(folder)
    n = len(names)
    ends = target.astype(np.int32), source.astype(np.int32)
    incoming = csr_array((np.ones(len(source)), ends), shape=(n, n))
    incoming.data[:] = 1
    _, component = csgraph.connected_components(incoming, connection="weak")
    degree = np.bincount(incoming.indices, minlength=n)
    sinks, share = np.flatnonzero(degree == 0), DAMPING / np.maximum(degree, 1)
    score = np.full(n, 1 / n)
    for _ in range(ROUNDS):
        score = incoming @ (score * share) + (1 - DAMPING + DAMPING * score[sinks].sum()) / n
    return pd.DataFrame({"vertex": names, "component": component, "score": score})


def with_igraph(folder):
    import igraph

    names, source, target = numbered(folder)
    graph = igraph.Graph(len(names), np.stack([source, target], axis=1), directed=True).simplify()
    component = graph.connected_components("weak").membership
    score = graph.pagerank(damping=DAMPING)
    return pd.DataFrame({"vertex": names, "component": component, "score": score})


def with_networkit(folder):
    import networkit as nk

    names, source, target = numbered(folder)
    graph = nk.Graph(len(names), directed=True)
    graph.addEdges((source.astype(np.uint64), target.astype(np.uint64)), checkMultiEdge=True)
    component = nk.components.WeaklyConnectedComponents(graph).run().getPartition().getVector()
    sinks = nk.centrality.SinkHandling.DistributeSinks
    pagerank = nk.centrality.PageRank(graph, DAMPING, 0, distributeSinks=sinks)
    pagerank.maxIterations = ROUNDS
    return pd.DataFrame({"vertex": names, "component": component, "score": pagerank.run().scores()})


def run_one(module, folder):
    import_module("scipy.sparse.csgraph" if module == "scipy" else module)
    # A virtual machine's host may have taken back the free pages.
    np.ones(1 << 28)
    if module == "graphcomm":
        import_module("mpi4py.MPI").COMM_WORLD.Barrier()
    start = time.perf_counter()
    table = globals()[f"with_{module}"](folder / "payments")
    seconds = time.perf_counter() - start
    if table is not None:
        table.to_feather(folder / "result.feather", compression="uncompressed")
        print(seconds)


def result(folder):
    table = pd.read_feather(folder / "result.feather").sort_values("vertex", ignore_index=True)
    return table.assign(component=pd.factorize(table["component"])[0])


def compare(folder, launcher):
    if not (folder / "payments" / "_SUCCESS").exists():
        make_table(folder / "payments")
    contenders = {
        "scipy": ([], "scipy"),
        "1 process": ([], "graphcomm"),
        "2 ranks": ([*launcher, "2"], "graphcomm"),
        "igraph": ([], "igraph"),
        "networkit": ([], "networkit"),
    }
    wanted = ["scipy", *os.environ.get("TABLES_ONLY", ",".join(contenders)).split(",")]
    times = {name: [] for name, it in contenders.items() if name in wanted and find_spec(it[1])}
    expected = None
    for _ in range(int(os.environ.get("TABLES_RUNS", 5))):
        for name, seconds in times.items():
            start, module = contenders[name]
            command = [*start, sys.executable, __file__, "--run", module, folder]
            seconds.append(float(subprocess.check_output(command, timeout=300)))
            found = result(folder)
            expected = found if expected is None else expected
            tolerance = 1e-4 if name == "igraph" else 1e-10
            pd.testing.assert_frame_equal(found, expected, rtol=tolerance, atol=0)
    for name, seconds in times.items():
        ratios = [peer / own for peer, own in zip(times["scipy"], seconds, strict=True)]
        print(f"{name:10} {spread(seconds)} s, {spread(ratios)} times as fast as SciPy")


def spread(values):
    return f"{statistics.median(values):.2f} ({min(values):.2f}-{max(values):.2f})"


if sys.argv[1] == "--run":
    run_one(sys.argv[2], Path(sys.argv[3]))
else:
    compare(Path(sys.argv[1]), sys.argv[2:])
