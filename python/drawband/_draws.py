"""An array with some of its axes marked as draws."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy as np

from ._input import as_real, widened
from ._types import Array, Axis, Dependence, NanPolicy, Shape
from ._warnings import MixingWarning, warn

_IN_PLACE = frozenset(map(np.dtype, (np.float64, np.float32, np.int64, np.uint64)))


class Draws:
    """The draws in a type that the core reads."""

    __slots__ = ("axes", "chains", "dtype", "rows", "shape", "values")

    values: Array
    axes: Shape
    """The axes that hold draws: any chain axis first, and the rest ascending."""
    chains: int | None
    rows: int
    """The number of draws."""
    shape: Shape
    """The shape of one draw."""
    dtype: np.dtype[Any]
    """The type that the draws had before any widening."""

    def __init__(
        self, draws: object, axis: Axis, name: str = "draws", chain_axis: int | None = None
    ) -> None:
        if type(draws) is np.ndarray and draws.dtype in _IN_PLACE and draws.flags.aligned:
            self.values, self.dtype = draws, draws.dtype
        else:
            given = as_real(draws, name)
            self.values, self.dtype = widened(given, name), given.dtype.newbyteorder("=")
        shape, self.chains = self.values.shape, None
        if not shape:
            raise ValueError(f"{name} must be an array with one entry per draw, not one number")
        if type(axis) is int and chain_axis is None and -len(shape) <= axis < len(shape):
            axis %= len(shape)
            self.axes, self.rows = (axis,), shape[axis]
            self.shape = shape[:axis] + shape[axis + 1 :] if axis else shape[1:]
            return
        self.axes = normal_axes(axis, len(shape))
        if chain_axis is not None:
            chain = normal_axis(chain_axis, len(shape), "chain_axis")
            if self.axes == (chain,):
                raise ValueError(
                    f"chain_axis and axis are both {chain}; for chains x draws pass "
                    "chain_axis=0, axis=1"
                )
            self.axes = (chain, *(other for other in self.axes if other != chain))
            self.chains = shape[chain]
        self.shape = tuple([size for i, size in enumerate(shape) if i not in self.axes])
        self.rows = math.prod([shape[i] for i in self.axes])

    @property
    def draw_shape(self) -> Shape:
        """The sizes of the draw axes, in the order that the array has them."""
        if len(self.axes) == 1:
            return (self.rows,)
        return tuple([self.values.shape[axis] for axis in sorted(self.axes)])

    def narrowed(self, selected: Array) -> Array:
        """Selected draws in the type that they came in. Interpolated values stay float64."""
        if self.dtype is not self.values.dtype and selected.dtype != np.float64:
            return selected.astype(self.dtype)
        return selected

    def weights(self, weights: object) -> Array | None:
        """One weight for each draw, in the core's order."""
        if weights is None or not self.values.size:
            return None
        given = as_real(weights, "weights")
        if given.shape not in (self.draw_shape, (self.rows,)):
            raise ValueError(
                f"weights has shape {given.shape}, but one for each draw would be {self.draw_shape}"
            )
        floats = given.astype(np.float64)
        if len(self.axes) == 1:
            return floats.ravel()
        order = [sorted(self.axes).index(axis) for axis in self.axes]
        return floats.reshape(self.draw_shape).transpose(order).ravel()

    def design(
        self, dependence: Dependence, weights: object, nan_policy: NanPolicy
    ) -> tuple[str, int, Array | None, str]:
        """How the draws were made, as the core takes it."""
        if self.chains and dependence != "independent":
            dependence = "mcmc" if dependence == "auto" else dependence
            if self.chains > self.rows // self.chains > 0:
                warn(
                    f"there are more chains ({self.chains:,}) than draws in each "
                    f"({self.rows // self.chains:,}); are chain_axis and axis swapped?",
                    MixingWarning,
                )
        return dependence, self.chains or 1, self.weights(weights), nan_policy


def normal_axes(axis: Any, ndim: int, name: str = "axis") -> Shape:
    """The axes as distinct positions, ascending."""
    if type(axis) is int and -ndim <= axis < ndim:
        return (axis % ndim,)
    given = tuple(axis) if isinstance(axis, tuple | list) else (axis,)
    if not given or not all(map(_is_integer, given)):
        raise TypeError(f"{name} must be an integer or a tuple of integers, not {axis!r}")
    axes = [operator.index(i) for i in given]
    for i in axes:
        if not -ndim <= i < ndim:
            raise np.exceptions.AxisError(i, ndim, name)
    distinct = sorted({i % ndim for i in axes})
    if len(distinct) < len(axes):
        raise ValueError(f"{name} {axis!r} names one axis twice")
    return tuple(distinct)


def normal_axis(axis: object, ndim: int, name: str) -> int:
    if not _is_integer(axis):
        raise TypeError(f"{name} must be an integer for this array, not {axis!r}")
    return normal_axes(axis, ndim, name)[0]


def _is_integer(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.shape == () and value.dtype.kind in "iu"
    return isinstance(value, int | np.integer) and not isinstance(value, bool)
