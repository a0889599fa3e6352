"""Pointwise and simultaneous bands."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from . import _core
from ._band import Band
from ._draws import Draws
from ._input import as_curve, require_option
from ._request import BandRequest, kept
from ._stored import frozen
from ._types import Array, Axis, Dim, NanPolicy, QuantileMethod, Side, Source

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def pointwise_band(
    curves: ArrayLike,
    level: ArrayLike = 0.95,
    *,
    center: Literal["mean", "median"] | ArrayLike | None = None,
    method: QuantileMethod = "nearest_rank",
    axis: Axis = 0,
    dim: Dim = None,
    side: Side = "both",
    weights: ArrayLike | None = None,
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
        dim: For a DataArray, the names of those axes instead.
        side: "lower" or "upper" gives that limit alone, with the whole tail beyond it.
        weights: An importance weight for each draw.
        times: The time of each value along the last of the other axes.
        source: Where the draws came from, which decides what the band means.
        label: What the curve is, such as "mean concentration after 300 mg".
        nan_policy: Whether NaN and masked values are an error or are left out time by time.

    >>> import drawband as db
    >>> band = db.pointwise_band([3.8, 4.1, 4.3, 4.5, 4.6, 4.8, 5.0, 5.2, 5.5, 5.9], 0.8)
    >>> band.ranks, band.lower, band.upper
    ((1, 9), 3.8, 5.5)
    """
    draws, request = Draws(curves, axis, "curves"), BandRequest(level, side, times, source, label)
    shape, rows = draws.shape, draws.rows
    limits, ranks, middle, valid, unresolved = _core.pointwise_band(
        draws.values,
        draws.axes,
        request.arguments(shape, draws.weights(weights), nan_policy),
        None if center is None else _name_or_curve(center, draws, "center"),
        method,
    )
    n = rows if valid is None else kept(valid, shape)
    rank_shape = request.level_shape + (() if valid is None else shape)
    return request.band(
        "pointwise",
        draws.narrowed(limits),
        shape,
        unresolved,
        method=method,
        center=None if middle is None else kept(middle, shape),
        n=n,
        n_omitted=frozen(rows - n),
        ranks=request.pair(ranks, rank_shape) if weights is None else None,
    )


def simultaneous_band(
    curves: ArrayLike,
    level: ArrayLike = 0.95,
    *,
    center: Literal["mean", "median"] | ArrayLike = "mean",
    scale: Literal["sd", "mad"] | ArrayLike = "sd",
    method: Literal["max_deviation", "rank", "erl"] = "max_deviation",
    log: bool = False,
    axis: Axis = 0,
    dim: Dim = None,
    side: Side = "both",
    weights: ArrayLike | None = None,
    times: ArrayLike | None = None,
    source: Source | None = None,
    label: str | None = None,
    nan_policy: NanPolicy = "raise",
) -> Band:
    """Compute the band that holds the share `level` of the curves at every time at once.

    By default the band is ``center -/+ c * scale``, where c is the nearest-rank quantile of each
    curve's largest scaled deviation. A time where every draw equals the center gets zero width.

    Args:
        curves: One summary curve for each parameter draw, as draws x times.
        level: A share in (0, 1], or a sequence of them for a leading level axis.
        center: The reference curve, such as the fitted one, or the statistic that gives it.
        scale: The SD of the draws, 1.4826 times their median absolute deviation, or a curve.
        method: "rank" is the narrowest pair of order statistics that holds enough curves, and
            "erl" is the extreme rank length envelope. Their limits are draws, so they follow skew
            and never go negative. They take no scale and no weights.
        log: Whether to work on logarithms. The center and limits stay in the units of the curves,
            and the scale is that of the logarithms.
        axis: The axis or axes that hold the draws. The band holds over all the others at once.
        dim: For a DataArray, the names of those axes instead.
        side: "lower" or "upper" gives that limit alone, with the whole tail beyond it.
        weights: An importance weight for each draw.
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
    require_option("method", method, ("max_deviation", "rank", "erl"))
    draws, request = Draws(curves, axis, "curves"), BandRequest(level, side, times, source, label)
    shape, log = draws.shape, bool(log)
    arguments = request.arguments(shape, draws.weights(weights), nan_policy)
    given = _name_or_curve(center, draws, "center"), _name_or_curve(scale, draws, "scale")
    if method == "max_deviation":
        arrays, omitted, unresolved = _core.simultaneous_band(
            draws.values, draws.axes, arguments, *given, log
        )
        limits, middle, spread, critical, maxima = arrays
        fields = {
            "critical_value": kept(critical, request.level_shape),
            "max_deviations": frozen(maxima),
            "scale": kept(spread, shape),
        }
    elif isinstance(scale, str) and scale == "sd":
        limits, ranks, middle, n, unresolved = _core.ranked_band(
            draws.values, draws.axes, arguments, given[0], method == "rank", log
        )
        limits, omitted = draws.narrowed(limits), draws.rows - n
        fields = {"ranks": request.pair(ranks, request.level_shape) if method == "rank" else None}
    else:
        raise ValueError(f'method="{method}" works from ranks, so it takes no scale')
    return request.band(
        "simultaneous",
        limits,
        shape,
        unresolved,
        log,
        method=method,
        center=kept(middle, shape),
        n=draws.rows - omitted,
        n_omitted=omitted,
        **fields,
    )


def _name_or_curve(value: object, draws: Draws, name: str) -> str | Array:
    return value if isinstance(value, str) else as_curve(value, draws.shape, name)
