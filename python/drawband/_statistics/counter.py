"""Counting draws against a target as they arrive."""

from __future__ import annotations

import math
import threading
from typing import TYPE_CHECKING, Any, Self, get_args

import numpy as np

from .. import _core
from .._inputs.align import Space, together
from .._inputs.arguments import require_label, require_option
from .._inputs.cells import kept, merged_labels, next_chunk
from .._inputs.containers import PLAIN
from .._inputs.draws import Draws
from .._inputs.labels import Labels, Named
from .._inputs.target import Grid, Target, as_limit
from .._results.probability import TargetProbability, describe
from .._stored import Stored, same
from .._types import Array, Axis, Closed, Dependence, NanPolicy, Shape

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class TargetCounter(Stored):
    """Count draws against a target as they arrive, in constant memory.

    The arguments are those of `target_probability`. For its error, a counter keeps one bit of each
    of the first 20,480 draws, and sums over batches of them all. It can be pickled, shared between
    threads, and merged with others that have the same target. A call that fails changes nothing.
    If the first chunk has labels, the limits and the later chunks are matched with them.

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
        label: str | None = None,
    ) -> None:
        given, _ = together({"lower": lower, "upper": upper})
        target = Target(given["lower"], given["upper"], closed)
        _core.check_target(target.laid_out(target.shape), math.prod(target.shape))
        require_option("nan_policy", nan_policy, get_args(NanPolicy))
        require_option("dependence", dependence, get_args(Dependence))
        require_label(label)
        self._lower, self._upper = (
            kept(lower, "lower") or as_limit(lower, "lower"),
            kept(upper, "upper") or as_limit(upper, "upper"),
        )
        self._closed, self._axis, self._label = closed, axis, label
        self._nan_policy, self._dependence = nan_policy, dependence
        self._counter, self._lock = _core.Counter(), threading.Lock()
        self._labels: Labels | None = None
        # Flat chunks can go straight to the core.
        self._is_plain = type(axis) is int and axis == 0 and not target.shape

    def update(self, chunk: ArrayLike) -> Self:
        """Count more draws, in place, and return the counter."""
        if self._is_plain and self._counter.update_plain(
            chunk, self._lower, self._upper, self._closed, self._nan_policy
        ):
            return self
        if type(chunk) in PLAIN:
            self._count(chunk, self._axis, self._labels)
            return self
        # Two first chunks must not each set the order of the labels.
        with self._lock:
            shape = tuple(self._counter.shape()) if self._counter.draws() else None
            values, axis, labels = next_chunk(chunk, self._axis, self._labels, shape)
            self._count(values, axis, labels)
            self._labels = labels if self._counter.draws() else None
        return self

    def merge(self, other: TargetCounter) -> Self:
        """Add the draws of `other`, in place, and return the counter."""
        if not isinstance(other, TargetCounter):
            raise TypeError(f"can only merge a TargetCounter, not {type(other).__name__}")
        if other is self:
            raise ValueError("merging a counter with itself would count each draw twice")
        if not same(self._limits(), other._limits()):
            raise ValueError(f"cannot merge counters of different targets: {self} and {other}")
        with self._lock:
            labels = merged_labels([it._labels for it in (self, other) if it._counter.draws()])
            self._counter.merge(other._counter)
            self._labels = labels
        return self

    def result(self) -> TargetProbability[float | Array]:
        """The probability from the draws so far."""
        shape = tuple(self._counter.shape())
        target, labels = self._target(shape, np.dtype(bool), self._labels)
        grid = Grid(shape, target.shape)
        fields = self._counter.probabilities(self._dependence, grid.core_shape)
        result: TargetProbability[Any] = TargetProbability._from_core(
            fields, grid, target, self._label, labels=labels
        )
        result._warn()
        return result

    def _count(self, values: Any, axis: Axis, labels: Labels | None) -> None:
        draws = Draws(values, axis, "chunk")
        if draws.values.size:
            target, _ = self._target(draws.shape, draws.dtype, labels)
            grid = Grid(draws.shape, target.shape)
            limits = target.laid_out(grid.shape, draws.dtype, grid.order)
            self._counter.update(draws, limits, math.prod(grid.shape), self._nan_policy)

    def _target(
        self, shape: Shape, dtype: np.dtype[Any], labels: Labels | None
    ) -> tuple[Target, Labels | None]:
        """The limits for draws of this shape and these labels, and the labels of the result."""
        limits = {"lower": self._lower, "upper": self._upper}
        if labels or any(isinstance(limit, Named) for limit in limits.values()):
            limits, labels = together(
                limits, Space(labels or Labels.none(len(shape)), shape, "one draw")
            )
        return Target.for_draws(limits["lower"], limits["upper"], self._closed, dtype), labels

    def _limits(self) -> dict[str, Any]:
        return {"lower": self._lower, "upper": self._upper, "closed": self._closed}

    def _state(self) -> dict[str, Any]:
        options = {
            "axis": self._axis,
            "nan_policy": self._nan_policy,
            "dependence": self._dependence,
            "label": self._label,
        }
        return {
            "arguments": self._limits() | options,
            "counts": self._counter.state(),
            "labels": self._labels,
        }

    @classmethod
    def _from_state(cls, state: dict[str, Any], version: int) -> Self:
        arguments = state["arguments"]
        if version == 1 and arguments["lower"] is None and arguments["upper"] is None:
            # With no limits it counted every draw, where now it would count only True.
            arguments = arguments | {"lower": -math.inf, "closed": "both"}
        counter = cls(**arguments)
        # Format 1 has no first draws. The counter then keeps the first that it is given.
        shape, counts, trends, *heads = state["counts"]
        words = np.asarray(heads[0] if heads else [], "u8")
        counter._counter = _core.Counter((shape, counts.astype("u8"), trends.astype("f8"), words))
        counter._labels = state.get("labels")
        return counter

    def __repr__(self) -> str:
        target = describe(self._lower, self._upper, self._closed, self._label or "Y")
        return f"TargetCounter({target}, {self._counter.draws():,} draws)"
