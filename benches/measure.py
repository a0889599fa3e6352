"""Timing and peak memory."""

import ctypes
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

_ROUNDS = 3
_SLICE = 0.04  # seconds for each contender in each round


@dataclass
class Contest:
    """drawband's call, its peers' calls by name, and the data that they all read."""

    ours: Callable
    peers: dict
    data: np.ndarray


def best_times(calls):
    """The shortest time of each call. They take turns, so a slow spell hits them all."""
    best = dict.fromkeys(calls, np.inf)
    for round_ in range(_ROUNDS):
        fastest_two = sorted(best.values())[:2][-1]
        for name, call in calls.items():
            # A slow contender that cannot win is timed once.
            if round_ == 0 or best[name] < max(0.2, 2 * fastest_two):
                best[name] = min(best[name], _best_time(call))
    return best


def _best_time(call):
    # The previous contender's threads may still be spinning.
    time.sleep(0.02)
    best, repeats, deadline = np.inf, 1, time.perf_counter() + _SLICE
    while best == np.inf or time.perf_counter() < deadline:
        start = time.perf_counter()
        for _ in range(repeats):
            call()
        best = min(best, (time.perf_counter() - start) / repeats)
        repeats = max(1, int(2e-4 / best))
    return best


def extra_memory(call):
    """How far one call raises the resident memory of the process, in bytes. Needs glibc."""

    def status(field):
        return 1024 * int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1])

    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = status("VmRSS")
    call()
    return max(0, status("VmHWM") - before)
