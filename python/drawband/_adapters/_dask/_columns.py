"""Any function of whole columns, run strip by strip."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from ... import _core
from ..._draws import normal_axes
from ..._population import subject_axes
from ..._probability import ProbabilityEstimate
from ..._target import Grid, Target
from ..._types import Array
from ._chunks import Arguments, Chunks, Function, Place, compute


def by_columns(function: Function, array: Any, arguments: Arguments, axis: Any = None) -> Any:
    """Runs the function on strips of columns that each have all the draws."""
    axes = normal_axes(arguments.get("axis", -1) if axis is None else axis, array.ndim)
    if arguments.get("chain_axis") is not None:
        axes = tuple({*axes, *normal_axes(arguments["chain_axis"], array.ndim)})
    chunks = Chunks(array, axes, whole=True)
    limits = {
        name: chunks.cut(arguments[name])
        for name in ("lower", "upper", "threshold")
        if name in arguments
    }
    sds = {
        name: np.broadcast_to(value, array.shape)
        for name, value in arguments.items()
        if name.endswith("_sd") and np.ndim(value) == array.ndim
    }
    own = [
        {name: cuts[i] for name, cuts in limits.items()}
        | {name: sd[parts[0][1]] for name, sd in sds.items()}
        for i, (_, parts) in enumerate(chunks.strips)
    ]
    common = {name: value for name, value in arguments.items() if name not in own[0]}
    pieces = compute(chunks.each_part(functools.partial(_call, function, common), own))
    return stitch(chunks, [parts[0] for parts in pieces], arguments)


def _call(function: Function, common: Arguments, block: Array, place: Place, own: Arguments) -> Any:
    return function(block, **common, **own)


def stitch(chunks: Chunks, pieces: list[Any], arguments: Arguments) -> Any:
    if not isinstance(pieces[0], ProbabilityEstimate):
        whole = chunks.stitch(pieces)
        return whole if whole.ndim else whole.item()
    first = pieces[0]
    target = Target(arguments.get("lower"), arguments.get("upper"), first.closed)
    tables = [
        chunks.stitch([getattr(piece, name) for piece in pieces])
        for name in ("counts", "estimates")
    ]
    grid = Grid(tables[0].shape[1:], ())
    counts, estimates = tables if grid.shape else (tuple(table.tolist()) for table in tables)
    poor = _core.poorly_mixed(
        np.ravel(tables[0][0]).tolist(), np.reshape(tables[1], (6, -1)).T.tolist()
    )
    return type(first)._from_core(
        (counts, estimates, poor), grid, target, first.weighted, first.event
    )


def on_population(function: Function, array: Any, arguments: Arguments) -> Any:
    draws, subject = subject_axes(array.ndim, arguments["axis"], arguments["subject_axis"])
    array = np.moveaxis(array, [*draws, subject], range(len(draws) + 1))
    moved = {"axis": tuple(range(len(draws))), "subject_axis": len(draws)}
    return by_columns(function, array, arguments | moved, len(draws))


def on_value_at(function: Function, array: Any, arguments: Arguments) -> Any:
    if np.ndim(arguments["time"]) != 1:
        return by_columns(function, array, arguments)
    return np.stack(
        [by_columns(function, array, arguments | {"time": t}) for t in arguments["time"]], -1
    )
