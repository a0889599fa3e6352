"""Turns what users pass into arrays that the core reads, losing nothing on the way."""

from __future__ import annotations

import itertools
import math
import numbers
import sys
from typing import Any

import numpy as np

from ._types import Array, Shape, Value


def as_real(values: Any, name: str) -> Array:
    """An array of booleans, integers or floats, with NaN where a value is masked or None."""
    if type(values) is np.ndarray and values.dtype.kind in "biuf":
        return values
    # Importing numpy.ma is slow, and nothing can be masked until someone has.
    if "numpy.ma" in sys.modules:
        values = _unmasked(values, name)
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


def _unmasked(values: Any, name: str) -> Any:
    if isinstance(values, list | tuple):
        kinds = set(map(type, values))
        if any(issubclass(kind, list | tuple | np.ma.MaskedArray) for kind in kinds):
            return [_unmasked(part, name) for part in values]
    elif isinstance(values, np.ma.MaskedArray) and values.dtype.names is None:
        data, mask = np.asarray(values.data), np.ma.getmaskarray(values)
        if not mask.any():
            return data
        data = as_exact_floats(np.where(mask, np.zeros((), data.dtype), data), name)
        return np.where(mask, np.nan, data)
    return values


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
        plain = np.array([math.nan if item is None else float(item) for item in items])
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


def as_curve(values: object, shape: Shape, name: str) -> Array:
    """One float for each value of a draw."""
    curve = as_floats(values, name)
    if curve.shape == shape:
        return curve
    try:
        return np.broadcast_to(curve, shape).copy()
    except ValueError:
        raise ValueError(
            f"{name} has shape {curve.shape}, but one draw has shape {shape}; check axis"
        ) from None


def as_probabilities(values: Any, name: str) -> tuple[list[float], Shape]:
    """The probabilities in a flat list, and their shape."""
    if type(values) is float:
        return [values], ()
    if type(values) in (list, tuple) and set(map(type, values)) == {float}:
        return list(values), (len(values),)
    array = as_real(values, name)
    if array.dtype.kind == "f" and array.dtype.itemsize < 8:
        # float32(0.95) is 0.94999999, which would move a rank; its decimal form is what was meant.
        return [float(str(value)) for value in array.ravel()], array.shape
    return array.astype(np.float64).ravel().tolist(), array.shape


def as_number(value: object, name: str) -> float:
    if type(value) is float:
        return value
    if (array := as_real(value, name)).ndim:
        raise TypeError(f"{name} must be one number, not {value!r}")
    return float(array)


def require_option(name: str, value: object, options: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in options:
        listed = ", ".join(f'"{option}"' for option in options)
        raise ValueError(f"{name} must be one of {listed}, not {value!r}")


def broadcast_shapes(**shapes: Shape) -> Shape:
    if len(distinct := set(shapes.values()) - {()}) < 2:
        return distinct.pop() if distinct else ()
    # NumPy's own function stops at 32 axes.
    columns = itertools.zip_longest(*(shape[::-1] for shape in distinct), fillvalue=1)
    sizes = [set(column) - {1} for column in columns]
    if any(len(size) > 1 for size in sizes):
        named = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
        raise ValueError(
            f"these shapes do not broadcast together: {named}; "
            "for a grid, give one of them a new axis, as in lower[:, None]"
        )
    return tuple([min(size, default=1) for size in reversed(sizes)])


def shaped(flat: Array, shape: Shape) -> Value:
    """The values in `shape`, or a Python number if that is ``()``."""
    return flat.reshape(shape) if shape else flat.item()
