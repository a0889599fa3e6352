"""Counts, from one counter for each chunk."""

from __future__ import annotations

import functools
from typing import Any

from ..._counter import TargetCounter
from ..._target import Grid, Target
from ..._types import Array
from ._chunks import Arguments, Chunks, Function, Place, compute, later
from ._columns import by_columns, stitch


def on_probability(function: Function, array: Any, arguments: Arguments) -> Any:
    chunks = Chunks(array, arguments["axis"])
    Grid(chunks.shape, Target(arguments["lower"], arguments["upper"], "both").shape)
    streams = (
        arguments["chain_axis"] is None
        and arguments["weights"] is None
        and arguments["dependence"] != "mcmc"
    )
    if not streams or len(chunks.strips[0][1]) == 1:
        return by_columns(function, array, arguments)
    options = {name: arguments[name] for name in ("closed", "axis", "nan_policy", "dependence")}
    limits = chunks.cut(arguments["lower"]), chunks.cut(arguments["upper"])
    counters = chunks.each_part(functools.partial(_count, options), *limits)
    return stitch(chunks, compute([later(_merged, parts) for parts in counters]), arguments)


def _count(options: Arguments, block: Array, place: Place, lower: Any, upper: Any) -> TargetCounter:
    return TargetCounter(lower, upper, **options).update(block)


def _merged(counters: list[TargetCounter]) -> Any:
    # A fresh counter leaves the inputs whole, in case the task has to run again.
    total = TargetCounter(**counters[0]._state()["arguments"])
    return functools.reduce(TargetCounter.merge, counters, total).result()
