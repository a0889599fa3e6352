"""Pointwise and simultaneous bands."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast, get_args

import numpy as np

from .. import _core
from .._inputs.arguments import as_curve, as_number, as_probabilities, require_label, require_option
from .._inputs.bind import Chunked
from .._inputs.convert import as_floats
from .._inputs.dimensions import Dims
from .._inputs.draws import IN_PLACE, Draws
from .._inputs.roles import NewAxis, PerCell, PerDraw, Times
from .._results.band import Band
from .._stored import frozen
from .._types import Array, Axis, Dim, NanPolicy, QuantileMethod, Shape, Side, Source
from .declare import statistic
from .signatures import Bands

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_Function = TypeVar("_Function", bound=Callable[..., Any])
BAND_ROLES = {
    "level": NewAxis("level"),
    "times": Times(),
    "center": PerCell(),
    "weights": PerDraw(),
}


class BandRequest:
    """The arguments that every band takes, as the core reads them."""

    __slots__ = (
        "cluster_size",
        "has_level_axis",
        "label",
        "levels",
        "nan_policy",
        "side",
        "source",
        "times",
        "weights",
    )

    def __init__(
        self,
        level: ArrayLike,
        side: Side,
        times: ArrayLike | None,
        source: Source | None,
        label: str | None,
    ) -> None:
        self.levels, shape = as_probabilities(level, "level")
        if len(shape) > 1:
            raise ValueError("level must be a number or a flat sequence of numbers")
        if source is not None:
            require_option("source", source, get_args(Source))
        if label is not None:
            require_label(label)
        self.has_level_axis, self.side, self.source, self.label = bool(shape), side, source, label
        self.times: Array | None = None if times is None else frozen(as_floats(times, "times"))
        self.weights: Array | None = None
        self.nan_policy, self.cluster_size = "raise", 1

    def on(
        self, draws: Draws, weights: ArrayLike | None = None, nan_policy: NanPolicy = "raise"
    ) -> BandRequest:
        """Completes the request for these draws."""
        if self.times is not None:
            require_times(self.times, draws.shape)
        self.weights, self.nan_policy = (
            None if weights is None else draws.weights(weights),
            nan_policy,
        )
        return self

    def band(
        self, fields: dict[str, Any], kind: str, method: str, selected_from: Draws | None
    ) -> Band[Any]:
        """Limits that were selected from the draws get their type."""
        if selected_from and selected_from.dtype not in IN_PLACE:
            for name in ("lower", "upper") if self.side == "both" else (self.side,):
                fields[name] = frozen(selected_from.narrowed(fields[name]))
        fields["level"] = frozen(np.array(self.levels)) if self.has_level_axis else self.levels[0]
        fields["kind"], fields["method"], fields["side"] = kind, method, self.side
        fields["times"], fields["source"], fields["label"] = self.times, self.source, self.label
        return Band._of(fields)


def _with_shortcut(*, simultaneous: bool) -> Callable[[_Function], _Function]:
    """Sends a small array with at most a level straight to the core."""
    plain_band = _core.plain_band

    def decorate(function: _Function) -> _Function:
        @functools.wraps(function)
        def public(curves: Any, level: Any = 0.95, **options: Any) -> Any:
            if options or not (fields := plain_band(curves, level, simultaneous)):
                return function(curves, level, **options)
            band: Band[Any] = Band._of(fields)
            if "_unresolved" in fields or "_shortfall" in fields:
                band._warn()
            return band

        return cast("_Function", public)

    return decorate


def require_times(times: Array, shape: Shape) -> None:
    if not shape or times.shape != shape[-1:]:
        raise ValueError(
            f"times has shape {times.shape}, but each curve has shape {shape}; "
            "curves are draws x times unless axis says otherwise"
        )
    if not (finite := np.isfinite(times)).all():
        raise ValueError(f"times must be finite, but index {finite.argmin()} is not")


@_with_shortcut(simultaneous=False)
@statistic(Bands, keeps=Dims.TIME, roles=BAND_ROLES, chunked=Chunked.IN_CORE)
def pointwise_band(
    curves: ArrayLike,
    level: ArrayLike = 0.95,
    *,
    center: Literal["mean", "median"] | ArrayLike | None = None,
    method: QuantileMethod | Literal["hdi"] = "nearest_rank",
    axis: Axis = 0,
    dim: Dim = None,
    side: Side = "both",
    weights: ArrayLike | None = None,
    times: ArrayLike | None = None,
    source: Source | None = None,
    label: str | None = None,
    nan_policy: NanPolicy = "raise",
) -> Band[Any]:
    """Compute the band that holds the central `level` of the draws at each time separately.

    It does not hold the whole curve at that level; `simultaneous_band` does.

    Args:
        curves: One summary curve for each parameter draw, as draws x times.
        level: A share in (0, 1], or a sequence of them for a leading level axis.
        center: A reference curve to keep with the band, or the statistic that gives one.
        method: The quantile definition, as for `quantile`. "hdi" gives the shortest interval that
            holds `level` instead of equal tails; it has two sides and takes no weights.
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
    middle = None if center is None else name_or_curve(center, draws, "center")
    fields = _core.pointwise_band(draws, request.on(draws, weights, nan_policy), middle, method)
    return request.band(fields, "pointwise", method, draws)


