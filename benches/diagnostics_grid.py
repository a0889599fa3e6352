"""Times the summaries and diagnostics on other shapes and kinds of draws, and on real posteriors.

Each cell is drawband's milliseconds, and how many times as long ArviZ takes by itself.
"""

import argparse
import re
import time
import warnings
from functools import partial

import arviz_base
import arviz_stats as az
import numpy as np
from diagnostics import GOALS, SHAPE, as_tree, check, correlated, ours, theirs
from measure import extra_memory
from theophylline_posterior import posterior

import drawband as db

SHAPES = [SHAPE, (4, 1000, 10), (4, 1000, 50_000), (4, 250_000, 4), (1000, 20, 100)]
REAL = {
    "Theophylline": posterior,
    "Eight schools": partial(arviz_base.load_arviz_data, "centered_eight"),
}
# ArviZ takes one variable at a time, so past this many it is timed on these and scaled up.
MOST_VARIABLES = 500


def tied(rng, shape):
    """Each draw repeats the one before with probability 0.7, as under Metropolis."""
    chains = correlated(rng, shape)
    for chain in chains:
        moves = np.maximum.accumulate((rng.random(shape[1]) < 0.3) * np.arange(shape[1]))
        chain[:] = chain[moves]
    return chains


KINDS = {
    "float64": correlated,
    "float32": lambda rng, shape: correlated(rng, shape).astype("f4"),
    "tied": tied,
    "slow": partial(correlated, correlation=0.999),
}


def best_time(call):
    """The shortest of as many calls as start within a tenth of a second."""
    best, deadline = np.inf, time.perf_counter() + 0.1
    while (start := time.perf_counter()) < deadline:
        call()
        best = min(best, time.perf_counter() - start)
    return best


def row(title, tree, sample, scale=1):
    cells, peers = [title], {}
    for name in GOALS:
        if (peer := name.removeprefix("db.")) not in peers:
            peers[peer] = scale * min(map(best_time, theirs(name, sample).values()))
        seconds = best_time(ours(name, tree))
        ratio = peers[peer] / seconds
        cells.append(f"{float(f'{1e3 * seconds:.2g}'):g}, {ratio:.{int(ratio < 10)}f}x")
    cells.append(f"{extra_memory(ours('db.summary', tree)) / 1e6:.0f}")
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a pattern for the rows to run")
    wanted, rng = re.compile(parser.parse_args().only).search, np.random.default_rng()
    warnings.simplefilter("ignore")
    print(
        f"{db._core.simd_level()}, {db.get_num_threads()} threads, arviz-stats {az.__version__}\n"
    )
    print(f"| Draws | {' | '.join(GOALS)} | Extra MB |\n{'| --- ' * 9}|")
    for title in filter(wanted, REAL):
        check(tree := REAL[title]())
        row(title, tree, tree)
    for shape in SHAPES:
        for kind, make in KINDS.items():
            title = f"{' x '.join(f'{size:,}' for size in shape)}, {kind}"
            # The main benchmark has the first.
            if wanted(title) and (shape, kind) != (SHAPE, "float64"):
                chains = make(rng, shape)
                check(as_tree(chains[:, :5000, :4]))
                sample = as_tree(chains[..., :MOST_VARIABLES])
                row(title, as_tree(chains), sample, max(1, shape[2] / MOST_VARIABLES))


if __name__ == "__main__":
    main()
