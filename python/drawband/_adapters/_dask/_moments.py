"""Means and SDs, pooled over the chunks."""

from __future__ import annotations

import functools

import numpy as np

from ... import _core
from ..._draws import Draws
from ..._types import Array, Shape
from ._chunks import Chunks, Place, compute, later


def moments(chunks: Chunks) -> Array:
    parts = chunks.each_part(functools.partial(_part_moments, chunks.axes))
    return chunks.stitch(compute([later(_pooled, strip) for strip in parts]))


def _part_moments(axes: Shape, block: Array, place: Place) -> tuple[int, Array]:
    draws = Draws(block, axes)
    found = _core.column_statistics(draws.values, draws.axes, ["mean", "sd", 0.0, 1.0], "raise")
    return draws.rows, found.reshape(4, *draws.shape)


def _pooled(parts: list[tuple[int, Array]]) -> Array:
    """The mean, SD, least and greatest value of all the parts together."""
    sizes = np.array([size for size, _ in parts], float)
    means, sds, least, most = np.stack([found for _, found in parts], axis=-1)
    # In units of the range, no square can overflow or vanish.
    unit = np.maximum(most.max(-1) / 2 - least.min(-1) / 2, np.finfo(float).tiny)[..., None]
    offsets = (means - means[..., :1]) / unit
    shift = offsets @ sizes / sizes.sum()
    squares = (
        np.nan_to_num(sds / unit) ** 2 @ (sizes - 1) + (offsets - shift[..., None]) ** 2 @ sizes
    )
    sd = np.sqrt(squares / max(1, sizes.sum() - 1)) * unit[..., 0]
    return np.array([means[..., 0] + shift * unit[..., 0], sd, least.min(-1), most.max(-1)])
