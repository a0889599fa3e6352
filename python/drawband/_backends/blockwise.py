"""Runs a statistic on a table block by block, where its groups do not make one array."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _core
from .._inputs.align import Fitted, Space
from .._inputs.bind import Bound, Declaration
from .._inputs.dimensions import Dims
from .._inputs.draws import StackedChains
from .._inputs.labels import Labels, Named
from .._inputs.roles import Call, Parents, PerDraw, PerValue
from .._results.result import Answer, Result
from .._tables.blocks import POOL_ADVICE, Block, Blocks, Groups, of_grid
from .._tables.columns import Column, Keys
from .._tables.grid import Grid
from .._tables.table import DrawTable
from .._warnings import held, warn
from .joining import joined


class BlockCall:
    """A call whose arguments are bound once, to the whole result, and then cut for each block."""

    def __init__(
        self,
        function: Callable[..., Any],
        declaration: Declaration,
        table: DrawTable,
        arguments: dict[str, Any],
    ) -> None:
        self.function, self.declaration, self.table = function, declaration, table
        keys = table._keys
        self.varying = [
            name
            for name, value in arguments.items()
            if isinstance(declaration.roles.get(name), PerDraw | PerValue)
            and not isinstance(value, float | int | None)
        ]
        self.columns = {
            name: arguments[name] for name in self.varying if isinstance(arguments[name], str)
        }
        self.arguments = {name: it for name, it in arguments.items() if name not in self.columns}
        self._curve_values: dict[str, Any] = {}
        self.draw_places: Any = None
        self.per_draw = Dims.DRAWS in declaration.keeps
        self.alone = self.per_draw or (declaration.joint and bool(keys.by))
        # A statistic that is told a dimension of groups compares them draw by draw.
        along = arguments.get("along")
        self.pairs = along is not None
        self.grid = (
            None if self.columns or table._bins is not None or self.per_draw else table._grid
        )
        if self.pairs and self.grid is None:
            raise ValueError(
                f"the groups along {along!r} are paired on their draws, so each needs the same "
                "draws, subjects and times, without bins or arguments that name columns"
            )
        self.is_apart = Dims.SUBJECTS in declaration.reduces
        self.draw_dims = [
            dim
            for dim, own in (
                ("chain", keys.chain),
                ("draw", keys.draw),
                ("subject", keys.subject and not self.is_apart),
            )
            if own
        ]

    @property
    def is_one_array(self) -> bool:
        """Whether the table as one labelled array gives the result, at no cost of a copy."""
        if self.grid is None or self.alone:
            return False
        orders = self.grid.orders[: len(self.grid.levels.by)]
        return self.pairs or all(order is None for order in orders)

    def in_blocks(self) -> Any:
        coords, blocks = self._blocks()
        bound = self._bound(coords)
        pieces, failure = [], None
        for block in blocks:
            try:
                with held() as cautions:
                    pieces.append((block, self._run(bound, block)))
            except ValueError as error:
                failure = self._restated(error, bound, block)
                # A group with nothing to summarise is a gap in the result, as an empty column is.
                if self.arguments.get("nan_policy") != "omit" or not np.isnan(block.values).all():
                    raise failure from None
            for message, category in cautions:
                warn(f"{self._prefix(bound, block)}{message}", category)
        if failure is not None and not pieces:
            raise failure
        return self._whole(bound, pieces)

    def _blocks(self) -> Blocks:
        if self.grid is not None:
            self.grid = self.grid.sorted(range(len(self.grid.levels.by), self.grid.values.ndim))
            return of_grid(self.grid, self.alone)
        table, keys = self.table, self.table._keys
        groups, bins = Groups(table._long), table._binned
        needs_curves = self.declaration.joint or Dims.TIME in self.declaration.reduces
        if bins is not None and (needs_curves or self.varying):
            self.table = table = _at_bin_times(table, bins)
            groups, bins = Groups(table._long), None
        if bins is None and (blocks := groups.regular(self.alone or bool(self.varying))):
            return blocks
        if needs_curves or self.varying:
            remedy = "this needs whole curves on one grid; exposure.at puts them on one"
            raise table._long.gap_error(len(keys.all) - 1, remedy)
        if bins is None and not keys.subject:
            raise table._long.gap_error(keys.draw_depth, POOL_ADVICE)
        return groups.pooled(bins)

    def _bound(self, coords: dict[str, Any]) -> Bound:
        """Binds the arguments to an array of the whole result's labels, which holds no values."""
        if self.grid is not None:
            named = self.grid.named()
            labels, shape, dims = named.labels, named.shape, self.draw_dims
            labels = labels._with(
                coords=labels.coords | {dim: ((dim,), it) for dim, it in coords.items()}
            )
        else:
            draws = {"draw": self._draw_ids()} | ({"subject": np.zeros(1)} if self.is_apart else {})
            every, dims = draws | coords, ["draw"]
            labels = Labels._make(
                dims=tuple(every),
                coords={dim: ((dim,), it) for dim, it in every.items()},
                as_xarray=False,
            )
            shape = tuple(map(len, every.values()))
        labels = labels._with(time_unit=self.table._time_unit)
        empty = Named._make(values=np.broadcast_to(0.0, shape), labels=labels)
        return Bound(self.declaration, empty, self.arguments | {"dim": dims})

    def _draw_ids(self) -> Any:
        """The labels of the draws, if an argument is to be matched with them."""
        if len(self.varying) == len(self.columns):
            return np.zeros(1)
        long = self.table._long
        if len(long.keys.chain + long.keys.draw) > 1:
            raise ValueError(
                f"the draws go by several columns, so let {self.varying[0]} name a column"
            )
        levels, self.draw_places = long.keys.draw[0].take(long.curve_rows()).factorized()
        return levels.labels()

    def _run(self, bound: Bound, block: Block) -> Any:
        values, draws, arguments = block.values, block.draws, dict(bound.arguments)
        places, parameters = dict(block.places), self.declaration.parameters
        if self.grid is not None:
            places |= {
                dim: Fitted(np.arange(size), (dim,))
                for dim, size in zip(draws, values.shape, strict=False)
            }
        else:
            if self.is_apart:
                cells = values.shape[len(draws) :]
                values, draws = values.reshape(-1, 1, *cells), ["draw", "subject"]
            shape = values.shape[: len(draws)]
            if not self.is_apart:
                arguments["axis"] = tuple(range(len(draws))) if draws[1:] else 0
            if block.chains and "chain_axis" in parameters:
                arguments["chain_axis"] = StackedChains(block.chains)
            if (
                block.parents is not None
                and "groups" in parameters
                and "groups" not in self.varying
                and arguments.get("dependence", "auto") == "auto"
            ):
                arguments["groups"] = block.parents
            places |= dict.fromkeys(("draw", "subject"), Fitted(np.array(0), ()))
            own = shape[:1] if self.is_apart else shape
            if self.draw_places is not None:
                places["draw"] = Fitted(
                    self.draw_places[block.curves].reshape(own), tuple(draws[: len(own)])
                )
            for name in self.columns:
                arguments[name] = self._per_curve(name)[block.curves].reshape(own)
        order = draws + block.cells
        time = [dim for dim in block.cells if dim == "time" and bound.dims[Dims.TIME]]
        kinds = {
            Dims.DRAWS: draws[: len(draws) - self.is_apart],
            Dims.SUBJECTS: draws[len(draws) - self.is_apart :],
            Dims.OTHERS: [dim for dim in block.cells if dim not in time],
            Dims.TIME: time,
        }
        call = Call(Space(Labels._make(dims=tuple(order), coords={}), values.shape), kinds, {})
        call.space.added = bound.space.added
        for name, fitted in bound.fitted.items():
            arguments[name] = self.declaration.roles[name].lay_out(call, fitted.at(places, order))
        if arguments.get("times") is not None:
            arguments["times"] = arguments["times"][places["time"].values] if time else None
        return self.function(values, **arguments)

    def _per_curve(self, name: str) -> Any:
        known = self._curve_values
        if name not in known:
            are_ids = isinstance(self.declaration.roles[name], Parents)
            read = self.table._ids if are_ids else self.table._column
            known[name] = self.table._long.per_curve(read(self.columns[name]))
        return known[name]

    def _group(self, bound: Bound, block: Block, cell: Any = None) -> dict[str, int]:
        """The positions that a block's cells share, and the others of one `cell` in it."""
        at = dict(zip(block.cells, cell or (), strict=False))
        known = {dim: it for dim, it in block.places.items() if set(it.dims) <= set(at)}
        return {
            dim: int(known[dim].values[tuple(map(at.get, known[dim].dims))])
            for dim in bound.cells
            if dim in known
        }

    def _prefix(self, bound: Bound, block: Block, cell: Any = None) -> str:
        place = self._group(bound, block, cell)
        return (
            f"for {bound.space.labels.where(list(place), list(place.values()))}: " if place else ""
        )

    def _restated(self, error: ValueError, bound: Bound, block: Block) -> ValueError:
        if not isinstance(error, _core.DrawsError):
            return ValueError(f"{self._prefix(bound, block)}{error}")
        _, value = self.table._rows()
        tests = {"NaN or masked": np.isnan, "infinite": np.isinf}
        if error.kind in tests and (flawed := tests[error.kind](value.stored())).any():
            problem = _core.describe_values(int(flawed.sum()), error.kind)
            return ValueError(
                f"{problem} at {self.table._long.where(int(flawed.argmax()))}; {error.advice}"
            )
        cell = error.index[len(error.index) - len(block.cells) :]
        where = self._prefix(bound, block, cell).removeprefix("for ").removesuffix(": ")
        return ValueError(f"{error.problem} at {where or 'one draw'}; {error.advice}")

    def _whole(self, bound: Bound, pieces: list[tuple[Block, Any]]) -> Any:
        first, table = pieces[0][1], self.table
        if self.per_draw:
            long = table._long
            rows = long.curve_rows()
            rows = np.concatenate([rows[block.curves] for block, _ in pieces])
            keys = long.keys._replace(time=()).each(lambda key: key.take(rows))
            values = np.concatenate([np.ravel(piece) for _, piece in pieces])
            return DrawTable._of(
                name := self.function.__name__, (keys, Column(name, [values])), table
            )
        if isinstance(first, Answer) and not isinstance(first, Result):
            if not table._keys.by:
                return first
            labels, found = bound.space.labels, {}
            for block, piece in pieces:
                key = [
                    labels.values(dim)[at : at + 1].tolist()[0]
                    for dim, at in self._group(bound, block).items()
                ]
                found[tuple(key) if key[1:] else key[0]] = piece
            return found
        whole, present = joined(bound, pieces)
        if not isinstance(whole, Result):
            return as_table(table, whole, bound, present)
        whole._warn()
        return whole


