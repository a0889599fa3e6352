"""Any table, as lines: the rows that share every key but the last, in order of that one."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .. import _core
from .._types import Array
from .columns import Column, Keys, describe
from .grid import as_doubles, from_doubles

# A product of labels may have this many cells, or this many for each row if that is more.
_CELLS, _CELLS_A_ROW = 1 << 24, 8


class Schedules(NamedTuple):
    """The times of each group, whose curves all have them."""

    times: Array
    """Those of every group, ascending."""
    places: list[Array]
    """Each distinct schedule, as places in `times`."""
    of_group: Array


class Long:
    """The rows of a table in order. With times a line is a curve, and otherwise each row is one."""

    def __init__(self, keys: Keys, value: Column) -> None:
        self.keys, self.value = keys, value
        *outer, inner = keys.all
        self.lines = _core.Lines(outer, inner, bool(keys.time))

    @cached_property
    def lens(self) -> Array:
        return self.lines.lens().astype(np.intp)

    @cached_property
    def first_rows(self) -> Array:
        return self.lines.first_rows()

    def starts(self, depth: int) -> Array:
        """The lines at which any of the first `depth` keys changes."""
        return np.flatnonzero(self.lines.depths() < depth) if depth else np.zeros(1, np.intp)

    def rows(self, lines: object = None) -> Array:
        """The table's rows of some lines or of all, in order."""
        wanted = np.arange(len(self.lines)) if lines is None else np.array(lines, np.int64, ndmin=1)
        return self.lines.rows_of(wanted)

    def curve_rows(self) -> Array:
        """A row of each curve."""
        return self.first_rows if self.keys.time else self.rows()

    def ordered(self, column: Column) -> Array:
        """A column of numbers, one line after another."""
        if self.lines.is_in_place():
            return column.labels()
        return from_doubles(self.lines.gather(as_doubles(column)), column)

    def where(self, row: int) -> str:
        return f"row {row} ({describe(self.keys.all, row)})"

    @contextlib.contextmanager
    def naming_rows(self) -> Iterator[None]:
        """Gives the keys of the row in any error about one."""
        try:
            yield
        except _core.RowError as error:
            problem, row, advice = error.args
            raise ValueError(f"{problem} at {self.where(row)}; {advice}") from None

    def per_curve(self, column: Column) -> Array:
        """The one value that each curve has in a column."""
        values = self.ordered(column)
        if not self.keys.time:
            return values
        firsts: Array = values[np.cumsum(self.lens) - self.lens]
        expected = np.repeat(firsts, self.lens)
        if (differs := (values != expected) & (values == values)).any():
            raise ValueError(
                f"column {column.name!r} must have one value for each curve, but it changes at "
                f"{self.where(self.rows()[differs.argmax()])}"
            )
        return firsts

    def repeat_error(self, row: int) -> ValueError:
        keys = self.keys
        hints = ["if one is a dose, keep only the sample rows (such as EVID == 0)"] * bool(
            keys.time
        )
        hints += ["if the rows are of several times, pass time"] * (not keys.time)
        hints += ["if there are several subjects, pass subject"] * (not keys.subject)
        hints += ["if there are several groups, name that column in by"]
        return ValueError(f"row {row} repeats {describe(keys.all, row)}; {'; '.join(hints)}")

    def require_no_repeat(self) -> None:
        if (row := self.lines.first_repeat(self.keys.all[-1])) is not None:
            raise self.repeat_error(row)

    def time_places(self) -> tuple[Array, Array]:
        """The distinct times, and the place among them of each row of the lines."""
        (column,) = self.keys.time
        times, lowest = _core.distinct_times(column.chunks)
        return times, np.searchsorted(lowest, self.ordered(column), "right") - 1

    def require_distinct(self, places: Array, lines: Array) -> None:
        """Refuses a time that one of `lines` has twice, given the `places` of all their times."""
        repeats = places[1:] == places[:-1]
        repeats[np.cumsum(self.lens[lines])[:-1] - 1] = False
        if repeats.any():
            self.require_no_repeat()
            raise self.repeat_error(self.rows(lines)[repeats.argmax() + 1])

    def schedules(self, groups: Array) -> Schedules | None:
        """The times of the groups that start at these lines, unless their curves differ in them."""
        (column,) = self.keys.time
        differs, is_rounded = self.lines.differences(column.chunks)
        if np.count_nonzero(differs) > np.count_nonzero(is_new := differs[groups]):
            return None
        lines = groups[is_new]
        own = column.take(self.rows(lines))
        times, lowest = _core.distinct_times((column if is_rounded else own).chunks)
        places = np.searchsorted(lowest, own.stored(), "right") - 1
        self.require_distinct(places, lines)
        ends, known = np.cumsum(self.lens[lines]).tolist(), dict[bytes, int]()
        runs = (places[start:end].tobytes() for start, end in zip([0, *ends], ends, strict=False))
        numbers = np.array([known.setdefault(run, len(known)) for run in runs])
        distinct = [np.frombuffer(run, np.intp) for run in known]
        return Schedules(times, distinct, numbers[np.cumsum(is_new) - 1])

    def gap_error(self, depth: int, remedy: str) -> ValueError:
        """Names a time that is missing from something that the first `depth` keys name, though
        others in its group have it.
        """
        self.require_no_repeat()
        units, groups = self.starts(depth), self.starts(len(self.keys.by))
        (_, places), rows = self.time_places(), self.rows()
        line = np.repeat(np.arange(len(self.lens)), self.lens)
        unit, group = (np.searchsorted(it, line, "right") - 1 for it in (units, groups))
        width = int(places.max()) + 1
        pairs = np.unique(unit * width + places, return_index=True)[1]
        cells, first, have = np.unique(
            (group * width + places)[pairs], return_index=True, return_counts=True
        )
        edges = np.searchsorted(units, [*groups, len(self.lens)])
        cell = np.argmax(have < np.diff(edges)[cells // width])
        own, place = divmod(int(cells[cell]), width)
        everyone = np.arange(edges[own], edges[own + 1])
        lacking = np.setdiff1d(everyone, unit[(group == own) & (places == place)])[0]
        name = describe(self.keys.all[:depth], self.first_rows[units[lacking]])
        noun = "draws" if depth == self.keys.draw_depth else "curves"
        return ValueError(
            f"there is no row for {name}, {describe(self.keys.time, rows[pairs[first[cell]]])}, a "
            f"time that only {have[cell]:,} of {len(everyone):,} {noun} have; {remedy}"
        )

    def require_room(self, sizes: dict[str, int]) -> None:
        """Refuses an array of labelled axes that would be nearly all gaps."""
        cells = np.prod(list(sizes.values()), dtype=float)
        if cells > max(_CELLS, _CELLS_A_ROW * self.value.rows):
            shape = " x ".join(f"{size:,} {dim}" for dim, size in sizes.items())
            raise ValueError(
                f"an array of {shape} would be nearly all gaps; pool the times with bins, or join "
                "columns of by that go together into one"
            )
