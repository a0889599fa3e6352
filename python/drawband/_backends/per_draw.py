"""Runs the statistics that give a value for each draw, and so turn one DrawTable into another."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _core
from .._inputs.align import Fitted, Space
from .._inputs.arguments import as_hours
from .._inputs.bind import Declaration
from .._inputs.containers import is_bare, read
from .._inputs.convert import as_floats, as_real
from .._inputs.labels import Labels
from .._inputs.roles import Limit, NewAxis
from .._tables.columns import Column, Keys, describe
from .._tables.grid import Grid
from .._tables.ragged import Curves, Population
from .._tables.table import DrawTable
from .._types import Array


def by_curve(
    function: Callable[..., Any],
    declaration: Declaration,
    table: DrawTable,
    arguments: dict[str, Any],
) -> DrawTable:
    """For a statistic that reduces time. It is given an array with its times, or `Curves`."""
    if arguments.pop("dim", None) is not None:
        raise TypeError("a DrawTable's columns say what each row is, so leave out dim")
    roles = {name: declaration.roles.get(name) for name in arguments}
    limits = [
        name
        for name, role in roles.items()
        if isinstance(role, Limit) and not isinstance(arguments[name], float | int | None)
    ]
    names_column = any(isinstance(arguments[name], str) for name in limits)
    grid = None if names_column or table._is_chunked else table._grid
    data: Any
    if grid is None:
        long = table._long
        data, keys = (
            Curves(long),
            long.keys._replace(time=()).each(lambda key: key.take(long.first_rows)),
        )
    else:
        grid = grid.sorted([-1])
        data, keys = grid.values, grid.levels._replace(time=())
        arguments["times"] = grid.levels.time[0].stored()
    new = _fit(limits, arguments, table, keys, grid is not None) if limits else []
    time: tuple[Column, ...] = ()
    for name, role in roles.items():
        if isinstance(role, NewAxis):
            arguments[name] = as_hours(arguments[name])
            if np.ndim(arguments[name]) == 1:
                arguments[name] = np.unique(as_floats(arguments[name], name))
                time = (Column(table._keys.time[0].name, [arguments[name]]),)
    values = np.asarray(_called(function, data, arguments, grid))
    name = table._name if time else function.__name__
    orders = None if grid is None else grid.orders[:-1]
    return _table(name, values, new, keys, time, orders, table)


def by_draw(
    function: Callable[..., Any],
    declaration: Declaration,
    table: DrawTable,
    arguments: dict[str, Any],
) -> DrawTable:
    """For a statistic that reduces the subjects. It is given an array, or a `Population`."""
    if arguments.pop("dim", None) is not None:
        raise TypeError("a DrawTable's columns say what each row is, so leave out dim")
    new = []
    for name, role in declaration.roles.items():
        if (
            isinstance(role, NewAxis)
            and not isinstance(value := arguments.get(name), str | float | int | None)
            and np.ndim(value)
        ):
            new.append(Column.listing(_unused(role.dim, table._keys), np.array(value)))
    keys = table._keys
    grid = (
        None
        if table._bins is not None or len(keys.subject) > 1 or table._is_chunked
        else table._grid
    )
    if grid is None:
        population = Population(table._long, table._binned)
        values = function(population, **arguments)
        return _table(table._name, values, new, population.keys, (), None, table)
    depth = keys.draw_depth
    grid = grid.sorted([depth])
    values = _called(
        function,
        grid.values,
        arguments | {"axis": tuple(range(depth)), "subject_axis": depth},
        grid,
    )
    orders = grid.orders[:depth] + grid.orders[depth + 1 :]
    return _table(table._name, values, new, grid.levels._replace(subject=()), (), orders, table)


def _called(
    function: Callable[..., Any], data: Any, arguments: dict[str, Any], grid: Grid | None
) -> Any:
    try:
        return function(data, **arguments)
    except _core.DrawsError as error:
        levels = [] if grid is None else grid.levels.all
        place = ", ".join(
            describe([level], at) for level, at in zip(levels, error.index, strict=False)
        )
        raise ValueError(
            f"{error.problem} at {place or 'the only curve'}; {error.advice}"
        ) from None


def _unused(name: Any, keys: Keys) -> Any:
    taken = [it.name for it in keys.all] + list(keys.dims())
    while name in taken:
        name += "_"
    return name


def _fit(
    names: list[str], arguments: dict[str, Any], table: DrawTable, keys: Keys, is_grid: bool
) -> list[Column]:
    """Makes some arguments broadcast against the curves, and returns the columns that they add.

    One may name a column of the table, be labelled by its keys, or list values to try.
    """
    ndim = len(keys.all) if is_grid else 1
    axes = [f"curves {axis}" for axis in range(ndim)]
    fitted: dict[str, Fitted] = {}
    new: dict[str, Column] = {}
    for name in names:
        value = arguments[name]
        if isinstance(value, str):
            fitted[name] = Fitted(table._long.per_curve(table._column(value)), tuple(axes))
            continue
        given = read(value)
        if given is None or all(is_bare(given.labels, dim) for dim in given.labels.dims):
            values = np.squeeze(as_real(as_hours(value), name))
            if values.ndim > 1:
                raise ValueError(
                    f"on a DrawTable, {name} is a number, a flat list of values to try, the name "
                    f"of a column, or labelled by its keys; it has shape {np.shape(value)}"
                )
            dims = [_unused(name, table._keys)] * bool(np.ndim(value))
            fitted[name] = Fitted(values.reshape([-1] * len(dims)), tuple(dims))
            new |= {dim: Column.listing(dim, np.array(values, ndmin=1)) for dim in dims}
            continue
        coords, places = {}, {}
        for axis, key in enumerate(keys.all):
            role = keys.dim_of(key.name)
            aliases = [
                str(key.name),
                role,
                *["subject"] * (role == "draw" and table._subjects_are_draws),
            ]
            dim = next((it for it in aliases if it in given.labels.dims and it not in coords), None)
            if dim is not None or given.labels.unnamed:
                levels, found = key.factorized()
                coords[dim := dim or str(key.name)] = ((dim,), levels.labels())
                places[dim] = Fitted(found, (axes[axis if is_grid else 0],))
        labels = Labels._make(dims=tuple(coords), coords=coords, as_xarray=False)
        space = Space(labels, tuple([len(it[1]) for it in coords.values()]), "the table")
        matched = space.match(
            name, given._with(values=as_hours(given.values)), labels.dims, adds=True
        )
        for dim in space.added:
            size = space.sizes[dim]
            column = Column.listing(dim, space.labels.keys(dim).get(dim, np.arange(size)))
            if not np.array_equal(new.setdefault(dim, column).labels(), column.labels()):
                raise ValueError(
                    f"{name} differs from another argument in its labels along {dim!r}"
                )
        fitted[name] = matched.at(places, axes)
    for name, it in fitted.items():
        arguments[name] = it.laid_out([*new, *axes], every_axis=True) if it.dims else it.values
    return list(new.values())


def _table(
    name: Any,
    values: Array,
    new: list[Column],
    keys: Keys,
    time: tuple[Column, ...],
    orders: list[Array | None] | None,
    like: DrawTable,
) -> DrawTable:
    """Values over the `new` columns, then `keys`, then any new `time`.

    With `orders` each of `keys` is an axis, and without they are the columns of one.
    """
    name = (
        _unused(name, keys._replace(by=(*new, *keys.by)))
        if isinstance(name, str) and name != like._name
        else name
    )
    whole = keys._replace(by=(*new, *keys.by), time=keys.time + time)
    if orders is not None and whole.all:
        return DrawTable._of(
            name, Grid(values, whole, [*[None] * len(new), *orders, *[None] * len(time)]), like
        )
    values = values.reshape(*[it.rows for it in new], -1, *[it.rows for it in time])
    axes = [*range(len(new)), *[len(new)] * len(keys.all), *[len(new) + 1] * len(time)]

    def spread(column: Column, axis: int) -> Column:
        along = column.stored().reshape(-1, *[1] * (values.ndim - axis - 1))
        return column.holding(np.broadcast_to(along, values.shape).ravel())

    whole = whole.replaced(map(spread, whole.all, axes))
    if not whole.all:
        whole = Keys(draw=(Column("row", [np.zeros(1, np.uint32)]),))
    return DrawTable._of(name, (whole, Column(name, [values.ravel()])), like)
