"""Results as tables of the user's own frame library."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

import numpy as np

from .._extras import require
from .._inputs.arguments import require_option
from .._inputs.labels import PRESENT
from .._types import Shape

Backend: TypeAlias = Literal["pandas", "polars", "pyarrow"]
_MAKERS = {"pandas": "DataFrame", "polars": "DataFrame", "pyarrow": "table"}


def to_frame(
    keys: Mapping[str, Any], columns: Mapping[str, Any], shape: Shape, backend: str
) -> Any:
    """One row for each cell of `shape`. A key that has a column's name gets an underscore."""
    require_option("backend", backend, tuple(_MAKERS))
    columns = {name: values for name, values in columns.items() if values is not None}
    keys = dict(keys)
    present = np.broadcast_to(keys.pop(PRESENT), shape) if PRESENT in keys else None
    table: dict[str, Any] = {}
    for name, values in [*keys.items(), *columns.items()]:
        while name in table or (name in columns and len(table) < len(keys)):
            name += "_"
        cells = np.broadcast_to(values, shape)
        flat = cells.flatten() if present is None else cells[present]
        if flat.dtype.kind in "mM" and np.datetime_data(flat.dtype)[0] not in ("ms", "us", "ns"):
            flat = flat.astype(f"{flat.dtype.kind}8[us]")
        table[name] = flat.tolist() if flat.dtype == object else flat
    return getattr(require(backend), _MAKERS[backend])(table)
