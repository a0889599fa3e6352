"""The one rule for arguments.

One that has labels is matched by them, or refused. One that has none follows the axes of the data
as the caller passed them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._types import Shape
from .arguments import broadcast_shapes
from .containers import is_bare, is_numbered, read
from .convert import as_array, as_real
from .labels import Labels, Named, text


class Fitted(NamedTuple):
    """An argument whose axes are known to be these dimensions of the data, in the same order."""

    values: Any
    dims: tuple[str, ...]

    def laid_out(self, order: Sequence[str], *, every_axis: bool = False) -> Any:
        """The values with their axes in `order`, so that they broadcast against such an array."""
        present = [dim for dim in order if dim in self.dims]
        values = self.values
        if present != list(self.dims):
            values = values.transpose(tuple([self.dims.index(dim) for dim in present]))
        wanted = order if every_axis else order[order.index(present[0]) :] if present else ()
        if len(wanted) == len(present):
            return values
        return values[tuple([slice(None) if dim in present else None for dim in wanted])]

    def taken(self, dim: str, positions: Any) -> Fitted:
        """Some positions along a dimension, unless the values do not vary over it."""
        if not self.varies(dim):
            return self
        return Fitted(self.values[(*[slice(None)] * self.dims.index(dim), positions)], self.dims)

    def at(self, places: Mapping[str, Fitted], order: Sequence[str]) -> Fitted:
        """The values at `places` along some dimensions. Those run over new ones, in `order`."""
        own = [dim for dim in self.dims if dim in places]
        others, varying = [it for it in self.dims if it not in own], list(filter(self.varies, own))
        dims = [dim for dim in order if any(dim in places[it].dims for it in varying)]
        values = self.laid_out(others + own)[
            (..., *[slice(None) if it in varying else 0 for it in own])
        ]
        index = [places[dim].laid_out(dims, every_axis=True) for dim in varying]
        return Fitted(np.asarray(values[(..., *index)]), (*others, *dims))

    def varies(self, dim: str) -> bool:
        return dim in self.dims and self.values.shape[self.dims.index(dim)] > 1


class Space:
    """The dimensions of the data, and those that its arguments have added."""

    def __init__(
        self, labels: Labels, shape: Shape, owner: str = "the data", *, by_number: bool = True
    ) -> None:
        """Unless `by_number`, pandas' default numbering is never taken for labels."""
        self.labels, self.owner = labels, owner
        self.sizes = dict(zip(labels.dims, shape, strict=True))
        self.passed = labels.passed or labels.dims
        self.added: list[str] = []
        self._is_pandas = by_number and not labels.as_xarray and bool(labels.coords)

    def shape(self, dims: Sequence[str]) -> Shape:
        return tuple([self.sizes[dim] for dim in dims])

    def as_passed(self, dims: Sequence[str]) -> list[str]:
        return sorted(dims, key=lambda dim: self.passed.index(dim) if dim in self.passed else -1)

    def labelled(self, value: object, scope: Sequence[str]) -> Named | None:
        """The value with its labels, unless they are only pandas' default numbering."""
        given = read(value)
        if given is None or not all(is_bare(given.labels, dim) for dim in given.labels.dims):
            return given
        by_number = self._is_pandas and not all(is_bare(self.labels, dim) for dim in scope)
        return given if by_number and given.labels.dims else None

    def add(self, name: str, size: int, labels: Any = None, *, named: bool = True) -> str:
        """Makes a new dimension, and returns its name, which is not one that the data uses."""
        while name in self.sizes or name in self.labels.coords:
            name += "_"
        self.sizes[name] = size
        self.labels = self.labels._with(unnamed=self.labels.unnamed + (name,) * (not named))
        if labels is not None:
            self.label(name, labels)
        return name

    def label(self, dim: str, values: Any) -> None:
        self.labels = self.labels._with(coords=self.labels.coords | {dim: ((dim,), values)})

    def follow(self, name: str, value: object, scope: Sequence[str], what: str) -> Fitted:
        """An argument without labels, which broadcasts against `scope` and may add axes."""
        values, dims = as_real(value, name), self.added + self.as_passed(scope)
        shape = broadcast_shapes(**{what: self.shape(dims)}, limits=values.shape)
        more = len(shape) - len(dims)
        for dim, size in zip(dims, shape[more:], strict=True):
            if size != self.sizes[dim] and not is_bare(self.labels, dim):
                raise ValueError(f"{name} has {size} values along {dim!r}, which has only one")
        new = [self.add(f"axis_{axis}", shape[axis], named=False) for axis in range(more)]
        self.added[:0] = new
        return Fitted(values, tuple((new + dims)[len(shape) - values.ndim :]))

    def match(
        self,
        name: str,
        given: Named,
        scope: Sequence[str],
        *,
        adds: bool = False,
        own: Sequence[str] = (),
    ) -> Fitted:
        """An argument with labels, put in the order of the data's along each of its dimensions.

        Those must be in `scope`, or be left alone as its `own`, or be new if it `adds` any.
        """
        scope, dims = [*self.added, *scope] if adds else scope, list(given.labels.dims)
        values = as_array(given.values, name)
        for axis, theirs in enumerate(given.labels.dims):
            if theirs in own:
                continue
            free = [dim for dim in scope if dim not in dims[:axis]]
            dim = self._partner(name, given, theirs, free, adds)
            if dim is None:
                dims[axis] = self._adopt(given, theirs)
                continue
            dims[axis] = dim
            if (order := self._order(name, given, theirs, dim)) is not None:
                values = values[(*[slice(None)] * axis, order)]
        return Fitted(values, tuple(dims))

    def _partner(
        self, name: str, given: Named, theirs: str, scope: list[str], adds: bool
    ) -> str | None:
        """The dimension of the data that one of the argument's stands for, or None if it is new."""
        mine, is_named = self.labels, theirs not in given.labels.unnamed
        if is_named and theirs in self.sizes and theirs not in mine.unnamed:
            if theirs not in scope:
                raise ValueError(f"{name} cannot vary over {theirs!r}")
            return theirs
        nameless = [dim for dim in scope if not is_named or dim in mine.unnamed]
        index, size = given.labels.index(theirs), given.shape[given.labels.dims.index(theirs)]
        shared = {dim: _shared(mine.index(dim), index) for dim in nameless}
        found = [dim for dim in nameless if shared[dim] == size == self.sizes[dim]]
        found = found or [dim for dim in nameless if shared[dim]][:1]
        blank = [dim for dim in nameless if mine.index(dim) is None or index is None]
        if not found and not adds and is_numbered(given.labels, theirs):
            found = [dim for dim in blank if self.sizes[dim] == size]
        if len(found) == 1:
            return found[0]
        if adds and not found and not blank and (is_named or not scope):
            return None
        if not nameless:
            raise ValueError(f"{name} cannot vary over {theirs!r}")
        cause = "fit more than one axis of" if found else "cannot be matched with any axis of"
        raise ValueError(
            f"the labels of {name} along {theirs!r} {cause} {self.owner}; give both the same "
            "names and labels, or pass its .to_numpy() to pair them by position"
        )

    def _order(self, name: str, given: Named, theirs: str, dim: str) -> Any:
        """Where each of the data's labels is in the argument, unless they are in step."""
        mine, index = self.labels.index(dim), given.labels.index(theirs)
        size = given.shape[given.labels.dims.index(theirs)]
        if mine is None or index is None or mine.equals(index):
            if size != self.sizes[dim]:
                raise ValueError(
                    f"{name} has {size:,} values along {theirs!r}, but {self.owner} has "
                    f"{self.sizes[dim]:,}"
                )
            return None
        cause = "labels repeat, so they cannot be matched"
        if index.is_unique and mine.is_unique:
            order = _positions(index, mine)
            if size == len(mine) and order.min() >= 0:
                return order
            lacks = f"it lacks {text(mine[order.argmin()])}"
            cause = lacks if order.min() < 0 else "it has more labels, so select the ones to use"
        raise ValueError(
            f"{name}'s {theirs!r} coordinate differs from that of {self.owner}: {cause}"
        )

    def _adopt(self, given: Named, theirs: str) -> str:
        """Adds one of the argument's dimensions, with its coordinates."""
        mine, new = self.labels, given.labels.only([theirs])
        if theirs in self.sizes:
            raise ValueError(f"two different axes are both called {theirs!r}; rename one")
        self.sizes[theirs] = given.shape[given.labels.dims.index(theirs)]
        self.added.append(theirs)
        along = {name: it for name, it in new.coords.items() if it[0] and name not in mine.dims}
        self.labels = mine._with(
            coords=mine.coords | along,
            unnamed=mine.unnamed + new.unnamed,
            as_xarray=mine.as_xarray or new.as_xarray,
            **{
                it: getattr(mine, it) | getattr(new, it)
                for it in ("levels", "zones", "coord_attrs")
            },
        )
        return theirs

    def fit(self, values: dict[str, Any], scope: Sequence[str], what: str) -> dict[str, Fitted]:
        """Arguments that broadcast against `scope`, and may add dimensions in front of it."""
        given = {name: self.labelled(it, scope) for name, it in values.items() if it is not None}
        fitted = {name: self.match(name, it, scope, adds=True) for name, it in given.items() if it}
        plain = (name for name in given if name not in fitted)
        return fitted | {name: self.follow(name, values[name], scope, what) for name in plain}

    def result_labels(self, dims: Sequence[str]) -> Labels | None:
        """What a result over these dimensions keeps, or None if that would say nothing."""
        labels = self.labels
        if not labels.as_xarray:
            coords = {name: it for name, it in labels.coords.items() if name in labels.unnamed}
            numbers = {name for name in coords.keys() & set(dims) if is_numbered(labels, name)}
            labels = labels._with(
                coords={k: v for k, v in labels.coords.items() if k not in numbers}
            )
        labels = labels.only(dims)
        return (
            labels if labels.as_xarray or labels.coords or labels.unnamed != labels.dims else None
        )


