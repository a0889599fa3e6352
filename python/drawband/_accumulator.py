"""The exact pointwise band of curves that arrive in chunks."""

from __future__ import annotations

import operator
import threading
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from . import _core
from ._band import Band
from ._draws import Draws
from ._request import BandRequest
from ._stored import Stored, same
from ._types import Array, Axis, Side, Source

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class BandAccumulator(Stored):
    """Build the exact pointwise band of `n` curves while holding only their tails.

    It keeps at most twice the share ``1 - level`` of the curves. The other arguments are those of
    `pointwise_band`; NaN is an error, since the ranks depend on `n`. An accumulator can be
    pickled, shared between threads, and merged with others. A call that fails changes nothing.

    >>> import drawband as db
    >>> accumulator = db.BandAccumulator(0.95, 1000)
    >>> for start in range(1, 1001, 100):
    ...     _ = accumulator.update(range(start, start + 100))
    >>> band = accumulator.result()
    >>> band.lower, band.upper
    (25, 975)
    """

    def __init__(
        self,
        level: ArrayLike,
        n: int,
        *,
        axis: Axis = 0,
        side: Side = "both",
        times: ArrayLike | None = None,
        source: Source | None = None,
        label: str | None = None,
    ) -> None:
        self._n, self._axis = operator.index(n), axis
        if not 1 <= self._n < 2**63:
            raise ValueError(f"n is the number of curves in all, so it cannot be {n}")
        self._request = BandRequest(level, side, times, source, label)
        self._ranks, self._unresolved = _core.band_ranks(self._request.arguments(None), self._n)
        self._low = max((rank for rank in self._ranks if 2 * rank <= n), default=0)
        self._high = max((n + 1 - rank for rank in self._ranks if 2 * rank > n), default=0)
        self._lock = threading.Lock()
        # The number of curves seen, and parts that hold their tails. It is only replaced whole.
        self._held: tuple[int, tuple[Array, ...]] = (0, ())

    def update(self, chunk: ArrayLike) -> Self:
        """Take in more curves, in place, and return the accumulator."""
        draws = Draws(chunk, self._axis, "chunk")
        if draws.values.size:
            self._request.arguments(draws.shape)
            self._add(draws.rows, (self._tails(draws),))
        return self

    def merge(self, other: BandAccumulator) -> Self:
        """Take in the curves of `other`, in place, and return the accumulator."""
        if not isinstance(other, BandAccumulator):
            raise TypeError(f"can only merge a BandAccumulator, not {type(other).__name__}")
        if other is self:
            raise ValueError("merging an accumulator with itself would count each curve twice")
        mine, theirs = self._arguments(), other._arguments()
        for name in ("level", "n", "side", "times"):
            if not same(mine[name], theirs[name]):
                raise ValueError(f"cannot merge accumulators that differ in {name}")
        self._add(*other._held)
        return self

    def result(self) -> Band:
        """The band, once all `n` curves have arrived."""
        seen, parts = self._held
        if seen < self._n:
            raise ValueError(f"the band needs all {self._n:,} curves, but has {seen:,} so far")
        tails, request = self._joined(parts), self._request
        rows = [rank - 1 if rank <= self._low else rank - 1 - self._n for rank in self._ranks]
        return request.band(
            "pointwise",
            tails[rows].ravel(),
            tails.shape[1:],
            self._unresolved,
            method="nearest_rank",
            n=self._n,
            n_omitted=0,
            ranks=request.pair(np.array(self._ranks), request.level_shape),
        )

    def _tails(self, draws: Draws) -> Array:
        low, high = (
            (self._low, self._high) if draws.rows > self._low + self._high else (draws.rows, 0)
        )
        found = draws.narrowed(_core.extremes(draws.values, draws.axes, low, high))
        return found.reshape(low + high, *draws.shape)

    def _joined(self, parts: tuple[Array, ...]) -> Array:
        return parts[0] if len(parts) == 1 else self._tails(Draws(np.concatenate(parts), 0))

    def _add(self, count: int, more: tuple[Array, ...]) -> None:
        with self._lock:
            seen, parts = self._held
            if seen + count > self._n:
                raise ValueError(f"that makes {seen + count:,} curves, but n is {self._n:,}")
            if parts and more and more[0].shape[1:] != parts[0].shape[1:]:
                raise ValueError(
                    f"each curve so far had shape {parts[0].shape[1:]}, "
                    f"but these have shape {more[0].shape[1:]}"
                )
            parts += more
            if sum(map(len, parts)) > 2 * (self._low + self._high):
                parts = (self._joined(parts),)
            elif len(parts) > 64:
                parts = (parts[0], np.concatenate(parts[1:]))
            self._held = (seen + count, parts)

    def _arguments(self) -> dict[str, Any]:
        request = self._request
        shared = {name: getattr(request, name) for name in ("side", "times", "source", "label")}
        level = request.levels if request.level_shape else request.levels[0]
        return {"level": level, "n": self._n, "axis": self._axis} | shared

    def _state(self) -> dict[str, Any]:
        return {"arguments": self._arguments(), "held": self._held}

    @classmethod
    def _from_state(cls, state: dict[str, Any], version: int) -> Self:
        accumulator = cls(**state["arguments"])
        accumulator._held = state["held"]
        return accumulator

    def __repr__(self) -> str:
        level = self._arguments()["level"]
        return f"BandAccumulator(level={level}, {self._held[0]:,} of {self._n:,} curves)"
