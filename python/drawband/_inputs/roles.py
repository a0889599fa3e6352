"""What an argument is to the data, which decides how it is aligned and how it is cut."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .align import Fitted, Space, paired
from .arguments import as_curve, as_hours, as_parents, per_draw, per_value
from .containers import is_bare, read
from .convert import as_array
from .dimensions import Dims, called


class Call:
    """One call as it is being bound: its arguments, and the dimensions of each kind."""

    def __init__(
        self, space: Space, dims: Mapping[Dims, list[str]], arguments: dict[str, Any]
    ) -> None:
        self.space, self.dims, self.arguments = space, dims, arguments
        self.order = [dim for names in dims.values() for dim in names]
        self.cells = dims[Dims.OTHERS] + dims[Dims.TIME] * bool(dims[Dims.DRAWS])
        """The dimensions of one draw or, where there are no draws, all but time."""
        self.fitted: dict[str, Fitted] = {}
        self.leading: list[str] = []
        self.trailing: list[str] = []
        self.along: str | None = None
        """A dimension that an argument picked."""
        self.also_reduced: list[str] = []

    def hours(self, values: Any) -> Any:
        """Durations as hours, and anything else as it is."""
        hours = as_hours(values)
        if hours is not values:
            self.space.labels = self.space.labels._with(time_unit="h")
        return hours


class Role:
    """By default an argument is passed on as it is."""

    def bind(self, call: Call, name: str) -> None:
        """Puts the argument among `call.fitted` if it varies over dimensions, or replaces it."""

    def lay_out(self, call: Call, fitted: Fitted) -> Any:
        """What the statistic gets for an argument that was fitted."""
        return fitted.laid_out(call.space.added + call.cells)


@dataclass(frozen=True)
class Limit(Role):
    """Broadcasts against one draw and its `partners`, and may add dimensions to the result."""

    partners: tuple[str, ...] = ()

    def bind(self, call: Call, name: str) -> None:
        if name not in call.fitted:
            given = {it: call.arguments.get(it) for it in self.partners or (name,)}
            call.fitted |= call.space.fit(given, call.cells, "one draw")


class _Varying(Role):
    """Varies over some of the data's own dimensions."""

    def scope(self, call: Call) -> list[str]:
        raise NotImplementedError

    def plain(self, call: Call, name: str, dims: list[str]) -> Any:
        """The argument with an axis for each of `dims`, which are in the caller's order."""
        raise NotImplementedError

    def bind(self, call: Call, name: str) -> None:
        value, space, scope = call.arguments.get(name), call.space, self.scope(call)
        if given := space.labelled(value, scope):
            call.fitted[name] = space.match(name, given, scope)
        elif value is not None and not isinstance(value, str | float | int):
            dims = space.as_passed(scope)
            try:
                call.fitted[name] = Fitted(self.plain(call, name, dims), tuple(dims))
            except ValueError as error:
                if all(is_bare(space.labels, dim) for dim in dims):
                    raise
                raise ValueError(f"{error} (without labels it follows {tuple(dims)})") from None

    def lay_out(self, call: Call, fitted: Fitted) -> Any:
        return fitted.laid_out(self.scope(call), every_axis=True)


class PerCell(_Varying):
    """One value for each value of a draw, or the name of a statistic."""

    def scope(self, call: Call) -> list[str]:
        return call.cells

    def plain(self, call: Call, name: str, dims: list[str]) -> Any:
        return as_curve(call.arguments[name], call.space.shape(dims), name)


class PerDraw(_Varying):
    """One value for each draw."""

    def scope(self, call: Call) -> list[str]:
        return call.dims[Dims.DRAWS]

    def plain(self, call: Call, name: str, dims: list[str]) -> Any:
        return per_draw(call.arguments[name], call.space.shape(dims), name)

    def lay_out(self, call: Call, fitted: Fitted) -> Any:
        return np.broadcast_to(super().lay_out(call, fitted), call.space.shape(self.scope(call)))


class Parents(PerDraw):
    """One label for each draw, which need not be a number."""

    def bind(self, call: Call, name: str) -> None:
        if given := read(value := call.arguments.get(name)):
            call.arguments[name] = given._with(values=as_parents(given.values))
        elif value is not None:
            call.arguments[name] = as_parents(value)
        super().bind(call, name)


class PerChain(_Varying):
    """One value of any type for each chain."""

    def scope(self, call: Call) -> list[str]:
        return call.dims[Dims.DRAWS][:1]

    def bind(self, call: Call, name: str) -> None:
        # Values without labels are in the order of the chains, even where those are stacked.
        if call.space.labelled(call.arguments.get(name), self.scope(call)):
            super().bind(call, name)


class PerValue(_Varying):
    """A number, one value for each draw, or an array with the axes of the data."""

    def scope(self, call: Call) -> list[str]:
        return call.order

    def plain(self, call: Call, name: str, dims: list[str]) -> Any:
        axes = tuple([dims.index(dim) for dim in call.dims[Dims.DRAWS]])
        return per_value(call.arguments[name], call.space.shape(dims), axes, name)


