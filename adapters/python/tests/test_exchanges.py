"""Halo plans, route and streams. All ranks draw every rank's data from one seed."""

import numpy as np
import pandas as pd
import pytest
from support import MPI, fails_everywhere, on_last_rank, world

import graphcomm as gc

RANK, SIZE = world.rank, world.size
RECORD = np.dtype([("id", "i8"), ("tag", "S3"), ("at", "f4", 2)], align=True)
ELEMENTS = ["u1", "?", "f2", ">i4", "c16", "M8[s]", "U3", RECORD, ("f4", (2, 3))]


def lengths(rng):
    return [0 if rank == 1 else int(rng.integers(1, 40)) for rank in range(SIZE)]


def values_for(numbers, element):
    element = np.dtype(element)
    values = np.zeros(len(numbers), element)
    values.T[...] = np.asarray(numbers, int).astype(element.base)
    return values


def random_plan(seed):
    rng = np.random.default_rng(seed)
    counts = lengths(rng)
    ids = rng.permutation(200)[: sum(counts)] - 50
    owned = np.split(ids, np.cumsum(counts))[RANK]
    ghosts = [rng.choice(ids, count) for count in lengths(rng)[::-1]]
    return gc.Halo(owned, ghosts[RANK]), owned, ghosts


@pytest.mark.parametrize(("seed", "element"), list(enumerate(ELEMENTS)))
def test_update(seed, element):
    halo, owned, ghosts = random_plan(seed)
    source, expected = values_for(owned, element), values_for(ghosts[RANK], element)
    source.flags.writeable = False
    apart, together = np.zeros_like(expected), np.zeros(len(owned) + len(expected), element)
    together[: len(owned)] = source
    # The second exchange with a layout skips most checks.
    halo.update(together.copy())
    halo.update(source, apart.copy())
    halo.update(together)
    halo.update(source.copy(), apart)
    x = halo.array(element)
    x.owned = source
    with x.begin_update():
        x.owned = np.zeros_like(source)
    for found in apart, together[len(owned) :], x.ghosts:
        assert np.array_equal(found, expected)


@pytest.mark.parametrize(("seed", "element"), list(enumerate(["i2", "f8", "c8", ("i8", 3)])))
def test_reduce(seed, element):
    halo, owned, ghosts = random_plan(seed)
    x = halo.array(element)
    x.local += 1
    y = x.copy()
    x.reduce()
    y.begin_reduce().wait()
    counts = [1 + sum(np.count_nonzero(it == v) for it in ghosts) for v in owned]
    assert np.array_equal(x.owned, values_for(counts, element))
    assert np.array_equal(y.local, x.local)


def test_reduce_with_other_operations():
    halo, owned, ghosts = random_plan(7)
    last = [max((rank for rank in range(SIZE) if v in ghosts[rank]), default=-1) for v in owned]
    for op in MPI.MAX, MPI.REPLACE:
        values = np.full(len(owned), -1)
        halo.reduce(values, np.full(halo.n_ghost, RANK), op=op)
        assert values.tolist() == last


def test_bad_arrays_raise_before_any_message():
    halo = gc.Halo([2 * RANK, 2 * RANK + 1], [0, 1])
    good, frozen = np.arange(4.0), np.zeros(4)
    frozen.flags.writeable = False
    halo.update(good)
    halo.update(good[:2], good[2:])
    for pattern, arrays in [
        ("must be a NumPy array", [[0.0] * 4]),
        ("must be a NumPy array", [pd.Series(good)]),
        ("must have 4 elements", [np.zeros(5)]),
        ("must have 2 elements", [np.zeros(2), np.zeros(3)]),
        ("Python objects", [np.zeros(4, object)]),
        ("C-contiguous", [np.zeros(8)[::2]]),
        ("C-contiguous", [np.zeros((4, 2), order="F")]),
        ("read-only", [frozen]),
        ("ghosts is read-only", [np.zeros(2), frozen[:2]]),
        ("and ghosts of float32", [np.zeros(2), np.zeros(2, "f4")]),
        ("overlap", [good[:2], good[1:3]]),
        ("overlap", [good[1:3], good[:2]]),
    ]:
        if RANK == 0:
            with pytest.raises(gc.ArgumentError, match=pattern):
                halo.update(*arrays)
    with fails_everywhere("no arithmetic"):
        halo.reduce(np.zeros(4, ">f8"))
    with fails_everywhere("graphcomm_halo_reduce"):
        halo.reduce(good, op=MPI.BXOR)
    good[2:] = -1
    halo.update(good)
    assert good.tolist() == [0, 1, 0, 1]


