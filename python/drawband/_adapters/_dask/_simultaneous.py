"""Maximum deviations and their band."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from ... import _core
from ..._band import Band
from ..._input import as_curve
from ..._quantile import max_deviation, quantile
from ..._request import kept
from ..._stored import frozen
from ..._types import Array, Shape
from ._chunks import Arguments, Chunks, Function, Place, compute, later
from ._moments import moments
from ._pointwise import band_request, median_of


def on_max_deviation(function: Function, array: Any, arguments: Arguments) -> Array:
    return _maxima(Chunks(array, arguments["axis"]), arguments["center"], arguments["scale"])


def _maxima(chunks: Chunks, center: Any, scale: Any) -> Array:
    curves = (
        chunks.cut(as_curve(it, chunks.shape, name))
        for it, name in ((center, "center"), (scale, "scale"))
    )
    parts = chunks.each_part(functools.partial(_part_maxima, chunks.axes), *curves)
    found = compute([later(np.maximum.reduce, list(across)) for across in zip(*parts, strict=True)])
    maxima = np.empty(chunks.draw_shape)
    for part, (_, place) in zip(found, chunks.strips[0][1], strict=True):
        maxima[tuple(place[axis] for axis in chunks.axes)] = part
    return maxima


def _part_maxima(axes: Shape, block: Array, place: Place, center: Array, scale: Array) -> Array:
    return max_deviation(block, center, scale, axis=axes)


def on_simultaneous(function: Function, array: Any, arguments: Arguments) -> Band:
    plain = {"method": "max_deviation", "log": False, "side": "both"}
    if arguments["weights"] is not None or any(arguments[name] != it for name, it in plain.items()):
        raise ValueError(
            "on a Dask array the simultaneous band is the two-sided maximum deviation, without "
            "weights or log; for the others compute the array first"
        )
    whole, request = Chunks(array, arguments["axis"]), band_request(arguments)
    shape, center, scale = whole.shape, arguments["center"], arguments["scale"]
    names = {name: it for name, it in (("center", center), ("scale", scale)) if isinstance(it, str)}
    function([0.0, 1.0], 1, nan_policy=arguments["nan_policy"], **names)
    _core.band_ranks(request.arguments(shape), whole.rows)
    array = np.moveaxis(whole.array, whole.axes, range(len(whole.axes))).reshape(whole.rows, *shape)
    if arguments["nan_policy"] == "omit":
        array = array[np.flatnonzero((array == array).all(tuple(range(1, array.ndim))).compute())]
    chunks = Chunks(array, 0)
    mean, sd, least, most = moments(chunks)
    median = median_of(chunks) if "median" in names.values() or "mad" in names.values() else mean
    if "scale" in names:
        scale = sd if scale == "sd" else 1.4826 * median_of(Chunks(abs(array - median), 0))
    if "center" in names:
        center = mean if center == "mean" else median
    center = as_curve(center, shape, "center")
    rounded = center.astype(array.dtype) if array.dtype.kind == "f" else center
    constant = (least == most) & (least == rounded)
    center, scale = (
        np.where(constant, least, center),
        np.where(constant, 0, as_curve(scale, shape, "scale")),
    )
    maxima = _maxima(chunks, center, scale)
    critical = quantile(maxima, request.levels)
    limits = np.array([[center + sign * value * scale for value in critical] for sign in (-1, 1)])
    for i, value in enumerate(critical):
        # Rounding must not leave out the curves that set the limit.
        edge = array[np.flatnonzero((maxima <= value) & (maxima >= value * (1 - 1e-12)))]
        low, high = compute([edge.min(axis=0), edge.max(axis=0)])
        limits[:, i] = np.minimum(limits[0, i], low), np.maximum(limits[1, i], high)
    one_sided = (request.levels, "upper", None, "raise", None)
    return request.band(
        "simultaneous",
        limits.ravel(),
        shape,
        _core.band_ranks(one_sided, chunks.rows)[1],
        method="max_deviation",
        center=kept(center.ravel(), shape),
        n=chunks.rows,
        n_omitted=whole.rows - chunks.rows,
        critical_value=kept(critical, request.level_shape),
        max_deviations=frozen(maxima),
        scale=kept(scale.ravel(), shape),
    )
