"""How long a signal waits inside large calls, and how memory grows over a million small ones."""

import resource
import runpy
import signal
import time
import warnings
from pathlib import Path

import numpy as np

CALLS = runpy.run_path(Path(__file__).parent.parent / "tests" / "calls.py")["CALLS"]
SHAPES = [(10_000, 10_000), (50_000_000, 2), (100, 1_000_000)]


def longest_wait(call, x):
    """The longest time for which a signal handler could not run."""
    moments = [time.perf_counter()]
    signal.signal(signal.SIGALRM, lambda *_: moments.append(time.perf_counter()))
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    call(x)
    signal.setitimer(signal.ITIMER_REAL, 0)
    return np.diff([*moments, time.perf_counter()]).max()


def peak_after(rounds, x):
    for _ in range(rounds):
        for call in CALLS.values():
            call(x)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main():
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(1)
    x, rounds = rng.lognormal(3, 1, (50, 4)), 1_000_000 // len(CALLS) + 1
    before = peak_after(1000, x)
    print(f"A million calls added {peak_after(rounds, x) - before} kB to the peak memory.")
    for shape in SHAPES:
        x = rng.lognormal(3, 1, shape)
        waits = {name: longest_wait(call, x) for name, call in CALLS.items()}
        worst = sorted(waits, key=waits.get, reverse=True)[:8]
        print(f"Longest waits on {shape}:", ", ".join(f"{it} {waits[it]:.2f} s" for it in worst))


if __name__ == "__main__":
    main()
