"""Counting draws against a target, all at once or as they arrive."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from . import _core
from ._input import Draws
from ._probability import TargetProbability
from ._stored import Stored, frozen, same
from ._target import Target, describe
from ._types import Axis, Closed, NanPolicy, Shape

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def target_probability(
    draws: ArrayLike,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    *,
    closed: Closed = "both",
    axis: Axis = 0,
    nan_policy: NanPolicy = "raise",
) -> TargetProbability:
    """Estimate the probability that a draw lies between `lower` and `upper`.

    Args:
        draws: Predictive draws, which include residual variability.
        lower: The lower limit, or None for none. Limits broadcast against the result.
        upper: The upper limit, or None for none.
        closed: Which limits are inside the target.
        axis: The axis or axes that hold the draws. The others are kept.
        nan_policy: Whether NaN and masked draws are an error or are left out.

    >>> import drawband as db
    >>> db.target_probability([8, 10, 12, 15, 19, 20, 22, 25], 10, 20)
    P(10 <= Y <= 20) = 0.625, SE 0.17, 95% interval 0.3057 to 0.8632
      8 draws: 1 below, 5 within, 2 above

    A column of limits gives a grid from one read of the draws:

    >>> regimens = [[1.0, 2.0], [2.0, 4.0], [3.0, 6.0], [4.0, 8.0]]
    >>> db.target_probability(regimens, lower=[[2], [4]]).estimate
    array([[0.75, 1.  ],
           [0.25, 0.75]])
    """
    target = Target(lower, upper, closed)
    return _result(_count(Draws(draws, axis), target, nan_policy), target)


def _count(draws: Draws, target: Target, nan_policy: NanPolicy) -> Any:
    """Below, within, above and omitted: a tuple for one cell, or the first axis of an array."""
    shape, order = draws.shape, None
    if target.shape:
        shape = target.result_shape(shape, "one draw")
        # The core wants the axes that only the limits have before the axes of a draw.
        sizes = (1,) * (len(shape) - len(draws.shape)) + draws.shape
        order = tuple(sorted(range(len(shape)), key=lambda axis: sizes[axis] != 1))
    limits = target.cells(shape, draws.dtype, order)
    counts = _core.count(draws.values, draws.axes, limits, nan_policy)
    if not shape:
        return counts
    if order is None:
        return np.reshape(counts, (4, *shape))
    counts = np.reshape(counts, (4, *(shape[axis] for axis in order)))
    return counts.transpose(0, *(1 + order.index(axis) for axis in range(len(shape))))


def _result(counts: Any, target: Target) -> TargetProbability:
    if type(counts) is not tuple:
        frozen((counts, target.lower, target.upper))
    below, within, above, omitted = counts
    n = below + within + above
    if not (n if type(n) is int else n.size and n.all()):
        if not np.any(omitted):
            raise ValueError("there are no draws: the input is empty")
        at = f" at index {np.argwhere(n == 0)[0].tolist()} of the result" if np.ndim(n) else ""
        raise ValueError(f"every draw is NaN or masked{at}; nothing is left to count")
    return TargetProbability._make(
        below=below,
        within=within,
        above=above,
        n_omitted=omitted,
        lower=target.lower,
        upper=target.upper,
        closed=target.closed,
    )


class TargetCounter(Stored):
    """Count draws against a target as they arrive, in constant memory.

    The arguments are those of `target_probability`. A counter can be pickled, shared between
    threads, and merged with others that have the same target. A call that fails changes nothing.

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
    ) -> None:
        self._target = Target(lower, upper, closed)
        self._axis = axis
        self._nan_policy = nan_policy
        # Counting nothing checks the arguments now rather than at the first chunk.
        _count(Draws((), 0), self._target, nan_policy)
        self._lock = threading.Lock()
        # The shape of one draw and the counts. It is replaced whole and never changed.
        self._totals: tuple[Shape, Any] | None = None

    def update(self, chunk: ArrayLike) -> Self:
        """Count more draws, in place, and return the counter."""
        draws = Draws(chunk, self._axis, "chunk")
        counts = _count(draws, self._target, self._nan_policy)
        if draws.values.size:
            self._add(draws.shape, counts)
        return self

    def merge(self, other: TargetCounter) -> Self:
        """Add the counts of `other`, in place, and return the counter."""
        if not isinstance(other, TargetCounter):
            raise TypeError(f"can only merge a TargetCounter, not {type(other).__name__}")
        if other is self:
            raise ValueError("merging a counter with itself would count each draw twice")
        if not same(self._limits(), other._limits()):
            raise ValueError(f"cannot merge counters of different targets: {self} and {other}")
        if totals := other._totals:
            self._add(*totals)
        return self

    def result(self) -> TargetProbability:
        """The probability from the draws so far."""
        totals = self._totals
        return _result(totals[1] if totals else (0, 0, 0, 0), self._target)

    def _add(self, shape: Shape, counts: Any) -> None:
        with self._lock:
            if self._totals:
                known, old = self._totals
                if shape != known:
                    raise ValueError(
                        f"each draw so far had shape {known}, but these have shape {shape}"
                    )
                if type(old) is tuple:
                    below, within, above, omitted = counts
                    counts = (old[0] + below, old[1] + within, old[2] + above, old[3] + omitted)
                else:
                    counts = old + counts
            self._totals = (shape, counts)

    def _limits(self) -> dict[str, Any]:
        target = self._target
        return {"lower": target.lower, "upper": target.upper, "closed": target.closed}

    def _state(self) -> dict[str, Any]:
        options = {"axis": self._axis, "nan_policy": self._nan_policy}
        return {"arguments": self._limits() | options, "totals": self._totals}

    @classmethod
    def _from_state(cls, state: dict[str, Any], version: int) -> Self:
        counter = cls(**state["arguments"])
        counter._totals = state["totals"]
        return counter

    def __repr__(self) -> str:
        totals = self._totals
        seen = int(np.max(np.sum(totals[1], axis=0), initial=0)) if totals else 0
        return f"TargetCounter({describe(**self._limits())}, {seen:,} draws)"
