"""Puts the results of a table's blocks into one result over all of its groups and times."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._inputs.bind import Bound
from .._inputs.labels import PRESENT
from .._inputs.roles import Limit, Times
from .._results.result import Result
from .._stored import frozen, same
from .._tables.blocks import Block
from .._types import Array


class _Place(NamedTuple):
    """Where a block's cells go."""

    cells: list[str]
    """The dimensions of the block that its result has."""
    positions: dict[str, Array]
    """For each dimension of the whole, the positions of those cells."""


def joined(bound: Bound, pieces: Sequence[tuple[Block, Any]]) -> tuple[Any, Array | None]:
    """The whole result, and which of its cells the table has, unless it has them all."""
    dims = [dim for dim in bound.cells if dim in bound.result_dims]
    sizes, places = dict(zip(dims, bound.space.shape(dims), strict=True)), []
    present = np.zeros(tuple(sizes.values()), bool)
    for block, _ in pieces:
        cells = [dim for dim in block.cells if dim not in bound.reduced]
        index = {dim: block.places[dim].laid_out(cells, every_axis=True) for dim in dims}
        places.append(_Place(cells, index))
        present[tuple(index.values())] = True
    results, gaps = [piece for _, piece in pieces], None if present.all() else present
    if not isinstance(first := results[0], Result):
        whole = _scattered([np.asarray(it) for it in results], places, sizes)
        return whole if whole.ndim else whole.item(), gaps
    fields = {name: value for result in reversed(results) for name, value in vars(result).items()}
    for name in first._FIELDS:
        role, parts = bound.declaration.roles.get(name), [it._raw(name) for it in results]
        if isinstance(role, Limit | Times) and np.ndim(
            given := bound.plain_arguments().get(name, 0)
        ):
            fields[name] = frozen(np.array(given, float if isinstance(role, Times) else None))
        elif name in first._cell_fields():
            if gaps is not None and getattr(type(first), name).in_units and parts[0] is not None:
                # Limits that were selected from whole numbers need a type that has NaN.
                parts = [part * 1.0 for part in parts]
            fields[name] = _field(name, parts, results, places, sizes)
        elif all(isinstance(part, bool) for part in parts):
            # A flag is raised for the whole result if it is for any group.
            fields[name] = any(parts)
        elif not all(same(part, parts[0]) for part in parts[1:]):
            if getattr(type(first), name, True) is not None:
                raise _unjoinable(first, name)
            fields[name] = None
    result = first._of(fields)._bound_to(bound)
    if gaps is None or result.labels is None:
        return result, gaps
    coords = result.labels.coords | {PRESENT: (tuple(dims), frozen(present))}
    return result._with(labels=result.labels._with(coords=coords)), gaps


def _unjoinable(result: Result, name: str) -> ValueError:
    return ValueError(
        f"a {type(result).__name__} has one {name} for all its groups, but these differ in their "
        "draws; take them one at a time, with the table's sel"
    )


def _field(
    name: str, parts: list[Any], results: list[Result], places: list[_Place], sizes: dict[str, int]
) -> Any:
    if isinstance(parts[0], tuple):
        sides = zip(*parts, strict=True)
        return tuple([_field(name, list(it), results, places, sizes) for it in sides])
    if any(part is None for part in parts):
        return None
    if np.ndim(parts[0]) > len(results[0]._shape):
        # It runs over the draws as well as the cells.
        if len({len(part) for part in parts}) > 1:
            raise _unjoinable(results[0], name)
        return frozen(_scattered(parts, places, sizes))
    spans = [result._span(name, np.ndim(part)) for result, part in zip(results, parts, strict=True)]
    ndims = [len(result._shape) for result in results]
    leading = ndims[0] - len(places[0].cells)
    is_whole = name == results[0]._SHAPED_LIKE or ndims[0] == 0
    by_cell = is_whole or any(span and span[-1] >= leading for span in spans)
    if not by_cell and all(same(part, parts[0]) for part in parts[1:]):
        return parts[0]
    arrays = [
        np.expand_dims(part, [axis for axis in range(ndim) if axis not in span])
        for part, span, ndim in zip(parts, spans, ndims, strict=True)
    ]
    if not by_cell and "time" in places[0].cells:
        # It is one number for each group, as a critical value is.
        sizes = sizes | {"time": 1}
        places = [it._replace(positions=it.positions | {"time": np.zeros(1, int)}) for it in places]
    whole = _scattered(arrays, places, sizes)
    whole = whole[(0,) * min(leading, *[span[0] if span else leading for span in spans])]
    return frozen(whole) if whole.ndim else whole.item()


def _scattered(parts: list[Array], places: list[_Place], sizes: dict[str, int]) -> Array:
    """A gap is NaN among floats, and 0 among counts."""
    leading = parts[0].ndim - len(places[0].cells)
    shape = np.broadcast_shapes(*{part.shape[:leading] for part in parts})
    dtype = np.result_type(*{part.dtype for part in parts})
    whole = np.full((*shape, *sizes.values()), np.nan if dtype.kind == "f" else 0, dtype)
    for part, place in zip(parts, places, strict=True):
        index: Any = (..., *place.positions.values())
        whole[index] = part
    return whole
