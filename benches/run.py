"""Times drawband beside its peers, checks its answers, and prints Markdown tables."""

import argparse
import importlib.metadata
import os
import re
import warnings
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("only", nargs="?", default="", help="a pattern for the tables to run")
parser.add_argument("--threads", help="threads for drawband and for every peer")
parser.add_argument(
    "--publish", action="store_true", help="rewrite docs/performance.md and its chart"
)
options = parser.parse_args()
if options.threads:
    # Each pool reads its size once, on import.
    for pool in ("DRAWBAND_NUM", "NUMBA_NUM", "POLARS_MAX", "OPENBLAS_NUM"):
        os.environ[f"{pool}_THREADS"] = options.threads

import numpy as np  # noqa: E402
from cases import TABLES  # noqa: E402
from measure import run  # noqa: E402

import drawband as db  # noqa: E402

DOCS = Path(__file__).parent.parent / "docs"
HEADER = f"| Case | ms | Against peers | Reads | Extra MB | Goal missed |\n{'| --- ' * 6}|"
PEERS = ["numpy", "scipy", "polars", "numbagg", "numba", "arviz-stats", "xarray"]


def chart(results):
    import matplotlib.pyplot as plt

    figure, ax = plt.subplots(figsize=(8, 3.8), layout="constrained")
    shown = {title: rows for title, rows in results.items() if title != "Scaling"}
    for height, rows in enumerate(shown.values()):
        ratios = [row.ratio for row in rows if row.peer not in ("one limit", "ndarray")]
        ax.plot(ratios, height + np.linspace(-0.2, 0.2, len(ratios)), "o", markersize=4, color="C0")
    ax.axvline(1, color="0.3", linewidth=1)
    ax.set_xscale("log")
    ax.set_xticks(ticks := [0.3, 1, 3, 10, 30, 100], [f"{tick:g}x" for tick in ticks])
    ax.set_yticks(range(len(shown)), shown)
    ax.invert_yaxis()
    ax.set_xlabel("Speed against the fastest peer, one dot a case")
    figure.savefig(DOCS / "performance.png", dpi=100)


def main():
    warnings.simplefilter("ignore")
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in PEERS)
    lines = [f"Vector level {db._core.simd_level()}, {db.get_num_threads()} threads; {versions}."]
    rng, results = np.random.default_rng(), {}

    def say(line):
        lines.append(line)
        print(line, flush=True)

    print(lines[0])
    for title, cases in TABLES.items():
        if re.search(options.only, title, re.IGNORECASE):
            say(f"\n### {title}\n\n{HEADER}")
            results[title] = rows = []
            for case in cases:
                rows.append(run(case(rng=rng)))
                say(rows[-1].line)
            if title == "Pointwise bands":
                mean = np.exp(np.mean(np.log([row.ratio for row in rows])))
                say(f"\nGeometric mean against the fastest peer: {mean:.1f}x (the goal is 7x).")
    if options.publish:
        page, marker = DOCS / "performance.md", "## Results\n"
        head = page.read_text(encoding="utf-8").partition(marker)[0]
        page.write_text(f"{head}{marker}\n" + "\n".join(lines) + "\n", encoding="utf-8")
        chart(results)


if __name__ == "__main__":
    main()