def _at_bin_times(table: DrawTable, bins: _core.Bins) -> DrawTable:
    """The table with each time replaced by that of its bin, if no curve is in a bin twice."""
    keys, value = table._rows()
    times = bins.medians()[bins.of(keys.time[0].stored().astype(np.float64, copy=False))]
    binned = DrawTable._of(
        table._name, (keys._replace(time=(keys.time[0].holding(times),)), value), table
    )
    binned._frame = table._frame
    table._long.require_no_repeat()
    if (row := binned._long.lines.first_repeat(binned._keys.time[0])) is not None:
        raise ValueError(
            f"this needs one value in each bin of each curve, but {table._long.where(row)} is a "
            "second; use narrower bins, or exposure.at"
        )
    return binned


def as_table(table: DrawTable, values: Any, bound: Bound, present: Any = None) -> Any:
    """An array over the result's dimensions as a table with no draws, if any are the table's."""
    labels, dims = bound.space.labels, bound.result_dims
    if not set(dims) & set(bound.cells):
        return values
    time = table._keys.time if "time" in dims[-1:] else ()
    by = [
        Column.listing(dim, labels.values(dim) if dim in labels.coords else np.arange(size))
        for dim, size in zip(dims[: len(dims) - len(time)], values.shape, strict=False)
    ]
    keys = Keys(by=tuple(by), time=tuple([Column(it.name, [labels.values("time")]) for it in time]))
    grid = Grid(np.asarray(values), keys, [None] * len(dims))
    if present is None:
        return DrawTable._of(table._name, grid, table)
    keys, value = grid.columns(table._name)
    rows = np.flatnonzero(np.broadcast_to(present, values.shape))
    return DrawTable._of(
        table._name, (keys.each(lambda key: key.take(rows)), value.take(rows)), table
    )