class Times(Role):
    """The time of each point, by default the coordinate of the time dimension."""

    def bind(self, call: Call, name: str) -> None:
        space, value = call.space, call.arguments.get(name)
        if not call.dims[Dims.TIME]:
            return
        (dim,) = call.dims[Dims.TIME]
        has_labels = dim in space.labels.coords and not is_bare(space.labels, dim)
        if value is None and has_labels:
            value = call.hours(space.labels.values(dim))
            value = value if value.dtype.kind in "iuf" else None
        elif given := read(value):
            given = given._with(values=call.hours(given.values))
            # Times are labels themselves, so data that has none takes them as they come.
            matched = has_labels and space.labelled(given, [dim])
            value = space.match(name, given, [dim]).values if matched else given.values
        if value is not None:
            value = as_array(call.hours(value), name)
            if dim not in space.labels.coords and value.shape == (space.sizes[dim],):
                space.label(dim, value)
        elif has_labels and not call.dims[Dims.DRAWS]:
            raise TypeError(
                f"the {dim!r} coordinate is neither numbers nor durations; pass {name}, or "
                "subtract the time of the dose from it"
            )
        call.arguments[name] = value


class CurveTimes(Times):
    """As `Times`, or each curve's own times, which broadcast against the data."""

    def bind(self, call: Call, name: str) -> None:
        space, value = call.space, call.arguments.get(name, ())
        given = read(value)
        if len(given.shape if given else np.shape(value)) < 2:
            return super().bind(call, name)
        if given := space.labelled(value, call.order):
            given = given._with(values=call.hours(given.values))
            call.fitted[name] = space.match(name, given, call.order)
        else:
            values, dims = as_array(call.hours(value), name), space.as_passed(call.order)
            sizes = zip(values.shape[::-1], space.shape(dims)[::-1], strict=False)
            if values.ndim > len(dims) or any(size not in (1, wanted) for size, wanted in sizes):
                raise ValueError(
                    f"{name} has shape {values.shape}, but the curves have {space.shape(dims)}"
                )
            call.fitted[name] = Fitted(values, tuple(dims[-values.ndim :]))

    def lay_out(self, call: Call, fitted: Fitted) -> Any:
        return fitted.laid_out(call.order)


class PerCurve(Limit):
    """As `Limit`, where its partners may be durations."""

    def bind(self, call: Call, name: str) -> None:
        for partner in self.partners:
            if given := read(value := call.arguments.get(partner)):
                if (hours := call.hours(given.values)) is not given.values:
                    call.arguments[partner] = given._with(values=hours)
            elif value is not None:
                call.arguments[partner] = call.hours(value)
        super().bind(call, name)


@dataclass(frozen=True)
class NewAxis(Role):
    """Several values give the result a first dimension of this name. With no name they are times,
    and take the place of the time dimension.
    """

    dim: str | None = None

    def bind(self, call: Call, name: str) -> None:
        value, space = call.arguments.get(name), call.space
        if value is None or type(value) in (float, str):
            return
        labels = np.array(value)
        if self.dim is None:
            call.arguments[name] = call.hours(value)
            if labels.ndim == 1:
                call.trailing, coords = call.dims[Dims.TIME], space.labels.coords.items()
                kept = {key: it for key, it in coords if call.trailing[0] not in it[0]}
                space.labels = space.labels._with(coords=kept)
                space.label(call.trailing[0], labels)
        elif labels.ndim == 1:
            call.leading += [space.add(self.dim, len(labels), labels)]
        else:
            call.leading += [
                space.add(f"axis_{at}", size, named=False) for at, size in enumerate(labels.shape)
            ]


@dataclass(frozen=True)
class Paired(Role):
    """One value for each of those in another argument, which is a flat sequence."""

    other: str

    def bind(self, call: Call, name: str) -> None:
        given = call.arguments
        given[name] = paired(given[self.other], given[name], name, self.other)


class Subjects(Role):
    """The data with one more dimension, of subjects, before that of time."""

    def bind(self, call: Call, name: str) -> None:
        if given := call.space.labelled(call.arguments.get(name), call.order):
            others = [dim for dim in given.labels.dims if dim not in call.order]
            own = called(given.labels, "subject") or others
            fitted = call.space.match(name, given, call.order, own=own)
            if len(own) != 1 or len(fitted.dims) != len(call.order) + 1:
                raise ValueError(
                    f"{name} must have the dimensions {tuple(call.order)} and one of subjects"
                )
            call.arguments[name] = fitted.laid_out([*call.order[:-1], *own, *call.order[-1:]])


LIMITS: Mapping[str, Role] = dict.fromkeys(("lower", "upper"), Limit(("lower", "upper")))
DESIGN: Mapping[str, Role] = {"weights": PerDraw(), "groups": Parents()}
