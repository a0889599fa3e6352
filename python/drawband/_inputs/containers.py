"""Reads the labels of xarray and pandas objects. Neither is imported until a user has."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from .._stored import same
from .labels import Labels, Named

# Types that can have no labels, and that no backend needs to see.
PLAIN = frozenset((np.ndarray, float, int, str, bool, type(None), tuple, list, range))


def is_a(value: object, module: str, *names: str) -> bool:
    """Whether the value is of one of a module's classes, or of a subclass."""
    if (loaded := sys.modules.get(module)) is not None:
        for name in names:
            if isinstance(value, getattr(loaded, name, ())):
                return True
    return False


def is_chunked(value: object) -> bool:
    return hasattr(type(value), "__dask_graph__") and hasattr(value, "numblocks")


def read(value: Any) -> Named | None:
    """The labels of a value that has some, with its values not yet converted."""
    if type(value) in PLAIN:
        return None
    if isinstance(value, Named):
        return value
    if hasattr(type(value), "_as_named"):
        table: Named = value._as_named()
        return table
    if is_a(value, "xarray", "DataArray", "Variable"):
        return _read_xarray(value)
    return _read_pandas(value) if is_a(value, "pandas", "Series", "DataFrame") else None


def _read_xarray(array: Any) -> Named:
    coords, levels = {}, {}
    for name, variable in (array.coords.variables if hasattr(array, "coords") else {}).items():
        is_index = variable.dims == (name,) and variable.dtype == object
        if is_index and is_a(index := variable.to_index(), "pandas", "MultiIndex"):
            levels[str(name)] = tuple(map(str, index.names))
        else:
            coords[str(name)] = (tuple(map(str, variable.dims)), variable)
    labels = Labels._make(
        dims=tuple(map(str, array.dims)),
        coords=coords,
        levels=levels,
        name=getattr(array, "name", None),
        attrs=array.attrs,
    )
    return Named._make(values=array.data, labels=labels)


def _read_pandas(table: Any) -> Named:
    dims, coords, levels, unnamed = [], {}, {}, []
    for index, default in zip(table.axes, ("index", "column"), strict=False):
        dim = default if index.name is None or str(index.name) in dims else str(index.name)
        dims.append(dim)
        unnamed += [dim] * (dim != str(index.name))
        if index.nlevels == 1:
            coords[dim] = ((dim,), index)
            continue
        names = [f"{dim}_{at}" if it is None else str(it) for at, it in enumerate(index.names)]
        levels[dim] = tuple(names)
        coords |= {name: ((dim,), index.get_level_values(at)) for at, name in enumerate(names)}
    labels = Labels._make(
        dims=tuple(dims), coords=coords, levels=levels, unnamed=tuple(unnamed), as_xarray=False
    )
    return Named._make(values=table, labels=labels)


def is_numbered(labels: Labels, dim: str) -> bool:
    """Whether a dimension's labels say no more than its positions do."""
    if dim not in labels.coords:
        return dim not in labels.levels
    values = labels.coords[dim][1]
    if is_a(values, "pandas", "RangeIndex"):
        return bool(values.start == 0 and values.step == 1)
    return values.dtype.kind in "iu" and np.array_equal(values, np.arange(len(values)))


def is_bare(labels: Labels, dim: str) -> bool:
    """Whether a dimension has neither a name nor labels."""
    return dim in labels.unnamed and is_numbered(labels, dim)


def require_alike(items: Iterable[object], name: str) -> None:
    """Items of a list are joined by position, which is only right if their labels agree."""
    found = [it.labels for it in map(read, items) if it]
    keys = [{dim: labels.keys(dim) for dim in labels.dims} for labels in found]
    if not all(list(it) == list(keys[0]) and same(it, keys[0]) for it in keys[1:]):
        raise ValueError(f"the items of {name} differ in their labels; join them with concat first")
