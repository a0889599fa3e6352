"""Tables that are not grids, as one array."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._inputs.convert import as_exact_floats
from .._inputs.labels import Labels, Named
from .._types import Array
from .columns import Column, describe
from .long import Long


def padded(long: Long) -> Named:
    """An axis for each dimension, and NaN where the table has no row."""
    keys, rows = long.keys, long.curve_rows()
    long.require_no_repeat()
    places: dict[str, Array] = {}
    coords: dict[str, Any] = {}
    for dim, columns in keys.dims().items():
        if dim == "time" and keys.time:
            times, places[dim] = long.time_places()
            long.require_distinct(places[dim], np.arange(len(long.lens)))
            coords[dim] = ((dim,), times)
            continue
        labels, found = _factorized([column.take(rows) for column in columns])
        if dim == "subject" and keys.subject and _is_new_in_each_draw(found, places["draw"]):
            labels, found = None, _places_in_draw(long, rows)
        coords |= {} if labels is None else {dim: ((dim,), labels)}
        places[dim] = found
    if keys.time:
        places = {
            dim: it if dim == "time" else np.repeat(it, long.lens) for dim, it in places.items()
        }
    sizes = {dim: int(it.max()) + 1 for dim, it in places.items()}
    long.require_room(sizes)
    values, shape = long.ordered(long.value), tuple(sizes.values())
    if values.size == np.prod(shape):
        array = np.empty(shape, values.dtype)
    else:
        values = as_exact_floats(values, f"column {long.value.name!r}")
        array = np.full(shape, np.nan, values.dtype)
    array[tuple(places.values())] = values
    return Named._make(
        values=array, labels=Labels._make(dims=tuple(places), coords=coords, as_xarray=False)
    )


def _factorized(columns: list[Column]) -> tuple[Array | None, Array]:
    """The labels, if there is one column, and each row's place among the distinct rows."""
    levels, places = columns[0].factorized()
    for column in columns[1:]:
        more, inner = column.factorized()
        places = np.unique(places * more.rows + inner, return_inverse=True)[1]
    return None if columns[1:] else levels.labels(), places


def _is_new_in_each_draw(subjects: Array, draws: Array) -> bool:
    """Whether there are several draws and no subject is in two, so that its id labels no axis."""
    draw_of = np.empty(subjects.max() + 1, draws.dtype)
    draw_of[subjects] = draws
    return bool(draws.any() and np.array_equal(draw_of[subjects], draws))


def _places_in_draw(long: Long, rows: Array) -> Array:
    draws = long.starts(long.keys.draw_depth)
    starts = draws if long.keys.time else (np.cumsum(long.lens) - long.lens)[draws]
    places: Array = np.arange(len(rows)) - np.repeat(starts, np.diff(starts, append=len(rows)))
    return places


def exact(long: Long) -> tuple[Array, Array]:
    """Draws x times or draws x subjects x times, and the times, of a table that lacks no row."""
    keys = long.keys
    if (schedules := long.schedules(long.starts(0))) is None:
        remedy = "every curve needs the same times, unless you use DrawTable"
        raise long.gap_error(len(keys.all) - 1, remedy)
    draws = long.starts(keys.draw_depth)
    sizes = np.diff(draws, append=len(long.lens))
    if sizes.min() < sizes.max():
        short, full = int(np.argmax(sizes < sizes.max())), int(sizes.argmax())
        rows = [long.first_rows[draws[it] : draws[it] + sizes[it]] for it in (short, full)]
        has, all_ = (keys.subject[0].take(it).stored() for it in rows)
        lacking = rows[1][~np.isin(all_, has)]
        which = f" ({describe(keys.subject, lacking[0])} is missing)" if len(lacking) == 1 else ""
        raise ValueError(
            f"{describe(keys.draw, rows[0][0])} has {sizes[short]} subjects{which}, but "
            f"{describe(keys.draw, rows[1][0])} has {sizes[full]}; DrawTable takes unequal draws"
        )
    shape = (len(draws), *[sizes[0]] * bool(keys.subject), len(schedules.times))
    return long.ordered(long.value).reshape(shape), schedules.times
