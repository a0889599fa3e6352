"""A target range, and its limits laid out for the core."""

from __future__ import annotations

import math
from typing import Any, TypeAlias

import numpy as np

from ._input import as_real, broadcast_shapes, widened
from ._types import Array, Closed, Shape, Value

Limit: TypeAlias = "float | Array | None"
_HALF = np.dtype(np.float16)


class Target:
    """Limits as None, Python numbers or 64-bit arrays. Unless `borrowed`, they are copies."""

    __slots__ = ("closed", "lower", "shape", "upper")

    def __init__(
        self, lower: object, upper: object, closed: Closed, borrowed: bool = False
    ) -> None:
        self.lower = low = _as_limit(lower, "lower", borrowed)
        self.upper = high = _as_limit(upper, "upper", borrowed)
        self.closed = closed
        self.shape: Shape = ()
        if type(low) is np.ndarray or type(high) is np.ndarray:
            self.shape = broadcast_shapes(lower=_shape(low), upper=_shape(high))

    @classmethod
    def at_least(cls, thresholds: object, name: str) -> Target:
        if thresholds is None:
            raise TypeError(f"{name} must be a number or an array of numbers, not None")
        return cls(_as_limit(thresholds, name), None, "both", borrowed=True)

    def result_shape(self, shape: Shape, name: str) -> Shape:
        """The shape of the answers for something of `shape`."""
        if not self.shape:
            return shape
        return broadcast_shapes(**{name: shape}, limits=self.shape)

    def cells(
        self, shape: Shape, dtype: np.dtype[Any] | None = None, order: Shape | None = None
    ) -> tuple[Limit, Limit, Closed, int]:
        """The core's argument for a result of `shape`, with its axes taken in `order`."""
        lower, upper = self.lower, self.upper
        if dtype is not None and dtype.itemsize == 2 and dtype == _HALF:
            lower, upper = _rounded_to_half(lower), _rounded_to_half(upper)
        if self.shape:
            lower, upper = spread(lower, shape, order), spread(upper, shape, order)
        return lower, upper, self.closed, math.prod(shape)


class Grid:
    """The cells of a result, in which limits may add axes to those of one draw.

    The core wants the axes that only the limits have before the others.
    """

    __slots__ = ("order", "shape")

    def __init__(self, own: Shape, limits: Shape) -> None:
        self.shape = own
        self.order: Shape | None = None
        if limits:
            self.shape = broadcast_shapes(**{"one draw": own}, limits=limits)
            if 0 in limits:
                raise ValueError("the limits are empty")
            sizes = (1,) * (len(self.shape) - len(own)) + own
            self.order = tuple(sorted(range(len(sizes)), key=lambda axis: sizes[axis] != 1))

    def table(self, fields: Any) -> Any:
        """The core's fields for every cell: a tuple for one number, or a read-only first axis."""
        if not self.shape:
            return fields
        fields = np.asarray(fields)
        fields.setflags(False)
        return self._arranged(fields)

    def values(self, flat: Array) -> Value:
        """The core's one value for each cell."""
        return self._arranged(flat)[0] if self.shape else flat.item()

    def place(self, cell: int) -> str:
        """Where one of the core's cells is in the result."""
        if not self.shape:
            return ""
        at = np.argwhere(self.values(np.arange(math.prod(self.shape))) == cell)[0].tolist()
        return f" at index {at[0] if len(at) == 1 else tuple(at)}"

    def _arranged(self, flat: Array) -> Array:
        if self.order is None:
            return flat.reshape(-1, *self.shape)
        arranged = flat.reshape(-1, *[self.shape[axis] for axis in self.order])
        return arranged.transpose(
            0, *[1 + self.order.index(axis) for axis in range(len(self.shape))]
        )


def _shape(limit: Limit) -> Shape:
    return limit.shape if isinstance(limit, np.ndarray) else ()


def _as_limit(limit: Any, name: str, borrowed: bool = False) -> Any:
    if limit is None or type(limit) is float:
        return limit
    if type(limit) is int:
        if -(2**127) <= limit < 2**127:
            return limit
        raise ValueError(f"{name} is an integer of over 127 bits; pass a float")
    array = as_real(limit, name)
    array = array.astype(np.float64, copy=False) if array.dtype.kind == "f" else array
    array = widened(array, name) if borrowed else np.array(widened(array, name))
    return array if array.ndim else array.item()


def _rounded_to_half(limit: Limit) -> Any:
    """The core rounds limits for the types that it reads, and float16 is not one."""
    if limit is None:
        return None
    exact = np.asarray(limit, np.float64)
    with np.errstate(all="ignore"):
        rounded = exact.astype(_HALF)
    return _as_limit(np.where(np.isinf(rounded), exact, rounded), "a limit")


def spread(values: Any, shape: Shape, order: Shape | None = None) -> Any:
    """An array as one value for each cell of `shape`. Anything else stands for every cell."""
    if not isinstance(values, np.ndarray):
        return values
    if values.shape != shape:
        values = np.broadcast_to(values, shape)
    return (values if order is None else values.transpose(order)).ravel()


def describe(lower: Limit, upper: Limit, closed: Closed) -> str:
    """The target as an inequality."""

    def limit(value: Limit, name: str) -> str:
        return name if isinstance(value, np.ndarray) else f"{value:.12g}"

    left = "<=" if closed in ("both", "left") else "<"
    right = "<=" if closed in ("both", "right") else "<"
    if upper is None:
        return "any Y" if lower is None else f"Y {left.replace('<', '>')} {limit(lower, 'lower')}"
    below = f"Y {right} {limit(upper, 'upper')}"
    return below if lower is None else f"{limit(lower, 'lower')} {left} {below}"
