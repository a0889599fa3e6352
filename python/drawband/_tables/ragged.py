"""What a statistic that gives a value for each draw is handed, when a table is not a grid."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _core
from .._types import Array, Shape
from .columns import Column, Keys
from .long import Long


class Curves:
    """A flat list of curves, each with its own times."""

    def __init__(self, long: Long) -> None:
        self._long, self._times = long, long.keys.time[0].chunks
        self.shape: Shape = (len(long.lines),)
        self.dtype = long.value.chunks[0].dtype
        self._refuse_interleaved()

    def exposure(self, request: Any) -> Array:
        with self._long.naming_rows():
            return self._long.lines.exposure(self._times, self._long.value.chunks, request)

    def values_at(self, wanted: Array, method: str, nan_policy: str) -> Array:
        lines, values = self._long.lines, self._long.value.chunks
        with self._long.naming_rows():
            return lines.values_at(self._times, values, wanted, method, nan_policy)

    def _refuse_interleaved(self) -> None:
        """A repeated time is a jump, but if every time repeats, a key was left out."""
        long = self._long
        for line in np.unique(np.linspace(0, self.shape[0] - 1, 4).astype(int)):
            rows = long.rows(line)
            counts = np.unique(long.keys.time[0].take(rows).stored(), return_counts=True)[1]
            if len(counts) < 2 or counts.min() < 2:
                return
        raise ValueError(
            f"every time is repeated, as at {long.where(rows[1])}; name the column that tells "
            "those rows apart in draw, subject or by; if each time is a dose, drop the row after "
            "the last one"
        )


class Population:
    """The subjects of each draw, at each of its times or bins."""

    def __init__(self, long: Long, bins: _core.Bins | None) -> None:
        self._long, self._bins = long, bins
        self.keys = Keys()
        """After `statistics`: the keys of its columns."""

    def statistics(self, wanted: Sequence[str | float], method: str, nan_policy: str) -> Array:
        """A row for each statistic, and a column for each time of each draw."""
        long, keys = self._long, self._long.keys
        if not keys.time:
            long.require_no_repeat()
        with long.naming_rows():
            found = long.lines.population(
                depth=keys.draw_depth,
                times=keys.time[0].chunks if keys.time else None,
                bins=self._bins,
                values=long.value.chunks,
                statistics=wanted,
                method=method,
                nan_policy=nan_policy,
            )
        rows, lens = long.first_rows[long.starts(keys.draw_depth)], found.lens.astype(np.intp)
        ids = keys._replace(subject=(), time=())
        ids = ids.each(lambda key: key.holding(np.repeat(key.take(rows).stored(), lens)))
        self.keys = ids._replace(time=tuple([Column(it.name, [found.times]) for it in keys.time]))
        if len(wanted) == 1:
            return found.values[np.newaxis]
        # The core gives one draw after another.
        statistic = np.repeat(
            np.tile(np.arange(len(wanted), dtype=np.uint32), len(lens)),
            np.repeat(lens, len(wanted)),
        )
        return np.array([found.values[statistic == row] for row in range(len(wanted))])
