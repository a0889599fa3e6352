"""The checks that a careful analyst makes on a band."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from . import _core
from ._bands import pointwise_band, simultaneous_band
from ._counting import target_probability
from ._draws import Draws
from ._findings import BandCheck, Finding
from ._input import as_real
from ._population import Summary, as_summary, population_curves
from ._quantile import quantile, quantile_se
from ._types import Array, Axis, Dim
from ._warnings import quiet

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_TAIL_DRAWS = 10
_LIMIT_ERROR = 0.06  # of the width; 1,000 independent normal draws give 0.02 at 95%
_CRITICAL_ERROR = 0.1  # of the critical value; they give about 0.04
# Slow chains seldom visit their tails, so the errors above look smaller than they are.
_LEAST_ESS = 100
_GRID_CRITICAL = 0.04
_GRID_SHIFT = 0.5  # of the width
_SPIKE = 2.0
_EXTREME = 10.0  # robust SDs
_NOISE = 0.1  # of the width


def check_band(
    curves: ArrayLike,
    level: float = 0.95,
    *,
    times: ArrayLike | None = None,
    subjects: ArrayLike | None = None,
    summary: Summary = "mean",
    axis: Axis = 0,
    dim: Dim = None,
) -> BandCheck:
    """Look for reasons not to trust a band, and report them in plain words.

    Args:
        curves: The draws x times that the band is made from.
        level: Its level.
        times: The time grid.
        subjects: The draws x subjects x times that the curves summarise, to check how much of the
            width is noise from simulating too few subjects.
        summary: The summary that gave the curves from the subjects.
        axis: The axis or axes of `curves` that hold the draws.
        dim: For a DataArray, the names of those axes instead.

    >>> import numpy as np, drawband as db
    >>> rng = np.random.default_rng(1)
    >>> curves = rng.normal(10, 1, (2000, 1)) * np.exp(-0.1 * np.arange(24))
    >>> curves[7] *= 3
    >>> [(finding.check, finding.draws) for finding in db.check_band(curves).findings]
    [('extreme_draws', (7,))]
    """
    draws = Draws(curves, axis, "curves")
    if len(draws.shape) != 1 or np.ndim(level):
        raise ValueError("check_band takes one level and one band's curves, as draws x times")
    as_summary(summary)
    with quiet():
        checker = _Checker(draws, level, times)
        findings = [
            *checker.few_draws(),
            *checker.limit_error(),
            *checker.critical_value_error(),
            *checker.coarse_grid(),
            *checker.width_spikes(),
            *checker.extreme_draws(),
            *(() if subjects is None else checker.subject_noise(subjects, summary)),
        ]
    return BandCheck._make(
        level=checker.level, n=draws.rows, findings=tuple(findings), measures=checker.measures
    )


class _Checker:
    """Each check records what it measured, and gives a finding if that is too large."""

    def __init__(self, draws: Draws, level: float, times: ArrayLike | None) -> None:
        curves = np.moveaxis(draws.values, draws.axes, range(len(draws.axes))).reshape(
            -1, *draws.shape
        )
        whole = simultaneous_band(curves, level, times=times)
        self.times = np.arange(draws.shape[0], dtype=float) if whole.times is None else whole.times
        if (falls := np.flatnonzero(np.diff(self.times) <= 0)).size:
            raise ValueError(f"times must increase, but index {falls[0] + 1} does not")
        self.curves, self.level, self.whole = curves, whole.level, whole
        band = pointwise_band(self.curves, level)
        self.limits = np.array([band.lower, band.upper], float)
        self.width = self.limits[1] - self.limits[0]
        self.varies = self.width > 0
        self.measures: dict[str, float] = {}

    def _finding(self, check: str, message: str, where: Array | None = None) -> Finding:
        times = () if where is None else tuple(self.times[where].tolist())
        return Finding._make(check=check, message=message, times=times, draws=())

    def _typical(self, values: Array) -> float:
        return float(np.median(values[self.varies])) if self.varies.any() else 0.0

    def _of_width(self, values: Array) -> Array:
        return values / np.where(self.varies, self.width, np.inf)

    def few_draws(self) -> Iterator[Finding]:
        n, tail = len(self.curves), (1 - self.level) / 2
        self.measures["tail_draws"] = draws = round(n * tail, 6)
        if 0 < draws < _TAIL_DRAWS:
            yield self._finding(
                "few_draws",
                f"Each limit rests on about {draws:.2g} of the {n:,} draws. Use at least "
                f"{math.ceil(round(_TAIL_DRAWS / tail, 6)):,} for this level.",
            )

    def limit_error(self) -> Iterator[Finding]:
        tails = [(1 - self.level) / 2, (1 + self.level) / 2]
        shares = self._of_width(quantile_se(self.curves, tails, dependence="auto").mean(axis=0))
        self.measures["limit_error"] = typical = self._typical(shares)
        ess = target_probability(self.curves, upper=quantile(self.curves, 0.5)).ess
        self.measures["ess"] = worth = self._typical(ess) or float(len(self.curves))
        if typical > _LIMIT_ERROR or worth < _LEAST_ESS:
            yield self._finding(
                "limit_error",
                f"The draws are worth about {worth:,.0f} independent ones, and the Monte Carlo "
                f"error of the limits is typically {typical:.0%} of the width. Another run would "
                "give a visibly different band. Use more draws, or less correlated ones.",
                (shares > _LIMIT_ERROR) | (ess < _LEAST_ESS),
            )

    def critical_value_error(self) -> Iterator[Finding]:
        critical = self.whole.critical_value
        maxima = np.asarray(self.whole.max_deviations)
        error = quantile_se(maxima, self.level, dependence="auto")
        worth = target_probability(maxima, upper=quantile(maxima, 0.5)).ess
        self.measures["critical_value_error"] = share = error / critical if critical else 0.0
        if share > _CRITICAL_ERROR or (critical and worth < _LEAST_ESS):
            yield self._finding(
                "critical_value_error",
                f"The simultaneous critical value, {critical:.3g}, has a Monte Carlo error of "
                f"{error:.2g} ({share:.0%}), from draws worth about {worth:,.0f} independent ones. "
                "Use more draws, or less correlated ones.",
            )

    def coarse_grid(self) -> Iterator[Finding]:
        if len(self.times) < 3 or not self.whole.critical_value:
            return
        coarse = simultaneous_band(self.curves[:, ::2], self.level).critical_value
        self.measures["grid_critical_change"] = change = 1 - coarse / self.whole.critical_value
        joined = [np.interp(self.times, self.times[::2], limit[::2]) for limit in self.limits]
        moved = np.abs(joined - self.limits).max(axis=0)
        moved[-1] = 0
        # Against the typical width, so that a band closing to a point is not magnified.
        shifts = moved / np.maximum(self.width, self._typical(self.width) or np.inf)
        self.measures["grid_shift"] = shift = float(shifts.max())
        noise = 2 * self.measures["critical_value_error"]
        if change > max(_GRID_CRITICAL, noise) or shift > _GRID_SHIFT:
            yield self._finding(
                "coarse_grid",
                f"On every second time the critical value falls by {change:.1%} and the limits "
                f"move by up to {shift:.0%} of the width, so a finer grid may move the band too. "
                "Refine the grid until it stops moving.",
                shifts > _GRID_SHIFT,
            )

    def width_spikes(self) -> Iterator[Finding]:
        if len(self.times) < 5:
            return
        # The second widest neighbour lets two times spike together, and lets a width rise or fall.
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(self.width, 2, "reflect"), 5)
        around = np.sort(windows[:, [0, 1, 3, 4]])[:, -2]
        ratios = self.width / np.where(around > 0, around, np.inf)
        ratios[[0, -1]] /= _SPIKE
        self.measures["width_spike"] = ratio = float(ratios.max())
        if ratio > _SPIKE:
            yield self._finding(
                "width_spike",
                "The band is over twice as wide at some times as it is beside them. Look there for "
                "solver trouble, or a dose that is not at the same time in every draw.",
                ratios > _SPIKE,
            )

    def extreme_draws(self) -> Iterator[Finding]:
        least, low, middle, high, most = quantile(self.curves, [0, 0.05, 0.5, 0.95, 1]).astype(
            float
        )
        varies, spread = high > low, high - low
        # Skewed concentrations are judged on the scale where they are nearer symmetric.
        log = bool(np.all((least > 0) | ((least == 0) & (most == 0))) and varies.any())
        if log:
            a, b, c = np.log([low[varies], middle[varies], high[varies]])
            skew = np.abs(low + high - 2 * middle)[varies] / spread[varies]
            log = bool(np.mean(np.abs(a + c - 2 * b) / (c - a)) < np.mean(skew))
        if log:
            spread[varies] = c - a
        # Where nine draws in ten are equal, nothing says how far is too far.
        scale = np.where(varies, spread / 3.29, np.maximum(most - least, 1500))
        far = np.asarray(
            simultaneous_band(self.curves, center=middle, scale=scale, log=log).max_deviations
        )
        self.measures["extreme_deviation"] = worst = float(far.max())
        # A long but smooth tail moves the fence out.
        fence = max(_EXTREME, 5 * quantile(far, 0.9))
        if worst > fence:
            draws = np.flatnonzero(far > fence)
            draws = draws[np.argsort(-far[draws], kind="stable")]
            with np.errstate(divide="ignore", invalid="ignore"):
                curve = self.curves[draws[0]]
                where = np.abs(np.log(curve / middle) if log else curve - middle) > fence * scale
            finding = self._finding(
                "extreme_draws",
                f"{len(draws):,} of the draws lie over {fence:.0f} robust SDs from the median, "
                f"the worst {worst:.3g}. They may be failed fits. Investigate before dropping any.",
                where,
            )
            yield Finding._make(**finding._state() | {"draws": tuple(draws.tolist())})

    def subject_noise(self, subjects: ArrayLike, summary: Summary) -> Iterator[Finding]:
        values = as_real(subjects, "subjects")
        if values.ndim != 3 or values.shape[::2] != self.curves.shape or values.shape[1] < 2:
            raise ValueError(
                f"subjects has shape {values.shape}, but must be {len(self.curves)} draws x "
                f"at least 2 subjects x {len(self.times)} times"
            )

        def sd(part: Array) -> Array:
            return _core.column_statistics(population_curves(part, summary), (0,), ["sd"], "raise")

        # Half the subjects have twice the noise variance, so the excess is the noise itself.
        whole = sd(values)
        halves = np.array([sd(values[:, first::2]) for first in (0, 1)])
        noise = np.mean((halves / np.where(whole > 0, whole, np.inf)) ** 2, axis=0) - 1
        shares = 1 - np.sqrt(1 - np.clip(noise, 0, 1))
        self.measures["subject_noise"] = typical = self._typical(shares)
        if typical > _NOISE:
            yield self._finding(
                "subject_noise",
                f"About {typical:.0%} of the width is noise from simulating only "
                f"{values.shape[1]:,} subjects in each draw. Simulate more.",
                shares > _NOISE,
            )
