"""What each peer would be asked, in its best layout and idiom."""

import numba
import numbagg
import numpy as np
import polars as pl
from scipy import stats


def quantiles(x, q, ranks):
    """Ways to get order statistics of draws x times. `ranks` count from 0 and ascend."""
    frame = pl.DataFrame(x)

    def partition():
        columns, start = x.T.copy(), 0
        # One rank at a time keeps NumPy on its vectorised selection.
        for rank in ranks:
            columns[:, start:].partition(rank - start)
            start = rank + 1
        return columns[:, ranks].T

    return {
        "np.sort": lambda: np.sort(x, axis=0)[ranks],
        "partition": partition,
        "Polars": lambda: frame.select(pl.all().quantile(q, "equiprobable")),
        "numbagg": lambda: numbagg.nanquantile(x, q, axis=0),
        "SciPy": lambda: stats.quantile(x, np.array(q)[:, None], method="inverted_cdf", axis=0),
        "np.quantile": lambda: np.quantile(x, q, axis=0),
    }


def simultaneous_numpy(x, rank):
    center, scale = x.mean(axis=0), x.std(axis=0, ddof=1)
    critical = np.partition((np.abs(x - center) / scale).max(axis=1), rank)[rank]
    return center - critical * scale, center + critical * scale


@numba.njit(parallel=True)
def count_numba(x, lower, upper):
    total = 0
    for i in numba.prange(len(x)):
        total += (x[i] >= lower) & (x[i] <= upper)
    return total


@numba.njit(parallel=True)
def _sum_words(words):
    total = 0
    for i in numba.prange(len(words)):
        total += words[i]
    return total


def bare_read(x):
    """One pass over the bytes of `x`, on one thread and on all."""
    flat = x.ravel("K")
    words = flat.view(np.uint8)[: flat.nbytes // 8 * 8].view(np.int64)
    return {"read": lambda: flat.max(), "parallel read": lambda: _sum_words(words)}
