"""Imports mpi4py, and loads the build of the library that fits its MPI.

The builds name no MPI library, whose file name varies even within a family. They take their
symbols from the one that mpi4py has loaded.
"""

import ctypes
import os
import site
import sys
from pathlib import Path

import mpi4py

__all__ = ["MPI", "family", "library"]

_FOLDER = Path(__file__).parent / "lib"
_WORLD_IN_MPICH = 0x44000000


def _loads(name: str, mode: int = os.RTLD_LOCAL) -> bool:
    try:
        ctypes.CDLL(name, mode)
    except OSError:
        return False
    return True


def _offer_debians_mpich() -> None:
    """mpi4py's wheel knows MPICH only as libmpi.so.12, which Debian 12 calls libmpich.so.12."""
    is_wheel = any(Path(mpi4py.__file__).parent.glob("MPI.mpich.*"))
    prefixes = sys.prefix, site.getuserbase()
    has_own_mpi = any(any(Path(it, "lib").glob("libmpi.so*")) for it in prefixes)
    if not is_wheel or has_own_mpi or "mpi4py.MPI" in sys.modules:
        return
    if chosen := os.environ.get("MPI4PY_MPIABI") or os.environ.get("MPI4PY_LIBMPI"):
        is_wanted = "mpich" in chosen.lower()
    else:
        # MPICH's launcher sets this variable.
        is_wanted = "MPI_LOCALNRANKS" in os.environ or not _loads("libmpi.so.40")
    if is_wanted and not _loads("libmpi.so.12") and _loads("libmpich.so.12", os.RTLD_GLOBAL):
        _loads(str(_FOLDER / "libmpich_alias.so"))


_offer_debians_mpich()

from mpi4py import MPI  # noqa: E402

# Opening mpi4py's module again makes the symbols of its MPI global.
if hasattr(ctypes.CDLL(MPI.__file__, os.RTLD_GLOBAL), "ompi_mpi_comm_world"):
    family = "openmpi"
elif MPI.COMM_WORLD.handle == _WORLD_IN_MPICH:
    family = "mpich"
else:
    raise ImportError(
        "graphcomm needs an MPI with the ABI of Open MPI or of MPICH, and mpi4py has loaded "
        f"{MPI.get_vendor()[0]} with another"
    )

_path = _FOLDER / f"libgraphcomm_for_{family}.so"
if not _path.exists():
    raise ImportError(
        f"mpi4py has loaded {MPI.get_vendor()[0]}, and this graphcomm has no build for it: "
        "install graphcomm again with MPICC set to that MPI's mpicc"
    )
library = ctypes.CDLL(str(_path))
