"""Every rank runs every test, alone or under mpiexec."""

import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from support import world


@pytest.fixture
def folder():
    """An empty folder that all ranks share."""
    path = world.bcast(Path(tempfile.mkdtemp()) if world.rank == 0 else None)
    yield path
    world.Barrier()
    if world.rank == 0:
        shutil.rmtree(path)


def pytest_runtest_logreport(report):
    """The other ranks would wait for this one in the test that it has left."""
    if report.failed and world.size > 1:
        print(f"rank {world.rank}, {report.nodeid}:\n{report.longreprtext}", file=sys.stderr)
        sys.stderr.flush()
        world.Abort(1)
