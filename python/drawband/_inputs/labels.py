"""The names and coordinates of an array's axes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._extras import require
from .._stored import Record, frozen
from .._types import Array, Shape

# The coordinate that says which cells a table has, where its groups differ in them.
PRESENT = "in_table"
_NOTHING: Mapping[str, Any] = {}


class Labels(Record):
    """The labels of some axes.

    While a call is bound, coordinates are the user's own objects. A result keeps `only` copies, as
    plain arrays, so that what is stored does not depend on a version of xarray or pandas.
    """

    dims: tuple[str, ...]
    coords: dict[str, tuple[tuple[str, ...], Any]]
    """The dimensions and values of each coordinate."""
    unnamed: tuple[str, ...] = ()
    """The dimensions whose names drawband made up."""
    passed: tuple[str, ...] = ()
    """The dimensions in the order that the caller had them, if that was another."""
    levels: Mapping[str, tuple[str, ...]] = _NOTHING
    """The coordinates that make up each MultiIndex."""
    zones: Mapping[str, Any] = _NOTHING
    """The time zones of coordinates, whose values are held in UTC."""
    coord_attrs: Mapping[str, Mapping[Any, Any]] = _NOTHING
    name: Any = None
    attrs: Mapping[Any, Any] = _NOTHING
    time_unit: str | None = None
    """"h" if durations were read as hours."""
    as_xarray: bool = True
    """Whether values with these labels are given as DataArrays."""

    @classmethod
    def none(cls, ndim: int) -> Labels:
        """The labels of a plain array."""
        dims = tuple([f"axis_{axis}" for axis in range(ndim)])
        return cls._make(dims=dims, coords={}, unnamed=dims, as_xarray=False)

    def index(self, dim: str) -> Any:
        """The labels along a dimension as a pandas Index, or None."""
        if dim not in self.coords and dim not in self.levels:
            return None
        pandas = require("pandas")
        if dim in self.levels:
            names = self.levels[dim]
            return pandas.MultiIndex.from_arrays([self.index(it) for it in names], names=names)
        values = self.coords[dim][1]
        index = pandas.Index(getattr(values, "data", values) if hasattr(values, "dims") else values)
        return index.tz_localize("UTC").tz_convert(self.zones[dim]) if dim in self.zones else index

    def values(self, name: str) -> Array:
        """A coordinate as an array, with any time zone."""
        values, zone = self._plain(name)
        if zone is None:
            return values
        moments = require("pandas").DatetimeIndex(values.ravel(), tz="UTC")
        return np.reshape(moments.tz_convert(zone).to_pydatetime(), values.shape)

    def _plain(self, name: str) -> tuple[Array, Any]:
        """A coordinate in NumPy's own types, which hold UTC, and its time zone."""
        values = self.coords[name][1]
        if type(values) is np.ndarray:
            return values, self.zones.get(name)
        if zone := getattr(values.dtype, "tz", None):
            return self.index(name).tz_convert(None).to_numpy(), zone
        # An xarray index gives up its values twice as fast by way of pandas.
        is_index = type(values).__name__ == "IndexVariable" and values.dtype.kind in "iuf"
        return (values.to_index().to_numpy(values.dtype) if is_index else np.asarray(values)), None

    def keys(self, dim: str) -> dict[str, Array]:
        """The coordinates that tell the positions along a dimension apart, if it has any."""
        names = self.levels.get(dim, (dim,))
        return {name: self.values(name) for name in names if name in self.coords}

    def where(self, dims: Sequence[str], index: Sequence[int]) -> str:
        """A position in words, such as "regimen=high, time=4"."""
        parts: list[tuple[str, object]] = []
        for dim, at in zip(dims, index, strict=True):
            keys = {name: values[at] for name, values in self.keys(dim).items()}
            parts += (keys or ({} if dim in self.unnamed else {dim: at})).items()
        return ", ".join(f"{name}={text(value)}" for name, value in parts)

    def only(self, dims: Sequence[str], **changes: Any) -> Labels:
        """A copy with only these dimensions, in this order."""
        coords, zones, attrs, wanted = {}, {}, {}, set(dims)
        for name, (over, values) in self.coords.items():
            if wanted.issuperset(over):
                plain, zone = self._plain(name)
                if zone is not None:
                    zones[name] = zone
                if found := getattr(values, "attrs", None) or self.coord_attrs.get(name):
                    attrs[name] = dict(found)
                coords[name] = (over, frozen(plain.copy()))
        passed = tuple([dim for dim in self.passed or self.dims if dim in wanted])
        in_order = passed == tuple([dim for dim in dims if dim in passed])
        fields = {
            "dims": tuple(dims),
            "coords": coords,
            "unnamed": tuple([dim for dim in self.unnamed if dim in wanted]),
            "passed": () if in_order else passed,
            "levels": {dim: names for dim, names in self.levels.items() if dim in wanted},
            "zones": zones,
            "coord_attrs": attrs,
            "attrs": dict(self.attrs),
        }
        return self._with(**fields | changes)

    def take(self, positions: Sequence[Array]) -> Labels:
        """The labels of some positions along each dimension. A single one drops its dimension."""
        wanted = dict(zip(self.dims, positions, strict=True))
        coords = {
            name: (
                tuple(dim for dim in over if wanted[dim].ndim),
                take(values, [wanted[d] for d in over]),
            )
            for name, (over, values) in self.coords.items()
        }
        return self._with(coords=coords).only([dim for dim in self.dims if wanted[dim].ndim])

    def wrap(self, values: Any, in_units: bool = False) -> Any:
        """The values as a DataArray over the last dimensions, if they came from xarray.

        The data's own attributes, such as its units, go only with values that are `in_units`.
        """
        if not (self.as_xarray and isinstance(values, np.ndarray) and values.ndim):
            return values
        xarray, dims = require("xarray"), self.dims[len(self.dims) - values.ndim :]
        stacked = {dim: self.index(dim) for dim in dims if dim in self.levels}
        coords = {
            name: (over, self._zoned(name), self.coord_attrs.get(name))
            for name, (over, _) in self.coords.items()
            if set(over) <= set(dims)
        }
        attrs = dict(self.attrs) if in_units else {}
        attrs |= {"time_unit": self.time_unit} if self.time_unit else {}
        array = xarray.DataArray(values, coords, dims, self.name, attrs)
        for dim, index in stacked.items():
            array = array.assign_coords(xarray.Coordinates.from_pandas_multiindex(index, dim))
        return array

    def _zoned(self, name: str) -> Any:
        over, values = self.coords[name]
        return self.index(name) if name in self.zones and len(over) == 1 else values


class Named(Record):
    """An array with labels, whichever library it came from."""

    values: Any
    labels: Labels

    @property
    def shape(self) -> Shape:
        return tuple(self.values.shape)


def take(values: Array, positions: Sequence[Array]) -> Array:
    """Some positions along each of the first axes. An axis of length 1 stands for any length."""
    for axis, wanted in reversed(list(enumerate(positions))):
        if values.shape[axis] > 1 or not wanted.ndim or len(wanted) == 1:
            values = np.asarray(values.take(wanted % values.shape[axis], axis), values.dtype)
        elif not wanted.any():
            values = values.repeat(len(wanted), axis)
    return values


def text(label: object) -> str:
    """A label or a value as it is printed."""
    if isinstance(label, np.timedelta64):
        return f"{label / np.timedelta64(1, 'h'):.5g} h"
    if isinstance(label, np.datetime64):
        return str(np.datetime_as_string(label, "auto"))
    return f"{label:.10g}" if isinstance(label, float | np.floating) else str(label)
