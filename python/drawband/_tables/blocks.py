"""Cuts a table into arrays of draws, each of which holds groups of one shape."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .. import _core
from .._inputs.align import Fitted
from .._types import Array
from .columns import Column
from .grid import Grid, as_doubles, from_doubles
from .long import Long

GROUP = "group "
POOL_ADVICE = "pass bins to pool irregular times, or give it a row with a null value"


class Block(NamedTuple):
    """An array of draws, and where its cells are in the whole result."""

    values: Array
    draws: list[str]
    """Its first dimensions."""
    cells: list[str]
    """The others."""
    places: dict[str, Fitted]
    """For each dimension of the table, the positions along it, over dimensions of the block."""
    curves: slice | None = None
    """If it is one group: which of the table's curves it has."""
    chains: list[int] | None = None
    """The length of each chain, if they follow one another along the draws."""
    parents: Array | None = None
    """The draw of each subject, if the draws differ in size and so have no axis of their own."""


class Blocks(NamedTuple):
    coords: dict[str, Array]
    """The labels of each dimension of groups, and of time."""
    blocks: Iterator[Block]


def of_grid(grid: Grid, alone: bool) -> Blocks:
    """The whole grid or, if they go `alone`, each group. Only its groups may be out of order."""
    groups = len(grid.levels.by)
    named = grid.named()
    dims = list(named.labels.dims)
    cells = dims[len(dims) - groups - len(grid.levels.time) :]
    draws, coords, places = dims[: len(dims) - len(cells)], {}, {}
    for dim, order in zip(cells, [*grid.orders[:groups], None], strict=False):
        labels = named.labels.values(dim)
        coords[dim] = labels if order is None else labels[order]
        places[dim] = Fitted(np.arange(len(labels)) if order is None else np.argsort(order), (dim,))
    if not alone:
        return Blocks(coords, iter([Block(named.values, draws, cells, places)]))

    def one(at: tuple[int, ...]) -> Block:
        own = {
            dim: Fitted(np.array(places[dim].values[i]), ())
            for dim, i in zip(cells, at, strict=False)
        }
        return Block(
            named.values[(*[slice(None)] * len(draws), *at)], draws, cells[groups:], places | own
        )

    return Blocks(coords, map(one, np.ndindex(grid.values.shape[:groups])))


