"""The highest MIC, or the lowest dose, at which a probability is reached."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, Generic, Literal, Self

import numpy as np

from .._inputs.arguments import as_hours, as_number, require_option
from .._inputs.dimensions import chosen
from .._inputs.draws import normal_axis
from .._stored import frozen, plain
from .._types import Array
from .frames import Backend, to_frame
from .pictures import varying_limit
from .report import Report, percent
from .result import Field, Result, Value

# Weights that are all equal must not miss 90% by a rounding of their sum.
_ROUNDING = 1e-12


class Breakpoint(Result, Generic[Value]):
    """The last value along an axis at which a probability is reached, with its interval.

    It is always one of the values that were simulated; nothing is interpolated.
    """

    _SHAPED_LIKE = "value"

    value: Field[Value] = Field()
    """A coordinate or a limit if the axis has one, and otherwise an index. NaN if none reaches."""
    low: Field[Value] = Field()
    """The least that it could be, given the intervals of the probabilities, or NaN."""
    high: Field[Value] = Field()
    """The most that it could be, or NaN."""
    at_edge: Field[bool | Value] = Field(False)
    """Whether it is the last value that was tried, so that the true one may lie beyond."""
    probability: float
    """The attainment that was wanted."""
    level: float
    """The level of the interval from `low` to `high`."""
    end: Literal["highest", "lowest"]
    """Which end was looked for."""
    along: str
    """What the values are of."""

    @classmethod
    def _along(
        cls,
        result: Result,
        limits: Sequence[Any],
        shares: Sequence[Array],
        along: int | str,
        **settings: Any,
    ) -> Self:
        """`shares` are the probabilities of `result` and the two ends of their intervals."""
        require_option("end", settings["end"], ("highest", "lowest"))
        wanted = settings["probability"] = as_number(settings["probability"], "probability")
        if not 0 <= wanted <= 1:
            raise ValueError(f"probability must be between 0 and 1, not {wanted}; for 90% pass 0.9")
        axes, shape, highest = result._axes(), result._shape, settings["end"] == "highest"
        if not shape:
            raise ValueError("a breakpoint needs probabilities along an axis, but this is just one")
        if isinstance(along, str):
            along = axes.dims.index(chosen(axes, along, "along")[0])
        axis = normal_axis(along, len(shape), "along")
        name, values = _values_along(result, limits, axis)
        # Categories count in the order in which they come.
        is_ordered = values.dtype.kind == "f"
        rank = values if is_ordered else np.broadcast_to(_index(shape, axis), shape)
        rank = rank if highest else -rank

        def last_to_reach(found: Array) -> Array:
            reached = (found >= wanted - _ROUNDING) & ~np.isnan(rank)
            best = np.where(reached, rank, -np.inf).max(axis, keepdims=True)
            at = np.argmax(reached & (rank == best), axis, keepdims=True)
            last = np.take_along_axis(values, at, axis).squeeze(axis)
            return np.where(reached.any(axis), last, np.nan)

        value, sure, possible = map(last_to_reach, shares)
        fields = {
            "value": value,
            "low": sure if highest else possible,
            "high": possible if highest else sure,
            "at_edge": np.asarray(operator.eq(value, last_to_reach(np.ones(shape)))),
        }
        fields = {key: frozen(it) if it.ndim else it.item() for key, it in fields.items()}
        rest = [dim for dim in axes.dims if dim != axes.dims[axis]]
        labels = result.labels and result.labels.only(rest)
        return cls._make(**fields, **settings, along=name, labels=labels)

    def _columns(self) -> dict[str, Any]:
        return {name: self._raw(name) for name in ("value", "low", "high", "at_edge")}

    def to_dict(self) -> dict[str, Any]:
        """The result as numbers, text and lists."""
        return {name: plain(value) for name, value in self._state().items() if name != "labels"}

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """A tidy "pandas", "polars" or "pyarrow" table, one row a breakpoint."""
        return to_frame(self._keys(), self._columns(), self._shape, backend)

    def _report(self) -> Report:
        title = f"{self.end.capitalize()} {self.along} that reaches {percent(self.probability)}"
        title += f"{self._selection()}, with its {percent(self.level)} interval"
        columns = self._columns()
        edge, notes = columns.pop("at_edge"), []
        if any(np.any(it != it) for it in columns.values()):
            notes.append("nan: none of the values tried reaches it")
        if np.any(edge):
            columns["at_edge"] = edge
            notes.append(f"at_edge: it is the {self.end} value tried, and may lie beyond")
        return Report(title, self._table(columns), notes)


def _index(shape: Sequence[int], axis: int) -> Array:
    return np.arange(shape[axis], dtype=float).reshape(-1, *[1] * (len(shape) - axis - 1))


def _values_along(result: Result, limits: Sequence[Any], axis: int) -> tuple[str, Array]:
    """What the axis runs over, and its value in each cell: floats, or objects for categories."""
    axes, shape = result._axes(), result._shape
    dim, index = axes.dims[axis], _index(shape, axis)
    if dim in axes.coords:
        values = np.asarray(as_hours(axes.values(dim))).reshape(index.shape)
        if values.dtype.kind == "M":
            values = values.astype("M8[us]")
        kind = float if values.dtype.kind in "iuf" else object
        return dim, np.broadcast_to(values.astype(kind), shape)
    if (limit := varying_limit(limits, shape, axis)) is not None:
        return "limit", limit.astype(float)
    return "index", np.broadcast_to(index, shape)
