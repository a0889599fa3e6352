"""A table that is a full grid, as a plain array."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._types import Array
from .dense import exact
from .frames import Frame
from .table import DrawTable, listed


def from_long(
    frame: Any, *, draw: str | Sequence[str], time: str, value: str, subject: str | None = None
) -> tuple[Array, Array]:
    """Turn a pandas, Polars or Arrow table with one value on each row into an array.

    The rows may be in any order. Draws, subjects and times come out sorted by their ids, or in the
    order of an ordered categorical. Subject ids may be shared between draws or be unique to each.
    For groups, gaps or irregular times, use `DrawTable`.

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
    if not listed(draw) or time is None:
        raise TypeError("draw and time must each name a column")
    table = DrawTable(
        Frame(frame, natural=False), value=value, draw=draw, time=time, subject=subject
    )
    _, values = table._rows()
    if any(chunk.dtype.kind == "f" and np.isnan(chunk.min()) for chunk in values.chunks):
        raise ValueError(
            f"column {value!r} is null or NaN at row {np.isnan(values.stored()).argmax()}; "
            "DrawTable takes missing values"
        )
    if table._grid is None:
        array, times = exact(table._long)
    else:
        named = table._as_named()
        array, times = named.values, named.labels.values("time")
    is_shared = any(np.may_share_memory(array, chunk) for chunk in values.chunks[:1])
    return np.array(array, order="C", copy=is_shared or None), np.array(times)
