"""A Dask array as a grid of tasks: strips of columns, each cut into parts of the draws."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import dask
import numpy as np

from ... import _core
from ..._draws import normal_axes
from ..._types import Array, Axis, Shape
from ..._warnings import quiet

Arguments = dict[str, Any]
Function = Callable[..., Any]
Place = tuple[slice, ...]


class Chunks:
    def __init__(self, array: Any, axis: Axis, *, whole: bool = False) -> None:
        """With `whole`, each strip is one part that has all the draws."""
        if any(math.isnan(size) for size in array.shape):
            array = array[...].compute_chunk_sizes()
        if not array.size:
            raise ValueError(f"there are no draws: the array is empty, with shape {array.shape}")
        self.axes = axes = normal_axes(axis, array.ndim)
        kept = [i for i in range(array.ndim) if i not in axes]
        if whole and any(array.numblocks[i] > 1 for i in axes):
            limit = math.prod(array.chunksize) * array.dtype.itemsize
            wanted = {i: -1 if i in axes else "auto" for i in range(array.ndim)}
            array = array.rechunk(wanted, block_size_limit=limit)
        self.array, self.shape = array, tuple(array.shape[i] for i in kept)
        self.draw_shape: Shape = tuple(array.shape[i] for i in axes)
        self.rows = math.prod(self.draw_shape)
        ends = [[0, *itertools.accumulate(sizes)] for sizes in array.chunks]
        blocks = array.to_delayed()
        # Each strip is where its columns lie, and its parts with where each lies in the array.
        strips: dict[Shape, tuple[Place, list[tuple[Any, Place]]]] = {}
        for index in np.ndindex(blocks.shape):
            place = tuple(slice(*ends[axis][i : i + 2]) for axis, i in enumerate(index))
            if all(side.stop > side.start for side in place):
                columns = tuple(place[i] for i in kept)
                strip = strips.setdefault(tuple(index[i] for i in kept), (columns, []))
                strip[1].append((blocks[index], place))
        self.strips = list(strips.values())

    def each_part(self, task: Callable[..., Any], *per_strip: Sequence[Any]) -> list[list[Any]]:
        """Delays ``task(block, place, ...)`` for each part, with its strip's item of each list."""
        shared = [[dask.delayed(item, traverse=False) for item in items] for items in per_strip]
        return [
            [
                later(_located, task, block, place, *(items[i] for items in shared))
                for block, place in parts
            ]
            for i, (_, parts) in enumerate(self.strips)
        ]

    def cut(self, values: Any) -> list[Any]:
        """Each strip's share of something that broadcasts against one draw."""
        if np.ndim(values) == 0:
            return [values] * len(self.strips)
        values = np.asanyarray(values)
        return [values[self._within(values.shape, columns)] for columns, _ in self.strips]

    def stitch(self, pieces: Sequence[Any]) -> Array:
        """Joins one result from each strip. Its last axes are those of one draw."""
        first = np.asarray(pieces[0])
        lead = first.ndim - len(self.shape)
        sizes = [
            own if own > 1 else size
            for own, size in zip(self.shape, first.shape[lead:], strict=True)
        ]
        whole = np.empty(
            (*first.shape[:lead], *sizes), np.result_type(*{np.asarray(p).dtype for p in pieces})
        )
        for piece, (columns, _) in zip(pieces, self.strips, strict=True):
            whole[self._within(whole.shape, columns)] = piece
        return whole

    def _within(self, shape: Shape, columns: Place) -> tuple[Any, ...]:
        sides = zip(shape[::-1], self.shape[::-1], columns[::-1], strict=False)
        return (..., *[side if size == own > 1 else slice(None) for size, own, side in sides][::-1])


def later(task: Callable[..., Any], *arguments: Any) -> Any:
    return dask.delayed(_alone)(task, *arguments)


def compute(tasks: Any) -> Any:
    return dask.compute(tasks)[0]


def _alone(task: Callable[..., Any], *arguments: Any) -> Any:
    """Dask already runs one task on each core, so the core's own threads stay idle."""
    with quiet():
        return _core.alone(functools.partial(task, *arguments))


def _located(task: Callable[..., Any], block: Array, place: Place, *arguments: Any) -> Any:
    try:
        return task(block, place, *arguments)
    except ValueError as error:
        corner = tuple(side.start for side in place)
        raise ValueError(f"in the chunk that starts at {corner}: {error}") from None
