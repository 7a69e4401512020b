"""Keeps the ranks together when something fails in Python on only some of them."""

import atexit
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

import numpy as np
from mpi4py.run import set_abort_status

from ._errors import ArgumentError, Error
from ._library import wait_until_read
from ._loader import MPI, family

COMM_WORLD = MPI.COMM_WORLD


def _is_running() -> bool:
    return MPI.Is_initialized() and not MPI.Is_finalized()


def _require_running() -> None:
    """mpi4py would pass a call on, and MPI would end the process."""
    if not _is_running():
        raise Error("MPI is not running")


def communicator(comm: MPI.Comm | None) -> MPI.Intracomm:
    """The user's communicator, or the world."""
    _require_running()
    if comm is None:
        _require_own_launcher()
        return MPI.COMM_WORLD
    if not isinstance(comm, MPI.Comm) or not comm or comm.Is_inter():
        raise ArgumentError("comm must be an intracommunicator of mpi4py that has not been freed")
    return comm if isinstance(comm, MPI.Intracomm) else MPI.Intracomm(comm)


def _require_own_launcher() -> None:
    """Under another MPI's launcher each process would do the whole job, and write its files."""
    variable = "PMI_SIZE" if family == "openmpi" else "OMPI_COMM_WORLD_SIZE"
    if MPI.COMM_WORLD.size == 1 and os.environ.get(variable, "1") != "1":
        raise Error(
            f"mpi4py has loaded {MPI.get_vendor()[0]}, but another MPI's launcher started this "
            "job: use the mpiexec that belongs to it, or choose the MPI with MPI4PY_MPIABI"
        )


@contextmanager
def agreed(comm: MPI.Intracomm) -> Iterator[dict[str, object]]:
    """Collective. If the block raises on any rank, all raise the lowest such rank's error.

    What the block puts in the dictionary must be the same on all ranks. The block itself makes
    no collective call.
    """
    _require_running()
    same: dict[str, object] = {}
    failure = None
    try:
        yield same
    except Exception as error:
        failure = error
    digest = zlib.crc32(repr(same).encode())
    least = np.array([comm.size if failure is None else comm.rank, digest, -digest], np.int64)
    comm.Allreduce(MPI.IN_PLACE, least, MPI.MIN)
    if least[0] < comm.size:
        raise comm.bcast(failure and _as_ours(failure), int(least[0])) from failure
    if least[1] != -least[2]:
        first = comm.bcast(same)
        with agreed(comm):
            for name, value in same.items():
                if repr(value) != repr(first[name]):
                    raise ArgumentError(
                        f"the ranks differ in {name}: rank 0 has {first[name]}, "
                        f"and rank {comm.rank} has {value}"
                    )


def _as_ours(error: Exception) -> Error:
    is_argument = isinstance(error, TypeError | ValueError | OverflowError)
    return (ArgumentError if is_argument else Error)(str(error) or type(error).__name__)


def union(comm: MPI.Intracomm, bits: int) -> int:
    """Collective. The bits that any rank has set."""
    word = np.array([bits], np.int64)
    comm.Allreduce(MPI.IN_PLACE, word, MPI.BOR)
    return int(word[0])


_previous_hook = sys.excepthook


def _end_job(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """A rank that died of an exception would wait in MPI_Finalize, and the others for it."""
    if _is_running() and MPI.COMM_WORLD.size > 1:
        set_abort_status(error)
        # MPICH's launcher would drop a traceback that it has not read by the abort.
        atexit.register(wait_until_read)
    _previous_hook(kind, error, trace)


sys.excepthook = _end_job
