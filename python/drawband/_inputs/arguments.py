"""Checks and shapes for the arguments that go with the draws."""

from __future__ import annotations

import datetime
import itertools
import math
from typing import Any

import numpy as np

from .._types import Array, Shape
from .convert import as_floats, as_real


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


def per_draw(values: Any, shape: Shape, name: str) -> Array:
    """One value for each draw, in the `shape` of the draw axes."""
    array = as_real(values, name)
    if array.shape not in (shape, (math.prod(shape),)):
        raise ValueError(f"{name} has shape {array.shape}, but one for each draw would be {shape}")
    return array.reshape(shape)


def as_parents(labels: Any) -> Array:
    """Labels of any kind as integers that are equal where they are, and in the same order."""
    array = np.asarray(labels)
    if array.dtype.kind in "iub" and not np.ma.is_masked(labels):
        return array.astype(np.int64, copy=False)
    try:
        distinct, codes = np.unique(array, return_inverse=True)
        is_whole = not np.ma.is_masked(labels) and all(it is not None for it in distinct[:1])
        is_whole = is_whole and bool(np.all(distinct == distinct))
    except TypeError:
        is_whole = False
    if not is_whole:
        raise ValueError("groups must give every draw a label of one kind, with none missing")
    return codes.reshape(array.shape).astype(np.int64, copy=False)


def per_value(values: object, shape: Shape, axes: Shape, name: str) -> Array:
    """Values that broadcast against an array of `shape` whose draws are on `axes`."""
    array = as_real(values, name)
    draws = tuple([shape[axis] for axis in sorted(axes)])
    if array.shape == draws or not array.ndim:
        return array.reshape(
            [size if array.ndim and at in axes else 1 for at, size in enumerate(shape)]
        )
    if array.ndim != len(shape) or any(
        a not in (1, b) for a, b in zip(array.shape, shape, strict=True)
    ):
        raise ValueError(
            f"{name} has shape {array.shape}; pass a number, one value for each draw {draws}, "
            f"or an array with the axes of the predictions {shape}"
        )
    return array


def as_hours(values: Any) -> Any:
    """Durations as hours, and anything else as it is."""
    first = values[0] if isinstance(values, list | tuple) and values else values
    if isinstance(first, datetime.timedelta):
        return np.asarray(values, "m8[us]") / np.timedelta64(1, "h")
    is_duration = getattr(getattr(first, "dtype", None), "kind", None) == "m"
    return np.asarray(values) / np.timedelta64(1, "h") if is_duration else values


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


def require_label(label: object) -> None:
    if label is not None and not isinstance(label, str):
        raise TypeError(f"label must be text, not {type(label).__name__}")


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


def shaped(flat: Array, shape: Shape) -> Any:
    """The values in `shape`, or a Python number if that is ``()``."""
    return flat.reshape(shape) if shape else flat.item()
