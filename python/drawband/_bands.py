"""Pointwise and simultaneous bands."""

from __future__ import annotations

import math
import warnings
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _core, _report
from ._band import Band
from ._input import Draws, as_curve, as_floats, as_probabilities, shaped
from ._stored import frozen
from ._types import Array, Axis, NanPolicy, QuantileMethod, Shape, Source, Value

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class FewDrawsWarning(UserWarning):
    """There are too few draws to resolve the tail that a level asks for."""


def pointwise_band(
    curves: ArrayLike,
    level: ArrayLike = 0.95,
    *,
    center: Literal["mean", "median"] | ArrayLike | None = None,
    method: QuantileMethod = "nearest_rank",
    axis: Axis = 0,
    times: ArrayLike | None = None,
    source: Source | None = None,
    label: str | None = None,
    nan_policy: NanPolicy = "raise",
) -> Band:
    """Compute the band that holds the central `level` of the draws at each time separately.

    It does not hold the whole curve at that level; `simultaneous_band` does.

    Args:
        curves: One summary curve for each parameter draw, as draws x times.
        level: A share in (0, 1], or a sequence of them for a leading level axis.
        center: A reference curve to keep with the band, or the statistic that gives one.
        method: The quantile definition, as for `quantile`.
        axis: The axis or axes that hold the draws. The others are kept.
        times: The time of each value along the last of the other axes.
        source: Where the draws came from, which decides what the band means.
        label: What the curve is, such as "mean concentration after 300 mg".
        nan_policy: Whether NaN and masked values are an error or are left out time by time.

    >>> import drawband as db
    >>> band = db.pointwise_band([3.8, 4.1, 4.3, 4.5, 4.6, 4.8, 5.0, 5.2, 5.5, 5.9], 0.8)
    >>> band.ranks, band.lower, band.upper
    ((1, 9), 3.8, 5.5)
    """
    job = _Job(curves, level, axis, times, source, label)
    draws, shape = job.draws, job.draws.shape
    limits, ranks, middle, valid, unresolved = _core.pointwise_band(
        draws.values,
        draws.axes,
        job.levels,
        job.times,
        nan_policy,
        None if center is None else job.name_or_curve(center, "center"),
        method,
    )
    n = job.rows if valid is None else _kept(valid, shape)
    job.warn_if(unresolved, n, tails=2)
    return job.band(
        "pointwise",
        method,
        draws.narrowed(limits),
        center=None if middle is None else _kept(middle, shape),
        n=n,
        ranks=_pair(ranks, job.level_shape + (() if valid is None else shape)),
        critical_value=None,
        max_deviations=None,
        scale=None,
    )


def simultaneous_band(
    curves: ArrayLike,
    level: ArrayLike = 0.95,
    *,
    center: Literal["mean", "median"] | ArrayLike = "mean",
    scale: Literal["sd", "mad"] | ArrayLike = "sd",
    method: Literal["max_deviation"] = "max_deviation",
    axis: Axis = 0,
    times: ArrayLike | None = None,
    source: Source | None = None,
    label: str | None = None,
    nan_policy: NanPolicy = "raise",
) -> Band:
    """Compute the band that holds the share `level` of the curves at every time at once.

    The band is ``center -/+ c * scale``, where c is the nearest-rank quantile of each curve's
    largest scaled deviation. A time where every draw equals the center gets zero width.

    Args:
        curves: One summary curve for each parameter draw, as draws x times.
        level: A share in (0, 1], or a sequence of them for a leading level axis.
        center: The reference curve, such as the fitted one, or the statistic that gives it.
        scale: The SD of the draws, 1.4826 times their median absolute deviation, or a curve.
        method: The construction of the band.
        axis: The axis or axes that hold the draws. The band holds over all the others at once.
        times: The time of each value along the last of the other axes.
        source: Where the draws came from, which decides what the band means.
        label: What the curve is, such as "mean concentration after 300 mg".
        nan_policy: Whether NaN and masked values are an error or their curves are left out.

    >>> import drawband as db
    >>> db.simultaneous_band([[0, 1], [0, 2], [0, 3]], 1, times=[0, 4], source="bootstrap")
    100% simultaneous confidence band from 3 draws, critical value 1
      time  center  lower  upper
         0       0      0      0
         4       2      1      3
    """
    if method != "max_deviation":
        raise ValueError(f'method must be "max_deviation", not {method!r}')
    job = _Job(curves, level, axis, times, source, label)
    draws, shape = job.draws, job.draws.shape
    (limits, middle, spread, critical, maxima), unresolved = _core.simultaneous_band(
        draws.values,
        draws.axes,
        job.levels,
        job.times,
        nan_policy,
        job.name_or_curve(center, "center"),
        job.name_or_curve(scale, "scale"),
    )
    job.warn_if(unresolved, len(maxima), tails=1)
    return job.band(
        "simultaneous",
        method,
        limits,
        center=_kept(middle, shape),
        n=len(maxima),
        ranks=None,
        critical_value=_kept(critical, job.level_shape),
        max_deviations=frozen(maxima),
        scale=_kept(spread, shape),
    )


