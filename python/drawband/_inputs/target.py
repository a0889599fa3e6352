"""A target range, and its limits laid out for the core."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

from .._types import Array, Closed, Shape
from .arguments import broadcast_shapes
from .convert import as_real, is_boolean, widened

Limit: TypeAlias = "float | Array | None"
_HALF = np.dtype(np.float16)


class Target:
    """Limits as None, Python numbers or 64-bit arrays. Unless `borrowed`, they are copies."""

    __slots__ = ("closed", "lower", "shape", "upper")

    def __init__(
        self, lower: object, upper: object, closed: Closed, borrowed: bool = False
    ) -> None:
        self.lower = low = as_limit(lower, "lower", borrowed)
        self.upper = high = as_limit(upper, "upper", borrowed)
        self.closed = closed
        self.shape: Shape = ()
        if type(low) is np.ndarray or type(high) is np.ndarray:
            self.shape = broadcast_shapes(lower=_shape(low), upper=_shape(high))

    @classmethod
    def at_least(cls, thresholds: object, name: str) -> Target:
        if thresholds is None:
            raise TypeError(f"{name} must be a number or an array of numbers, not None")
        return cls(as_limit(thresholds, name), None, "both", borrowed=True)

    @classmethod
    def for_draws(
        cls, lower: object, upper: object, closed: Closed, dtype: np.dtype[Any]
    ) -> Target:
        """Booleans need no limits, and then count True."""
        if lower is not None or upper is not None:
            return cls(lower, upper, closed)
        if not is_boolean(dtype):
            raise ValueError(
                "no limit was given, so every draw would count; pass lower or upper, or pass "
                "booleans to count those that are True"
            )
        return cls(1, None, "both")

    def result_shape(self, shape: Shape, name: str) -> Shape:
        """The shape of the answers for something of `shape`."""
        if not self.shape:
            return shape
        return broadcast_shapes(**{name: shape}, limits=self.shape)

    def laid_out(
        self, shape: Shape, dtype: np.dtype[Any] | None = None, order: Shape | None = None
    ) -> Target:
        """The limits for the core: one for each cell of `shape`, whose axes go in `order`."""
        is_half = dtype is not None and dtype.itemsize == 2 and dtype == _HALF
        if not self.shape and not is_half:
            return self
        limits = (
            map(_rounded_to_half, (self.lower, self.upper)) if is_half else (self.lower, self.upper)
        )
        flat = object.__new__(Target)
        flat.lower, flat.upper = (spread(limit, shape, order) for limit in limits)
        flat.closed = self.closed
        return flat


class Grid:
    """The cells of a result, in which limits may add axes to those of one draw.

    The core wants the axes that only the limits have before the others.
    """

    __slots__ = ("core_shape", "order", "shape")

    def __init__(self, own: Shape, limits: Shape) -> None:
        self.shape = self.core_shape = own
        self.order: Shape | None = None
        if limits:
            self.shape = broadcast_shapes(**{"one draw": own}, limits=limits)
            if 0 in limits:
                raise ValueError("the limits are empty")
            sizes = (1,) * (len(self.shape) - len(own)) + own
            order = sorted(range(len(sizes)), key=lambda axis: sizes[axis] != 1)
            self.core_shape = tuple([self.shape[axis] for axis in order])
            self.order = None if order == sorted(order) else tuple(order)

    def arranged(self, cells: Any) -> Any:
        """One of the core's arrays, of `core_shape`, with its axes in the order of the result."""
        return cells if self.order is None else cells.transpose(np.argsort(self.order))


def _shape(limit: Limit) -> Shape:
    return limit.shape if isinstance(limit, np.ndarray) else ()


def as_limit(limit: Any, name: str, borrowed: bool = False) -> Any:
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
    return as_limit(np.where(np.isinf(rounded), exact, rounded), "a limit")


def spread(values: Any, shape: Shape, order: Shape | None = None) -> Any:
    """An array as one value for each cell of `shape`. Anything else stands for every cell."""
    if not isinstance(values, np.ndarray):
        return values
    if values.shape != shape:
        values = np.broadcast_to(values, shape)
    return (values if order is None else values.transpose(order)).ravel()
