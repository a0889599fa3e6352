"""What each peer would be asked, in its best layout and idiom."""

import numba
import numbagg
import numpy as np
import polars as pl
from scipy import stats


def quantiles(x, q):
    """Ways to get nearest-rank quantiles along the first axis. numbagg and NumPy interpolate."""
    x = x.reshape(len(x), -1) if x.flags.c_contiguous or x.ndim == 1 else x
    frame, has_nan = pl.DataFrame(x).fill_nan(None), np.isnan(x).any()
    ranks = np.ceil(np.round(len(x) * np.array(q), 6)).astype(int) - 1

    def pick(ordered):
        if not has_nan:
            return ordered[ranks]
        valid = len(x) - np.isnan(ordered).sum(axis=0)
        return np.take_along_axis(
            ordered, np.ceil(np.round(np.outer(q, valid), 6)).astype(int) - 1, 0
        )

    def sort_transposed():
        columns = x.T.copy()
        columns.sort()
        return pick(columns.T)

    def partition():
        columns, start = x.T.copy(), 0
        # One rank at a time keeps NumPy on its vectorised selection.
        for rank in ranks:
            columns[:, start:].partition(rank - start)
            start = rank + 1
        return columns[:, ranks].T

    policy, column = "omit" if has_nan else "propagate", np.array(q)[:, None]
    return ({} if has_nan else {"partition": partition}) | {
        "np.sort": lambda: pick(np.sort(x, axis=0)),
        "transposed sort": sort_transposed,
        "Polars": lambda: frame.select(pl.all().quantile(list(q), "equiprobable")),
        "numbagg": lambda: numbagg.nanquantile(x, q, axis=0),
        "SciPy": lambda: stats.quantile(
            x, column, method="inverted_cdf", axis=0, nan_policy=policy
        ),
        "np.quantile": lambda: (np.nanquantile if has_nan else np.quantile)(x, q, axis=0),
    }


def simultaneous_numpy(x, rank):
    center, scale = x.mean(axis=0), x.std(axis=0, ddof=1)
    critical = np.partition((np.abs(x - center) / scale).max(axis=1), rank)[rank]
    return center - critical * scale, center + critical * scale


@numba.njit(parallel=True, fastmath=True)
def _fused(x, parts):
    rows, columns = x.shape
    sums, squares = np.zeros((parts, columns)), np.zeros((parts, columns))
    for part in numba.prange(parts):
        for i in range(rows * part // parts, rows * (part + 1) // parts):
            for j in range(columns):
                shifted = x[i, j] - x[0, j]
                sums[part, j] += shifted
                squares[part, j] += shifted * shifted
    offset = sums.sum(axis=0) / rows
    center, scale = x[0] + offset, np.sqrt((squares.sum(axis=0) - rows * offset**2) / (rows - 1))
    maxima, inverse = np.empty(rows), 1 / scale
    for i in numba.prange(rows):
        largest = 0.0
        for j in range(columns):
            largest = max(largest, abs(x[i, j] - center[j]) * inverse[j])
        maxima[i] = largest
    return center, scale, maxima


def simultaneous_numba(x, rank):
    center, scale, maxima = _fused(x, numba.get_num_threads())
    critical = np.partition(maxima, rank)[rank]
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
