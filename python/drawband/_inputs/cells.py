"""Arguments for something that already has cells: a result, or an accumulator with some draws."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._stored import same
from .._types import Axis, Shape
from .align import Fitted, Space
from .arguments import as_hours
from .containers import is_bare, read
from .convert import as_array
from .dimensions import called, find_draws
from .draws import normal_axes
from .labels import Labels, Named


def draws_of_cells(
    cells: Space, value: Any, axis: Any, name: str, *, single: bool = False
) -> tuple[Any, Axis]:
    """Draws with their other axes in the order of `cells`, and the axes that hold them.

    A `single` draw has no such axes.
    """
    dims = cells.labels.dims
    if (given := read(value)) and not all(is_bare(given.labels, it) for it in given.labels.dims):
        draws = [] if single else _draws_in(given.labels, axis, dims)
        fitted = cells.match(name, given, dims, own=draws)
        if missing := [dim for dim in dims if dim not in fitted.dims]:
            raise ValueError(f"{name} has no dimension {missing[0]!r}, but {cells.owner} has")
    else:
        values, passed = as_array(value, name), cells.as_passed(dims)
        if list(dims) == passed:
            return values, axis
        axes = () if single else normal_axes(axis, values.ndim)
        shape = tuple([size for at, size in enumerate(values.shape) if at not in axes])
        if shape != cells.shape(passed):
            return values, axis
        draws, rest = [f"draws {at}" for at in axes], iter(passed)
        fitted = Fitted(
            values, tuple(f"draws {at}" if at in axes else next(rest) for at in range(values.ndim))
        )
    return fitted.laid_out([*draws, *dims]), tuple(range(len(draws)))


def _draws_in(labels: Labels, axis: Axis, cells: tuple[str, ...] = ()) -> list[str]:
    """An `axis` of 0 is the default, so names come before it."""
    if axis == 0 and cells and set(cells) < set(labels.dims) - set(labels.unnamed):
        return find_draws(labels, [dim for dim in labels.dims if dim not in cells])
    by_name = axis == 0 and called(labels, "chain", "draw", "sample")
    if axis == 0 and not by_name and labels.dims[0] in called(labels, "time") and labels.dims[1:]:
        return find_draws(labels)
    return find_draws(labels, axis=None if by_name else axis)


def next_chunk(
    chunk: Any, axis: Axis, labels: Labels | None, shape: Shape | None, name: str = "chunk"
) -> tuple[Any, Axis, Labels | None]:
    """A chunk of a stream in the order of those so far, its draw axes, and the stream's labels.

    `shape` is that of each draw so far, and None for the first chunk, which sets the labels.
    """
    given = read(chunk)
    if shape is None and given and given.shape:
        draws = _draws_in(given.labels, axis)
        cells = [dim for dim in given.labels.dims if dim not in draws]
        fitted = Fitted(as_array(given.values, name), given.labels.dims)
        labels = Space(given.labels, given.shape).result_labels(cells)
        return fitted.laid_out(draws + cells), tuple(range(len(draws))), labels
    if shape is None or not given or not (shape or given.labels.dims[1:]):
        return chunk, axis, labels
    space = Space(labels or Labels.none(len(shape)), shape, "the chunks so far")
    return *draws_of_cells(space, chunk, axis, name), labels


def as_draws(values: Any, labels: Labels | None) -> Any:
    """Draws on a first axis, with the labels of their cells if those have any."""
    if labels is None:
        return values
    whole = labels._with(dims=("draws ", *labels.dims), unnamed=("draws ", *labels.unnamed))
    return Named._make(values=values, labels=whole)


def merged_labels(labels: list[Labels | None]) -> Labels | None:
    """The labels of streams that are merged, which is done by position."""
    keys = [it and (it.dims, {dim: it.keys(dim) for dim in it.dims}) for it in labels]
    if not all(same(it or ((), {}), keys[0] or ((), {})) for it in keys):
        raise ValueError(
            "cannot merge draws that differ in their labels, or in the order of them; give both "
            "their first chunk in the same order"
        )
    return labels[0] if labels else None


def kept(value: Any, name: str) -> Named | None:
    """A copy that can be stored of an argument, if it has labels."""
    if (given := read(value)) is None or not given.shape:
        return None
    values = np.array(as_array(as_hours(given.values), name))
    return Named._make(values=values, labels=given.labels.only(given.labels.dims))
