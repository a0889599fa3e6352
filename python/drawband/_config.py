"""Threads and vector instructions."""

from __future__ import annotations

import operator
import os
import sys

import numpy as np

from . import _core


def get_num_threads() -> int:
    """The most threads that one call uses.

    The default is the number of cores that this process may run on, or ``OMP_NUM_THREADS`` if that
    is smaller.
    """
    return _core.num_threads()


def set_num_threads(n: int) -> None:
    """Set the most threads that one call uses. Results do not depend on it.

    The environment variable ``DRAWBAND_NUM_THREADS`` sets the starting value. To change it for a
    while only, use ``threadpoolctl.threadpool_limits``.
    """
    _core.set_num_threads(min(max(operator.index(n), 0), sys.maxsize))


def show_config() -> None:
    """Print the versions, the vector level in use and the number of threads.

    The environment variable ``DRAWBAND_SIMD`` caps the vector level.
    """
    print(f"drawband {_core.VERSION}, NumPy {np.__version__}, Python {sys.version.split()[0]}")
    print(f"vector level: {_core.simd_level()} (this CPU has {', '.join(_core.simd_levels())})")
    print(f"threads: {get_num_threads()}")


def read_environment() -> None:
    if cap := os.environ.get("DRAWBAND_SIMD", "").strip():
        _core.cap_simd_level(cap.lower())
    if threads := os.environ.get("DRAWBAND_NUM_THREADS", "").strip():
        try:
            set_num_threads(int(threads))
        except ValueError as error:
            raise ValueError(f"DRAWBAND_NUM_THREADS={threads!r} is not usable: {error}") from None
    elif (limit := _openmp_limit()) > 0:
        _core.follow_cores(min(limit, sys.maxsize))


def _openmp_limit() -> int:
    """The outermost level of ``OMP_NUM_THREADS``, as the 4 of "4,2", or 0 if there is none.

    The variable is set for other programs too, so a value that makes no sense is not our error.
    """
    try:
        return int(os.environ.get("OMP_NUM_THREADS", "").partition(",")[0])
    except ValueError:
        return 0
