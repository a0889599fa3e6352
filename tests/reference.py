"""The definitions in plain NumPy and exact arithmetic. Nothing here imports drawband."""

import math
from fractions import Fraction

import numpy as np


def as_matrix(x, axis):
    """The draws as rows, and the shape of one draw."""
    axes = sorted(a % x.ndim for a in np.atleast_1d(axis))
    moved = np.moveaxis(x, axes, range(len(axes)))
    shape = moved.shape[len(axes) :]
    return moved.reshape(-1, math.prod(shape)), shape


def rank(p, n):
    return min(n, max(1, math.ceil(n * (Fraction(p) - Fraction(1, 2**51)))))


def quantile(x, q, axis=0):
    """Nearest-rank quantiles, leaving out NaN."""
    matrix, shape = as_matrix(x, axis)
    ordered = np.sort(matrix, axis=0)
    sizes = (matrix == matrix).sum(axis=0).tolist()
    found = [[ordered[rank(p, n) - 1, j] for j, n in enumerate(sizes)] for p in np.ravel(q)]
    return np.array(found, x.dtype).reshape(np.shape(q) + shape)


def counts(x, lower, upper, closed, axis=0):
    """Below, within, above and NaN. Python compares integers with floats exactly."""
    matrix, shape = as_matrix(x, axis)
    values = matrix.reshape(-1, *shape).astype(object)

    def limit(value):
        value = np.asarray(value)
        return (value.astype(x.dtype) if x.dtype.kind == "f" else value).astype(object)

    tallies = 0
    cells = np.broadcast_shapes(shape, np.shape(lower), np.shape(upper))
    with np.errstate(invalid="ignore"):
        for row in values:
            below = above = np.zeros(cells, bool)
            if lower is not None:
                below = (np.less if closed in ("both", "left") else np.less_equal)(
                    row, limit(lower)
                )
            if upper is not None:
                beyond = np.greater if closed in ("both", "right") else np.greater_equal
                above = beyond(row, limit(upper)) & ~below
            nan = np.not_equal(row, row)
            sides = np.broadcast_arrays(below, ~(below | above | nan), above, nan, np.zeros(cells))
            tallies = tallies + np.array(sides[:4], int)
    return tallies


def simultaneous(x, level, center="mean", scale="sd"):
    """Centre, scale, maxima and critical value of draws x times."""
    x = x.astype(np.longdouble)
    median = np.median(x, axis=0)
    constant = x.min(axis=0) == x.max(axis=0)
    center = np.where(constant, x[0], x.mean(axis=0) if center == "mean" else median)
    scale = x.std(axis=0, ddof=1) if scale == "sd" else 1.4826 * np.median(abs(x - median), axis=0)
    scale = np.where(constant, 0, scale)
    if np.any((scale == 0) & ~constant):
        return None
    maxima = (abs(x - center)[:, ~constant] / scale[~constant]).max(axis=1, initial=0)
    found = center, scale, maxima, np.sort(maxima)[rank(level, len(x)) - 1]
    return [np.asarray(part, float) for part in found]


def mixing(chains):
    """Split-chain ESS and R-hat of chains x draws, after Vehtari et al. (2021)."""
    n = chains.shape[1] // 2
    halves = np.concatenate([chains[:, :n], chains[:, chains.shape[1] - n :]]).astype(float)
    if n < 3 or halves.min() == halves.max():
        return np.nan, np.nan
    spectrum = np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * n)
    covariance = np.fft.irfft(abs(spectrum) ** 2)[:, :n].mean(axis=0) / n
    within = halves.var(axis=1, ddof=1).mean()
    pooled = within * (n - 1) / n + halves.mean(axis=1).var(ddof=1)
    rho = np.append(1, 1 - (within - covariance[1:]) / pooled)
    pairs = rho[: n // 2 * 2].reshape(-1, 2).sum(axis=1)
    last = next(k for k, pair in enumerate(pairs) if pair <= 0 or 2 * k >= n - 5)
    if np.any(abs(pairs[: last + 1]) < 1e-12):
        return None
    extra = rho[2 * last] if pairs[last] >= 0 else max(rho[2 * last], 0)
    time = 2 * np.minimum.accumulate(pairs[:last]).sum() - 1 + extra if last else 2
    with np.errstate(divide="ignore"):
        return halves.size / max(time, 1 / np.log10(halves.size)), np.sqrt(pooled / within)


def weighted_quantile(values, weights, p):
    pairs = sorted(
        (v, Fraction(float(w))) for v, w in zip(values, weights, strict=True) if w and v == v
    )
    total, running = sum(weight for _, weight in pairs), 0
    for value, weight in pairs:
        running += weight
        if running / total >= (1 if p == 1 else Fraction(p) - Fraction(1, 2**51)):
            return value


def _sides(side):
    return {"both": [1, -1], "lower": [1], "upper": [-1]}[side]


def calibrated_band(x, level, side):
    ordered, n = np.sort(x, axis=0), len(x)
    for k in range((n + 1) // 2 if side == "both" else n, 0, -1):
        lower = ordered[k - 1] if side != "upper" else -np.inf
        upper = ordered[n - k] if side != "lower" else np.inf
        if ((x >= lower) & (x <= upper)).all(axis=1).sum() >= rank(level, n):
            return lower, upper


def rank_length_band(x, level, side):
    def average_ranks(y):
        return (y[None] < y[:, None]).sum(axis=1) + ((y[None] == y[:, None]).sum(axis=1) + 1) / 2

    ranks = np.min([average_ranks(sign * x) for sign in _sides(side)], axis=0)
    vectors = [sorted(row) for row in ranks.tolist()]
    last = sorted(vectors)[len(x) - rank(level, len(x))]
    kept = x[[vector >= last for vector in vectors]]
    lower = kept.min(axis=0) if side != "upper" else -np.inf
    return lower, kept.max(axis=0) if side != "lower" else np.inf


def between(times, curve, log_down, start, end):
    """A curve on a very fine grid over a window."""
    fine = np.unique(np.r_[np.linspace(start, end, 40_001), times[(times > start) & (times < end)]])
    step = np.clip(np.searchsorted(times, fine, "right") - 1, 0, len(times) - 2)
    a, b, share = curve[step], curve[step + 1], (fine - times[step]) / np.diff(times)[step]
    decays = log_down & (a > b) & (b > 0)
    ratio = np.where(decays, b, 1) / np.where(decays, a, 1)
    return fine, np.where(decays, a * ratio**share, a + (b - a) * share)
