"""The kernels by their definitions, for a list of (source, target, weight)."""

import math
from collections import Counter, defaultdict

import numpy as np


def vertices(edges):
    return sorted({end for edge in edges for end in edge[:2]})


def distances(edges, source):
    found = dict.fromkeys(vertices(edges), math.inf) | {source: 0}
    for _ in found:
        for v, u, weight in edges:
            found[u] = min(found[u], found[v] + weight)
    return found


def groups(labels):
    members = defaultdict(set)
    for vertex, label in labels.items():
        members[label].add(vertex)
    return set(map(frozenset, members.values()))


def components(edges):
    found = {v: frozenset([v]) for v in vertices(edges)}
    for v, u, _ in edges:
        joined = found[v] | found[u]
        found.update(dict.fromkeys(joined, joined))
    return set(found.values())


def matrix(edges):
    index = {v: at for at, v in enumerate(vertices(edges))}
    weights = np.zeros((len(index), len(index)))
    for v, u, weight in edges:
        weights[index[v], index[u]] += weight
    return weights


def pagerank(edges, has_weights, damping, rounds):
    weights = matrix(edges) if has_weights else np.sign(matrix(edges))
    np.fill_diagonal(weights, 0)
    weights[weights.sum(axis=1) == 0] = 1
    n, steps = len(weights), weights / weights.sum(axis=1, keepdims=True)
    rank = np.full(n, 1 / n)
    for _ in range(rounds):
        rank = (1 - damping) / n + damping * rank @ steps
    return dict(zip(vertices(edges), rank, strict=True))


def simple(edges):
    return {(v, u) for v, u, _ in edges if v != u}


def clustering(edges):
    pairs, found = simple(edges), {}
    for v in vertices(edges):
        around = {end for pair in pairs if v in pair for end in pair} - {v}
        joined = sum((a, b) in pairs for a in around for b in around)
        found[v] = joined and joined / (len(around) * (len(around) - 1))
    return found


def propagated(edges, labels, rounds):
    for _ in range(rounds):
        seen = {v: Counter() for v in labels}
        for v, u in simple(edges):
            seen[v][labels[u]] += 1
            seen[u][labels[v]] += 1
        labels = {
            v: min(counts, key=lambda it: (-counts[it], it % 2**64), default=labels[v])
            for v, counts in seen.items()
        }
    return labels


def modularity(symmetric_edges, communities):
    weights, labels = matrix(symmetric_edges), [communities[v] for v in vertices(symmetric_edges)]
    sums, total = weights.sum(axis=1), weights.sum()
    together = np.array([[a == b for a in labels] for b in labels])
    return (weights - np.outer(sums, sums) / total)[together].sum() / total
