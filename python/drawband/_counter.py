"""Counting draws against a target as they arrive."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self, get_args

from . import _core
from ._draws import Draws
from ._input import require_option
from ._probability import TargetProbability
from ._stored import Stored, same
from ._target import Grid, Target, describe
from ._types import Axis, Closed, Dependence, NanPolicy

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class TargetCounter(Stored):
    """Count draws against a target as they arrive, in constant memory.

    The arguments are those of `target_probability`. Dependent draws get their error from batch
    means. A counter can be pickled, shared between threads, and merged with others that have the
    same target. A call that fails changes nothing.

    >>> import drawband as db
    >>> here = db.TargetCounter(10, 20).update([8, 12, 15])
    >>> elsewhere = db.TargetCounter(10, 20).update([19, 25])
    >>> here.merge(elsewhere).result().estimate
    0.6
    """

    def __init__(
        self,
        lower: ArrayLike | None = None,
        upper: ArrayLike | None = None,
        *,
        closed: Closed = "both",
        axis: Axis = 0,
        nan_policy: NanPolicy = "raise",
        dependence: Dependence = "auto",
    ) -> None:
        self._target = target = Target(lower, upper, closed)
        _core.check_target(target.cells(target.shape))
        require_option("nan_policy", nan_policy, get_args(NanPolicy))
        require_option("dependence", dependence, get_args(Dependence))
        self._axis, self._nan_policy, self._dependence = axis, nan_policy, dependence
        self._counter = _core.Counter()
        # Flat chunks can go straight to the core.
        plain = type(axis) is int and axis == 0 and not target.shape
        self._plain = (target.lower, target.upper, target.closed) if plain else None

    def update(self, chunk: ArrayLike) -> Self:
        """Count more draws, in place, and return the counter."""
        if self._plain and self._counter.update_plain(chunk, self._plain, self._nan_policy):
            return self
        draws = Draws(chunk, self._axis, "chunk")
        if draws.values.size:
            grid = Grid(draws.shape, self._target.shape)
            limits = self._target.cells(grid.shape, draws.dtype, grid.order)
            self._counter.update(draws.values, draws.axes, limits, self._nan_policy)
        return self

    def merge(self, other: TargetCounter) -> Self:
        """Add the draws of `other`, in place, and return the counter."""
        if not isinstance(other, TargetCounter):
            raise TypeError(f"can only merge a TargetCounter, not {type(other).__name__}")
        if other is self:
            raise ValueError("merging a counter with itself would count each draw twice")
        if not same(self._limits(), other._limits()):
            raise ValueError(f"cannot merge counters of different targets: {self} and {other}")
        self._counter.merge(other._counter)
        return self

    def result(self) -> TargetProbability:
        """The probability from the draws so far."""
        shape, tables = self._counter.probabilities(self._dependence)
        grid = Grid(tuple(shape), self._target.shape)
        return TargetProbability._from_core(tables, grid, self._target, False, "{}")

    def _limits(self) -> dict[str, Any]:
        target = self._target
        return {"lower": target.lower, "upper": target.upper, "closed": target.closed}

    def _state(self) -> dict[str, Any]:
        options = {
            "axis": self._axis,
            "nan_policy": self._nan_policy,
            "dependence": self._dependence,
        }
        return {"arguments": self._limits() | options, "counts": self._counter.state()}

    @classmethod
    def _from_state(cls, state: dict[str, Any], version: int) -> Self:
        counter = cls(**state["arguments"])
        shape, counts, trends = state["counts"]
        counter._counter = _core.Counter((shape, counts.astype("u8"), trends.astype("f8")))
        return counter

    def __repr__(self) -> str:
        return f"TargetCounter({describe(**self._limits())}, {self._counter.draws():,} draws)"
