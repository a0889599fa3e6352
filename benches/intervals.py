"""How often 95% intervals hold a known probability. Seeded; prints Markdown tables.

An argument picks the tables whose title has it, as in `intervals.py samplers`.
"""

import sys
import warnings
from dataclasses import dataclass

import families
import numpy as np

RUNS = 1000
SEED = 2027
TABLES = {
    "Real samplers": families.SAMPLERS,
    "Simulated draws": families.FAMILIES,
    "Other calls": families.OTHER_CALLS,
    "Rare and quasi-random": families.CONSERVATIVE,
    "What still misses": families.HARD,
}


@dataclass
class Score:
    coverage: float
    warned: float
    silent_misses: float
    width: float
    """The median width."""


def runs(make, count, seed=SEED):
    return [make(np.random.default_rng([seed, run])) for run in range(count)]


def score(samples, ask):
    found = []
    for run in samples:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            low, high = ask(run)
        found.append((low <= run.truth <= high, bool(caught), high - low))
    covered, warned, widths = np.transpose(found)
    return Score(
        covered.mean(), warned.mean(), np.mean((1 - covered) * (1 - warned)), np.median(widths)
    )


def arviz(run):
    """Wilson's interval on ArviZ's ESS of the indicator, with the chains that the run names."""
    from arviz_stats.base import array_stats

    inside = (run.draws >= run.lower).astype(float)
    inside = inside if "chain_axis" in run.options else inside.reshape(1, -1)
    share, ess = inside.mean(), array_stats.ess(inside, method="mean")
    weight = 1.959964**2 / ess
    reach = np.sqrt(weight * share * (1 - share) + weight**2 / 4)
    return (share + weight / 2 + np.array([-reach, reach])) / (1 + weight)


def show(title, rows):
    print(f"\n| {title} | drawband | Warned | ArviZ | Width over ArviZ's |\n{'| --- ' * 5}|")
    for name, (make, ask) in rows.items():
        samples = runs(make, RUNS // 2 if name in families.SAMPLERS else RUNS)
        own, cells = score(samples, ask), ["", ""]
        # ArviZ has no weighted error, and its draws would not be those that other calls use.
        is_count = ask in (
            families.counted,
            families.streamed,
            families.whole_curve,
            families.in_chunks,
        )
        if is_count and "weights" not in samples[0].options:
            peer = score(samples, arviz)
            cells = [
                "" if np.isnan(peer.width) else text
                for text in (f"{100 * peer.coverage:.1f}", f"{own.width / peer.width:.2f}")
            ]
        print(
            f"| {name} | {100 * own.coverage:.1f} | {100 * own.warned:.0f} | {' | '.join(cells)} |",
            flush=True,
        )


if __name__ == "__main__":
    for title, rows in TABLES.items():
        if all(word.lower() in title.lower() for word in sys.argv[1:]):
            show(title, rows)
