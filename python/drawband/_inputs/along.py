"""The roles of an argument that picks one of a draw's axes, and of those that refer to it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .dimensions import Dims, chosen
from .draws import Draws, normal_axis
from .labels import text
from .roles import Call, Role

_HOLDS_DRAWS = "along names an axis that holds draws; pass the one of regimens or MICs"


def cell_axis(draws: Draws, along: object) -> int:
    """Which axis of one draw is the array's axis `along`."""
    if isinstance(along, str):
        raise TypeError(f"along={along!r} names a dimension; for a plain array pass an axis")
    axis = normal_axis(along, len(draws.values.shape), "along")
    if axis in draws.axes:
        raise ValueError(_HOLDS_DRAWS)
    return axis - sum(other < axis for other in draws.axes)


@dataclass(frozen=True)
class Along(Role):
    """An axis of the data or its name. The result lacks it if the statistic `reduces` it."""

    reduces: bool = False

    def bind(self, call: Call, name: str) -> None:
        if (value := call.arguments.get(name)) is None:
            return
        labels = call.space.labels
        if isinstance(value, str):
            (call.along,) = chosen(labels, value, name)
        else:
            call.along = labels.dims[normal_axis(value, len(labels.dims), name)]
        if call.along in call.dims[Dims.DRAWS]:
            raise ValueError(_HOLDS_DRAWS)
        call.arguments[name] = call.order.index(call.along) - len(call.order)
        call.also_reduced += [call.along] * self.reduces


@dataclass(frozen=True)
class Place(Role):
    """A label of the axis that was picked, or else a position on it, or this `keyword`."""

    keyword: str

    def bind(self, call: Call, name: str) -> None:
        value = call.arguments.get(name, self.keyword)
        keys = list(call.space.labels.keys(call.along).values()) if call.along else []
        if not keys or (isinstance(value, str) and value == self.keyword):
            return
        wanted = value if isinstance(value, tuple) else (np.asarray(value)[()],)
        rows = list(zip(*keys, strict=True))
        if len(found := [at for at, row in enumerate(rows) if row == wanted]) == 1:
            call.arguments[name] = found[0]
        elif found or not isinstance(value, int | np.integer) or abs(value + 0.5) > len(rows):
            known = ", ".join(" ".join(map(text, row)) for row in rows[:8]) + ", ..." * bool(
                rows[8:]
            )
            raise ValueError(
                f"{name} {value!r} is not one of the labels of {call.along!r}: {known}"
            )


@dataclass(frozen=True)
class PerPlace(Role):
    """One value for each position on the axis that was picked, if one was."""

    otherwise: Role

    def bind(self, call: Call, name: str) -> None:
        if call.along is None:
            self.otherwise.bind(call, name)
        elif given := call.space.labelled(call.arguments.get(name), [call.along]):
            call.arguments[name] = call.space.match(name, given, [call.along]).values
