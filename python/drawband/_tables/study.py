"""The observations of a study and its simulated replicates, from arrays or from two tables."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._inputs.align import Space
from .._inputs.arguments import as_hours
from .._inputs.cells import draws_of_cells
from .._inputs.containers import read
from .._inputs.convert import as_floats, as_real, widened
from .._inputs.foreign import columns_of
from .._inputs.labels import Labels
from .._types import Array
from . import frames
from .columns import Column, describe
from .table import DrawTable


class Study(NamedTuple):
    """One value for each observation, and a row of them for each replicate."""

    observed: Array
    simulated: Array
    time: Array
    by: list[Column]
    prediction: Array | None
    lloq: Array | None
    uloq: Array | None
    time_unit: str | None = None
    strata: Array | None = None

    def stratified(self) -> tuple[Study, dict[str, Array]]:
        """The study with its strata numbered in order, and the labels of each."""
        if not self.by:
            return self, {}
        rows, strata = _ranked([column.sortable() for column in self.by])
        labels = {str(column.name): column.take(rows).labels() for column in self.by}
        return self._replace(strata=strata.astype(np.uint32)), labels


def _ranked(columns: list[Array]) -> tuple[Array, Array]:
    """A row with each distinct combination, in order, and each row's place among them."""
    places = np.zeros(len(columns[0]), np.intp)
    for column in columns:
        levels, inner = np.unique(column, return_inverse=True)
        _, rows, places = np.unique(
            places * len(levels) + inner, return_index=True, return_inverse=True
        )
    return rows, places


def of_arrays(
    observed: Any, simulated: Any, time: Any, by: Any, extras: Mapping[str, Any]
) -> Study:
    """`extras` are the prediction and the limits. Whatever has labels is matched by them."""
    values, named = as_floats(observed, "observed"), read(observed)
    if values.ndim != 1:
        raise ValueError(f"observed must be a flat sequence, not of shape {values.shape}")
    if time is None:
        raise TypeError("pass time, the time of each observation")
    space = Space(named.labels if named else Labels.none(1), values.shape, "observed")

    def order(value: Any, name: str) -> Array | slice:
        if len(value) != len(values) and not read(value):
            raise ValueError(f"{name} has {len(value):,} values, but observed has {len(values):,}")
        if (given := space.labelled(value, space.passed)) is None or not named:
            return order(range(len(value)), name) if read(value) else slice(None)
        found: Array = space.match(
            name, given._with(values=np.arange(len(value))), space.passed
        ).values
        return found

    def each(value: Any, name: str) -> Array:
        numbers = as_floats(as_hours(value) if name == "time" else value, name)
        if numbers.ndim != 1 and (numbers.ndim or not name.endswith("loq")):
            raise ValueError(
                f"{name} needs one value for each observation, not shape {numbers.shape}"
            )
        return numbers[order(value, name)] if numbers.ndim else np.full(len(values), numbers)

    replicates, _ = draws_of_cells(space, simulated, 0, "simulated")
    replicates = widened(as_real(replicates, "simulated"), "simulated")
    if replicates.ndim < 2 or replicates.shape[-1] != len(values):
        raise ValueError(
            f"simulated has shape {replicates.shape}, but it must be replicates x the "
            f"{len(values):,} observations"
        )
    groups = [
        frames.complete_key(name, it).take(order(it, "by"))
        for name, it in _named_columns(by).items()
    ]
    return Study(
        observed=values,
        simulated=replicates.reshape(-1, len(values)) if replicates.size else replicates,
        time=each(time, "time"),
        by=groups,
        time_unit="h" if as_hours(time) is not time else None,
        **{name: None if it is None else each(it, name) for name, it in extras.items()},
    )


def _named_columns(by: Any) -> dict[Any, Any]:
    if isinstance(by, str):
        raise TypeError(
            "by names a column only for DrawTables; pass one value for each observation"
        )
    if by is None or isinstance(by, Mapping):
        return dict(by or {})
    if columns_of(by):
        frame = frames.Frame(by)
        return frame.series(frame.names)
    return {"group": by}


def of_tables(
    observed: DrawTable, simulated: DrawTable, by: list[Any], extras: Mapping[str, Any]
) -> Study:
    """`by` names strata beyond the tables' own. Each of `extras` is a number or a column."""
    (seen, value), (made, _) = observed._rows(), simulated._rows()
    if not seen.time or not made.time:
        raise ValueError("both tables need time")
    if not made.draw or simulated._subjects_are_draws:
        raise ValueError("the simulated table needs draw, the column that names the replicate")
    if seen.draw and not observed._subjects_are_draws:
        raise ValueError("the observed table is one study, so leave out its draw")
    names = list(dict.fromkeys([*(it.name for it in seen.by + made.by), *by]))
    replicates = _Replicates(simulated)
    ours = {name: observed._ids(name) for name in names}
    theirs = {name: replicates.design(simulated._ids(name)) for name in names}
    given = {name: it for name, it in extras.items() if isinstance(it, str)}
    shared = [it for it in given.values() if _has(observed, it) and _has(simulated, it)]
    design = [_together(ours[name], theirs[name]) for name in names]
    times = [
        seen.time[0].stored().astype(np.float64),
        replicates.design(made.time[0]).stored().astype(np.float64),
    ]
    design.append(np.searchsorted(_core.distinct_times(times)[1], np.concatenate(times), "right"))
    # Observations of one stratum and time are paired by subject, or else by what they are given.
    ties = []
    if len(seen.draw) == len(made.subject) > 0 and all(map(replicates.repeats, made.subject)):
        ties = [
            _together(a, replicates.design(b)) for a, b in zip(seen.draw, made.subject, strict=True)
        ]
    ties += [
        np.concatenate(
            [observed._column(it).stored(), replicates.design(simulated._column(it)).stored()]
        )
        for it in shared
    ]
    mine, others = _paired(
        observed, [*ours.values(), *seen.time], design, ties, len(shared) < len(given)
    )

    def each(name: str, given: Any) -> Array | None:
        if not isinstance(given, str):
            if np.ndim(given):
                raise TypeError(f"with tables, {name} is a number or the name of a column")
            return None if given is None else np.full(len(mine), as_floats(given, name))
        if _has(observed, given) or not _has(simulated, given):
            return as_floats(observed._column(given).stored()[order], name)
        return as_floats(replicates.design(simulated._column(given)).stored(), name)

    # The observations are put in the order of the simulations, which are many and stay in place.
    order = mine[np.argsort(others)]
    return Study(
        observed=as_floats(value.stored()[order], "observed"),
        simulated=widened(replicates.values(), "simulated"),
        time=times[0][order],
        by=[column.take(order) for column in ours.values()],
        time_unit=observed._time_unit,
        **{name: each(name, it) for name, it in extras.items()},
    )


