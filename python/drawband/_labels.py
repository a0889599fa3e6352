"""The names and coordinates of a result's axes, and the tables made from them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._extras import require
from ._stored import Record
from ._types import Array, Shape, Value


class Labels(Record):
    """Held as plain arrays, so that a stored result does not depend on a version of xarray."""

    dims: tuple[str, ...]
    coords: dict[str, tuple[tuple[str, ...], Array]]

    def wrap(self, values: Value) -> Value:
        """The values as a DataArray over the last of the dimensions."""
        if not isinstance(values, np.ndarray) or not values.ndim:
            return values
        dims = self.dims[len(self.dims) - values.ndim :]
        coords = {name: coord for name, coord in self.coords.items() if set(coord[0]) <= set(dims)}
        return require("xarray").DataArray(values, coords, dims)

    def arrange(self, values: Any, own: int) -> tuple[Any, Shape] | None:
        """A DataArray with the last `own` dimensions moved last, and its other axes."""
        dims = self.dims[len(self.dims) - own :]
        if not set(dims) <= set(getattr(values, "dims", ())) or not hasattr(values, "coords"):
            return None
        for dim in dims:
            if (
                dim in self.coords
                and dim in values.coords
                and not np.array_equal(values[dim], self.coords[dim][1])
            ):
                raise ValueError(f"the {dim!r} coordinate differs from that of the band")
        return values.transpose(..., *dims).values, tuple(range(values.ndim - own))


class Labelled:
    """A field of a result, which is a DataArray if the result has labels."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, result: Any, owner: type) -> Value:
        if result is None:
            return self
        values = result.__dict__[self.name]
        return values if result.labels is None else result.labels.wrap(values)

    def __set__(self, result: Any, value: Any) -> None:
        raise AttributeError(self.name)


def to_frame(
    columns: Mapping[str, Value],
    shape: Shape,
    labels: Labels | None,
    named: Mapping[int, tuple[str, Any]],
    backend: str,
) -> Any:
    """One row for each cell of `shape`. `named` gives some axes a name and values."""
    table = {}
    for axis, positions in enumerate(np.indices(shape, sparse=True)):
        name, values = f"axis_{axis}", np.arange(shape[axis])
        if labels is not None:
            name = labels.dims[axis]
            values = labels.coords.get(name, ((), values))[1]
        if axis in named and (labels is None or name not in labels.coords):
            name, values = named[axis]
        table[name + "_" * (name in columns)] = np.asarray(values)[positions]
    table |= {name: np.asarray(values) for name, values in columns.items() if values is not None}
    flat = {name: np.broadcast_to(values, shape).flatten() for name, values in table.items()}
    require(backend)
    return require("narwhals").from_dict(flat, backend=backend).to_native()
