"""Turns results into the plain arrays and names that `_plots` draws."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._inputs.align import Space
from .._inputs.containers import read
from .._inputs.convert import as_floats
from .._inputs.labels import Labels
from .._plots.attainment import plot_attainment
from .._plots.bands import Picture
from .._plots.dimensions import (
    Caption,
    Dimension,
    best_for_x,
    dimensions,
    find,
    subject_of,
    title_of,
)
from .._plots.forest import Intervals
from .._plots.sheet import Request
from .._types import Array
from .report import percent
from .result import Result

ATTAINMENT = "Probability of target attainment"


def band_picture(band: Result, axes: Labels, names: Sequence[str], x: str | None) -> Picture:
    """`axes` are those of one curve, and there is a name for each level."""
    levels, times, center = (band._raw(name) for name in ("level", "times", "center"))
    shape = band._shape[np.ndim(levels) :]
    if not shape:
        raise ValueError("this band is of a single value, so there is no curve to plot")
    dims = dimensions(axes, shape)
    if times is not None:
        name, title = (dims[-1].name, dims[-1].title) if dims[-1].title else ("time", "Time")
        dims[-1] = Dimension.numeric(name, title, times)
    if axes.time_unit and not (title := dims[-1].title or "").endswith("(h)"):
        dims[-1].title = f"{title} (h)"
    widest_first = np.argsort(-np.ravel(levels))
    lower, upper = (
        np.reshape(band._raw(name), (-1, *shape))[widest_first].astype(float)
        for name in ("lower", "upper")
    )
    center = np.broadcast_to(np.nan if center is None else center, shape)
    intervals = Intervals([names[at] for at in widest_first], lower, upper, center)
    quantity = title_of(axes.name or "Value", axes.attrs)
    caption = Caption(dims, subject_of(band.labels, band._raw("label")), quantity)
    along = best_for_x(dims, len(dims) - 1) if x is None else find(dims, x, "x")
    return Picture(caption, along, intervals, band._raw("side"))


def varying_limit(limits: Sequence[Any], shape: Sequence[int], axis: int) -> Array | None:
    """The first of the limits that varies along an axis, in the shape of the result."""
    for limit in limits:
        if np.ndim(limit):
            spread = np.broadcast_to(limit, shape)
            if np.any(spread != spread.take([0], axis)):
                return spread
    return None


def plot_probability(
    result: Result,
    limits: Sequence[Any],
    interval: tuple[Array, Array],
    level: float,
    x: Any,
    request: Request,
    goal: float | None,
    frequencies: Any,
) -> Any:
    shape, axes = result._shape, result._axes()
    if not shape:
        raise ValueError("this result is a single probability, so there is nothing to plot it over")
    dims = dimensions(axes, shape)
    for axis, dim in enumerate(dims):
        if not dim.labelled and (limit := varying_limit(limits, shape, axis)) is not None:
            along = np.moveaxis(limit, axis, 0).reshape(len(dim), -1)
            if np.all(along == along[:, :1]):
                dims[axis] = Dimension.numeric(dim.name, dim.title or "Limit", along[:, 0])
    if x is None or isinstance(x, str):
        first = best_for_x(dims, 0) if x is None else find(dims, x, "x")
    else:
        first = _take_x(x, dims, Space(axes, shape, "the result"))
    caption = Caption(dims, subject_of(result.labels, result._raw("label")), ATTAINMENT)
    low, high = (np.asarray(end)[np.newaxis] for end in interval)
    intervals = Intervals([f"{percent(level)} interval"], low, high, result._raw("estimate"))
    return plot_attainment(caption, first, intervals, request, goal, frequencies)


def _take_x(x: Any, dims: list[Dimension], space: Space) -> int:
    """Gives one of `dims` the positions in `x`, and returns its axis."""
    axis, title, names = 0, dims[0].title or "Dose or MIC", space.labels.dims
    if (given := read(x)) and len(given.shape) == 1:
        name = given.labels.name or getattr(x, "name", None)
        if space.labelled(x, names) and any(dim.labelled for dim in dims):
            fitted = space.match("x", given, names)
            axis, x = names.index(fitted.dims[0]), fitted.values
        title = title if name is None else title_of(name, given.labels.attrs)
    values = as_floats(x, "x").ravel()
    if len(values) != len(dims[axis]):
        raise ValueError(f"x has {len(values)} values, but the first axis has {len(dims[axis])}")
    title = "Dose or MIC" if title == "Limit" else title
    dims[axis] = Dimension.numeric(dims[axis].name, title, values)
    return axis
