"""One number for each curve: its area, extremes, value at a time, or time over a threshold.

Time is the last axis of `curves`, and the others are kept. `times` must increase, by any steps.
These arguments are shared:

- `start`, `end`: the window to measure, which may fall between grid points.
- `method`: "linear" joins points by straight lines. "log_down" joins them by exponential decay
  where the curve falls and stays positive.
- `nan_policy`: whether NaN inside the window is an error, or gives NaN for that curve.
- `dim`: for a DataArray, the time dimension, if it is neither named "time" nor the only one that
  holds neither draws nor subjects. Its coordinate is the default for `times`; durations are read
  as hours.

A `threshold` broadcasts against the result, so ``mics[:, None, None]`` with curves of draws x
regimens x times gives MICs x draws x regimens from one read.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from . import _core
from ._inputs.arguments import as_number, require_option, shaped
from ._inputs.convert import as_floats
from ._inputs.dimensions import Dims
from ._inputs.draws import Draws
from ._inputs.roles import Limit, Moment, NewAxis, Times
from ._inputs.target import Grid, Target
from ._statistics.declare import statistic
from ._statistics.signatures import Exposures

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["at", "auc", "cmax", "cmin", "first_crossing", "time_above"]

_Method: TypeAlias = Literal["linear", "log_down"]
_NanPolicy: TypeAlias = Literal["raise", "propagate"]
_WINDOW = {"times": Times(), "start": Moment(), "end": Moment()}


@statistic(Exposures, reduces=Dims.TIME, roles=_WINDOW)
def auc(
    curves: ArrayLike,
    times: ArrayLike | None = None,
    *,
    start: float | None = None,
    end: float | None = None,
    method: _Method = "linear",
    nan_policy: _NanPolicy = "raise",
    dim: str | None = None,
) -> Any:
    """The area under each curve.

    >>> from drawband import exposure
    >>> exposure.auc([0, 4, 2], [0, 1, 3], end=2)
    5.5
    """
    return _measure("area", curves, times, (start, end), method, nan_policy)


@statistic(Exposures, reduces=Dims.TIME, roles=_WINDOW, in_units=True)
def cmax(
    curves: ArrayLike,
    times: ArrayLike | None = None,
    *,
    start: float | None = None,
    end: float | None = None,
    method: _Method = "linear",
    nan_policy: _NanPolicy = "raise",
    dim: str | None = None,
) -> Any:
    """The peak of each curve.

    >>> from drawband import exposure
    >>> exposure.cmax([[0, 4, 2], [1, 3, 5]], [0, 1, 3], start=2)
    array([3., 5.])
    """
    return _measure("peak", curves, times, (start, end), method, nan_policy)


@statistic(Exposures, reduces=Dims.TIME, roles=_WINDOW, in_units=True)
def cmin(
    curves: ArrayLike,
    times: ArrayLike | None = None,
    *,
    start: float | None = None,
    end: float | None = None,
    method: _Method = "linear",
    nan_policy: _NanPolicy = "raise",
    dim: str | None = None,
) -> Any:
    """The trough of each curve.

    >>> from drawband import exposure
    >>> exposure.cmin([0, 4, 2], [0, 1, 3], start=1)
    2.0
    """
    return _measure("trough", curves, times, (start, end), method, nan_policy)


@statistic(Exposures, reduces=Dims.TIME, roles={"times": Times(), "time": NewAxis()}, in_units=True)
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

    >>> from drawband import exposure
    >>> exposure.at([8, 2], [0, 2], 1), exposure.at([8, 2], [0, 2], 1, method="log_down")
    (5.0, 4.0)
    """
    wanted = as_floats(time, "time")
    if time is None or wanted.ndim > 1 or not wanted.size:
        raise ValueError("time must be a number or a flat sequence of numbers")
    values = [_measure("last", curves, times, (t, t), method, nan_policy) for t in wanted.flat]
    return np.stack(values, axis=-1) if wanted.ndim else values[0]


@statistic(Exposures, reduces=Dims.TIME, roles=_WINDOW | {"threshold": Limit()})
def time_above(
    curves: ArrayLike,
    times: ArrayLike | None = None,
    threshold: ArrayLike | None = None,
    *,
    fraction: bool = False,
    start: float | None = None,
    end: float | None = None,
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
    time = _measure("time_above", curves, times, (start, end), method, nan_policy, threshold)
    if not fraction:
        return time
    # Summed steps can differ from the whole in the last place, and all of the time must give 1.
    whole = _measure(
        "time_above", np.ones(np.shape(curves)[-1]), times, (start, end), method, nan_policy
    )
    if whole == 0:
        raise ValueError("a window of no length has no fractions")
    return time / whole


@statistic(Exposures, reduces=Dims.TIME, roles=_WINDOW | {"threshold": Limit()})
def first_crossing(
    curves: ArrayLike,
    times: ArrayLike | None = None,
    threshold: ArrayLike | None = None,
    *,
    direction: Literal["up", "down"] = "up",
    start: float | None = None,
    end: float | None = None,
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
    return _measure(direction, curves, times, (start, end), method, nan_policy, threshold)


def _measure(
    measure: str,
    curves: ArrayLike,
    times: ArrayLike | None,
    window: tuple[float | None, float | None],
    method: _Method,
    nan_policy: _NanPolicy,
    threshold: ArrayLike | None = 0.0,
) -> Any:
    if times is None:
        raise TypeError("pass times, the time of each point along the last axis of the curves")
    points, grid_times = Draws(curves, -1, "curves"), as_floats(times, "times")
    if grid_times.shape != points.draw_shape:
        raise ValueError(
            f"times has shape {grid_times.shape}, but the curves have shape "
            f"{points.values.shape}; time is their last axis"
        )
    target = Target.at_least(threshold, "threshold")
    grid = Grid(points.shape, target.shape)
    levels, cells = (
        target.laid_out(grid.shape, points.dtype, grid.order).lower,
        math.prod(grid.shape),
    )
    start, end = window
    start = None if start is None else as_number(start, "start")
    end = None if end is None else as_number(end, "end")
    (axis,), span = points.axes, (grid_times, start, end, method)
    found = _core.exposure(points.values, axis, span, measure, (levels, cells), nan_policy)
    return grid.arranged(shaped(found, grid.core_shape))
