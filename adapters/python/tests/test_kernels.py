"""Every kernel works on every kind of graph, and gives what its definition says."""

import itertools
import math
import random

import numpy as np
import pytest
import serial
from support import by_vertex, fails_everywhere, on_last_rank, share

import graphcomm as gc

SPELLINGS = {
    "small": lambda v: v,
    "negative": lambda v: (v - 20) * 10**17,
    "huge": lambda v: 2**64 - 1 - v * 2**58,
    "names": lambda v: f"né {v}",
}
CASES = list(itertools.product(SPELLINGS, [False, True], [False, True]))


def both_ways(edges):
    return edges + [(u, v, weight) for v, u, weight in edges if v != u]


@pytest.mark.parametrize(("spelling", "has_weights", "undirected"), CASES)
def test_random_graph(spelling, has_weights, undirected):
    rng, spell = (
        random.Random(CASES.index((spelling, has_weights, undirected))),
        SPELLINGS[spelling],
    )
    # Three clusters, so small that they have loops and repeats.
    ends = [
        (spell(first + rng.randrange(12)), spell(first + rng.randrange(12)))
        for first in rng.choices([0, 12, 24], k=90)
    ]
    given = [(v, u, rng.randint(1, 9) / 4 if has_weights else 1) for v, u in ends]
    sources, targets, weights = (share(list(column)) for column in zip(*given, strict=True))
    g = gc.Graph(sources, targets, weights if has_weights else None, undirected=undirected)
    edges, source = both_ways(given) if undirected else given, given[0][0]
    assert (g.n, g.m, g.is_undirected) == (len(serial.vertices(edges)), len(edges), undirected)

    hops = serial.distances([(v, u, 1) for v, u, _ in edges], source)
    assert by_vertex(g, g.bfs(source)) == {v: min(it, 2**63 - 1) for v, it in hops.items()}
    assert by_vertex(g, g.sssp(source)) == serial.distances(edges, source)
    assert serial.groups(by_vertex(g, g.wcc())) == serial.components(edges)
    assert by_vertex(g, g.lcc()) == pytest.approx(serial.clustering(edges))
    assert by_vertex(g, g.cdlp(3)) == serial.propagated(edges, by_vertex(g, g.owned_ids), 3)
    expected = serial.pagerank(edges, has_weights, 0.7, 5)
    assert by_vertex(g, g.pagerank(0.7, 0, 5)) == pytest.approx(expected, rel=1e-12)
    expected = serial.pagerank(edges, has_weights, 0.85, 300)
    assert by_vertex(g, g.pagerank()) == pytest.approx(expected, abs=1e-8)

    communities, modularity = g.louvain(return_modularity=True)
    assert modularity == pytest.approx(
        serial.modularity(both_ways(given), by_vertex(g, communities))
    )
    assert modularity >= serial.modularity(both_ways(given), by_vertex(g, g.wcc())) - 1e-12


def test_louvain_parts_two_triangles_and_keeps_a_lone_vertex():
    g = gc.Graph(share([1, 2, 3, 3, 4, 5, 6]), share([2, 3, 1, 4, 5, 6, 4]), vertices=[9])
    assert by_vertex(g, g.louvain()) == {1: 1, 2: 1, 3: 1, 4: 4, 5: 4, 6: 4, 9: 9}


def test_empty_graph():
    g = gc.Graph([], [])
    results = g.wcc(), g.pagerank(), g.lcc(), g.cdlp(), g.louvain()
    assert (g.n, g.m, [len(it) for it in results]) == (0, 0, [0] * 5)


def test_bad_arguments():
    g, named = gc.Graph([1], [2], [-1.0]), gc.Graph(["a"], ["b"])
    for pattern, call in [
        ("no vertex 7", lambda: g.bfs(7)),
        (f"no vertex {2**64 + 1}", lambda: g.bfs(on_last_rank(2**64 + 1, 1))),
        ("numbers, not names", lambda: g.bfs(on_last_rank("1", 1))),
        ("integer", lambda: g.bfs(on_last_rank(1.5, 1))),
        ("names, not numbers", lambda: named.bfs(on_last_rank(0, "a"))),
        ('no vertex named "c"', lambda: named.sssp("c")),
        ("negative", lambda: g.sssp(1)),
        ("negative", g.pagerank),
        ("damping is 2", lambda: named.pagerank(2)),
        ("iterations must be", lambda: named.pagerank(iterations=on_last_rank(2**32, 1))),
        ("iterations must be", lambda: named.cdlp(on_last_rank(-1, 1))),
        ("float", lambda: named.louvain(on_last_rank(None, 1))),
    ]:
        with fails_everywhere(pattern):
            call()
    assert by_vertex(named, named.sssp(np.str_("b"))) == {"a": math.inf, "b": 0}
