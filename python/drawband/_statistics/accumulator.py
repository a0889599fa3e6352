"""The exact pointwise band of curves that arrive in chunks."""

from __future__ import annotations

import operator
import threading
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .. import _core
from .._inputs.bind import Chunked, Declaration
from .._inputs.cells import as_draws, kept, merged_labels, next_chunk
from .._inputs.convert import as_floats
from .._inputs.dimensions import Dims
from .._inputs.draws import Draws
from .._inputs.labels import Labels
from .._results.band import Band
from .._stored import Stored, same
from .._types import Array, Axis, Side, Source
from .._warnings import held
from .bands import BAND_ROLES, BandRequest
from .declare import run

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_OF_TAILS = Declaration(
    Dims.DRAWS, Dims.TIME, BAND_ROLES, Chunked.IN_CORE, parameters=("chunk", "axis")
)


class BandAccumulator(Stored):
    """Build the exact pointwise band of `n` curves while holding only their tails.

    It keeps at most twice the share ``1 - level`` of the curves. The other arguments are those of
    `pointwise_band`; NaN is an error, since the ranks depend on `n`. An accumulator can be
    pickled, shared between threads, and merged with others. A call that fails changes nothing.
    If the first chunk has labels, the later ones are matched with them.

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
        self._request = BandRequest(level, side, None, source, label)
        self._times = None if times is None else kept(times, "times") or as_floats(times, "times")
        self._most_rows = _core.tail_rows(self._request, self._n)
        self._lock = threading.RLock()
        self._labels: Labels | None = None
        # The number of curves seen, and parts that hold their tails. It is only replaced whole.
        self._held: tuple[int, tuple[Array, ...]] = (0, ())

    def update(self, chunk: ArrayLike) -> Self:
        """Take in more curves, in place, and return the accumulator."""
        if type(chunk) is np.ndarray and self._labels is None:
            self._take(Draws(chunk, self._axis, "chunk"), None)
            return self
        # Two first chunks must not each set the order of the labels.
        with self._lock:
            shape = self._held[1][0].shape[1:] if self._held[0] else None
            values, axis, labels = next_chunk(chunk, self._axis, self._labels, shape)
            self._take(Draws(values, axis, "chunk"), labels)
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
        with self._lock:
            self._add(
                *other._held, merged_labels([it._labels for it in (self, other) if it._held[0]])
            )
        return self

    def result(self) -> Band[Array]:
        """The band, once all `n` curves have arrived."""
        seen, parts = self._held
        if seen < self._n:
            raise ValueError(f"the band needs all {self._n:,} curves, but has {seen:,} so far")
        return self._band(np.concatenate(parts), self._labels)

    def _band(self, tails: Array, labels: Labels | None) -> Band[Any]:
        arguments = {"level": self._arguments()["level"], "times": self._times, "axis": 0}
        band: Band[Any] = run(self._finish, _OF_TAILS, as_draws(tails, labels), arguments)
        return band

    def _finish(
        self, tails: Array, level: ArrayLike, times: ArrayLike | None, axis: Axis
    ) -> Band[Any]:
        draws, own = Draws(tails, axis), self._request
        request = BandRequest(level, own.side, times, own.source, own.label).on(draws)
        return request.band(
            _core.band_of_tails(draws, request, self._n), "pointwise", "nearest_rank", draws
        )

    def _take(self, draws: Draws, labels: Labels | None) -> None:
        if not draws.values.size:
            return
        tails = self._tails(draws)
        if not self._held[0] and self._times is not None:
            # Times that do not fit should be refused now, not once every curve has arrived.
            with held():
                self._band(tails, labels)
        self._add(draws.rows, (tails,), labels)

    def _tails(self, draws: Draws) -> Array:
        found: Array = draws.narrowed(_core.keep_tails(draws, self._request, self._n))
        return found.reshape(-1, *draws.shape)

    def _add(self, count: int, more: tuple[Array, ...], labels: Labels | None) -> None:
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
            if sum(map(len, parts)) > 2 * self._most_rows:
                parts = (self._tails(Draws(np.concatenate(parts), 0)),)
            elif len(parts) > 64:
                parts = (parts[0], np.concatenate(parts[1:]))
            self._held, self._labels = (seen + count, parts), self._labels or labels

    def _arguments(self) -> dict[str, Any]:
        request = self._request
        shared = {name: getattr(request, name) for name in ("side", "source", "label")}
        level = request.levels if request.has_level_axis else request.levels[0]
        return {"level": level, "n": self._n, "axis": self._axis, "times": self._times} | shared

    def _state(self) -> dict[str, Any]:
        return {"arguments": self._arguments(), "held": self._held, "labels": self._labels}

    @classmethod
    def _from_state(cls, state: dict[str, Any], version: int) -> Self:
        accumulator = cls(**state["arguments"])
        accumulator._held, accumulator._labels = state["held"], state.get("labels")
        return accumulator

    def __repr__(self) -> str:
        level = self._arguments()["level"]
        return f"BandAccumulator(level={level}, {self._held[0]:,} of {self._n:,} curves)"
