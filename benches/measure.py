"""Timing and peak memory."""

import ctypes
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from peers import bare_read

_ROUNDS = 3
_SLICE = 0.03  # seconds for each contender in each round


@dataclass
class Contest:
    """drawband's call, its peers' calls by name, the data that they all read, and the goals."""

    name: str
    ours: Callable
    peers: dict
    data: np.ndarray
    goals: dict
    one_goal_is_enough: bool = False


@dataclass
class Row:
    peer: str
    ratio: float
    line: str


def run(contest):
    """Times a contest. A peer is shown if it is the fastest or a goal names it."""
    reads = bare_read(contest.data)
    calls = {"drawband": contest.ours} | contest.peers | reads
    times = best_times(calls)
    ours, fastest = times["drawband"], min(contest.peers, key=times.get)
    ratios = {name: times[name] / ours for name in contest.peers}
    taken = ours / min(times[name] for name in reads)
    missed = [
        f"{goal:.3g} reads" if name == "reads" else f"{goal:.2g}x {name}"
        for name, goal in contest.goals.items()
        if (taken > goal if name == "reads" else ratios.get(name, ratios[fastest]) < goal)
    ]
    if contest.one_goal_is_enough and len(missed) < len(contest.goals):
        missed = []
    shown = [name for name in ratios if name == fastest or name in contest.goals]
    cells = [
        contest.name,
        f"{1e3 * ours:.3g}",
        ", ".join(f"{ratios[name]:.{1 + (ratios[name] < 1)}f}x {name}" for name in shown),
        f"{taken:.2f}" if taken < 10 else f"{taken:.0f}",
        f"{extra_memory(contest.ours) / 1e6:.1f}",
        (" or " if contest.one_goal_is_enough else ", ").join(missed),
    ]
    return Row(fastest, ratios[fastest], f"| {' | '.join(cells)} |")


def best_times(calls):
    """The shortest time of each call. They take turns, so a slow spell hits them all."""
    # The first call also warms each one up. One far behind the best peer gets one more turn.
    best = {name: _best_time(call, 0) for name, call in calls.items()}
    for turn in range(_ROUNDS):
        rivals = sorted(
            seconds for name, seconds in best.items() if name not in ("read", "parallel read")
        )
        for name, call in calls.items():
            if turn == 0 or best[name] < max(0.02, 2 * rivals[1]):
                best[name] = min(best[name], _best_time(call, _SLICE))
    return best


def _best_time(call, seconds):
    # The previous contender's threads may still be spinning.
    time.sleep(0.01)
    best, repeats, deadline = np.inf, 1, time.perf_counter() + seconds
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
