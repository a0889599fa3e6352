"""How often the tied set holds the true best, and the interval the true difference.

    python benches/ties.py [runs] [family ...]

Every regimen is equally good, so each is a true best by a hair: the hardest case. Regimens share
half of their variance, as they do when they are simulated on the same subjects.
"""

import sys
import warnings

import numpy as np
from scipy import signal, stats

import drawband as db

REGIMENS = (2, 3, 10, 50, 200)


def chains(rng, shape, memory):
    """Standard normal chains along the last axis."""
    noise = rng.standard_normal(shape, np.float32) * np.float32(np.sqrt(1 - memory**2))
    noise[..., 0] = rng.standard_normal(shape[:-1])
    return signal.lfilter(np.float32([1]), np.float32([1, -memory]), noise)


def regimens(rng, count, shape, memory=0.0, shared=0.5):
    x = chains(rng, (count + 1, *shape), memory)
    return np.sqrt(shared) * x[0] + np.sqrt(1 - shared) * x[1:]


def clustered(rng, count):
    x = 0.8 * regimens(rng, count, (100, 1)) + 0.6 * regimens(rng, count, (100, 10))
    return x.reshape(count, -1), {"groups": np.arange(1000) // 10}


def weighted(rng, count):
    x = regimens(rng, count, (1000,))
    return x, {"weights": rng.lognormal(0, 1, 1000)}


def noisy(rng, count):
    x = 0.6 * regimens(rng, count, (4, 500), 0.97) + 0.8 * regimens(rng, count, (4, 500))
    return x, BY_CHAIN


BY_CHAIN = {"chain_axis": 1, "axis": 2}
FAMILIES = {
    "100 independent draws": lambda rng, k: (regimens(rng, k, (100,)), {}),
    "1,000 independent draws": lambda rng, k: (regimens(rng, k, (1000,)), {}),
    "1,000, regimens nearly alike": lambda rng, k: (regimens(rng, k, (1000,), 0, 0.999), {}),
    "4 chains of 500, lag-1 0.9": lambda rng, k: (regimens(rng, k, (4, 500), 0.9), BY_CHAIN),
    "The same, flattened": lambda rng, k: (regimens(rng, k, (4, 500), 0.9).reshape(k, -1), {}),
    "4 slow chains of 500 under noise": noisy,
    "100 groups of 10": clustered,
    "1,000 weighted draws": weighted,
}


def score(family, count, runs, rng):
    """The share of regimens that are tied, and of intervals against regimen 0 that hold 0."""
    tied, held = [], []
    for _ in range(runs):
        x, design = FAMILIES[family](rng, count)
        found = db.compare_probabilities(
            x, stats.norm.ppf(0.2), along=0, reference=0, **{"axis": 1} | design
        )
        low, high = found[1:10].interval()
        tied.append(found.tied.mean())
        held.append(np.mean((low <= 0) & (high >= 0)))
    return np.mean(tied), np.mean(held)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    runs, rng = int((sys.argv[1:] or [2000])[0]), np.random.default_rng(2027)
    print("| Draws |", " | ".join(map(str, REGIMENS)), "| Interval |")
    print("| --- " * (len(REGIMENS) + 2) + "|")
    for family in sys.argv[2:] or FAMILIES:
        # A run with many regimens scores each of them, so fewer runs are as precise.
        scores = [score(family, k, runs * 10 // max(k, 10), rng) for k in REGIMENS]
        cells = [tied for tied, _ in scores] + [np.mean([held for _, held in scores[:3]])]
        print(f"| {family} |", " | ".join(f"{it:.1%}" for it in cells), "|", flush=True)
