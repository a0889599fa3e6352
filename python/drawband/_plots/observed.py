"""Observations as points over a band, each with the series that it belongs to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._inputs.align import Fitted, together
from .._inputs.arguments import as_hours
from .._inputs.containers import is_bare, read
from .._inputs.convert import as_floats
from .._inputs.labels import Named, text
from .._types import Array
from .dimensions import Dimension
from .sheet import Series


@dataclass
class Points:
    x: Array
    y: Array
    places: dict[int, Array]
    """For those of the band's axes that the points have labels for, the position of each."""

    @classmethod
    def of(cls, observed: Any, dims: Sequence[Dimension], x: int) -> Points:
        """From a pair of times and values, or from values that have the band's coordinates."""
        if given := read(observed):
            return cls._of_labelled(given, dims, x)
        if not isinstance(observed, tuple | list) or len(observed) != 2:
            raise TypeError(
                "observed must be a pair of times and values, or a DataArray or Series whose "
                f"labels include {dims[x].name!r}"
            )
        times, values = observed
        if read(times) and read(values):
            matched, _ = together({"values": values, "times": times})
            times, values = matched["times"], matched["values"]
        times, values = np.asarray(as_hours(times)), as_floats(values, "observed")
        try:
            times, values = np.broadcast_arrays(times, values)
        except ValueError:
            raise ValueError(
                f"observed has times of shape {times.shape} and values of shape {values.shape}"
            ) from None
        return cls(_on_axis(times.ravel(), dims[x]), values.ravel(), {})

    @classmethod
    def _of_labelled(cls, given: Named, dims: Sequence[Dimension], x: int) -> Points:
        labels, values = given.labels, as_floats(given.values, "observed")
        names = {name.lower(): name for name in labels.coords}
        last = labels.dims[-1]
        if last in labels.unnamed and last in labels.coords and not is_bare(labels, last):
            names.setdefault(dims[x].name.lower(), last)
        found = {}
        for axis, dim in enumerate(dims):
            if name := names.get(dim.name.lower()):
                own = Fitted(np.asarray(as_hours(labels.values(name))), labels.coords[name][0])
                found[axis] = np.broadcast_to(own.laid_out(labels.dims), values.shape).ravel()
        if x not in found:
            raise ValueError(f"observed has no coordinate {dims[x].name!r}; pass (times, values)")
        times = _on_axis(found.pop(x), dims[x])
        places = {axis: _among(keys, dims[axis]) for axis, keys in found.items()}
        return cls(times, values.ravel(), places)

    def of_series(self, series: Series) -> Array:
        """Which points have the labels of a series, as far as they have labels."""
        wanted = np.ones(len(self.x), bool)
        for axis, places in self.places.items():
            wanted &= places == series.place[axis]
        return wanted


def _on_axis(keys: Array, dim: Dimension) -> Array:
    return _among(keys, dim) if dim.positions is None else keys


def _among(keys: Array, dim: Dimension) -> Array:
    known = dim.texts if dim.positions is None else map(text, dim.positions)
    places = {name: at for at, name in enumerate(known)}
    try:
        return np.array([places[text(key)] for key in keys], int)
    except KeyError as missing:
        raise ValueError(
            f"observed has {dim.name} = {missing.args[0]}, which the band lacks; select from it"
        ) from None
