"""usage: halo.py LOOP_LIBRARY

A halo update of 32 KiB from Python, beside the same call from a loop in C. Each rank mirrors the
4,096 doubles of the next. The contenders take turns in blocks of 500 calls. A run is the median of
41 such turns, and the slowest rank's time counts.
"""

import ctypes
import statistics
import sys
import time

import numpy as np

import graphcomm as gc
from graphcomm import _library

COUNT, CALLS, TURNS, RUNS = 4096, 500, 41, 5
world = gc.COMM_WORLD
owned_ids, ghost_ids = (np.arange(COUNT) + (world.rank + it) % world.size * COUNT for it in (0, 1))
halo = gc.Halo(owned_ids, ghost_ids)
x = halo.array(np.float64)
x.owned = owned_ids
values, owned, ghosts = x.local, x.owned, x.ghosts
repeat_update = ctypes.CDLL(sys.argv[1]).repeat_update
repeat_update.argtypes = [ctypes.c_void_p] * 4 + [ctypes.c_int]


def from_c():
    addresses = owned.ctypes.data, ghosts.ctypes.data
    _library.check(repeat_update(_library.halo_update, halo._plan, *addresses, CALLS))


def array_update():
    for _ in range(CALLS):
        x.update()


def one_array():
    for _ in range(CALLS):
        halo.update(values)


def two_arrays():
    for _ in range(CALLS):
        halo.update(owned, ghosts)


def microseconds(contender):
    ghosts[:] = -1
    world.Barrier()
    start = time.perf_counter()
    contender()
    seconds = time.perf_counter() - start
    assert np.array_equal(ghosts, ghost_ids)
    return max(world.allgather(seconds)) / CALLS * 1e6


def spread(runs):
    return f"{statistics.median(runs):.2f} ({min(runs):.2f}-{max(runs):.2f})"


contenders = {
    "C": from_c,
    "x.update()": array_update,
    "halo.update(values)": one_array,
    "halo.update(owned, ghosts)": two_arrays,
}
times = np.array(
    [[[microseconds(it) for it in contenders.values()] for _ in range(TURNS)] for _ in range(RUNS)]
)
for at, name in enumerate(contenders):
    own, more = times[..., at], times[..., at] - times[..., 0]
    if world.rank == 0:
        print(f"{name:27} {spread(np.median(own, 1))} us, {spread(np.median(more, 1))} more than C")
