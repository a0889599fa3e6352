"""Exact quantiles of draws that are spread over many chunks.

Each chunk reports how many of its draws lie under a bracket around each wanted rank, and the few
that lie inside. The brackets are first guessed from one chunk, which makes a single pass enough
for well-mixed draws. If the counts show a miss, evenly spaced order statistics of every chunk give
brackets that cannot miss.
"""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np

from ... import _core
from ..._draws import Draws
from ..._input import widened
from ..._types import Array, Shape
from ._chunks import Chunks, Place, compute, later

_GUESS_SDS = 6
_MIN_ROWS_TO_GUESS = 2000


def quantiles(chunks: Chunks, q: list[float], method: str, nan_policy: str) -> tuple[Array, Array]:
    """The quantiles, and how many draws of each column are not NaN."""
    axes, first = chunks.axes, chunks.strips[0][1][0][1]
    rows = math.prod(first[axis].stop - first[axis].start for axis in axes)

    def answer(brackets: list[Any]) -> list[Any]:
        parts = chunks.each_part(functools.partial(_look, axes, nan_policy == "raise"), brackets)
        ends = zip(parts, brackets, strict=True)
        found: list[Any] = compute([later(_finish, *strip, q, method) for strip in ends])
        return found

    found: list[Any] = [None]
    if rows >= _MIN_ROWS_TO_GUESS:
        found = answer(compute([later(_guess, parts[0][0], axes, q) for _, parts in chunks.strips]))
    if any(strip is None for strip in found):
        sketches = chunks.each_part(functools.partial(_sketch, axes))
        found = answer(compute([later(_certain, parts, q, method) for parts in sketches]))
    if any(strip is None for strip in found):
        raise ValueError("the Dask array gave different values each time that it was computed")
    shapes = [[side.stop - side.start for side in columns] for columns, _ in chunks.strips]
    values, valid = (
        chunks.stitch(
            [
                strip[i].reshape((*strip[i].shape[:-1], *shape))
                for strip, shape in zip(found, shapes, strict=True)
            ]
        )
        for i in (0, 1)
    )
    return values, valid


def _order_statistics(draws: Draws, q: list[float]) -> Array:
    found, _ = _core.numpy_quantiles(draws.values, draws.axes, q, "nearest_rank", True, False)
    return found.reshape(len(q), -1)


def _extremes(dtype: np.dtype[Any]) -> tuple[Any, Any]:
    return (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)


def _guess(block: Array, axes: Shape, q: list[float]) -> Array:
    """Brackets as columns x probabilities x 2."""
    draws, p = Draws(block, axes), np.array(q)
    margin = _GUESS_SDS * np.sqrt(p * (1 - p) / draws.rows) + 20 / draws.rows
    shares = np.stack([p - margin, p + margin], axis=1).ravel()
    ends = _order_statistics(draws, shares.clip(0, 1).tolist())
    lowest, highest = _extremes(ends.dtype)
    ends[shares <= 0], ends[shares >= 1] = lowest, highest
    ends[ends != ends] = lowest
    return ends.T.reshape(-1, len(q), 2).copy()


def _sketch(axes: Shape, block: Array, place: Place) -> tuple[Array, Array]:
    """Evenly spaced order statistics of each column, and how many draws each stands for."""
    draws = Draws(block, axes)
    size = min(draws.rows, math.isqrt(2 * draws.rows))
    values = _order_statistics(draws, (np.arange(1, size + 1) / size).tolist())
    everything = np.broadcast_to(
        np.array(_extremes(values.dtype)[0], values.dtype), (values.shape[1], 2)
    )
    valid = _core.bracketed(draws.values, draws.axes, everything.copy())[0][4::5]
    return values, np.diff(-(-np.arange(size + 1)[:, None] * valid // size), axis=0)


def _certain(sketches: list[tuple[Array, Array]], q: list[float], method: str) -> Array:
    values, weights = (np.concatenate(part).T for part in zip(*sketches, strict=True))
    # Under a sketched value lie at most the draws that lower ones stand for, plus one step a part.
    slacks = np.sum([part.max(axis=0) for _, part in sketches], axis=0)
    ends = np.empty((len(values), len(q), 2), values.dtype)
    lowest, highest = _extremes(values.dtype)
    for column, (own, steps, slack) in enumerate(zip(values, weights, slacks, strict=True)):
        order = np.argsort(own[steps > 0])
        padded = np.concatenate(
            [np.array([lowest], own.dtype), own[steps > 0][order], np.array([highest], own.dtype)]
        )
        totals = np.cumsum(steps[steps > 0][order])
        positions = np.array(_core.positions(q, int(steps.sum()), method))
        ends[column, :, 0] = padded[np.searchsorted(totals, np.floor(positions) - slack, "right")]
        ends[column, :, 1] = padded[1 + np.searchsorted(totals, np.ceil(positions), "right")]
    return ends


def _look(
    axes: Shape, strict: bool, block: Array, place: Place, ends: Array
) -> tuple[Array, Array]:
    draws = Draws(block, axes)
    # An array that came over the network may not be aligned.
    counts, inside = _core.bracketed(draws.values, draws.axes, widened(ends, "ends"))
    if strict and counts[4::5].min() < draws.rows:
        # This raises the usual error, which says where the first NaN is.
        _core.quantiles(draws.values, draws.axes, [0], "nearest_rank", None, "raise")
    return counts.reshape(*ends.shape[:2], 5), inside


def _finish(
    parts: list[tuple[Array, Array]], ends: Array, q: list[float], method: str
) -> tuple[Array, Array] | None:
    """Probabilities x columns of quantiles and each column's size, or None if a bracket missed."""
    totals = np.sum([counts for counts, _ in parts], axis=0)
    starts = [np.append(0, np.cumsum(counts[..., 2] - counts[..., 1])) for counts, _ in parts]
    found = []
    for cell, (column, i) in enumerate(np.ndindex(ends.shape[:2])):
        under, to_low, to_inside, to_high, n = totals[column, i].tolist()
        (position,) = _core.positions([q[i]], n, method)
        if n == 0:
            found.append(np.nan)
            continue
        if position < under or position > to_high - 1:
            return None
        pieces = [
            inside[at[cell] : at[cell + 1]] for (_, inside), at in zip(parts, starts, strict=True)
        ]
        # The two ends stand for all the draws that equal them.
        near = np.concatenate([ends[column, i], *pieces])
        ranks = (
            np.clip([math.floor(position), math.ceil(position)], to_low - 1, to_inside) - to_low + 2
        )
        pair = _core.quantiles(
            near, (0,), (ranks / len(near)).tolist(), "nearest_rank", None, "raise"
        )
        fraction = position % 1
        found.append(
            _core.quantiles(pair, (0,), [fraction], "linear", None, "raise")[0]
            if fraction
            else pair[0]
        )
    return np.array(found).reshape(ends.shape[:2]).T, totals[:, 0, 4]
