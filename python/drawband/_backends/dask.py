"""Runs a statistic on a Dask array strip by strip, and joins what the strips give."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import _core
from .._inputs.bind import Bound
from .._inputs.chunks import Chunks
from .._results.result import Result
from .._stored import frozen
from .._types import Array
from .._warnings import Caution, held, warn


def by_columns(function: Callable[..., Any], bound: Bound) -> Any:
    """Each strip has the whole of every reduced dimension. Errors and warnings are as in memory."""
    chunks = Chunks(bound.values, bound.name)
    chunks.axes = tuple([bound.order.index(dim) for dim in bound.reduced])
    if not chunks.size:
        return function(np.empty(chunks.shape, chunks.array.dtype), **bound.plain_arguments())
    sides = [_slices(sizes) for sizes in chunks.sizes(True)]
    places, jobs = [], []
    for strip in itertools.product(*(side.items() for side in sides)):
        places.append(place := {dim: it[1] for dim, it in zip(bound.order, strip, strict=True)})
        cut = {dim: at for dim, at in place.items() if at.stop - at.start < bound.space.sizes[dim]}
        step = functools.partial(_on_strip, function, bound.plain_arguments(cut))
        jobs.append((operator.itemgetter(0), [([it[0] for it in strip], step)]))
    pieces, cautions = zip(*chunks.compute(True, jobs), strict=True)
    for caution in sorted(set(itertools.chain(*cautions)), key=operator.itemgetter(0)):
        warn(*caution)
    if failed := [
        it for it in zip(pieces, places, strict=True) if isinstance(it[0], _core.DrawsError)
    ]:
        raise _one_error(bound, failed)
    counts = {dim: len(side) for dim, side in zip(bound.order, sides, strict=True) if len(side) > 1}
    if not isinstance(pieces[0], Result):
        return _joined(pieces, bound.result_dims, counts)
    fields = {}
    for name in pieces[0]._cell_fields():
        # A limit that is the same along a dimension is kept once, as it was given.
        given = bound.fitted.get(name)
        parts = [piece._raw(name) for piece in pieces]
        same = [
            dim
            for dim in counts
            if not isinstance(parts[0], np.ndarray) or (given and not given.varies(dim))
        ]
        fields[name] = frozen(_joined(parts, bound.result_dims, counts, same))
    return pieces[0]._with(**fields)


def _slices(sizes: Sequence[int]) -> dict[int, slice]:
    ends = itertools.accumulate(sizes)
    return {
        at: slice(end - size, end)
        for at, (size, end) in enumerate(zip(sizes, ends, strict=True))
        if size
    }


def _on_strip(
    function: Callable[..., Any], arguments: dict[str, Any], strip: Array
) -> tuple[Any, list[Caution]]:
    """Dask already runs one task on each core, so the core's own threads stay idle."""
    with held() as cautions:
        try:
            return _core.alone(functools.partial(function, strip, **arguments)), cautions
        except _core.DrawsError as error:
            return error, cautions


def _one_error(bound: Bound, failed: list[tuple[_core.DrawsError, dict[str, slice]]]) -> Exception:
    """The error that the whole array would give: the earliest, with the count from every strip."""
    for error, place in failed:
        error.index = [
            at + place[dim].start
            for at, dim in zip(error.index, bound.indexed(error), strict=False)
        ]

    def reduced_first(error: _core.DrawsError) -> list[int]:
        place = dict(zip(bound.indexed(error), error.index, strict=False))
        return [place.get(dim, -1) for dim in bound.reduced + bound.order]

    first = min((error for error, _ in failed), key=reduced_first)
    if first.count:
        first.count = sum(error.count for error, _ in failed if error.kind == first.kind)
        first.problem = _core.describe_values(first.count, first.kind)
    return first


def _joined(
    parts: Sequence[Any], dims: list[str], counts: dict[str, int], same: Sequence[str] = ()
) -> Any:
    """Joins parts that come in C order, `counts` along each dimension, unless it is the `same`."""
    for dim, count in reversed(counts.items()):
        groups = [parts[at : at + count] for at in range(0, len(parts), count)]
        axis = dims.index(dim) - len(dims)
        parts = [group[0] if dim in same else np.concatenate(group, axis) for group in groups]
    return parts[0]
