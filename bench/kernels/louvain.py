"""usage: louvain.py FOLDER GRAPHS COMMAND LAUNCHER...

graphcomm-analytics's Louvain beside igraph's for modularity, and beside NetworKit's PLM and miniVite
for time. LAUNCHER ends with its flag for the number of ranks. GRAPHS is a folder with power.graph
and wiki-Vote.txt, which are left out if it has none.

  MINIVITE       miniVite's executable, built with the same MPI; without it, it is left out
  LOUVAIN_PARTS  which of "quality" and "speed" to run (default both)
  LOUVAIN_RUNS   runs of each contender, in turns (default 5)

The planted partition has a million vertices with shuffled ids, in 1,000 groups, and 10 million
edges, a fifth of which go anywhere. igraph recomputes the modularity of our results. A time is what
each program takes for the algorithm alone, on two ranks of one thread or on two threads.
"""

import os
import random
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

try:
    import igraph
    import networkit
    import numpy
except ImportError as missing:
    print(f"Skipped: {missing}")
    sys.exit(77)

folder, graphs, command, launcher = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], sys.argv[4:]
parts = os.environ.get("LOUVAIN_PARTS", "quality speed")
os.environ.update(GRAPHCOMM_NUM_THREADS="1", OMP_NUM_THREADS="1")


def simple(edges):
    """Each edge once, from its lower id, without loops."""
    edges = numpy.sort(edges[edges[:, 0] != edges[:, 1]], axis=1)
    keys = numpy.unique(edges[:, 0] << 32 | edges[:, 1])
    return numpy.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1)


def planted(n=1_000_000, group=1000, m=10_000_000):
    path, array = folder / "planted.txt", folder / "planted.npy"
    if not array.exists():
        rng = numpy.random.default_rng(1)
        source, target = rng.integers(n, size=(2, m + m // 50))
        is_inner = rng.random(len(source)) < 0.8
        target = numpy.where(is_inner, source // group * group + target % group, target)
        edges = simple(rng.permutation(n)[numpy.stack([source, target], axis=1)])
        edges = edges[numpy.sort(rng.choice(len(edges), m, replace=False))]
        numpy.savetxt(path, edges, fmt="%d")
        numpy.save(array, edges)
    return path, numpy.load(array)


def public():
    if (path := graphs / "power.graph").exists():
        rows = path.read_text().splitlines()[1:]
        edges = [(v, int(u)) for v, row in enumerate(rows, 1) for u in row.split()]
        yield path, simple(numpy.array(edges))
    if (path := graphs / "wiki-Vote.txt").exists():
        yield path, simple(numpy.loadtxt(path, dtype=numpy.int64))


def launch(ranks, *words):
    words = [*launcher, str(ranks), *map(str, words)]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, timeout=600).stdout


def number_after(label, text):
    return float(re.search(re.escape(label) + r" *([-+.e0-9]+)", text)[1])


def ours(path, ranks):
    text = launch(ranks, command, "louvain", path, folder / "communities.txt")
    return number_after("louvain:", text), number_after("modularity:", text)


def compare_quality(path, edges):
    ids, ends = numpy.unique(edges, return_inverse=True)
    graph = igraph.Graph(len(ids), ends.reshape(-1, 2))
    random.seed(1)
    print(f"{path.name}: igraph {graph.community_multilevel().modularity:.4f}", end="")
    for ranks in 1, 2, 7:
        _, printed = ours(path, ranks)
        written = numpy.loadtxt(folder / "communities.txt", dtype=numpy.int64)
        assert (written[:, 0] == ids).all()
        found = graph.modularity(numpy.searchsorted(ids, written[:, 1]).tolist())
        assert abs(found - printed) < 1e-4, f"it printed {printed}, but has {found}"
        print(f", {found:.4f} on {ranks}", end="")
    print(flush=True)


def write_for_minivite(path, edges):
    """The sizes, the rows' offsets, and each entry's neighbour and weight."""
    both = numpy.concatenate([edges, edges[:, ::-1]])
    both = both[numpy.argsort(both[:, 0], kind="stable")]
    entries = numpy.ones(len(both), dtype=[("neighbor", "i8"), ("weight", "f8")])
    entries["neighbor"] = both[:, 1]
    degrees = numpy.bincount(both[:, 0])
    with open(path, "wb") as file:
        numpy.concatenate([[len(degrees), len(both), 0], degrees.cumsum()]).tofile(file)
        entries.tofile(file)


def compare_speed(path, edges):
    networkit.setNumberOfThreads(2)
    graph = networkit.Graph(int(edges.max()) + 1)
    graph.addEdges(tuple(numpy.ascontiguousarray(edges.T, dtype=numpy.uint64)))

    def plm():
        start = time.perf_counter()
        found = networkit.community.PLM(graph).run().getPartition()
        return time.perf_counter() - start, networkit.community.Modularity().getQuality(found, graph)

    def minivite():
        text = launch(2, os.environ["MINIVITE"], "-f", binary)
        return number_after("#Processes:", text), number_after("#Iterations:", text)

    contenders = {"graphcomm": lambda: ours(path, 2), "PLM": plm}
    if "MINIVITE" in os.environ:
        contenders["miniVite"] = minivite
        if not (binary := folder / "planted.minivite").exists():
            write_for_minivite(binary, edges)
    count = int(os.environ.get("LOUVAIN_RUNS", 5))
    runs = [{name: run() for name, run in contenders.items()} for _ in range(count)]
    for name in contenders:
        seconds, modularity = (statistics.median(run[name][i] for run in runs) for i in (0, 1))
        ratios = sorted(run[name][0] / run["graphcomm"][0] for run in runs)
        print(f"{name:10} {seconds:7.3f} s, modularity {modularity:.4f}:", end=" ")
        print(f"{statistics.median(ratios):.2f}x ({ratios[0]:.2f}-{ratios[-1]:.2f})")


if "quality" in parts:
    for case in *public(), planted():
        compare_quality(*case)
if "speed" in parts:
    compare_speed(*planted())