def test_bad_plan():
    with fails_everywhere("999"):
        gc.Halo([RANK], on_last_rank([999], []))
    with fails_everywhere("whole numbers, not names"):
        gc.Halo([RANK], on_last_rank(["a"], []))


@pytest.mark.parametrize(("seed", "element"), list(enumerate(ELEMENTS)))
def test_route(seed, element):
    rng = np.random.default_rng(seed)
    sent = [(rng.integers(99, size=n), rng.integers(SIZE, size=n)) for n in lengths(rng)]
    records = np.repeat(values_for(sent[RANK][0], element), 2, axis=0)[::2]
    mine, sources = gc.route(records, sent[RANK][1], return_sources=True)
    arriving = [numbers[to == RANK] for numbers, to in sent]
    assert (mine.dtype, mine.flags.writeable) == (records.dtype, True)
    assert np.array_equal(mine, values_for(np.concatenate(arriving), element))
    assert sources.tolist() == [rank for rank, it in enumerate(arriving) for _ in it]


def test_route_to_one_rank():
    assert gc.route([RANK], 0).tolist() == (list(range(SIZE)) if RANK == 0 else [])


def test_bad_route_on_one_rank():
    for pattern, records, to in [
        ("Python objects", [None], [0]),
        ("must have an array", 1, 0),
        ("1 records", [1], [0, 0]),
        ("must hold ranks", [1], [0.0]),
        (f"the rank {2**32}", [1], [2**32]),
        ("the rank -1", [1], [-1]),
        *[("the ranks differ in the records' dtype", [1.0], [0])] * (SIZE > 1),
    ]:
        with fails_everywhere(pattern, gc.ArgumentError):
            gc.route(on_last_rank(records, [1]), on_last_rank(to, [0]))


def test_stream_keeps_order_and_records():
    rng, kept = np.random.default_rng(1), [[] for _ in range(SIZE)]
    to = [rng.integers(SIZE, size=2000 * count) for count in lengths(rng)]
    stream = gc.Stream(("i8", 2), lambda source, records: kept[source].append(records))
    stream.send(values_for(range(len(to[RANK])), ("i8", 2)), to[RANK])
    assert stream.drain() == 0
    for source, batches in enumerate(kept):
        found = np.concatenate([np.empty((0, 2)), *batches])
        assert np.array_equal(found, values_for(np.flatnonzero(to[source] == RANK), ("i8", 2)))


def test_handlers_send():
    def pass_on(source, records):
        assert source == (RANK - 1) % SIZE
        stream.pending += len(records)
        records["hops"] -= 1
        stream.send(records[records["hops"] > 0], (RANK + 1) % SIZE)

    stream = gc.Stream([("hops", "i4"), ("value", "f8")], pass_on)
    stream.send((5, 1.5), (RANK + 1) % SIZE)
    assert stream.drain() == 5 * SIZE


def test_exception_in_a_handler_reaches_all_ranks():
    quiet, failing = gc.Stream("i4", print), gc.Stream("i4", lambda _, it: 1 // int(it[0]))
    failing.send([0], SIZE - 1)
    with fails_everywhere(f"a handler on rank {SIZE - 1} raised ZeroDivisionError"):
        quiet.drain()
    failing.send([1], 0)
    assert failing.drain() == 0


def test_bad_stream():
    with fails_everywhere("Python objects"):
        gc.Stream(on_last_rank(object, "i8"), print)
    with fails_everywhere("callable"):
        gc.Stream("i8", on_last_rank(None, print))
    stream = gc.Stream(("i4", 2), print)
    for pattern, records in ("has int64", np.zeros((1, 2), "i8")), ("has the shape", [[1, 2, 3]]):
        with pytest.raises(gc.ArgumentError, match=pattern):
            stream.send(records, 0)
