"""Other libraries' containers that NumPy would misread: those with units, masks or nulls."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._types import Array
from .containers import is_a


def refuse_units(values: Any, name: str) -> None:
    dtype = getattr(values, "dtype", None)
    if getattr(dtype, "kind", None) in ("m", "M"):
        return
    # A table answers to the names of its columns, so it is the type that must have the attribute.
    for owner, word in ((values, "units"), (values, "unit"), (dtype, "units")):
        if hasattr(type(owner), word) and (unit := getattr(owner, word)) is not None:
            raise TypeError(
                f"{name} has units ({unit}), which drawband does not convert; put every argument "
                "in one unit and pass bare numbers, as from .m_as(unit) in pint or "
                ".to_value(unit) in astropy"
            )


def columns_of(table: Any) -> list[Any]:
    """The columns of a table, or none if NumPy can take it whole without changing a value."""
    if is_a(table, "pandas", "DataFrame"):
        kinds = set(table.dtypes)
        whole = len(kinds) < 2 and all(isinstance(kind, np.dtype) for kind in kinds)
        return [] if whole else [table.iloc[:, at] for at in range(table.shape[1])]
    if is_a(table, "polars", "DataFrame"):
        return list(table.get_columns())
    return list(table.columns) if is_a(table, "pyarrow", "Table", "RecordBatch") else []


def values_and_gaps(values: Any) -> tuple[Array, Array] | None:
    """A masked or nullable container's values in their own type, and where they are missing."""
    if is_a(values, "numpy.ma", "MaskedArray") and values.dtype.names is None:
        return np.asarray(values.data), np.ma.getmaskarray(values)
    if is_a(values, "astropy.utils.masked", "Masked"):
        return np.asarray(values.unmasked), np.asarray(values.mask)
    dtype = getattr(getattr(values, "dtype", None), "numpy_dtype", None)
    if dtype is not None and dtype.kind in "biuf" and hasattr(values, "isna"):
        return values.to_numpy(dtype, na_value=dtype.type(0)), np.asarray(values.isna())
    if is_a(values, "polars", "Series") and values.null_count():
        present = np.asarray(values.drop_nulls())
    elif is_a(values, "pyarrow", "Array", "ChunkedArray") and values.null_count:
        present = np.asarray(values.drop_null())
    else:
        return None
    missing = np.asarray(values.is_null())
    filled = np.zeros(len(missing), present.dtype)
    filled[~missing] = present
    return filled, missing
