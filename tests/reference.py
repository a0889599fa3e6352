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