class Groups:
    """The groups of a table that is not a grid."""

    def __init__(self, long: Long) -> None:
        keys = long.keys
        self.long, self.starts = long, long.starts(len(keys.by))
        self.coords: dict[str, Array] = {}
        self.places: dict[str, Array] = {}
        for column in keys.by:
            levels, places = column.take(long.first_rows[self.starts]).factorized()
            dim = keys.dim_of(column.name)
            self.coords[dim], self.places[dim] = levels.labels(), places
        in_line = np.ones_like(long.lens) if keys.time else long.lens
        self._curves_before = np.concatenate([[0], np.cumsum(in_line)])

    def curves(self, depth: int) -> Array:
        """The curves at which any of the first `depth` keys changes, and then their number."""
        if depth == len(self.long.keys.all):
            return np.arange(self._curves_before[-1] + 1)
        return np.take(self._curves_before, np.append(self.long.starts(depth), -1))

    def regular(self, alone: bool) -> Blocks | None:
        """Blocks of whole curves, unless the curves of a group differ in their times."""
        long, keys = self.long, self.long.keys
        schedules = long.schedules(self.starts) if keys.time else None
        if keys.time and schedules is None:
            return None
        if not keys.time:
            long.require_no_repeat()
        coords = self.coords | ({"time": schedules.times} if schedules else {})
        long.require_room({dim: len(labels) for dim, labels in coords.items()})
        edges = self.curves(len(keys.by))
        sizes, subjects = np.diff(edges), np.ones(len(self.starts), np.intp)
        if keys.subject:
            draws = self.curves(keys.draw_depth)
            each, firsts = np.diff(draws), np.searchsorted(draws, edges[:-1])
            most = np.maximum.reduceat(each, firsts)
            subjects = np.where(np.minimum.reduceat(each, firsts) == most, most, 0)
        chains = self.curves(len(keys.by) + 1) if keys.chain else None
        timing = schedules.of_group if schedules else np.zeros_like(sizes)
        apart = np.arange(1, len(sizes) + 1) * ((subjects == 0) | alone | bool(keys.chain))
        values = long.ordered(long.value)
        offsets = (np.cumsum(long.lens) - long.lens)[self.starts]

        def block(members: Array) -> Block:
            first = members[0]
            times = [schedules.places[timing[first]]] if schedules else []
            each, curves = subjects[first], slice(edges[first], edges[first + 1])
            shape = [sizes[first] // each, each] if keys.subject and each else [sizes[first]]
            array = _stacked(values, offsets[members], [*shape, *map(len, times)])
            places = {"time": Fitted(times[0], ("time",))} if times else {}
            draw_dims, cells = ["draw", "subject"][: len(shape)], list(places)
            if not apart[first]:
                places |= {dim: Fitted(it[members], (GROUP,)) for dim, it in self.places.items()}
                return Block(np.moveaxis(array, 0, len(shape)), draw_dims, [GROUP, *cells], places)
            places |= {dim: Fitted(np.array(it[first]), ()) for dim, it in self.places.items()}
            lengths = None if chains is None else _lengths(chains, curves).tolist()
            counts = None if each else _lengths(draws, curves)
            parents = None if counts is None else np.repeat(np.arange(len(counts)), counts)
            return Block(array[0], draw_dims, cells, places, curves, lengths, parents)

        return Blocks(coords, map(block, _classes(sizes, subjects, timing, apart)))

    def pooled(self, bins: _core.Bins | None) -> Blocks:
        """Blocks of single cells, each with all its group's values at a time or in a bin."""
        long, keys = self.long, self.long.keys
        times, places = long.time_places()
        long.require_distinct(places, np.arange(len(long.lens)))
        if bins is not None:
            used, of_time = np.unique(bins.of(times), return_inverse=True)
            times, places = bins.medians()[used], of_time[places]
        coords = self.coords | {"time": times}
        long.require_room({dim: len(labels) for dim, labels in coords.items()})
        cell = Column("cell", [self._of_rows(self.starts) * len(times) + places])
        cells = _core.Lines([cell], None, False)
        group, time = np.divmod(cell.take(cells.first_rows()).stored(), len(times))
        if bins is None:
            draws = long.starts(keys.draw_depth)
            found = _core.Lines(
                [cell, Column("draw", [self._of_rows(draws)])], None, False
            ).depths()
            have = np.diff(np.flatnonzero(found == 0), append=len(found))
            if np.any(
                have < np.diff(np.searchsorted(draws, self.starts), append=len(draws))[group]
            ):
                raise long.gap_error(keys.draw_depth, POOL_ADVICE)
        ordered = long.value.holding(long.ordered(long.value).view(long.value.chunks[0].dtype))
        values, sizes = (
            from_doubles(cells.gather(as_doubles(ordered)), ordered),
            cells.lens().astype(np.intp),
        )
        offsets = np.cumsum(sizes) - sizes

        def block(members: Array) -> Block:
            at = {dim: it[group[members]] for dim, it in self.places.items()} | {
                "time": time[members]
            }
            array = _stacked(values, offsets[members], [sizes[members[0]]]).T
            return Block(
                array, ["draw"], [GROUP], {dim: Fitted(it, (GROUP,)) for dim, it in at.items()}
            )

        return Blocks(coords, map(block, _classes(sizes)))

    def _of_rows(self, starts: Array) -> Array:
        """For each row of the lines, which of the runs of lines from `starts` on it is in."""
        return np.repeat(np.arange(len(starts)), np.add.reduceat(self.long.lens, starts))


def _lengths(edges: Array, within: slice) -> Array:
    first, last = np.searchsorted(edges, [within.start, within.stop])
    return np.diff(edges[first : last + 1])


def _classes(*traits: Array) -> list[Array]:
    """The positions that agree in every trait, class by class."""
    varying = [trait for trait in traits if trait.min() < trait.max()]
    if not varying:
        return [np.arange(len(traits[0]))]
    order = np.lexsort(varying)
    changes = np.any([np.diff(trait[order]) for trait in varying], axis=0)
    return np.split(order, np.flatnonzero(changes) + 1)


def _stacked(values: Array, offsets: Array, shape: list[Any]) -> Array:
    """The arrays of `shape` at `offsets`, along a first axis. Neighbours need no copy."""
    size = int(np.prod(shape))
    if offsets[-1] - offsets[0] == size * (len(offsets) - 1):
        return values[offsets[0] : offsets[-1] + size].reshape(len(offsets), *shape)
    stacked: Array = sliding_window_view(values, size)[offsets]
    return stacked.reshape(len(offsets), *shape)