class _Job:
    """The arguments that every band takes, checked."""

    __slots__ = ("draws", "label", "level_shape", "levels", "rows", "source", "times")

    def __init__(
        self,
        curves: ArrayLike,
        level: ArrayLike,
        axis: Axis,
        times: ArrayLike | None,
        source: Source | None,
        label: str | None,
    ) -> None:
        self.draws = Draws(curves, axis, "curves")
        self.rows = math.prod(self.draws.draw_shape)
        self.levels, self.level_shape = as_probabilities(level, "level")
        if len(self.level_shape) > 1:
            raise ValueError("level must be a number or a flat sequence of numbers")
        if source not in (None, "bootstrap", "posterior"):
            raise ValueError(f'source must be "bootstrap", "posterior" or None, not {source!r}')
        if label is not None and not isinstance(label, str):
            raise TypeError(f"label must be text, not {type(label).__name__}")
        self.source, self.label = source, label
        self.times = None if times is None else _times(times, self.draws.shape)

    def name_or_curve(self, value: object, name: str) -> str | Array:
        return value if isinstance(value, str) else as_curve(value, self.draws.shape, name)

    def warn_if(self, unresolved: float | None, n: Value, tails: int) -> None:
        if unresolved is not None:
            needed = math.ceil(round(tails / (1 - unresolved), 6))
            warnings.warn(
                f"{np.min(n):,} draws are too few to resolve the tail of a "
                f"{_report.percent(unresolved)} band, so it rests on the most extreme draws; "
                f"use at least {needed:,}, and many more for stable limits",
                FewDrawsWarning,
                stacklevel=3,
            )

    def band(self, kind: str, method: str, limits: Array, *, n: Value, **fields: Any) -> Band:
        lower, upper = _pair(limits, self.level_shape + self.draws.shape)
        return Band._make(
            kind=kind,
            method=method,
            level=frozen(np.array(self.levels)) if self.level_shape else self.levels[0],
            lower=lower,
            upper=upper,
            n=n,
            n_omitted=frozen(self.rows - n),
            times=self.times,
            source=self.source,
            label=self.label,
            **fields,
        )


def _times(times: ArrayLike, shape: Shape) -> Array:
    grid = as_floats(times, "times")
    if not shape or grid.shape != shape[-1:]:
        raise ValueError(
            f"times has shape {grid.shape}, but each curve has shape {shape}; "
            "curves are draws x times unless axis says otherwise"
        )
    if not np.isfinite(grid).all():
        raise ValueError(f"times must be finite, but index {np.isfinite(grid).argmin()} is not")
    grid.setflags(write=False)
    return grid


def _kept(flat: Array, shape: Shape) -> Value:
    flat.setflags(write=False)
    return shaped(flat, shape)


def _pair(flat: Array, shape: Shape) -> tuple[Value, Value]:
    """The two halves of `flat`, each in `shape`."""
    both = _kept(flat, (2, *shape)) if shape else flat.tolist()
    return both[0], both[1]
