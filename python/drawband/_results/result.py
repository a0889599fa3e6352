"""What every result can do: print itself, and, if it has cells, be indexed and labelled."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

import numpy as np

from .._inputs.labels import PRESENT, Labels, take, text
from .._stored import Record, frozen
from .._types import Array, Shape
from .report import Report, Table

if TYPE_CHECKING:
    from .._inputs.bind import Bound

Value = TypeVar("Value", covariant=True)
_Type = TypeVar("_Type", covariant=True)
_REQUIRED: Any = object()


class Field(Generic[_Type]):
    """A field that runs over some of a result's axes, by default the last ones.

    A field that was left out is `fill` in every cell. One that is `labelled` is a DataArray if the
    result came from xarray, with the data's attributes if it is `in_units`.
    """

    def __init__(
        self, fill: Any = _REQUIRED, *, labelled: bool = True, in_units: bool = False
    ) -> None:
        self.fill, self.labelled, self.in_units = fill, labelled, in_units

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...
    @overload
    def __get__(self, result: object, owner: type) -> _Type: ...
    def __get__(self, result: Any, owner: type) -> Any:
        if result is None:
            return self
        values = result.__dict__.get(self.name, _REQUIRED)
        if values is _REQUIRED:
            values = result._raw(self.name)
        if result.labels is None or not self.labelled:
            return values
        is_last = result._span(self.name, np.ndim(values)).stop == len(result._shape)
        return result.labels.wrap(values, self.in_units) if is_last else values

    def __set__(self, result: object, value: object) -> None:
        raise AttributeError(self.name)


class Count(Field[_Type]):
    """A field of whole numbers, which is an `int` where others are a `float`."""

    if TYPE_CHECKING:

        @overload
        def __get__(self, result: None, owner: type) -> Self: ...
        @overload
        def __get__(self: Count[float], result: object, owner: type) -> int: ...
        @overload
        def __get__(self, result: object, owner: type) -> _Type: ...
        def __get__(self, result: Any, owner: type) -> Any: ...


class Answer(Record):
    """Anything that a statistic returns, other than an array."""

    def _report(self) -> Report:
        raise NotImplementedError

    def _bound_to(self, bound: Bound) -> Self:
        """The answer in the caller's terms, given that it was made from plain arrays."""
        return self

    @classmethod
    def _by_variable(cls, answers: dict[Hashable, Any]) -> dict[Hashable, Any]:
        """What holds the answers for the variables of a Dataset."""
        return answers

    def _warn(self) -> None:
        """Gives any warnings. They come once, when the answer is whole and has its labels."""

    def __repr__(self) -> str:
        return self._report().as_text()

    def _repr_html_(self) -> str:
        return self._report().as_html()