def _positions(index: Any, wanted: Any) -> Any:
    if index.nlevels != wanted.nlevels:
        return np.full(len(wanted), -1)
    if index.nlevels > 1 and set(index.names) == set(wanted.names):
        index = index.reorder_levels(wanted.names)
    return index.get_indexer(wanted)


def _shared(mine: Any, theirs: Any) -> int:
    """How many labels of one index are in the other."""
    if mine is None or theirs is None:
        return 0
    return len(mine) if mine.equals(theirs) else int(np.sum(_positions(theirs.unique(), mine) >= 0))


def together(
    values: dict[str, Any], space: Space | None = None
) -> tuple[dict[str, Any], Labels | None]:
    """Broadcasts values by their labels, against `space` or else the first that has any."""
    if space is None:
        if (first := next(filter(None, map(read, values.values())), None)) is None:
            return values, None
        space = Space(first.labels, first.shape, "the parameters")
    dims = space.labels.dims
    fitted = space.fit(values, dims, space.owner)
    order = [*space.added, *dims]
    return values | {name: it.laid_out(order) for name, it in fitted.items()}, space.result_labels(
        order
    )


def paired(first: Any, second: Any, name: str, owner: str) -> Any:
    """`second` in the order of the flat sequence `first`, whose values stand for missing labels."""
    if (given := read(second)) is None or len(given.shape) != 1 or np.ndim(first) != 1:
        return second
    named = read(first)
    space = Space(named.labels if named else Labels.none(1), np.shape(first), owner)
    if (given := space.labelled(second, space.passed)) is None:
        return second
    if is_bare(space.labels, dim := space.passed[0]) and not named:
        space.label(dim, as_real(first, owner))
    return space.match(name, given, space.passed).values
