"""Times every call in the tests' table, and every method of a result, through every container.

It has no peers. It shows what a container adds, and finds paths that the benchmark misses.
"""

import runpy
import timeit
import warnings
from functools import partial
from pathlib import Path

import dask.array as da
import numpy as np
import pandas as pd
import xarray as xr
from inputs import make

import drawband as db

CALLS = runpy.run_path(Path(__file__).parent.parent / "tests" / "calls.py")["CALLS"]
CONTAINERS = {
    "NumPy": lambda x: x,
    "xarray": lambda x: xr.DataArray(x, {"time": np.arange(x.shape[1])}, ("draw", "time")),
    "pandas": pd.DataFrame,
    "Dask": lambda x: da.from_array(x, (len(x) // 4 + 1, -1)),
}
METHODS = {
    "Band.coverage": lambda x: partial(db.pointwise_band(x).coverage, x),
    "Band.within": lambda x: partial(db.pointwise_band(x).within, 0, 99),
    "Band[3]": lambda x: partial(db.pointwise_band(x).__getitem__, 3),
    "Band.to_frame": lambda x: db.pointwise_band(x).to_frame,
    "repr(Band)": lambda x: db.pointwise_band(x).__repr__,
    "TargetProbability.interval": lambda x: db.target_probability(x, 20).interval,
    "TargetProbability.to_frame": lambda x: db.target_probability(x, 20).to_frame,
}


def milliseconds(call):
    """The best time, or nothing for a call that does not take draws x times in this container."""
    try:
        first = timeit.timeit(call, number=1)
    except (TypeError, ValueError):
        return ""
    return (
        f"{1e3 * min(timeit.repeat(call, number=1, repeat=max(1, min(20, int(0.03 / first))))):.3g}"
    )


def main():
    warnings.simplefilter("ignore")
    rng = np.random.default_rng()
    for shape in [(200, 24), (8000, 100)]:
        x, name = make(rng, shape)
        forms = [wrap(20 * x) for wrap in CONTAINERS.values()]
        print(f"\n| Milliseconds on {name} | {' | '.join(CONTAINERS)} |")
        print("| --- " * (1 + len(forms)) + "|")
        calls = {name: partial(partial, call) for name, call in CALLS.items()} | METHODS
        for name, prepare in calls.items():
            print(f"| {name} | {' | '.join(milliseconds(prepare(it)) for it in forms)} |")


if __name__ == "__main__":
    main()