class Result(Answer):
    """An answer whose fields are numbers, or arrays over the same cells."""

    _SHAPED_LIKE: ClassVar[str]
    """The field that has every axis."""
    __iter__ = None

    labels: Labels | None = None

    @property
    def _shape(self) -> Shape:
        return tuple(getattr(vars(self)[self._SHAPED_LIKE], "shape", ()))

    @classmethod
    def _cell_fields(cls) -> list[str]:
        return [name for name in cls._FIELDS if isinstance(getattr(cls, name, None), Field)]

    def _raw(self, name: str) -> Any:
        if name in vars(self):
            return vars(self)[name]
        default = getattr(type(self), name)
        if not isinstance(default, Field):
            return default
        in_cells = default.fill is not None and self._shape
        return np.broadcast_to(default.fill, self._shape) if in_cells else default.fill

    def _bound_to(self, bound: Bound) -> Self:
        return self._with(labels=bound.labels())

    def _axes(self) -> Labels:
        """The labels, or what stands for them in a plain result."""
        return self.labels or Labels.none(len(self._shape))

    def _span(self, name: str, ndim: int) -> range:
        """The axes of the result that the first axes of a field run over."""
        return range(len(self._shape) - ndim, len(self._shape))

    def __getitem__(self, key: Any) -> Self:
        """The result at some positions, indexed as its arrays are. Lists act on one axis each."""
        keys, shape = list(key) if isinstance(key, tuple) else [key], self._shape
        dots = next((at for at, it in enumerate(keys) if it is ...), len(keys))
        if (spare := len(shape) - len(keys) + (dots < len(keys))) < 0:
            raise IndexError(f"too many indices for a result of shape {shape}")
        keys[dots : dots + 1] = [slice(None)] * spare
        positions = [np.asarray(np.arange(size)[it]) for size, it in zip(shape, keys, strict=True)]
        if not all(it.size and it.ndim < 2 for it in positions):
            raise IndexError(
                f"{key!r} must pick one position, or a flat list of some, on each axis"
            )

        def part(name: str, values: Any) -> Any:
            if isinstance(values, tuple):
                return tuple([part(name, it) for it in values])
            if not isinstance(values, np.ndarray):
                return values
            values = take(values, [positions[axis] for axis in self._span(name, values.ndim)])
            return frozen(values) if values.ndim else values.item()

        fields = {name: part(name, self._raw(name)) for name in self._cell_fields()}
        return self._with(**fields, labels=self.labels and self.labels.take(positions))

    def sel(self, indexers: Mapping[str, Any] | None = None, /, **labels: Any) -> Self:
        """The result at some labels: one, a list, or a slice that includes both of its ends."""
        axes, shape = self._axes(), self._shape
        keys: list[Any] = [np.arange(size) for size in shape]
        for name, wanted in {**(indexers or {}), **labels}.items():
            over = axes.coords[name][0] if name in axes.coords else (name,)
            if len(over) != 1 or over[0] not in axes.dims:
                raise KeyError(f"there is no dimension {name!r} among {axes.dims}")
            axis = axes.dims.index(over[0])
            among = np.atleast_1d(keys[axis])
            found = axes.values(name)[among] if name in axes.coords else among
            keys[axis] = among[_positions(found, wanted, name)]
        return self[tuple(keys)]

    def _keys(self, axes: Labels | None = None) -> dict[str, Array]:
        """The labels of every cell, as arrays that broadcast against the result."""
        axes, shape, keys = axes or self._axes(), self._shape, {}
        for axis, dim in enumerate(axes.dims, len(shape) - len(axes.dims)):
            for name, values in (axes.keys(dim) or {dim: np.arange(shape[axis])}).items():
                keys[name] = values.reshape(-1, *[1] * (len(shape) - axis - 1))
        return keys | ({PRESENT: axes.values(PRESENT)} if PRESENT in axes.coords else {})

    def _table(self, columns: Mapping[str, Any], axes: Labels | None = None) -> Table:
        """The printed table over the last axes, which are those that `axes` has."""
        axes = axes or self._axes()
        bare = [dim for dim in axes.unnamed if not axes.keys(dim)]
        keys = {name: it for name, it in self._keys(axes).items() if name not in bare}
        shape = self._shape[len(self._shape) - len(axes.dims) :]
        return Table.of(keys, columns, shape, sorted(map(axes.dims.index, bare)))

    def _selection(self) -> str:
        """The data's name and the labels that all the cells share, for a title."""
        labels = self.labels or Labels.none(0)
        shared = [name for name, (over, _) in labels.coords.items() if not over and name != PRESENT]
        parts = [] if labels.name is None else [str(labels.name)]
        parts += [f"{name}={text(labels.values(name)[()])}" for name in shared]
        return f" [{', '.join(parts)}]" if parts else ""

    def _place(self, cell: Sequence[int]) -> str:
        """Where one cell is, for a warning."""
        axes = self._axes()
        if len(axes.unnamed) == len(cell) > 0 and not axes.coords:
            return f" at index {cell[0] if len(cell) == 1 else tuple(cell)}"
        return f" at {axes.where(axes.dims, cell)}" if cell else ""


def _positions(labels: Array, wanted: Any, name: str) -> Any:
    def comparable(label: Any) -> Any:
        if labels.dtype.kind in "mM" and not isinstance(label, int | float):
            return np.asarray(label, labels.dtype.kind + "8")
        return label

    if isinstance(wanted, slice):
        inside = np.ones(len(labels), bool)
        for end, compare in ((wanted.start, np.greater_equal), (wanted.stop, np.less_equal)):
            inside &= end is None or compare(labels, comparable(end))
        found = np.flatnonzero(inside)[:: wanted.step]
    elif np.ndim(wanted):
        return np.hstack([_positions(labels, label, name) for label in np.asarray(wanted, object)])
    else:
        found = np.flatnonzero(
            labels == comparable(np.asarray(wanted)[()] if hasattr(wanted, "dims") else wanted)
        )
    if not len(found):
        known = ", ".join(map(text, labels[:8])) + ", ..." * (len(labels) > 8)
        raise KeyError(f"{wanted!r} is not among the labels of {name!r}: {known}")
    return found if isinstance(wanted, slice) or len(found) > 1 else found[0]
