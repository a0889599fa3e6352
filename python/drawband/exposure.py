"""One number for each curve: its area, extremes, value at a time, or time over a threshold.

Time is the last axis of `curves`, and the others are kept. A `DrawTable` gives a `DrawTable`. These
arguments are shared:

- `times`: one grid, or each curve's own times in an array that broadcasts against `curves`. They
  must not decrease. A time that repeats is a jump, as at a bolus.
- `start`, `end`: the window to measure, which may fall between points and differ by curve. It
  starts after a jump at `start`, and ends before one at `end`. By default it is the whole curve.
- `method`: "linear" joins points by straight lines. "log_down" joins them by exponential decay
  where the curve falls and stays positive.
- `nan_policy`: NaN inside the window is an error ("raise"), gives NaN for that curve
  ("propagate"), or is left out so that its neighbours are joined ("omit"). A curve then runs from
  its first value to its last, and gives NaN for a `start` or `end` beyond them.
- `dim`: for a DataArray, the time dimension, if it is neither named "time" nor the only one that
  holds neither draws nor subjects. Its coordinate is the default for `times`; durations are read
  as hours.

A `threshold`, `start` or `end` broadcasts against the result, so ``mics[:, None, None]`` with
curves of draws x regimens x times gives MICs x draws x regimens from one read. For a `DrawTable`
it may also name a column, and a list becomes a new column of groups.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypeVar, cast

import numpy as np

from . import _core
from ._inputs.arguments import broadcast_shapes, require_option, shaped
from ._inputs.convert import as_floats, as_real
from ._inputs.dimensions import Dims
from ._inputs.draws import Draws
from ._inputs.roles import CurveTimes, NewAxis, PerCurve
from ._inputs.target import Grid, Limit, Target, as_limit, spread
from ._statistics.declare import STATISTICS, statistic
from ._statistics.signatures import Exposures
from ._tables.ragged import Curves
from ._types import Array, Shape

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["at", "auc", "cmax", "cmin", "first_crossing", "time_above", "tmax"]

_Method: TypeAlias = Literal["linear", "log_down"]
_NanPolicy: TypeAlias = Literal["raise", "propagate", "omit"]
_Function = TypeVar("_Function", bound=Callable[..., Any])
_PER_CURVE = PerCurve(("threshold", "start", "end"))
_WINDOW = {"times": CurveTimes(), "start": _PER_CURVE, "end": _PER_CURVE}
_THRESHOLD = _WINDOW | {"threshold": _PER_CURVE}


class _Request(NamedTuple):
    """What the core is to measure. Each curve has `passes` results."""

    measure: str
    method: _Method
    nan_policy: _NanPolicy
    threshold: Limit
    start: Limit
    end: Limit
    passes: int


def _with_shortcut(measure: str) -> Callable[[_Function], _Function]:
    """Lets the core take a call on plain arrays and numbers whole. For a small array, looking at
    the arguments in Python takes longer than the work.
    """
    plain, plain_at = _core.plain_exposure, _core.plain_values_at

    def decorate(function: _Function) -> _Function:
        def windowed(curves: Any, times: Any = None, **options: Any) -> Any:
            found = plain(measure, curves, times, 0.0, options)
            return function(curves, times, **options) if found is None else found

        def crossing(curves: Any, times: Any = None, threshold: Any = None, **options: Any) -> Any:
            found = plain(measure, curves, times, threshold, options)
            return function(curves, times, threshold, **options) if found is None else found

        def values(curves: Any, times: Any = None, time: Any = None, **options: Any) -> Any:
            found = plain_at(curves, times, time, options)
            return function(curves, times, time, **options) if found is None else found

        declaration = STATISTICS[function.__name__][1]
        kinds: dict[str, Any] = {"threshold": crossing, "time": values}
        public = next((kinds[it] for it in declaration.roles if it in kinds), windowed)
        STATISTICS[function.__name__] = functools.wraps(function)(public), declaration
        return cast("_Function", public)

    return decorate


@_with_shortcut("area")
@statistic(Exposures, reduces=Dims.TIME, roles=_WINDOW)
def auc(
    curves: ArrayLike,
    times: ArrayLike | None = None,
    *,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    method: _Method = "linear",
    nan_policy: _NanPolicy = "raise",
    dim: str | None = None,
) -> Any:
    """The area under each curve.

    >>> from drawband import exposure
    >>> exposure.auc([0, 4, 2], [0, 1, 3], end=2)
    5.5
    >>> exposure.auc([8, 2, 10, 2.5], [0, 12, 12, 24])
    135.0
    """
    return _measure("area", curves, times, start, end, method, nan_policy)


@_with_shortcut("peak")
@statistic(Exposures, reduces=Dims.TIME, roles=_WINDOW, in_units=True)
def cmax(
    curves: ArrayLike,
    times: ArrayLike | None = None,
    *,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    method: _Method = "linear",
    nan_policy: _NanPolicy = "raise",
    dim: str | None = None,
) -> Any:
    """The peak of each curve.

    >>> from drawband import exposure
    >>> exposure.cmax([[0, 4, 2], [1, 3, 5]], [0, 1, 3], start=2)
    array([3., 5.])
    """
    return _measure("peak", curves, times, start, end, method, nan_policy)


@_with_shortcut("peak_time")
@statistic(Exposures, reduces=Dims.TIME, roles=_WINDOW)
def tmax(
    curves: ArrayLike,
    times: ArrayLike | None = None,
    *,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    method: _Method = "linear",
    nan_policy: _NanPolicy = "raise",
    dim: str | None = None,
) -> Any:
    """The time of each curve's peak: the first, if it is reached more than once.

    >>> from drawband import exposure
    >>> exposure.tmax([[0, 4, 4], [1, 3, 5]], [0, 1, 3])
    array([1., 3.])
    """
    return _measure("peak_time", curves, times, start, end, method, nan_policy)


@_with_shortcut("trough")
@statistic(Exposures, reduces=Dims.TIME, roles=_WINDOW, in_units=True)
def cmin(
    curves: ArrayLike,
    times: ArrayLike | None = None,
    *,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    method: _Method = "linear",
    nan_policy: _NanPolicy = "raise",
    dim: str | None = None,
) -> Any:
    """The trough of each curve.

    >>> from drawband import exposure
    >>> exposure.cmin([0, 4, 2], [0, 1, 3], start=1)
    2.0
    """
    return _measure("trough", curves, times, start, end, method, nan_policy)


@_with_shortcut("value")
@statistic(
    Exposures, reduces=Dims.TIME, roles={"times": CurveTimes(), "time": NewAxis()}, in_units=True
)
def at(
    curves: ArrayLike,
    times: ArrayLike | None = None,
    time: ArrayLike | None = None,
    *,
    method: _Method = "linear",
    nan_policy: _NanPolicy = "raise",
    dim: str | None = None,
) -> Any:
    """The value of each curve at `time`. Several times take the place of the time axis.

    At a jump it is the value after. For the trough before a dose, use `cmin` with that `end`.

    >>> from drawband import exposure
    >>> exposure.at([8, 2], [0, 2], 1), exposure.at([8, 2], [0, 2], 1, method="log_down")
    (5.0, 4.0)
    """
    wanted = as_floats(time, "time")
    if time is None or wanted.ndim > 1 or not wanted.size:
        raise ValueError("time must be a number or a flat sequence of numbers")
    source = _source(curves, times)
    found = source.values_at(wanted.ravel(), method, nan_policy)
    return shaped(found, source.shape + wanted.shape)


@_with_shortcut("time_above")
@statistic(Exposures, reduces=Dims.TIME, roles=_THRESHOLD)
def time_above(
    curves: ArrayLike,
    times: ArrayLike | None = None,
    threshold: ArrayLike | None = None,
    *,
    fraction: bool = False,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    method: _Method = "linear",
    nan_policy: _NanPolicy = "raise",
    dim: str | None = None,
) -> Any:
    """The time that each curve spends over `threshold`, or its `fraction` of the window.

    >>> from drawband import exposure
    >>> exposure.time_above([4, 0], [0, 8], 1)
    6.0
    >>> exposure.time_above([4, 0], [0, 8], 1, fraction=True)
    0.75
    """
    measure = "share_above" if fraction else "time_above"
    return _measure(measure, curves, times, start, end, method, nan_policy, threshold)


@_with_shortcut("up")
@statistic(Exposures, reduces=Dims.TIME, roles=_THRESHOLD)
def first_crossing(
    curves: ArrayLike,
    times: ArrayLike | None = None,
    threshold: ArrayLike | None = None,
    *,
    direction: Literal["up", "down"] = "up",
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    method: _Method = "linear",
    nan_policy: _NanPolicy = "raise",
    dim: str | None = None,
) -> Any:
    """The first time that each curve crosses `threshold`, or infinity if it never does.

    "up" is the first time at or over the threshold, which may be the start. "down" is the first
    fall from there to under it.

    >>> from drawband import exposure
    >>> exposure.first_crossing([0, 4, 2], [0, 1, 3], [3, 5])
    array([0.75,  inf])
    >>> exposure.first_crossing([0, 4, 2], [0, 1, 3], 3, direction="down")
    2.0
    """
    require_option("direction", direction, ("up", "down"))
    return _measure(direction, curves, times, start, end, method, nan_policy, threshold)


class _ArrayCurves:
    """The curves of an array with their times, used as a table's `Curves` are."""

    def __init__(self, curves: object, times: object) -> None:
        if times is None:
            raise TypeError("pass times, the time of each point along the last axis of the curves")
        points, own = Draws(curves, -1, "curves"), np.require(as_real(times, "times"), float, "A")
        self._values, self.shape, self.dtype = points.values, points.shape, points.dtype
        shape = points.values.shape
        sizes = zip(own.shape[::-1], shape[::-1], strict=False)
        fits = own.ndim <= len(shape) and all(size in (1, wanted) for size, wanted in sizes)
        if own.shape[-1:] != shape[-1:] or not fits:
            raise ValueError(
                f"times has shape {own.shape}, but the curves have shape {shape}; time is their "
                "last axis"
            )
        self._times = own.ravel() if own.ndim == 1 else np.broadcast_to(own, shape)

    def exposure(self, request: _Request) -> Array:
        return _core.exposure(self._values, self._times, request)

    def values_at(self, wanted: Array, method: str, nan_policy: str) -> Array:
        return _core.values_at(self._values, self._times, wanted, method, nan_policy)


def _source(curves: object, times: object) -> Curves | _ArrayCurves:
    return curves if isinstance(curves, Curves) else _ArrayCurves(curves, times)


def _measure(
    measure: str,
    curves: ArrayLike,
    times: ArrayLike | None,
    start: ArrayLike | None,
    end: ArrayLike | None,
    method: _Method,
    nan_policy: _NanPolicy,
    threshold: ArrayLike | None = 0.0,
) -> Any:
    source, target = _source(curves, times), Target.at_least(threshold, "threshold")
    window = as_limit(start, "start", borrowed=True), as_limit(end, "end", borrowed=True)
    shapes: list[Shape] = [getattr(side, "shape", ()) for side in window]
    grid = Grid(
        source.shape, broadcast_shapes(threshold=target.shape, start=shapes[0], end=shapes[1])
    )
    levels = target.laid_out(grid.shape, source.dtype, grid.order).lower
    first, last = (spread(side, grid.shape, grid.order) for side in window)
    passes = math.prod(grid.shape) // max(math.prod(source.shape), 1)
    found = source.exposure(_Request(measure, method, nan_policy, levels, first, last, passes))
    return grid.arranged(shaped(found, grid.core_shape))
