"""The text that results print as."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from ._types import Shape, Value

_EDGE_ROWS = 5


def percent(level: float) -> str:
    return f"{100 * level:.10g}%"


def count(values: Value) -> str:
    """A count, or the range of several."""
    low, high = int(np.min(values)), int(np.max(values))
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def table(columns: Mapping[str, Value], shape: Shape, *, index: bool = True) -> str:
    """One row for each cell of `shape`, with the middle of a long table left out."""
    size = math.prod(shape)
    cut = size > 2 * _EDGE_ROWS + 2
    cells = [*range(_EDGE_ROWS), *range(size - _EDGE_ROWS, size)] if cut else range(size)
    rows = [["index"] * index + list(columns)]
    for cell in cells:
        at = np.unravel_index(cell, shape)
        values = [np.broadcast_to(column, shape)[at] for column in columns.values()]
        rows.append([",".join(map(str, at))] * index + [_number(value) for value in values])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  " + "  ".join(map(str.rjust, row, widths)) for row in rows]
    if cut:
        lines.insert(1 + _EDGE_ROWS, f"  ... {size - 2 * _EDGE_ROWS:,} more rows")
    return "\n".join(lines)


def _number(value: object) -> str:
    return f"{value:.5g}" if isinstance(value, np.floating) else str(value)