def _has(table: DrawTable, name: Any) -> bool:
    return table._frame is not None and name in table._frame.names


def _together(first: Column, second: Column) -> Array:
    """Numbers for the rows of both columns, which are equal where their labels are."""
    known: dict[Any, int] = {}
    parts = []
    for levels, places in (first.factorized(), second.factorized()):
        numbers = [known.setdefault(label, len(known)) for label in levels.labels().tolist()]
        parts.append(np.array(numbers)[places])
    return np.concatenate(parts)


def _paired(
    observed: DrawTable, keys: list[Column], design: list[Array], ties: list[Array], must_pair: bool
) -> tuple[Array, Array]:
    """Orders of the observations and of a replicate's rows that put them side by side."""
    size = keys[0].rows
    if len(design[0]) != 2 * size:
        raise ValueError(
            f"the observed table has {size:,} rows, but each replicate has "
            f"{len(design[0]) - size:,}; keep the same rows in both, such as EVID == 0"
        )
    cells = _ranked(design)[1]
    counts = [np.bincount(half, minlength=cells.max() + 1) for half in (cells[:size], cells[size:])]
    if (unmatched := (counts[0] > counts[1])[cells[:size]]).any():
        raise ValueError(
            f"the replicates have fewer rows at {describe(keys, int(unmatched.argmax()))} than the "
            "observations have; simulate the study's own design"
        )
    if must_pair and not ties and not np.array_equal(cells[:size], cells[size:]):
        raise ValueError(
            "a column is in only one table, and nothing says which rows belong together; pass "
            "subject to both tables"
        )
    order = [*reversed(ties), cells]
    return np.lexsort([it[:size] for it in order]), np.lexsort([it[size:] for it in order])


class _Replicates:
    """A simulated table as replicates x rows, in which every replicate has the same design."""

    def __init__(self, table: DrawTable) -> None:
        self._keys, self._value = table._rows()
        keys = self._keys
        ids = [*keys.chain, *keys.draw]
        self._lines = _core.Lines(ids, None, False)
        lens = self._lines.lens()
        if lens.min() < lens.max():
            short, full = (self._lines.first_rows()[it] for it in (lens.argmin(), lens.argmax()))
            raise ValueError(
                f"{describe(ids, short)} has {lens.min():,} rows, but {describe(ids, full)} has "
                f"{lens.max():,}; every replicate must simulate every observation"
            )
        self._size, self._rows = int(lens[0]), None
        # Simulators write one replicate after another, each with its rows in the same order.
        self._alike = [*keys.by, *keys.time]
        if not (self._lines.is_in_runs() and all(map(self.repeats, self._alike))):
            self._alike = []
            self._lines = _core.Lines([*ids, *keys.by, *keys.subject], keys.time[0], True)
            self._rows = self._lines.rows_of(np.arange(len(self._lines))).reshape(-1, self._size)

    def repeats(self, column: Column) -> bool:
        """Whether a column is the same in every replicate."""
        if self._rows is None:
            return _core.repeats_every(column.chunks, self._size)
        stored = column.stored()[self._rows]
        return bool(np.all(stored == stored[0]))

    def design(self, column: Column) -> Column:
        """A column of one replicate, which the others must have too, apart from rounding."""
        if not any(column is it for it in self._alike) and not self.repeats(column):
            rows = (
                np.arange(column.rows).reshape(-1, self._size) if self._rows is None else self._rows
            )
            stored = column.stored()[rows]
            if stored.dtype.kind == "f" and np.isfinite(stored).all():
                stored = np.searchsorted(_core.distinct_times(column.chunks)[1], stored, "right")
            if (differs := (stored != stored[0]) & (stored[0] == stored[0])).any():
                row = rows.ravel()[differs.argmax()]
                raise ValueError(
                    f"column {column.name!r} differs between replicates, as at row {row} "
                    f"({describe(self._keys.all, row)}); every replicate must simulate the "
                    "study's own design"
                )
        return column.take(slice(self._size) if self._rows is None else self._rows[0])

    def values(self) -> Array:
        stored = self._value.labels()
        return stored.reshape(-1, self._size) if self._rows is None else stored[self._rows]
