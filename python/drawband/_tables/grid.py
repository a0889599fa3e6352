"""A table that has every combination of its keys exactly once, and so is an array."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._inputs.labels import Labels, Named
from .._types import Array
from .columns import Column, Keys


class Grid(NamedTuple):
    """The values with an axis for each key, in the order of `Keys.all`."""

    values: Array
    levels: Keys
    """For each key, a row for each position along its axis."""
    orders: list[Array | None]
    """For each axis, its positions from the lowest level to the highest, unless they come so."""

    @classmethod
    def nested(cls, keys: Keys, value: Column, axes: list[_core.Nested]) -> Grid | None:
        """The grid of rows that come in nested order. It is the value column itself."""
        columns = zip(keys.all, axes, strict=True)
        levels = [key.take(slice(0, it.len * it.stride, it.stride)) for key, it in columns]
        if keys.time and not are_distinct(levels[-1]):
            return None
        flat = value.labels()
        strides = [axis.stride * flat.itemsize for axis in axes]
        values: Array = np.ndarray([axis.len for axis in axes], flat.dtype, flat, 0, strides)
        return cls(values, keys.replaced(levels), [axis.order for axis in axes])

    @classmethod
    def scattered(cls, keys: Keys, value: Column) -> Grid | None:
        """The grid of rows in any order, if they make one."""
        if (found := _core.scatter(keys.all, as_doubles(value))) is None:
            return None
        levels = [key.take(rows) for key, rows in zip(keys.all, found[1], strict=True)]
        if keys.time and not are_distinct(levels[-1]):
            return None
        values = from_doubles(found[0], value).reshape([level.rows for level in levels])
        return cls(values, keys.replaced(levels), [None] * len(levels))

    def sorted(self, axes: Iterable[int] | None = None) -> Grid:
        """The grid with its levels in order, along some axes or all. That may take a copy."""
        values, levels, orders = self.values, self.levels.all, list(self.orders)
        for axis in range(values.ndim) if axes is None else axes:
            if (order := orders[axis]) is not None:
                values, levels[axis] = values.take(order, axis), levels[axis].take(order)
                orders[axis] = None
        return self if values is self.values else Grid(values, self.levels.replaced(levels), orders)

    def named(self) -> Named:
        """The array as the binder takes it: draws, subjects, groups and then time."""
        keys, groups = self.levels, len(self.levels.by)
        ids = self.values.ndim - len(keys.time)
        values = self.values
        if groups:
            values = values.transpose(*range(groups, ids), *range(groups), *range(ids, values.ndim))
        coords: dict[str, Any] = {}
        dims, levels = keys.dims(), {}
        for dim, columns in dims.items():
            if len(columns) == 1:
                coords[dim] = ((dim,), columns[0].labels())
                continue
            # Several columns make one dimension, as a MultiIndex does.
            levels[dim] = tuple([f"{it.name}{'_' * (it.name in dims)}" for it in columns])
            mesh = np.meshgrid(*[it.labels() for it in columns], indexing="ij")
            coords |= {
                name: ((dim,), it.ravel()) for name, it in zip(levels[dim], mesh, strict=True)
            }
        if keys.time:
            coords["time"] = (("time",), coords["time"][1].astype(np.float64, copy=False))
        if levels:
            values = values.reshape([math.prod(it.rows for it in own) for own in dims.values()])
        labels = Labels._make(dims=tuple(dims), coords=coords, levels=levels, as_xarray=False)
        return Named._make(values=values, labels=labels)

    def columns(self, name: Any) -> tuple[Keys, Column]:
        """The keys and the values of every row, in order."""
        grid = self.sorted()
        mesh = np.meshgrid(*[level.stored() for level in grid.levels.all], indexing="ij")
        keys = [level.holding(it.ravel()) for level, it in zip(grid.levels.all, mesh, strict=True)]
        return grid.levels.replaced(keys), Column(name, [grid.values.ravel()])


def are_distinct(times: Column) -> bool:
    """Whether no two of the times differ by rounding alone."""
    return len(_core.distinct_times(times.chunks)[0]) == times.rows


def as_doubles(value: Column) -> list[Array]:
    """Chunks that the core can move as float64 and lose nothing: wide integers go as their bits."""
    return [it.view(np.float64) if it.itemsize == 8 else it for it in value.chunks]


def from_doubles(moved: Array, value: Column) -> Array:
    dtype = value.chunks[0].dtype
    return value.holding(moved.view(dtype) if dtype.itemsize == 8 else moved.astype(dtype)).labels()
