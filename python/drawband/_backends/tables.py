"""Simulator output in long form."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._extras import require
from .._inputs.convert import as_floats, as_real
from .._types import Array


def from_long(
    frame: Any, *, draw: str | Sequence[str], time: str, value: str, subject: str | None = None
) -> tuple[Array, Array]:
    """Turn a pandas, Polars or Arrow table with one value on each row into an array.

    The rows may be in any order. Draws, subjects and times come out sorted by their ids. Subject
    ids may be shared between draws or be unique to each.

    Args:
        frame: The table.
        draw: The column that names the draw, or several such as ``["chain", "draw"]``.
        time: The column of times.
        value: The column of values.
        subject: The column that names the subject, if there is one.

    Returns:
        Draws x times, or draws x subjects x times, and the times.

    >>> import pandas as pd, drawband as db
    >>> table = pd.DataFrame({"rep": ["b", "a", "a", "b"], "t": [4, 4, 0, 0], "c": [5, 7, 0, 1]})
    >>> db.from_long(table, draw="rep", time="t", value="c")
    (array([[0, 7],
           [1, 5]]), array([0., 4.]))
    """
    narwhals = require("narwhals")
    table = narwhals.from_native(frame)
    ids = [draw] if isinstance(draw, str) else list(draw)
    names = [*ids, *([] if subject is None else [subject]), time]
    known = table.collect_schema().names()
    for name in (*names, value):
        if name not in known:
            raise ValueError(f"there is no column {name!r}; the table has {known}")
    if isinstance(table, narwhals.LazyFrame):
        table = table.select(*{*names, value}).collect()
    if not len(table):
        raise ValueError("there are no draws: the table is empty")
    columns = {name: _column(table, name) for name in (*names, value)}
    columns[time] = as_floats(columns[time], f"column {time!r}")

    def cell(row: int, names: Sequence[str]) -> str:
        return ", ".join(f"{name}={columns[name][row : row + 1].tolist()[0]!r}" for name in names)

    # A curve is one draw, or one subject within a draw.
    draws = curves = _codes(*(columns[name] for name in ids))
    if subject is not None:
        curves = _codes(draws, columns[subject])
    steps = _codes(columns[time])
    count, points = int(curves.max()) + 1, int(steps.max()) + 1
    places = curves * points + steps
    if count * points != len(places) or np.bincount(places).max() > 1:
        order = np.argsort(places, kind="stable")
        if len(repeats := order[1:][np.diff(places[order]) == 0]):
            hint = "; if there are several subjects, pass subject" * (subject is None)
            raise ValueError(f"row {repeats.min()} repeats {cell(repeats.min(), names)}{hint}")
        gap = int(np.argmin(np.append(places[order] == np.arange(len(places)), False)))
        curve, step = np.argmax(curves == gap // points), np.argmax(steps == gap % points)
        raise ValueError(
            f"there is no row for {cell(int(curve), names[:-1])}, {cell(int(step), [time])}; "
            "every curve needs the same times"
        )
    values = as_real(columns[value], f"column {value!r}")
    array, times = np.empty_like(values), np.empty(points)
    array[places], times[steps] = values, columns[time]
    if subject is None:
        return array.reshape(count, points), times
    sizes = np.bincount(draws) // points
    if sizes.min() < sizes.max():
        short, full = (
            int(np.argmax(draws == pick))
            for pick in (np.argmax(sizes < sizes.max()), sizes.argmax())
        )
        lacking = set(columns[subject][draws == draws[full]].tolist()) - set(
            columns[subject][draws == draws[short]].tolist()
        )
        which = f" ({subject}={next(iter(lacking))!r} is missing)" if len(lacking) == 1 else ""
        raise ValueError(
            f"{cell(short, ids)} has {sizes[draws[short]]} subjects{which}, but {cell(full, ids)} "
            f"has {sizes.max()}; population_curves takes unequal draws from an iterator"
        )
    return array.reshape(len(sizes), -1, points), times


def _column(table: Any, name: str) -> Array:
    series = table.get_column(name)
    missing = np.asarray(series.is_null().to_numpy(), bool)
    values: Array = series.to_numpy()
    if values.dtype.kind == "f":
        missing = missing | np.isnan(values)
    if missing.any():
        raise ValueError(f"column {name!r} is null or NaN at row {missing.argmax()}")
    return values


def _codes(*columns: Array) -> Array:
    """The rank of each row among the distinct rows."""
    codes = _ranks(columns[0])
    for column in columns[1:]:
        more = _ranks(column)
        codes = _ranks(codes * (more.max() + 1) + more)
    return codes


def _ranks(ids: Array) -> Array:
    if ids.dtype.kind != "O":
        return np.unique(ids, return_inverse=True)[1]
    items = ids.tolist()
    # Ids of different types do not compare, so they are grouped by type first.
    distinct = sorted(set(items), key=lambda item: (type(item).__name__, item))
    ranks = {item: rank for rank, item in enumerate(distinct)}
    return np.fromiter(map(ranks.__getitem__, items), np.intp, len(items))
