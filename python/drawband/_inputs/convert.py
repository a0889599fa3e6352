"""Turns what users pass into arrays that the core reads, losing nothing on the way."""

from __future__ import annotations

import math
import numbers
import sys
from typing import Any

import numpy as np

from .._types import Array
from .containers import PLAIN, is_a, is_chunked, require_alike
from .foreign import columns_of, refuse_units, values_and_gaps

_FLAT = frozenset((float, int, bool, type(None)))
# Booleans of which some are missing are held as floats, with a mark that they were booleans.
MISSING_BOOLEANS = np.dtype(np.float64, metadata={"boolean": True})


def as_real(values: Any, name: str) -> Array:
    """An array of booleans, integers or floats, with NaN where a value is masked or None."""
    if type(values) is np.ndarray and values.dtype.kind in "biuf":
        return values
    values = _unwrapped(values, name)
    if hasattr(values, "__dlpack__") and not hasattr(values, "__array__"):
        values = np.from_dlpack(values)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must be rectangular, but its rows differ in length") from error
    if isinstance(values, list | tuple) and array.dtype.kind == "f" and _may_be_rounded(array):
        array = np.array(values, object)
    if array.dtype.kind == "O":
        array = _from_objects(array, name)
    if array.dtype.kind not in "biuf":
        kind = {"c": "complex numbers", "U": "text", "S": "text", "T": "text"}
        found = kind.get(array.dtype.kind, f"values of type {array.dtype}")
        raise TypeError(f"{name} must be real numbers, not {found}")
    return array


def as_array(values: Any, name: str) -> Any:
    """As `as_real`, but an array in chunks stays one."""
    return values if is_chunked(values) else as_real(values, name)


def is_boolean(dtype: np.dtype[Any]) -> bool:
    return dtype.kind == "b" or bool(dtype.metadata and dtype.metadata.get("boolean"))


def _unwrapped(values: Any, name: str) -> Any:
    """Whatever NumPy would misread, as something that it will not."""
    if isinstance(values, list | tuple):
        kinds = set(map(type, values))
        if kinds <= _FLAT or all(issubclass(kind, np.generic) for kind in kinds):
            return values
        require_alike(values, name)
        return [_unwrapped(part, name) for part in values]
    if type(values) in PLAIN:
        return values
    if is_a(values, "pandas", "Series") and isinstance(values.dtype, np.dtype):
        return values.to_numpy()
    refuse_units(values, name)
    if is_a(values, "xarray", "Dataset", "DataTree"):
        raise TypeError(f"{name} must be one variable, not a {type(values).__name__}")
    if is_a(values, "xarray", "DataArray", "Variable"):
        return _unwrapped(values.data, name)
    if is_chunked(values):
        return _unwrapped(values.compute(), name)
    if columns := columns_of(values):
        return _side_by_side([as_real(column, name) for column in columns], name)
    if (parts := values_and_gaps(values)) is None:
        return values
    values, missing = parts
    if not missing.any():
        return values
    floats = as_exact_floats(np.where(missing, np.zeros((), values.dtype), values), name)
    floats = np.where(missing, np.nan, floats)
    return floats.view(MISSING_BOOLEANS) if values.dtype.kind == "b" else floats


def _side_by_side(columns: list[Array], name: str) -> Array:
    dtype = np.result_type(*columns)
    if all(is_boolean(column.dtype) for column in columns) and dtype.kind == "f":
        dtype = MISSING_BOOLEANS

    def converted(column: Array) -> Array:
        if dtype.kind != "f" or column.dtype == dtype:
            return column
        # Widened, a float32 0.3 would be over a limit of 0.3. Its decimal form is what was meant.
        return (
            column.astype(str).astype(dtype)
            if column.dtype.kind == "f"
            else _as_exact(column, name)
        )

    return np.array([converted(column) for column in columns], dtype).T


def _may_be_rounded(floats: Array) -> bool:
    """Whether NumPy may have rounded an integer to put it in one array with other numbers."""
    return floats.itemsize == 8 and bool(np.any(abs(floats[np.isfinite(floats)]) >= 2.0**53))


def _from_objects(array: Array, name: str) -> Array:
    # NAType is pandas' missing value.
    items = [None if type(it).__name__ == "NAType" else it for it in array.ravel().tolist()]
    for kind in set(map(type, items)) - {type(None), np.bool_}:
        # Decimal is a Number that is neither Real nor Complex.
        is_complex = issubclass(kind, numbers.Complex) and not issubclass(kind, numbers.Real)
        if is_complex or not issubclass(kind, numbers.Number):
            raise TypeError(f"{name} must be real numbers, not {kind.__name__}")
    plain = np.array(items)
    if plain.dtype.kind not in "biu":
        integers = (int(item) for item in items if isinstance(item, numbers.Integral))
        if any(abs(item) > sys.float_info.max or float(item) != item for item in integers):
            raise _inexact(name)
    if plain.dtype.kind == "O":
        booleans = all(item is None or isinstance(item, bool | np.bool_) for item in items)
        floats = [math.nan if item is None else float(item) for item in items]
        plain = np.array(floats, MISSING_BOOLEANS if booleans else float)
    return plain.reshape(array.shape)


def _inexact(name: str) -> TypeError:
    return TypeError(
        f"{name} cannot be held exactly in 64 bits; if rounding is acceptable, "
        "convert with .astype(float)"
    )


def _as_exact(array: Array, name: str) -> Array:
    with np.errstate(all="ignore"):
        floats = array.astype(np.float64)
        if not np.array_equal(floats.astype(array.dtype), array, equal_nan=True):
            raise _inexact(name)
    return floats


def as_exact_floats(values: object, name: str) -> Array:
    """The same values in a type that has NaN."""
    array = as_real(values, name)
    return array if array.dtype.kind == "f" else _as_exact(array, name)


def readable(array: Array, name: str) -> Array:
    """Draws that the core reads: the array itself if it can, as it does narrow integers."""
    if array.dtype.kind in "biu" and array.dtype.isnative and array.flags.aligned:
        return array
    return widened(array, name)


def widened(array: Array, name: str) -> Array:
    """The same values, aligned and native, in a type that the core reads."""
    if 0 in array.strides:
        # A broadcast view stays one, so that its repeats take no memory.
        distinct = array[tuple([slice(None) if stride else slice(1) for stride in array.strides])]
        if distinct.size < array.size:
            return np.broadcast_to(widened(distinct, name), array.shape)
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind == "f" and size > 8:
        return _as_exact(array, name)
    if kind == "f":
        dtype = "f8" if size == 8 else "f4"
    else:
        dtype = "u8" if (kind, size) == ("u", 8) else "i8"
    return array.astype(dtype, copy=not array.flags.aligned)


def as_floats(values: object, name: str) -> Array:
    """A float64 copy in C order, which a result can keep."""
    return np.array(as_real(values, name), np.float64, order="C")
