"""An array with some of its axes marked as draws."""

from __future__ import annotations

import math
import operator
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._types import Array, Axis, Dependence, NanPolicy, Shape
from .._warnings import FewDrawsWarning, MixingWarning, warn
from .arguments import as_parents, per_draw
from .chunks import Chunks
from .containers import is_chunked
from .convert import as_real, readable

IN_PLACE = frozenset(map(np.dtype, (np.float64, np.float32, np.int64, np.uint64)))


class _DefaultAxis(int):
    """0, as a default that can be told from a caller's own 0."""


FIRST_AXIS: int = _DefaultAxis()


class StackedChains(NamedTuple):
    """A `chain_axis` for chains that follow one another along the axes of the draws."""

    lengths: list[int]


class Design:
    """How the draws were made, as the core takes it."""

    __slots__ = ("chain_lengths", "chains", "dependence", "groups", "nan_policy", "weights")

    def __init__(
        self,
        draws: Draws,
        dependence: Dependence,
        weights: object,
        nan_policy: NanPolicy,
        groups: object = None,
    ) -> None:
        chains = draws.chains
        if chains and dependence != "independent":
            dependence = "mcmc" if dependence == "auto" else dependence
            if chains > draws.rows // chains > 0:
                warn(
                    f"there are more chains ({chains:,}) than draws in each "
                    f"({draws.rows // chains:,}); are chain_axis and axis swapped?",
                    MixingWarning,
                )
        elif draws.looks_like_chains:
            warn(
                f"there are only {draws.rows} draws for each of {math.prod(draws.shape):,} "
                "results; is the array chains x draws? Then pass chain_axis=0, axis=1. If it is "
                "not, pass axis=0",
                FewDrawsWarning,
            )
        self.dependence, self.nan_policy = dependence, nan_policy
        self.chains, self.chain_lengths = chains or 1, draws.chain_lengths
        self.weights = draws.weights(weights)
        self.groups = None if groups is None else draws.in_order(as_parents(groups), "groups")


class Draws:
    """The draws in a type that the core reads."""

    __slots__ = (
        "axes",
        "chain_lengths",
        "chains",
        "dtype",
        "looks_like_chains",
        "rows",
        "shape",
        "values",
    )

    values: Any
    """An array, or `Chunks`."""
    axes: Shape
    """The axes that hold draws: any chain axis first, and the rest ascending."""
    chains: int | None
    chain_lengths: list[int] | None
    """The length of each chain, if they differ."""
    looks_like_chains: bool
    """Whether the axis was left to its default, and has few draws where the next has many."""
    rows: int
    """The number of draws."""
    shape: Shape
    """The shape of one draw."""
    dtype: np.dtype[Any]
    """The type that the draws had before any widening."""

    def __init__(
        self, draws: object, axis: Axis, name: str = "draws", chain_axis: object = None
    ) -> None:
        if type(draws) is np.ndarray and draws.dtype in IN_PLACE and draws.flags.aligned:
            self.values, self.dtype = draws, draws.dtype
        elif is_chunked(draws):
            self.values = Chunks(draws, name)
            self.dtype = self.values.array.dtype.newbyteorder("=")
        else:
            given = as_real(draws, name)
            self.values, self.dtype = readable(given, name), given.dtype.newbyteorder("=")
        shape, self.chains, self.chain_lengths = self.values.shape, None, None
        if not shape:
            raise ValueError(f"{name} must be an array with one entry per draw, not one number")
        self.looks_like_chains = False
        if axis is FIRST_AXIS:
            axis, following = 0, shape[1] if shape[1:] else 0
            self.looks_like_chains = 1 <= shape[0] <= 16 and following >= max(200, 25 * shape[0])
        if type(axis) is int and chain_axis is None and -len(shape) <= axis < len(shape):
            axis %= len(shape)
            self.axes, self.rows = (axis,), shape[axis]
            self.shape = shape[:axis] + shape[axis + 1 :] if axis else shape[1:]
        else:
            if isinstance(chain_axis, StackedChains):
                lengths, chain_axis = chain_axis.lengths, None
                self.chains, self.chain_lengths = (
                    len(lengths),
                    lengths if len(set(lengths)) > 1 else None,
                )
            self.axes = draw_axes(len(shape), axis, chain_axis)
            self.chains = self.chains if chain_axis is None else shape[self.axes[0]]
            self.shape = tuple([size for i, size in enumerate(shape) if i not in self.axes])
            self.rows = math.prod([shape[i] for i in self.axes])
        if type(self.values) is Chunks:
            self.values.axes = self.axes

    @property
    def draw_shape(self) -> Shape:
        """The sizes of the draw axes, in the order that the array has them."""
        if len(self.axes) == 1:
            return (self.rows,)
        return tuple([self.values.shape[axis] for axis in sorted(self.axes)])

    def narrowed(self, selected: Any) -> Any:
        """Selected draws in the type that they came in. Interpolated values stay float64."""
        if type(selected) is float:
            return selected
        if type(selected) is int:
            return bool(selected) if self.dtype.kind == "b" else selected
        return selected if selected.dtype == np.float64 else selected.astype(self.dtype, copy=False)

    def weights(self, weights: object) -> Array | None:
        """One weight for each draw, in the core's order."""
        # Too many values are the core's to refuse, before as many weights are copied.
        if weights is None or not 0 < self.values.size <= _core.MAX_VALUES:
            return None
        return self.in_order(weights, "weights").astype(np.float64)

    def in_order(self, values: object, name: str) -> Array:
        """One value for each draw, in the core's order."""
        array = per_draw(values, self.draw_shape, name)
        if len(self.axes) == 1:
            return array.ravel()
        return array.transpose([sorted(self.axes).index(axis) for axis in self.axes]).ravel()


def draw_axes(ndim: int, axis: Any, chain_axis: object) -> Shape:
    """The axes that hold draws: any chain axis first, and the rest ascending."""
    axes = normal_axes(axis, ndim)
    if chain_axis is None:
        return axes
    chain = normal_axis(chain_axis, ndim, "chain_axis")
    if axes == (chain,):
        raise ValueError(
            f"chain_axis and axis are both {chain}; for chains x draws pass chain_axis=0, axis=1"
        )
    return (chain, *(other for other in axes if other != chain))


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
