"""Times drawband beside its peers, checks its answers, and prints Markdown tables."""

import argparse

import numpy as np
from cases import CASES
from measure import best_times, extra_memory
from peers import bare_read

import drawband as db


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="run the tables with this in the title")
    only = parser.parse_args().only.lower()
    db.show_config()
    rng = np.random.default_rng()
    for title, cases in CASES.items():
        for i, (build, shape) in enumerate(cases if only in title.lower() else []):
            contest = build(rng, shape)
            reads = bare_read(contest.data)
            calls = {"drawband": contest.ours} | contest.peers | reads
            for call in calls.values():
                call()
            times = best_times(calls)
            ours, read = times["drawband"], min(times[name] for name in reads)
            row = {"Shape": " x ".join(f"{size:,}" for size in shape), "ms": f"{1e3 * ours:.3g}"}
            row = {"Work": build.__name__} | row
            row |= {name: f"{times[name] / ours:.1f}x" for name in contest.peers}
            row |= {"Reads": f"{ours / read:.2f}"}
            row |= {"Extra MB": f"{extra_memory(contest.ours) / 1e6:.1f}"}
            if i == 0:
                print(f"\n### {title}\n\n| {' | '.join(row)} |\n{'| --- ' * len(row)}|")
            print(f"| {' | '.join(row.values())} |", flush=True)


if __name__ == "__main__":
    main()