@_with_shortcut(simultaneous=True)
@statistic(
    Bands,
    keeps=Dims.TIME,
    roles=BAND_ROLES | {"scale": PerCell()},
    chunked=Chunked.IN_CORE,
    joint=True,
)
def simultaneous_band(
    curves: ArrayLike,
    level: ArrayLike = 0.95,
    *,
    center: Literal["mean", "median"] | ArrayLike = "mean",
    scale: Literal["sd", "mad"] | ArrayLike = "sd",
    method: Literal["max_deviation", "conformal", "rank", "erl"] = "max_deviation",
    log: bool = False,
    bounds: tuple[float | None, float | None] | None = None,
    axis: Axis = 0,
    dim: Dim = None,
    side: Side = "both",
    weights: ArrayLike | None = None,
    times: ArrayLike | None = None,
    source: Source | None = None,
    label: str | None = None,
    nan_policy: NanPolicy = "raise",
) -> Band[Any]:
    """Compute the band that holds the share `level` of the curves at every time at once.

    By default the band is ``center -/+ c * scale``, where c is the nearest-rank quantile of each
    curve's largest scaled deviation. A time where every draw equals the center gets zero width.

    Args:
        curves: One summary curve for each parameter draw, as draws x times.
        level: A share in (0, 1], or a sequence of them for a leading level axis.
        center: The reference curve, such as the fitted one, or the statistic that gives it.
        scale: The SD of the draws, 1.4826 times their median absolute deviation, or a curve.
        method: "conformal" gives each side its own multiple, so it follows skew, and it holds a
            new curve with at least the chance `level`, however few the draws. It takes no weights.
            "rank" is the narrowest pair of order statistics that holds enough curves, and
            "erl" is the extreme rank length envelope. Their limits are draws, so they follow skew
            and never go negative. They take no scale and no weights.
        log: Whether to work on logarithms. The center and limits stay in the units of the curves,
            and the scale is that of the logarithms.
        bounds: A range that the curves are known to lie in, such as ``(0, None)``. The limits are
            cut to it.
        axis: The axis or axes that hold the draws. The band holds over all the others at once.
        dim: For a DataArray, the names of those axes instead.
        side: "lower" or "upper" gives that limit alone, with the whole tail beyond it.
        weights: An importance weight for each draw.
        times: The time of each value along the last of the other axes.
        source: Where the draws came from, which decides what the band means.
        label: What the curve is, such as "mean concentration after 300 mg".
        nan_policy: Whether NaN and masked values are an error or their curves are left out. A time
            at which every draw is missing then gets NaN limits, and costs no curve.

    >>> import drawband as db
    >>> curves = [[0, value] for value in range(1, 100)]
    >>> db.simultaneous_band(curves, 0.9, times=[0, 4], source="bootstrap")
    90% simultaneous confidence band from 99 draws, critical value 1.567
      time  center  lower  upper
         0       0      0      0
         4      50      5     95
      It would hold about 91.9% of new curves.
    """
    require_option("method", method, ("max_deviation", "conformal", "rank", "erl"))
    draws, request = Draws(curves, axis, "curves"), BandRequest(level, side, times, source, label)
    request, middle = request.on(draws, weights, nan_policy), name_or_curve(center, draws, "center")
    log, ends, from_ranks = (
        bool(log),
        None if bounds is None else _ends(bounds),
        method in ("rank", "erl"),
    )
    if not from_ranks:
        spread = name_or_curve(scale, draws, "scale")
        fields = _core.simultaneous_band(
            draws, request, middle, spread, log, ends, method == "conformal"
        )
    elif isinstance(scale, str) and scale == "sd":
        fields = _core.ranked_band(draws, request, middle, method, log, ends)
    else:
        raise ValueError(f'method="{method}" works from ranks, so it takes no scale')
    fields["log"] = log
    return request.band(fields, "simultaneous", method, draws if from_ranks else None)


def _ends(bounds: Any) -> tuple[float, float]:
    if not isinstance(bounds, tuple | list | np.ndarray) or len(bounds) != 2:
        raise TypeError(f"bounds must be a pair such as (0, None), not {bounds!r}")
    lower, upper = (None if it is None else as_number(it, "bounds") for it in bounds)
    return -np.inf if lower is None else lower, np.inf if upper is None else upper


def name_or_curve(value: object, draws: Draws, name: str) -> str | Array:
    return value if isinstance(value, str) else as_curve(value, draws.shape, name)
